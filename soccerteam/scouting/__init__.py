"""Opponent modelling (BEE): ghosts that are fitted to a team's movement, and extrapolated to forecast it."""
