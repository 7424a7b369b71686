"""The referee's handling of a kick, tackle or other touch of the ball."""

from cevop.jit import kernel
from soccerteam.game.modes import LEFT, NEUTRAL, Mode, is_shootout
from soccerteam.game.pitch import HALF_LENGTH, clamp_to_pitch
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.simulator.placement import move_out_of_penalty_area
from soccerteam.simulator.referee.clock import is_clock_stopped
from soccerteam.simulator.referee.lines import award_goal_kick
from soccerteam.simulator.referee.mode_changes import change_mode, stop_play
from soccerteam.simulator.referee.offside import judge_offside_touch
from soccerteam.simulator.referee.shootout import judge_penalty_kick
from soccerteam.simulator.state import FREE_KICK_OFFENDER, SimulatorState, get_player_side

BOTH_SIDES_MASK = 3


@kernel
def handle_ball_touch(state: SimulatorState, index: int, accel: float, is_kick: bool) -> None:
    """Judge and record a touch by the player at `index`, with `accel` in metres per cycle squared.

    `is_kick` is True for a kick or a tackle, and False for a collision or a catch.
    """
    if not state.refereed:
        return
    if is_shootout(state.mode):
        if is_kick:
            judge_penalty_kick(state, index)
        return
    judge_offside_touch(state, index, accel > 0.0)
    if not is_clock_stopped(state.mode):
        _judge_restart(state, index, is_kick)
    _record_touch(state, index, accel)
    _record_kicker(state, index, is_kick)


@kernel
def _judge_restart(state: SimulatorState, index: int, is_kick: bool) -> None:
    """End a restart on a kick. Its taker may play the ball again only if the taker has not dashed since."""
    touches, side, dash_count = state.referee.touches, get_player_side(index), state.players[index].counters.dash
    if state.mode == Mode.GOAL_KICK and side != state.side:
        award_goal_kick(state, state.side)
    elif (
        touches.restart_taker == index and dash_count > touches.taker_dash_count and state.game.params.free_kick_faults
    ):
        state.players[index].status |= FREE_KICK_OFFENDER
        stop_play(
            state, Mode.FREE_KICK_FAULT, side, move_out_of_penalty_area(clamp_to_pitch(state.ball.pos, 0.0), side)
        )
    elif is_kick and state.mode != Mode.PLAY_ON:
        touches.restart_taker, touches.taker_dash_count = index, dash_count
        if state.mode != Mode.GOAL_KICK:  # which lasts until the ball has left the area
            change_mode(state, Mode.PLAY_ON, NEUTRAL)
    elif touches.restart_taker != index:
        touches.restart_taker = NO_PLAYER


@kernel
def _record_touch(state: SimulatorState, index: int, accel: float) -> None:
    touches = state.referee.touches
    if abs(state.ball.pos.real) > HALF_LENGTH + state.ball.radius:
        return
    if state.mode == Mode.PLAY_ON and touches.indirect_taker not in (NO_PLAYER, index):
        touches.is_indirect = False
    touches.indirect_taker = index if touches.is_indirect else NO_PLAYER
    if touches.last_touch_step < state.steps or touches.last_touch_accel <= accel:
        touches.last_toucher, touches.last_touch_step, touches.last_touch_accel = index, state.steps, accel


@kernel
def _record_kicker(state: SimulatorState, index: int, is_kick: bool) -> None:
    touches = state.referee.touches
    touches.touch_side_mask |= 1 if get_player_side(index) == LEFT else 2
    if touches.touch_side_mask == BOTH_SIDES_MASK:
        touches.last_kicker = touches.previous_kicker = NO_PLAYER
    elif is_kick:
        if touches.last_kicker != index:
            touches.previous_kicker, touches.last_kicker = touches.last_kicker, index
        touches.last_kick_step = state.steps
