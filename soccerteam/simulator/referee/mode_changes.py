"""Referee announcements, play mode changes and restarts."""

from cevop.jit import kernel
from soccerteam.game.modes import NEUTRAL, Mode, is_restart
from soccerteam.game.pitch import clamp_to_pitch
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.simulator.placement import clear_players_from_ball, move_out_of_penalty_area, place_object
from soccerteam.simulator.referee.keepaway import begin_keepaway
from soccerteam.simulator.state import MAX_ANNOUNCEMENTS, SimulatorState, get_team_score


@kernel
def queue_announcement(state: SimulatorState, call: int, side: int, argument: int) -> None:
    """Queue the referee message `call` for `side`, with its `argument`. It is dropped if the queue is full."""
    if state.call_count < MAX_ANNOUNCEMENTS:
        announcement = state.calls[state.call_count]
        announcement.time, announcement.stoppage = state.time, state.stoppage
        announcement.call, announcement.side, announcement.argument = call, side, argument
        state.call_count += 1


@kernel
def change_mode(state: SimulatorState, mode: int, side: int) -> None:
    """Set and announce `mode` for `side`. Outside a step, call `apply_pending_clearance` afterwards."""
    referee, touches = state.referee, state.referee.touches
    state.mode, state.side, referee.timer = mode, side, 0
    if mode == Mode.PLAY_ON:
        referee.play_on_since = state.time
        if state.game.params.keepaway and state.refereed and referee.keepaway.episode == 0:
            begin_keepaway(state)
    else:
        referee.offside.candidate_mask = 0
        touches.last_toucher = touches.last_kicker = touches.previous_kicker = touches.restart_taker = NO_PLAYER
    if mode != Mode.PLAY_ON and mode != Mode.DROP_BALL:
        touches.is_indirect, touches.indirect_taker = mode == Mode.INDIRECT_FREE_KICK, NO_PLAYER
    if is_restart(mode) or mode == Mode.DROP_BALL:
        referee.restart_side, referee.is_clearance_pending = side, True
    queue_announcement(state, mode, side, get_team_score(state, side).goals if mode == Mode.GOAL else 0)


@kernel
def apply_pending_clearance(state: SimulatorState) -> None:
    """Move the opponents of `restart_side` away from the ball, if a clearance is pending."""
    if state.referee.is_clearance_pending and state.refereed:
        clear_players_from_ball(state, -state.referee.restart_side)
    state.referee.is_clearance_pending = False


@kernel
def stop_play(state: SimulatorState, mode: int, side: int, position: complex) -> None:
    """Place the ball at rest at `position`, and change to the restart or fault `mode` for `side`."""
    place_object(state.ball, position)
    state.referee.ball_holder = NO_PLAYER
    change_mode(state, mode, side)


@kernel
def drop_ball(state: SimulatorState) -> None:
    """Drop the ball at its position, moved onto the pitch and out of the penalty areas, and resume play_on."""
    position = clamp_to_pitch(state.ball.pos, 0.0)
    stop_play(state, Mode.DROP_BALL, NEUTRAL, move_out_of_penalty_area(move_out_of_penalty_area(position, 1), -1))
    change_mode(state, Mode.PLAY_ON, NEUTRAL)
