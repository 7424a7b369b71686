"""The penalty shoot-out. Both teams shoot at one goal, starting `pen_dist_x` from it, and may dribble."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import norm, norm2
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.pitch import (
    HALF_LENGTH,
    PENALTY_AREA_HALF_WIDTH,
    PLAYER_COUNT,
    SET_PLAY_CLEARANCE,
    TEAM_SIZE,
    is_on_pitch,
)
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.simulator.placement import is_ball_in_penalty_area, place_object, project_onto_circle
from soccerteam.simulator.referee.lines import has_ball_entered_goal
from soccerteam.simulator.referee.mode_changes import change_mode, queue_announcement, stop_play
from soccerteam.simulator.state import (
    MovableObject,
    SimulatorState,
    draw_uniform,
    get_first_index,
    get_player_side,
    get_team_score,
    is_playing,
)

TEAM_MASK = (1 << TEAM_SIZE) - 1
# metres around the ball for the taker, and around the waiting position for the inactive goalie
PLACEMENT_TOLERANCE = 2.0


@kernel
def begin_shootout(state: SimulatorState) -> None:
    """Select the goal and the first side at random, and set up the first attempt."""
    shootout = state.referee.shootout
    shootout.goal_side = LEFT if draw_uniform(state) < 0.5 else RIGHT
    shootout.side = LEFT if draw_uniform(state) < 0.5 else RIGHT
    queue_announcement(state, RefereeMessage.PENALTY_ONFIELD, shootout.goal_side, 0)
    for i in range(PLAYER_COUNT):
        if state.players[i].goalie and get_player_side(i) != shootout.goal_side and is_playing(state.players[i]):
            state.players[i].motion.pos = complex(-shootout.goal_side * (HALF_LENGTH - 10.0), 10.0)
    _start_next_attempt(state)


@kernel
def _start_next_attempt(state: SimulatorState) -> None:
    shootout = state.referee.shootout
    shootout.side, shootout.taker = -shootout.side, NO_PLAYER
    position = complex(-shootout.goal_side * (HALF_LENGTH - state.game.params.pen_dist_x), 0.0)
    stop_play(state, Mode.PENALTY_SETUP, shootout.side, position)


@kernel
def _is_attempt_over(state: SimulatorState) -> bool:
    return state.mode == Mode.PENALTY_MISS or state.mode == Mode.PENALTY_SCORE


@kernel
def _end_attempt(state: SimulatorState, scored: bool) -> None:
    params, shootout, left, right = state.game.params, state.referee.shootout, state.left, state.right
    stop_play(state, Mode.PENALTY_SCORE if scored else Mode.PENALTY_MISS, shootout.side, state.ball.pos)
    get_team_score(state, shootout.side).shootout_goals += scored
    get_team_score(state, shootout.side).shootout_misses += not scored
    left_attempts = left.shootout_goals + left.shootout_misses
    right_attempts = right.shootout_goals + right.shootout_misses
    rounds, lead = max(params.pen_nr_kicks, left_attempts, right_attempts), left.shootout_goals - right.shootout_goals
    if rounds > params.pen_nr_kicks + params.pen_max_extra_kicks:  # this kick exceeds the limit, and does not count
        winner = NEUTRAL if not params.pen_random_winner else LEFT if draw_uniform(state) < 0.5 else RIGHT
        queue_announcement(
            state,
            RefereeMessage.PENALTY_DRAW.value if winner == NEUTRAL else RefereeMessage.PENALTY_WINNER.value,
            winner,
            0,
        )
        shootout.is_decided = True
    elif lead > rounds - right_attempts or -lead > rounds - left_attempts:
        queue_announcement(state, RefereeMessage.PENALTY_WINNER, LEFT if lead > 0 else RIGHT, 0)
        shootout.is_decided = True
        if lead < 0 and rounds == params.pen_nr_kicks:  # here the server does not wait for the next step
            change_mode(state, Mode.TIME_OVER, NEUTRAL)


@kernel
def call_penalty_foul(state: SimulatorState, side: int) -> None:
    """End the current attempt in favour of the opponents of `side`, unless it is already over."""
    if not _is_attempt_over(state):
        queue_announcement(state, RefereeMessage.PENALTY_FOUL, side, 0)
        _end_attempt(state, side != state.referee.shootout.side)


@kernel
def judge_penalty_kick(state: SimulatorState, index: int) -> None:
    """Judge a kick or tackle by the player at `index`, which may start the attempt or be a foul."""
    shootout, side = state.referee.shootout, get_player_side(index)
    if _is_attempt_over(state):
        place_object(state.ball, state.ball.pos)
    elif state.mode == Mode.PENALTY_SETUP:
        call_penalty_foul(state, side)
    elif state.mode == Mode.PENALTY_TAKEN:
        # The server penalises the taker even for the goalie's kick.
        if index != shootout.taker or not state.game.params.pen_allow_mult_kicks:
            call_penalty_foul(state, shootout.side)
    elif side != shootout.side or shootout.past_taker_mask >> index & 1:
        call_penalty_foul(state, side)
    else:
        shootout.taker, team_mask = index, TEAM_MASK << get_first_index(side)
        shootout.past_taker_mask |= 1 << index
        if shootout.past_taker_mask & team_mask == team_mask:
            shootout.past_taker_mask &= ~team_mask
        change_mode(state, Mode.PENALTY_TAKEN, side)


@kernel
def judge_penalty_catch(state: SimulatorState, side: int) -> None:
    """Judge a catch by the goalie of `side`, which is either a save or a foul."""
    shootout = state.referee.shootout
    if (
        state.mode == Mode.PENALTY_TAKEN
        and side != shootout.side
        and is_ball_in_penalty_area(state, shootout.goal_side)
    ):
        _end_attempt(state, False)
    elif state.mode == Mode.PENALTY_TAKEN or state.mode == Mode.PENALTY_READY:
        call_penalty_foul(state, side)
    place_object(state.ball, state.ball.pos)


@kernel
def update_shootout(state: SimulatorState) -> None:
    """Advance the shoot-out by one step: enforce the players' positions, apply timeouts and detect the result."""
    params, referee, mode = state.game.params, state.referee, state.mode
    setup_over = mode == Mode.PENALTY_SETUP and referee.timer >= params.pen_setup_wait
    if setup_over or mode == Mode.PENALTY_READY or mode == Mode.PENALTY_TAKEN:
        for side in (LEFT, RIGHT):
            if not _is_placement_legal(state, side):
                _correct_placement(state, side)
    if referee.shootout.is_decided:
        change_mode(state, Mode.TIME_OVER, NEUTRAL)
    elif setup_over:
        change_mode(state, Mode.PENALTY_READY, referee.shootout.side)
    elif _is_attempt_over(state) and referee.timer >= params.pen_before_setup_wait:
        _start_next_attempt(state)
    elif mode == Mode.PENALTY_READY and referee.timer >= params.pen_ready_wait:
        _end_attempt(state, False)
    elif mode == Mode.PENALTY_TAKEN and (
        referee.timer >= params.pen_taken_wait or not is_on_pitch(state.ball.pos, -state.ball.radius)
    ):
        _end_attempt(
            state, referee.timer < params.pen_taken_wait and has_ball_entered_goal(state, referee.shootout.goal_side)
        )
    else:
        referee.timer += 1
        if _is_attempt_over(state) or (
            mode == Mode.PENALTY_READY and not is_on_pitch(state.ball.pos, -state.ball.radius)
        ):
            place_object(state.ball, state.ball.pos)


