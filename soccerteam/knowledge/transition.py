"""The state transition of one plan step. It does not check that the moves are valid.

The ball moves first, then the attackers, then the defenders. So a strategy that is anchored on the ball or on an
opponent uses the anchor's position at the end of the step, like a player who tracks it.
"""

import numpy as np

from cevop.jit import kernel
from soccerteam.game.geometry import limit_length, norm2
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.plan import NO_SLOT, Constellation, Move, Step, Strategy
from soccerteam.knowledge.primitives import get_anchor

DEFAULT_MAX_RUN = 24.0  # metres in a step of 25 cycles


@kernel
def apply_moves(before: Constellation, step: Step, max_run: float) -> None:
    """Compute `step.result` from `before`, and set each unset subject of a pass or cover.

    A player moves at most `max_run` metres.
    """
    after = step.result
    _move_ball(before, step, max_run)
    for slot in range(PLAYER_COUNT):
        move, player_pos = step.moves[slot], before.players[slot]
        if slot == after.holder and slot != before.holder:
            target = after.ball
        elif move.strategy == Strategy.PASS or move.strategy == Strategy.SHOOT_GOAL:
            target = player_pos
        else:
            covered_pos = (
                _resolve_covered_position(move, player_pos, after)
                if move.strategy == Strategy.COVER_CLOSEST
                else player_pos
            )
            target = (
                get_anchor(move.strategy, player_pos, after.ball, covered_pos, 1.0 if slot < TEAM_SIZE else -1.0)
                + move.offset
            )
        after.players[slot] = round_to_centimetres(player_pos + limit_length(target - player_pos, max_run))


@kernel
def find_nearest_attacker(constellation: Constellation, point: complex, excluded_slot: int) -> int:
    """Return the slot of the outfield attacker nearest to `point`, other than `excluded_slot`."""
    nearest, min_distance2 = NO_SLOT, np.inf
    for slot in range(1, TEAM_SIZE):
        distance2 = np.inf if slot == excluded_slot else norm2(constellation.players[slot] - point)
        # Branchless update.
        nearest, min_distance2 = nearest + (slot - nearest) * (distance2 < min_distance2), min(min_distance2, distance2)
    return nearest


@kernel
def _move_ball(before: Constellation, step: Step, max_run: float) -> None:
    after = step.result
    after.ball, after.holder = before.ball, before.holder
    if before.holder == NO_SLOT:
        return
    move, player_pos = step.moves[before.holder], before.players[before.holder]
    target = get_anchor(move.strategy, player_pos, before.ball, player_pos, 1.0) + move.offset
    if move.strategy == Strategy.PASS:
        if move.subject == NO_SLOT:
            move.subject = find_nearest_attacker(before, target, before.holder)
        after.holder = move.subject
    elif move.strategy == Strategy.SHOOT_GOAL:
        after.holder = NO_SLOT
    else:  # the ball moves with its holder
        target = before.ball + limit_length(target - player_pos, max_run)
    after.ball = round_to_centimetres(target)


@kernel
def _resolve_covered_position(move: Move, player_pos: complex, after: Constellation) -> complex:
    if move.subject == NO_SLOT:
        move.subject = find_nearest_attacker(after, player_pos, NO_SLOT)
    return after.players[move.subject]


@kernel
def round_to_centimetres(point: complex) -> complex:
    """Round `point`, in metres, to the file's resolution, so that a plan is evaluated exactly as it is stored."""
    return complex(np.rint(point.real * 100.0) / 100.0, np.rint(point.imag * 100.0) / 100.0)


def apply_cluster_moves(start: Constellation, step: Step) -> None:
    """Complete `step.result` of a cluster plan, whose ball is set: the players of `start`, moved by their offsets."""
    result = step.result
    for slot in range(PLAYER_COUNT):
        result.players[slot] = round_to_centimetres(start.players[slot] + step.moves[slot].offset)
    result.holder = find_nearest_attacker(result, result.ball, NO_SLOT)
