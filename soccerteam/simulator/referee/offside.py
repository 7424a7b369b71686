"""Offside: players become candidates when a teammate plays the ball, and are called if they play it next."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, norm2
from soccerteam.game.modes import NEUTRAL, Mode
from soccerteam.game.offside import can_be_offside, compute_offside_line, update_two_largest
from soccerteam.game.pitch import (
    GOAL_AREA_HALF_WIDTH,
    GOAL_AREA_X,
    HALF_LENGTH,
    HALF_WIDTH,
    TEAM_SIZE,
    clamp_to_pitch,
    is_on_pitch,
)
from soccerteam.simulator.placement import project_onto_circle
from soccerteam.simulator.referee.mode_changes import stop_play
from soccerteam.simulator.state import SimulatorState, get_first_index, get_player_side, is_playing

OFFSIDE_CLEARANCE = 2.5  # metres around the offside position that the offending team must leave


@kernel
def judge_offside_touch(state: SimulatorState, index: int, is_kick: bool) -> None:
    """Call offside if the player at `index`, who touched the ball, is a candidate; otherwise update the candidates."""
    offside = state.referee.offside
    if offside.last_touch_step == state.steps:  # two touches in one cycle: the passer is ambiguous
        offside.candidate_mask, offside.kicker_side = 0, NEUTRAL
        return
    offside.last_touch_step = state.steps
    offside.kicker_side = get_player_side(index) if is_kick else offside.kicker_side
    if offside.candidate_mask >> index & 1:
        _call_offside(state, index)
    else:
        offside.candidate_mask = 0
        if can_be_offside(state.mode) and state.game.params.use_offside:
            _mark_candidates(state, index)


@kernel
def judge_offside_attempt(state: SimulatorState, index: int) -> None:
    """Call offside for a failed kick or tackle near the ball, if the player at `index` is a candidate."""
    near = norm2(state.players[index].motion.pos - state.ball.pos) < state.game.params.offside_active_area_size**2
    if near and state.referee.offside.candidate_mask >> index & 1:
        _call_offside(state, index)


@kernel
def _mark_candidates(state: SimulatorState, passer: int) -> None:
    offside, side, deepest, second_deepest = state.referee.offside, get_player_side(passer), 0.0, 0.0
    for defender in state.players[get_first_index(-side) : get_first_index(-side) + TEAM_SIZE]:
        if is_playing(defender):
            deepest, second_deepest = update_two_largest(deepest, second_deepest, defender.motion.pos.real * side)
    line_x = compute_offside_line(second_deepest, state.ball.pos.real * side)
    for i in range(get_first_index(side), get_first_index(side) + TEAM_SIZE):
        pos = state.players[i].motion.pos
        if i != passer and is_playing(state.players[i]) and pos.real * side > line_x:
            offside.candidate_mask |= 1 << i
            offside.free_kick_positions[i] = complex(line_x * side, pos.imag)


@kernel
def _call_offside(state: SimulatorState, index: int) -> None:
    """Call offside on the player at `index`.

    The official server penalises the side that kicked last, even if a deflection made the player a candidate.
    """
    if state.referee.offside.kicker_side == NEUTRAL:
        return
    position = state.referee.offside.offside_pos = state.referee.offside.free_kick_positions[index]
    if abs(position.real) > HALF_LENGTH or (
        abs(position.real) >= GOAL_AREA_X and abs(position.imag) <= GOAL_AREA_HALF_WIDTH
    ):
        position = complex(
            math.copysign(GOAL_AREA_X, position.real), GOAL_AREA_HALF_WIDTH * (1 if position.imag > 0 else -1)
        )
    stop_play(
        state, Mode.OFFSIDE, state.referee.offside.kicker_side, clamp_to_pitch(position, state.game.params.ckick_margin)
    )


@kernel
def move_offenders_back(state: SimulatorState) -> None:
    """Move the offending team's players who are beyond the offside position or off the pitch.

    They are placed `offside_kick_margin` behind that position or behind their own goal line, whichever is nearer.
    """
    side, position, margin = state.side, state.referee.offside.offside_pos, state.game.params.offside_kick_margin
    for player in state.players[get_first_index(side) : get_first_index(side) + TEAM_SIZE]:
        motion = player.motion
        if is_playing(player) and norm2(motion.pos - position) <= OFFSIDE_CLEARANCE * OFFSIDE_CLEARANCE:
            motion.pos = project_onto_circle(motion.pos, position, OFFSIDE_CLEARANCE)
        x, limit = motion.pos.real * side, position.real * side
        if is_playing(player) and (x > limit or not is_on_pitch(motion.pos, 0.0)):
            edge = limit if limit - x <= x + HALF_LENGTH else -HALF_LENGTH
            motion.pos = complex((edge - margin) * side, clamp(motion.pos.imag, -HALF_WIDTH, HALF_WIDTH))
