"""Benchmarks: each measurement with its reference, from the same run."""
