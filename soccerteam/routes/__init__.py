"""Pheromone routes (ADAPTIV): evolving ghosts that deposit a path from a player to the goal."""
