"""Matches over UDP."""
