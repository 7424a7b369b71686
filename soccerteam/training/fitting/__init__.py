"""Fitting model parameters to game logs."""
