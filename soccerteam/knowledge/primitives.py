"""The anchor of each primitive strategy: the point that its (dx, dy) is measured from."""

from cevop.jit import kernel
from soccerteam.game.pitch import HALF_LENGTH
from soccerteam.knowledge.plan import Strategy


@kernel
def get_anchor(strategy: int, player_pos: complex, ball: complex, covered_pos: complex, attack_sign: float) -> complex:
    """Return the anchor of `strategy`, in metres. The planner and the agents share it, so they read offsets alike.

    `player_pos` is the position at the start of the step, and `covered_pos` that of the covered attacker. `attack_sign`
    is 1 if the player's team attacks towards +x, otherwise -1.
    """
    if strategy == Strategy.FOCUS_BALL:
        own_goal = complex(-attack_sign * HALF_LENGTH, 0.0)
        return own_goal + (ball - own_goal) * 0.08
    if strategy == Strategy.SHOOT_GOAL:
        return complex(attack_sign * HALF_LENGTH, 0.0)
    if strategy == Strategy.COVER_CLOSEST:
        return covered_pos
    if strategy == Strategy.PASS or strategy == Strategy.CATCH_BALL or strategy == Strategy.GET_BALL:
        return ball
    return player_pos
