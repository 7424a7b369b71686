"""Samples extracted from game logs."""
