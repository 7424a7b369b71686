"""The match clock: halves, extra time and the end of the match."""

from cevop.jit import kernel
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode, is_fault
from soccerteam.game.params import ServerParams, get_half_cycles
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.game.stamina import reset_stamina
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.simulator.placement import confine_to_own_half
from soccerteam.simulator.referee.mode_changes import (
    apply_pending_clearance,
    change_mode,
    queue_announcement,
    stop_play,
)
from soccerteam.simulator.state import WITHOUT_A_TEAM, SimulatorState


@kernel
def is_clock_stopped(mode: int) -> bool:
    """Return whether the match time does not advance in play mode `mode`."""
    return mode == Mode.BEFORE_KICK_OFF or mode == Mode.TIME_OVER or mode == Mode.GOAL or is_fault(mode)


@kernel
def get_period_end_time(params: ServerParams, period_count: int) -> int:
    """Return the cycle at which `period_count` halves of normal and extra time have ended."""
    normal_half_count = min(period_count, params.nr_normal_halfs)
    return (
        normal_half_count * get_half_cycles(params)
        + (period_count - normal_half_count) * params.extra_half_time * 1000 // params.simulator_step
    )


@kernel
def is_time_expired(state: SimulatorState) -> bool:
    """Return whether normal and extra time have both elapsed."""
    params = state.game.params
    return params.half_time > 0 and state.time >= get_period_end_time(
        params, params.nr_normal_halfs + params.nr_extra_halfs
    )


@kernel
def start_period(state: SimulatorState) -> None:
    """Kick off the next period. Each normal half begins with all players' stamina reset.

    Keepaway has no kick-off, and changes to play_on.
    """
    params, periods = state.game.params, state.referee.completed_periods
    if params.keepaway:
        change_mode(state, Mode.PLAY_ON, NEUTRAL)
        return
    if periods < params.nr_normal_halfs:
        for player in state.players:
            reset_stamina(params, player)
    stop_play(state, Mode.KICK_OFF, LEFT if periods % 2 == 0 else RIGHT, 0j)
    apply_pending_clearance(state)


@kernel
def check_clock(state: SimulatorState) -> None:
    """End the period or the match if its time has elapsed."""
    params, referee, is_tied = state.game.params, state.referee, state.left.goals == state.right.goals
    if (
        is_clock_stopped(state.mode)
        or params.half_time <= 0
        or (is_time_expired(state) and is_tied and params.penalty_shoot_outs)
    ):
        return
    is_period_over = state.time >= get_period_end_time(params, referee.completed_periods + 1)
    is_extra_time = state.time >= get_period_end_time(params, params.nr_normal_halfs) and not is_time_expired(state)
    is_team_missing = is_extra_time and not (state.players[0].joined and state.players[TEAM_SIZE].joined)
    if (
        is_time_expired(state)
        or is_team_missing
        or (is_extra_time and not is_tied and referee.completed_periods < params.nr_normal_halfs)
    ):
        queue_announcement(state, RefereeMessage.TIME_UP, NEUTRAL, WITHOUT_A_TEAM if is_team_missing else 0)
        change_mode(state, Mode.TIME_OVER, NEUTRAL)
    elif is_period_over:
        _end_period(state)


@kernel
def _end_period(state: SimulatorState) -> None:
    params, referee = state.game.params, state.referee
    referee.completed_periods += 1
    queue_announcement(
        state,
        RefereeMessage.HALF_TIME
        if referee.completed_periods < params.nr_normal_halfs
        else RefereeMessage.TIME_EXTENDED,
        NEUTRAL,
        0,
    )
    stop_play(state, Mode.BEFORE_KICK_OFF, NEUTRAL, 0j)
    state.time = get_period_end_time(params, referee.completed_periods)
    referee.restart_side = LEFT if referee.completed_periods % 2 == 0 else RIGHT
    if referee.completed_periods == params.nr_normal_halfs:
        for player in state.players:
            player.capacity = params.stamina_capacity
    confine_to_own_half(state)
