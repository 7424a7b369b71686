"""The referee's checks after each step, in the official server's order."""

from cevop.jit import kernel
from soccerteam.game.geometry import norm2
from soccerteam.game.modes import NEUTRAL, Mode, is_fault, is_restart, is_shootout
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.simulator.placement import (
    clamp_players_to_margin,
    clear_penalty_area,
    clear_players_from_ball,
    confine_to_own_half,
    is_ball_in_penalty_area,
)
from soccerteam.simulator.referee.clock import check_clock, is_time_expired
from soccerteam.simulator.referee.fouls import call_catch_fault
from soccerteam.simulator.referee.illegal_defense import check_illegal_defense
from soccerteam.simulator.referee.keepaway import check_keepaway
from soccerteam.simulator.referee.lines import check_ball_out
from soccerteam.simulator.referee.mode_changes import apply_pending_clearance, change_mode, drop_ball, stop_play
from soccerteam.simulator.referee.offside import move_offenders_back
from soccerteam.simulator.referee.shootout import begin_shootout, update_shootout
from soccerteam.simulator.state import SimulatorState, get_player_side

# Cycles. Players are cleared from the ball in the last cycles of the wait after a fault.
AFTER_GOAL_WAIT, AFTER_FAULT_WAIT, CLEAR_PLAYER_TIME = 50, 30, 5


@kernel
def run_referee(state: SimulatorState) -> None:
    """Run the referee's checks on `state` after one step."""
    referee, initial_mode = state.referee, state.mode
    check_clock(state)
    if not is_shootout(state.mode) and state.mode != Mode.TIME_OVER:
        _check_play(state, initial_mode)
    referee.touches.touch_side_mask = 0
    needs_shootout = state.left.goals == state.right.goals and state.game.params.penalty_shoot_outs
    if (
        needs_shootout
        and referee.shootout.goal_side == NEUTRAL
        and state.mode != Mode.BEFORE_KICK_OFF
        and is_time_expired(state)
    ):
        begin_shootout(state)
    if is_shootout(state.mode):
        update_shootout(state)
    apply_pending_clearance(state)


@kernel
def _check_play(state: SimulatorState, initial_mode: int) -> None:
    """Run the checks outside a shoot-out. `initial_mode` is the play mode in which the step began."""
    _check_stuck_ball(state)
    if is_fault(initial_mode):
        _update_fault_wait(state)
    if not is_fault(initial_mode) or initial_mode == Mode.OFFSIDE:  # only offside starts the restart timer at once
        _check_restart(state)
    if state.mode == Mode.GOAL:
        _update_goal_wait(state)
    else:
        check_ball_out(state)
    holder = state.referee.ball_holder
    if holder != NO_PLAYER and not is_ball_in_penalty_area(state, get_player_side(holder)):
        call_catch_fault(state, get_player_side(holder))
    if state.game.params.illegal_defense_number != 0 and state.mode == Mode.PLAY_ON:
        check_illegal_defense(state)
    if state.game.params.keepaway and state.mode == Mode.PLAY_ON:
        check_keepaway(state)


@kernel
def _check_stuck_ball(state: SimulatorState) -> None:
    referee, timeout_cycles, radius = state.referee, state.game.params.drop_ball_time, state.game.params.ball_stuck_area
    referee.stuck_cycles += 1
    moved = state.mode != Mode.PLAY_ON or radius <= 0.0 or norm2(state.ball.pos - referee.stuck_pos) > radius**2
    if moved or referee.stuck_cycles == timeout_cycles:
        referee.stuck_pos, referee.stuck_cycles = state.ball.pos, 0
        if not moved:
            drop_ball(state)


@kernel
def _check_restart(state: SimulatorState) -> None:
    referee = state.referee
    if state.game.params.forbid_kick_off_offside and (
        state.mode == Mode.BEFORE_KICK_OFF or state.mode == Mode.KICK_OFF
    ):
        confine_to_own_half(state)
    clamp_players_to_margin(state)
    if state.mode == Mode.GOAL_KICK:
        clear_penalty_area(state, state.side)
        if not is_ball_in_penalty_area(state, state.side):
            change_mode(state, Mode.PLAY_ON, NEUTRAL)
    elif (is_restart(state.mode) or state.mode == Mode.DROP_BALL) and state.ball.vel != 0j:
        change_mode(state, Mode.PLAY_ON, NEUTRAL)
    elif state.mode != Mode.PLAY_ON and not is_fault(state.mode):
        referee.is_clearance_pending = True
    if is_restart(state.mode):
        referee.timer += 1
        if referee.timer == state.game.params.drop_ball_time:
            drop_ball(state)


@kernel
def _update_fault_wait(state: SimulatorState) -> None:
    mode, side = state.mode, state.side
    state.referee.timer += 1
    if mode == Mode.ILLEGAL_DEFENSE:
        clamp_players_to_margin(state)
    if state.referee.timer > AFTER_FAULT_WAIT - CLEAR_PLAYER_TIME:
        clear_players_from_ball(state, side)
    if mode == Mode.OFFSIDE:
        move_offenders_back(state)
    if state.referee.timer > AFTER_FAULT_WAIT:
        indirect = mode == Mode.BACK_PASS or (mode == Mode.FOUL_CHARGE and is_ball_in_penalty_area(state, side))
        change_mode(state, Mode.INDIRECT_FREE_KICK if indirect else Mode.FREE_KICK, -side)


@kernel
def _update_goal_wait(state: SimulatorState) -> None:
    state.referee.timer += 1
    if state.referee.timer > AFTER_GOAL_WAIT:
        stop_play(state, Mode.KICK_OFF, -state.side, 0j)
        confine_to_own_half(state)
