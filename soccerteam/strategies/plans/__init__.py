"""Selecting and executing stored plans."""
