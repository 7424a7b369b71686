"""Tuning the numeric parameters of the team config."""
