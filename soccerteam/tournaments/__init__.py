"""Preparing a team for a tournament."""
