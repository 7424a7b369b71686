"""The offside rule, in the attacking team's frame."""

from cevop.jit import kernel
from soccerteam.game.modes import Mode


@kernel
def update_two_largest(largest: float, second_largest: float, x: float) -> tuple[float, float]:
    """Return the two largest of `largest`, `second_largest` and another defender's `x`, in descending order."""
    return max(largest, x), max(second_largest, min(largest, x))


@kernel
def compute_offside_line(second_last_defender_x: float, ball_x: float) -> float:
    """Return the x in metres strictly beyond which an attacker is offside when a teammate plays the ball."""
    return max(0.0, ball_x, second_last_defender_x)


@kernel
def can_be_offside(mode: int) -> bool:
    """Return whether the offside rule applies to a kick in play mode `mode`."""
    return mode != Mode.GOAL_KICK and mode != Mode.KICK_IN and mode != Mode.CORNER_KICK
