"""Support runs (moveFree): an onside position near the home position that is open to a pass from the next holder."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import from_polar, limit_length, norm, norm2, project_onto_segment, ramp
from soccerteam.game.modes import Mode
from soccerteam.game.offside import can_be_offside
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, clamp_to_pitch
from soccerteam.strategies.evaluation.field_evaluator import evaluate_position
from soccerteam.strategies.hints import HintKind
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel, get_pos_error

SEARCH_DIRECTION_COUNT = 8  # at each of two distances
SPACE_UPDATE_INTERVAL = 4  # cycles
MIN_POSITION_VALUE = 0.005  # goals; the score's factors multiply it, so a negative value would invert the ranking
ROUTE_SCORE_FACTOR = 1.05  # on the score of a position along a hinted route

KICK_OFF_MAX_X = -1.0  # metres
PITCH_MARGIN = 1.5  # metres inside the pitch boundary
MAX_LANE_DISTANCE_SQUARED = 144.0  # square metres; an opponent farther from the lane is ignored
MAX_OPPONENT_POS_ERROR = 5.0  # metres
BASE_COVER_DISTANCE = 1.0  # metres that an opponent covers beside the lane
COVER_RATE = 0.25  # metres added to that, per metre from the passer
BLOCKED_OPENNESS = 0.1  # of a lane that one opponent fully blocks
OPENNESS_RANGE = 0.9  # 1 - BLOCKED_OPENNESS
BLOCKED_COVER_RATIO = 0.3  # lane distance / cover distance below which the lane is fully blocked
CLEAR_COVER_RATIO = 1.3  # and above which it is clear
TEAMMATE_SPACING = 7.0  # metres within which a teammate reduces the score
MIN_BALL_DISTANCE = 2.0  # metres from the ball within which openness adds no score
FULL_BALL_DISTANCE = 7.0  # metres from the ball beyond which it counts in full
BASE_SCORE_FACTOR = 0.45  # of a position with no open pass lane
MAX_RUN_DISTANCE = 35.0  # metres from the player at which the score falls to 0
MAX_SUPPORT_DISTANCE = 32.0  # metres from the ball beyond which a player stays at the home position
HYSTERESIS_FACTOR = 1.05  # on the score of the current position


@kernel
def clamp_to_legal_position(world: WorldModel, state: DecisionState, point: complex) -> complex:
    """Return the point nearest to `point` that is on the pitch and onside."""
    max_x = world.offside_x - state.config.attack.offside_margin if can_be_offside(world.mode) else math.inf
    if world.mode == Mode.KICK_OFF:
        max_x = KICK_OFF_MAX_X
    return clamp_to_pitch(complex(min(point.real, max_x), point.imag), PITCH_MARGIN)


@kernel
def compute_lane_openness(world: WorldModel, point: complex) -> float:
    """Return the openness of the pass lane from the next touch to `point`: near 0 if blocked, 1 if clear."""
    source, lane_openness = world.intercept_table.next_touch_pos, 1.0
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        track = world.players[i]
        nearest_point = project_onto_segment(track.pos, source, point)
        if (
            norm2(nearest_point - track.pos) < MAX_LANE_DISTANCE_SQUARED
            and get_pos_error(track) < MAX_OPPONENT_POS_ERROR
        ):
            cover_distance = BASE_COVER_DISTANCE + COVER_RATE * norm(nearest_point - source)
            lane_openness *= BLOCKED_OPENNESS + OPENNESS_RANGE * ramp(
                norm(nearest_point - track.pos) / cover_distance, BLOCKED_COVER_RATIO, CLEAR_COVER_RATIO
            )
    return lane_openness


@kernel
def score_support_position(world: WorldModel, state: DecisionState, point: complex) -> float:
    """Return the score of `point` as a support position: its value, scaled by openness, spacing and run distance."""
    spacing_factor = 1.0
    for i in range(TEAM_SIZE):
        if i != world.me.index:
            spacing_factor = min(spacing_factor, ramp(norm(world.players[i].pos - point), 0.0, TEAMMATE_SPACING))
    ball_distance_factor = ramp(
        norm(point - world.intercept_table.next_touch_pos), MIN_BALL_DISTANCE, FULL_BALL_DISTANCE
    )
    value = max(MIN_POSITION_VALUE, evaluate_position(state.config.field_evaluator, point))
    score = (BASE_SCORE_FACTOR + compute_lane_openness(world, point) * ball_distance_factor) * value
    return score * (0.5 + 0.5 * spacing_factor) * ramp(norm(point - world.me.pose.pos), MAX_RUN_DISTANCE, 0.0)


@kernel
def find_space(world: WorldModel, state: DecisionState, home_position: complex, search_radius: float) -> complex:
    """Return the best support position within `search_radius` metres of `home_position`, or twice that on a route.

    The offset is kept for SPACE_UPDATE_INTERVAL cycles, so that the passer's estimate of this player stays valid.
    """
    if norm(home_position - world.intercept_table.next_touch_pos) > MAX_SUPPORT_DISTANCE:
        state.memory.space_offset = 0j
    elif world.cycle >= state.memory.space_expiry_cycle:
        state.memory.space_expiry_cycle = world.cycle + SPACE_UPDATE_INTERVAL
        best_score = HYSTERESIS_FACTOR * score_support_position(
            world, state, clamp_to_legal_position(world, state, home_position + state.memory.space_offset)
        )
        for k in range(2 * SEARCH_DIRECTION_COUNT + 1):
            offset = from_polar(
                0.5 * search_radius * ((k + SEARCH_DIRECTION_COUNT - 1) // SEARCH_DIRECTION_COUNT),
                360.0 * k / SEARCH_DIRECTION_COUNT,
            )
            score = score_support_position(world, state, clamp_to_legal_position(world, state, home_position + offset))
            if score > best_score:
                best_score, state.memory.space_offset = score, offset
        for hint in state.hints.entries[: state.hints.count]:
            if hint.kind == HintKind.RUN:
                offset = limit_length(hint.target - home_position, 2.0 * search_radius)
                if (
                    ROUTE_SCORE_FACTOR
                    * score_support_position(
                        world, state, clamp_to_legal_position(world, state, home_position + offset)
                    )
                    > best_score
                ):
                    state.memory.space_offset = offset
    return clamp_to_legal_position(world, state, home_position + state.memory.space_offset)
