"""Training plans and learned offsets by playing."""
