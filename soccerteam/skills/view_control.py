"""Neck angle, view width and focus point: towards the ball when it is due, otherwise by age and importance."""

from typing import Annotated

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import (
    clamp,
    dot,
    from_polar,
    get_angle,
    look_up_unit_vector,
    norm,
    norm2,
    normalize_angle,
    ramp,
)
from soccerteam.game.modes import Mode, is_fault, is_restart
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL
from soccerteam.game.senses import ViewWidth, get_half_view_angle
from soccerteam.protocol.command import Command, round_argument
from soccerteam.skills.intent import Intent
from soccerteam.skills.running import predict_next_pose
from soccerteam.world.world_model import DIR_SECTOR_COUNT, DIR_SECTOR_VECTORS, WorldModel, get_pos_error

NECK_ANGLE_STEP = 10.0  # degrees between candidate neck angles
NECK_ANGLE_COUNT = 19
# unit vectors in the body frame
NECK_VECTORS = np.exp(1j * np.radians(NECK_ANGLE_STEP * np.arange(NECK_ANGLE_COUNT) - 90.0))
NECK_LIMIT_MARGIN = 1.0  # degrees left for the dither
DITHER_RATE = 0.618  # degrees per cycle, modulo 1: the golden ratio gives a low-discrepancy sequence

# How often the ball must be seen.
MAX_BALL_VIEW_PERIOD = 3  # cycles
# Metres within which a ball that another player can kick is observed in every cycle.
GOALIE_ALERT_DIST, ATTACK_ALERT_DIST, DEFENCE_ALERT_DIST = 28.0, 6.0, 10.0
SHOT_VEL_X, SHOT_ALERT_DIST = -0.5, 25.0  # the same for a ball approaching the goalie: metres per cycle, and metres
MAX_INTERCEPT_POS_ERROR = 0.35  # metres; the same for a larger error while the agent is the leader
VEL_REFRESH_DIST = 20.0  # metres within which a stale velocity shortens the period
SENSE_MARGIN = 0.4  # metres inside visible_distance at which the ball is sensed outside the view cone
SENSED_VEL_AGE_LIMIT = 6  # cycles; with an older velocity, sensing the ball is not enough
WIDEN_OVERDUE_CYCLES = 2  # from which the view is widened for a ball beyond the neck's range
NARROW_VIEW_RANGE, NORMAL_VIEW_RANGE = 25.0, 50.0  # degrees beyond the neck limit that each view width covers

# The score of a player in view.
HALF_WEIGHT_DIST2 = 300.0  # square metres
FORWARD_WEIGHT_MIN_X, FORWARD_WEIGHT_MAX_X = -8.0, 2.0  # metres ahead of the passer, over which the weight doubles
SHOOTING_DIST = 25.0  # metres from the goal within which the opponents' goalie has GOALIE_WEIGHT
GOALIE_WEIGHT, TEAMMATE_WEIGHT, PRIORITY_WEIGHT = 4.0, 0.5, 4.0
MAX_SCORED_PLAYER_AGE = 12  # cycles
GHOST_DISCOUNT = 4.0  # per ghost count, in the divisor
PLAYER_VIEW_MARGIN = 4.0  # degrees inside the view cone

# The score of a direction sector in view, per cycle of its count.
SEARCH_DIR_WEIGHT, SCAN_DIR_WEIGHT = 20.0, 0.1  # while the ball or the pose is invalid, and otherwise
MAX_SCORED_DIR_COUNT = 15  # cycles

# The score of the ball in view: half for each of two margins inside the view cone.
DUE_BALL_SCORE, BALL_SCORE = 100.0, 1.5
BALL_VIEW_MARGIN = 3.0  # degrees
KICK_MARGIN_SCALE = 120.0  # degree-metres: the second margin is inversely proportional to the distance
KICK_MARGIN_DIST_OFFSET = 1.0  # metres
MIN_KICK_MARGIN, MAX_KICK_MARGIN = 5.0, 20.0  # degrees

