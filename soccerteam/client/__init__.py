"""The UDP clients of the agents, and the launcher."""