@kernel
def _select_taker(state: SimulatorState) -> int:
    """Return the index of the player nearest to the ball who has not taken a kick yet, the goalie last."""
    shootout, best_index, min_distance = state.referee.shootout, NO_PLAYER, math.inf
    for i in range(get_first_index(shootout.side), get_first_index(shootout.side) + TEAM_SIZE):
        distance = norm2(state.players[i].motion.pos - state.ball.pos) + 1e6 * state.players[i].goalie
        if is_playing(state.players[i]) and not shootout.past_taker_mask >> i & 1 and distance < min_distance:
            best_index, min_distance = i, distance
    return best_index


@kernel
def _is_placement_legal(state: SimulatorState, side: int) -> bool:
    """Return whether the positions of the players of `side` satisfy the shoot-out rules."""
    shootout, goalie_index, outside_count, last_outside = state.referee.shootout, NO_PLAYER, 0, NO_PLAYER
    for i in range(get_first_index(side), get_first_index(side) + TEAM_SIZE):
        player = state.players[i]
        if is_playing(player) and player.goalie:
            goalie_index = i
        elif is_playing(player) and norm(player.motion.pos) > SET_PLAY_CLEARANCE - player.motion.radius:
            outside_count, last_outside = outside_count + 1, i
    if goalie_index == NO_PLAYER:
        return False
    x, y = abs(state.players[goalie_index].motion.pos.real), abs(state.players[goalie_index].motion.pos.imag)
    if side != shootout.side:
        params = state.game.params
        in_goal = x >= HALF_LENGTH - params.pen_max_goalie_dist_x and y <= 0.5 * params.goal_width
        return outside_count == 0 and (in_goal or state.mode == Mode.PENALTY_TAKEN)
    if outside_count > 1 or (outside_count == 1 and (x < HALF_LENGTH - 1.5 or y < PENALTY_AREA_HALF_WIDTH - 1.5)):
        return False
    if state.mode != Mode.PENALTY_SETUP:
        return True
    taker = last_outside if outside_count == 1 else goalie_index
    is_at_ball = norm(state.players[taker].motion.pos - state.ball.pos) <= PLACEMENT_TOLERANCE
    return not shootout.past_taker_mask >> taker & 1 if is_at_ball else outside_count == 0


@kernel
def _confine_to_circle(motion: MovableObject, centre: complex, radius: float) -> None:
    if norm2(motion.pos - centre) > radius * radius:
        motion.pos = project_onto_circle(motion.pos, centre, radius)


@kernel
def _correct_placement(state: SimulatorState, side: int) -> None:
    shootout, taken = state.referee.shootout, state.mode == Mode.PENALTY_TAKEN
    taker, goal_x = shootout.taker if taken else _select_taker(state), -shootout.goal_side * HALF_LENGTH
    max_goalie_distance = state.game.params.pen_max_goalie_dist_x
    for i in range(get_first_index(side), get_first_index(side) + TEAM_SIZE):
        player, motion = state.players[i], state.players[i].motion
        if not is_playing(player) or (taken and (i == taker or (player.goalie and side != shootout.side))):
            continue
        if i == taker:
            _confine_to_circle(motion, state.ball.pos, PLACEMENT_TOLERANCE)
        elif not player.goalie:
            _confine_to_circle(motion, 0j, SET_PLAY_CLEARANCE - motion.radius)
        elif side == shootout.side:
            _confine_to_circle(
                motion,
                complex(goal_x - shootout.goal_side * 2.0, 25.0 if motion.pos.imag > 0.0 else -25.0),
                PLACEMENT_TOLERANCE,
            )
        elif (motion.pos.real - goal_x) * shootout.goal_side > max_goalie_distance:
            motion.pos = complex(goal_x + shootout.goal_side * (max_goalie_distance - 1.5), 0.0)