# The focus point, in metres.
MAX_FOCUS_DIST = 40.0  # the server's limit
MIN_FOCUS_DIST = 2.5  # a smaller distance is set to 0
NEAR_BALL_FOCUS_DIST = 3.5  # a nearer ball determines the focus distance even outside the view cone
OPPONENT_FOCUS_RATE = 2.0  # the maximum focus distance, as a multiple of the nearest opponent's distance
FOCUS_DIST_TOLERANCE, FOCUS_DIR_TOLERANCE = 0.5, 4.0  # metres, and degrees


class ViewRequest(Record):
    """A user's choices for this cycle. View control makes those that are not requested."""

    view_width: int  # a ViewWidth, or 0 for no request
    has_neck_target: bool
    neck_target: complex  # the point to look at
    has_neck_angle: bool
    neck_angle: float  # degrees from the body
    has_focus_target: bool
    focus_target: complex


class ViewControlState(Record):
    """The configuration and scratch space of view control."""

    max_focus_dist: float  # metres
    request: ViewRequest
    neck_scores: Annotated[Array[float], NECK_ANGLE_COUNT]  # scratch: the score of each neck angle, from -90 degrees


@kernel
def _get_ball_view_period(world: WorldModel, ball_pos: complex, self_pos: complex) -> int:
    """Return the maximum number of cycles between two observations of the ball."""
    table, distance = world.intercept_table, norm(ball_pos - self_pos)
    if is_restart(world.mode) or is_fault(world.mode):
        return MAX_BALL_VIEW_PERIOD
    other_step = min(table.opponent_step, table.reach_models[table.first_teammate].reach_step)
    if other_step <= 1 and not world.kickable:  # another player can kick the ball in this or the next cycle
        alert_dist = (
            GOALIE_ALERT_DIST if world.me.goalie else ATTACK_ALERT_DIST if world.attacking else DEFENCE_ALERT_DIST
        )
        return 1 if distance < alert_dist else 2
    if world.me.goalie and world.ball.vel.real < SHOT_VEL_X and distance < SHOT_ALERT_DIST:
        return 1
    if table.self_step <= table.our_step and get_pos_error(world.ball) > MAX_INTERCEPT_POS_ERROR:
        return 1
    return 2 if world.ball.vel_age > 1 and distance < VEL_REFRESH_DIST else MAX_BALL_VIEW_PERIOD


@kernel
def _add_neck_score(state: ViewControlState, direction: complex, half_width: float, score: float) -> None:
    """Add `score` to each neck angle within `half_width` degrees of `direction`, a vector in the body frame."""
    min_projection = norm(direction) * look_up_unit_vector(half_width).real
    for k in range(NECK_ANGLE_COUNT):
        state.neck_scores[k] += score if dot(direction, NECK_VECTORS[k]) >= min_projection else 0.0


@kernel
def _compute_player_score(world: WorldModel, intent: Intent, index: int) -> float:
    self_pos, track = world.me.pose.pos, world.players[index]
    weight = 1.0 / (1.0 + norm2(track.pos - self_pos) / HALF_WEIGHT_DIST2)
    if (
        world.intercept_table.self_step <= world.intercept_table.our_step and world.attacking
    ):  # the agent chooses the next pass
        weight *= 1.0 + ramp(track.pos.real - self_pos.real, FORWARD_WEIGHT_MIN_X, FORWARD_WEIGHT_MAX_X)
        if index == world.their_goalie_index and norm(THEIR_GOAL - self_pos) < SHOOTING_DIST:
            weight *= GOALIE_WEIGHT
    elif index < TEAM_SIZE:
        weight *= TEAMMATE_WEIGHT
    if index == intent.look_target or index == intent.receiver:
        weight *= PRIORITY_WEIGHT
    return weight * min(track.age + 1, MAX_SCORED_PLAYER_AGE) / (1.0 + GHOST_DISCOUNT * track.ghost_count)


