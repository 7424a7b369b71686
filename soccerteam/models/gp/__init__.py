"""Controllers evolved by genetic programming."""
