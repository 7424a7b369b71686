"""The referee: `step_checks` runs after each step, and `touches` whenever the ball is played."""