@kernel
def _score_neck_angles(
    world: WorldModel,
    intent: Intent,
    state: ViewControlState,
    self_pos: complex,
    to_body_frame: complex,
    half_width: float,
) -> None:
    for k in range(NECK_ANGLE_COUNT):
        state.neck_scores[k] = 0.0
    dir_weight = SEARCH_DIR_WEIGHT if world.ball.ghost_count > 0 or not world.me.pose.is_valid else SCAN_DIR_WEIGHT
    for sector in range(DIR_SECTOR_COUNT):
        score = dir_weight * min(world.dir_counts[sector], MAX_SCORED_DIR_COUNT)
        _add_neck_score(state, DIR_SECTOR_VECTORS[sector] * to_body_frame, half_width, score)
    for i in range(PLAYER_COUNT):
        if i != world.me.index:
            relative_pos = (world.players[i].pos - self_pos) * to_body_frame
            _add_neck_score(
                state, relative_pos, half_width - PLAYER_VIEW_MARGIN, _compute_player_score(world, intent, i)
            )


@kernel
def set_view_commands(
    world: WorldModel, intent: Intent, state: ViewControlState, command: Command, ball_pos: complex
) -> None:
    """Add turn_neck, change_view and change_focus to `command`, whose body command must already be set.

    `ball_pos` is the ball's team-frame position in the next cycle.
    """
    self_pos, body = predict_next_pose(world, command)
    ball_angle, neck_limit = normalize_angle(get_angle(ball_pos - self_pos) - body), world.game.params.maxneckang
    overdue_cycles = world.ball.age + 1 - _get_ball_view_period(world, ball_pos, self_pos)
    is_sensed = (
        norm(ball_pos - self_pos) < world.game.params.visible_distance - SENSE_MARGIN
        and world.ball.vel_age < SENSED_VEL_AGE_LIMIT
    )
    view_width = ViewWidth.NARROW.value
    if (
        overdue_cycles >= WIDEN_OVERDUE_CYCLES
        and not is_sensed
        and world.ball.ghost_count == 0
        and abs(ball_angle) > neck_limit + NARROW_VIEW_RANGE
    ):
        view_width = (
            ViewWidth.NORMAL.value if abs(ball_angle) < neck_limit + NORMAL_VIEW_RANGE else ViewWidth.WIDE.value
        )
    if state.request.view_width != 0:
        view_width = state.request.view_width
    to_body_frame = from_polar(1.0, -body)
    _score_neck_angles(world, intent, state, self_pos, to_body_frame, get_half_view_angle(view_width))
    if world.ball.ghost_count == 0 and world.mode != Mode.GOAL:
        relative_pos = (ball_pos - self_pos) * to_body_frame
        score = DUE_BALL_SCORE if overdue_cycles >= 0 and not is_sensed else BALL_SCORE
        _add_neck_score(state, relative_pos, get_half_view_angle(view_width) - BALL_VIEW_MARGIN, 0.5 * score)
        kick_margin = clamp(
            KICK_MARGIN_SCALE / (norm(ball_pos - self_pos) + KICK_MARGIN_DIST_OFFSET), MIN_KICK_MARGIN, MAX_KICK_MARGIN
        )
        _add_neck_score(state, relative_pos, get_half_view_angle(view_width) - kick_margin, 0.5 * score)
    best_index = 0
    for k in range(NECK_ANGLE_COUNT):
        if state.neck_scores[k] > state.neck_scores[best_index]:
            best_index = k
    # Seen directions are whole degrees, so each new fractional offset adds information.
    dither = (world.cycle * DITHER_RATE) % 1.0 - 0.5
    neck = (
        clamp(best_index * NECK_ANGLE_STEP - 90.0, NECK_LIMIT_MARGIN - neck_limit, neck_limit - NECK_LIMIT_MARGIN)
        + dither
    )
    neck = _get_requested_neck(world, state.request, self_pos, body, neck)
    command.turn_neck = round_argument(neck - world.me.neck)
    command.view_width = view_width if view_width != world.me.view_width else 0
    _set_focus_command(
        world, state, command, self_pos, ball_pos, normalize_angle(ball_angle - neck), get_half_view_angle(view_width)
    )


