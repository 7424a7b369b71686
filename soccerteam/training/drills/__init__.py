"""Drills: repeated scenes that measure one skill."""
