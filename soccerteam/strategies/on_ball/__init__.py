"""The on-ball action search."""
