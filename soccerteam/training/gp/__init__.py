"""Evolving controllers by genetic programming."""
