"""Statistics shared by all commands."""
