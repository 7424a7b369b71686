"""Co-evolving cluster plans from nothing, with rollouts of the real agents as their fitness."""
