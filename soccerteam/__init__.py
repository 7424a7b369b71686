"""A RoboCup 2D soccer team that plays from co-evolved plans."""
