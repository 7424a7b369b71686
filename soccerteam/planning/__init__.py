"""CEVOP applied to soccer: constellations, genes and criteria."""
