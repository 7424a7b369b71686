"""Measuring and improving the team: drills, tuning, model fitting, plan training and genetic programming."""
