"""Goals, and the ball out of play."""

import math

from cevop.jit import kernel
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.pitch import (
    GOAL_AREA_HALF_WIDTH,
    GOAL_AREA_X,
    HALF_LENGTH,
    HALF_WIDTH,
    clamp_to_pitch,
    is_on_pitch,
)
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.simulator.movement import get_post_y
from soccerteam.simulator.referee.clock import get_period_end_time
from soccerteam.simulator.referee.mode_changes import change_mode, drop_ball, stop_play
from soccerteam.simulator.state import SimulatorState, get_player_side, get_team_score


@kernel
def has_ball_entered_goal(state: SimulatorState, side: int) -> bool:
    """Return whether the last step moved the whole ball into the goal of `side`."""
    previous_pos = state.ball_before * -side
    current_pos = state.ball.pos * -side
    line_x = HALF_LENGTH + state.ball.radius
    post_y = get_post_y(state.game.params)
    if not previous_pos.real <= line_x < current_pos.real or (
        previous_pos.real > HALF_LENGTH and abs(previous_pos.imag) > post_y
    ):
        return False
    return (
        abs(
            previous_pos.imag
            + (current_pos - previous_pos).imag * (line_x - previous_pos.real) / (current_pos - previous_pos).real
        )
        <= post_y
    )


@kernel
def award_goal_kick(state: SimulatorState, side: int) -> None:
    """Award `side` a goal kick, at the corner of the goal area nearer to the ball."""
    y = GOAL_AREA_HALF_WIDTH * (1 if state.ball.pos.imag > 0.0 else -1)
    stop_play(state, Mode.GOAL_KICK, side, complex(-side * GOAL_AREA_X, y))


@kernel
def check_ball_out(state: SimulatorState) -> None:
    """If the ball has left the pitch, award a goal, kick-in, corner kick, goal kick or drop ball."""
    ball, referee, params = state.ball.pos, state.referee, state.game.params
    if is_on_pitch(ball, -state.ball.radius):
        return
    goal_side = LEFT if ball.real < 0.0 else RIGHT
    last_touch_side = (
        NEUTRAL if referee.touches.last_toucher == NO_PLAYER else get_player_side(referee.touches.last_toucher)
    )
    if has_ball_entered_goal(state, goal_side) and not referee.touches.is_indirect:
        get_team_score(state, -goal_side).goals += 1
        referee.restart_side = goal_side
        stop_play(state, Mode.GOAL, -goal_side, ball)
        if (
            params.golden_goal
            and params.half_time >= 0
            and state.time >= get_period_end_time(params, params.nr_normal_halfs)
        ):
            change_mode(state, Mode.TIME_OVER, NEUTRAL)
    elif abs(ball.real) <= HALF_LENGTH + state.ball.radius:
        if last_touch_side == NEUTRAL:
            drop_ball(state)
        else:
            stop_play(state, Mode.KICK_IN, -last_touch_side, clamp_to_pitch(ball, 0.0))
    elif last_touch_side == goal_side:
        corner = complex(-goal_side * HALF_LENGTH, math.copysign(HALF_WIDTH, ball.imag))
        stop_play(state, Mode.CORNER_KICK, -goal_side, clamp_to_pitch(corner, params.ckick_margin))
    elif referee.ball_holder == NO_PLAYER:
        award_goal_kick(state, goal_side)
