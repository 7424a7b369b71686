"""Remedies for the known pathologies of co-operative co-evolution. Each replaces a component of `cevop.parts`."""
