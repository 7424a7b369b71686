"""Running matches and series, and reporting their results."""