@kernel
def _get_requested_neck(
    world: WorldModel, request: ViewRequest, self_pos: complex, body: float, default_neck: float
) -> float:
    """Return the neck angle nearest to `request` for the next cycle's `self_pos` and `body`, or else `default_neck`."""
    if not (request.has_neck_target or request.has_neck_angle):
        return default_neck
    neck = get_angle(request.neck_target - self_pos) - body if request.has_neck_target else request.neck_angle
    return clamp(normalize_angle(neck), -world.game.params.maxneckang, world.game.params.maxneckang)


@kernel
def apply_view_request(world: WorldModel, state: ViewControlState, command: Command) -> None:
    """Set the parts of `command` that `state.request` asks for, and clear the request."""
    request, me = state.request, world.me
    if request.view_width != 0:
        command.view_width = request.view_width if request.view_width != me.view_width else 0
    if request.has_neck_target or request.has_neck_angle or request.has_focus_target:
        self_pos, body = predict_next_pose(world, command)
        neck_limit = world.game.params.maxneckang
        neck = _get_requested_neck(
            world, request, self_pos, body, clamp(me.neck + command.turn_neck, -neck_limit, neck_limit)
        )
        command.turn_neck = round_argument(neck - me.neck)
        if request.has_focus_target:
            _set_requested_focus(
                world, state, command, (request.focus_target - self_pos) * from_polar(1.0, -body - neck)
            )
    request.view_width = 0
    request.has_neck_target = request.has_neck_angle = request.has_focus_target = False


@kernel
def _set_requested_focus(world: WorldModel, state: ViewControlState, command: Command, target: complex) -> None:
    """Move the focus point towards `target`, in the next cycle's face frame, within the view cone and the limit."""
    current_focus = world.me.focus_point
    half_width = get_half_view_angle(command.view_width if command.view_width != 0 else world.me.view_width)
    distance = min(norm(target), state.max_focus_dist)
    direction = clamp(get_angle(target), -half_width, half_width) if distance > 0.0 else 0.0
    command.focus_dist = round_argument(distance - norm(current_focus))
    # The server moves the focus point into a narrower view cone before it executes change_focus.
    command.focus_dir = round_argument(direction - clamp(get_angle(current_focus), -half_width, half_width))


@kernel
def _set_focus_command(
    world: WorldModel,
    state: ViewControlState,
    command: Command,
    self_pos: complex,
    ball_pos: complex,
    ball_dir: float,
    half_width: float,
) -> None:
    """Focus on the ball if `ball_dir`, in degrees from the face, is within `half_width`.

    A distant focus point adds error to nearby objects, so a nearby ball or opponent reduces the focus distance.
    """
    is_in_view, current_focus = abs(ball_dir) < half_width, world.me.focus_point
    distance = min(
        state.max_focus_dist,
        norm(ball_pos - self_pos) if is_in_view or norm(ball_pos - self_pos) < NEAR_BALL_FOCUS_DIST else MAX_FOCUS_DIST,
    )
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        if OPPONENT_FOCUS_RATE * OPPONENT_FOCUS_RATE * norm2(world.players[i].pos - self_pos) < distance * distance:
            distance = OPPONENT_FOCUS_RATE * norm(world.players[i].pos - self_pos)
    if distance < MIN_FOCUS_DIST:
        distance = 0.0
    dist_change = distance - norm(current_focus)
    if distance == 0.0 and current_focus != 0j:
        command.focus_dist, command.focus_dir = -MAX_FOCUS_DIST, round_argument(-get_angle(current_focus))
    elif abs(dist_change) > FOCUS_DIST_TOLERANCE or (
        distance > 0.0 and abs(ball_dir * is_in_view - get_angle(current_focus)) > FOCUS_DIR_TOLERANCE
    ):
        command.focus_dist = round_argument(dist_change)
        command.focus_dir = round_argument(ball_dir * is_in_view - get_angle(current_focus))
