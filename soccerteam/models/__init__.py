"""Evolved and learned models that agents run."""
