"""The value of the true state at which a rollout ends, in goals, fitted to the goals of whole matches.

It is linear in features of the team that has the ball. Least-squares temporal differences (Bradtke and Barto, 1996)
fit it: a state is worth the goals of the next LOOKAHEAD_STEPS steps, plus the discounted value of the state then.
"""

import math

import numpy as np

from cevop.jit import kernel
from cevop.model import Floats
from soccerteam.core.records import Array, allocate
from soccerteam.game.geometry import clamp, cross, dot, norm, ramp, to_unit_vector
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.game.offside import compute_offside_line, update_two_largest
from soccerteam.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, TEAM_SIZE, THEIR_GOAL, clamp_to_pitch
from soccerteam.matches.scenes import Frames, Possession, update_possession
from soccerteam.protocol.frame import Frame

SAMPLE_INTERVAL = 3  # steps between the frames that are fitted
LOOKAHEAD_STEPS = 30
DISCOUNT = 0.93  # per LOOKAHEAD_STEPS, a horizon of about 400 steps
RIDGE = 5.0  # in samples
NODE_XS, NODE_YS = (-52.5, -35.0, -17.5, 0.0, 17.5, 28.0, 36.0, 44.0, 52.5), (0.0, 9.0, 20.0, 34.0)  # metres
DANGER_RANGES = (10.0, 25.0, 100.0)  # metres from the goal; each context feature is weighted by exp(-distance / range)
NODE_MARGIN = 0.01  # metres; keeps a ball on a line inside the grid
CONTEXT_COUNT = 9
GRID_SIZE = len(NODE_XS) * len(NODE_YS)
SHOT_FEATURE = GRID_SIZE + CONTEXT_COUNT * len(DANGER_RANGES)
STAMINA_FEATURE = SHOT_FEATURE + 1
FEATURE_COUNT = STAMINA_FEATURE + 1
STAMINA_SCALE = 80_000.0  # the stamina of ten rested players
LEAD_SCALE = 0.8  # metres of lead in the race at which the odds of possession grow by a factor of e
FREE_DISTANCE = 6.0  # metres from the nearest opponent beyond which a player is no freer
LINE_RANGE = 20.0  # metres between the ball and the offside line beyond which the line does not matter
SUPPORT_RANGE = 30.0  # metres from the ball within which a teammate can receive it
BOX_RANGE = 14.0  # metres from the goal at which a player's weight in the box has fallen by a factor of e
LANE_BASE_WIDTH, LANE_WIDTH_RATE = 1.5, 0.35  # metres that a defender covers beside the lane, and per metre along it


@kernel
def _compute_free_space(frame: Frame, opponent_start: int, point: complex) -> float:
    """Return the distance from `point` to the nearest opponent, as a fraction of FREE_DISTANCE."""
    distance = FREE_DISTANCE
    for i in range(opponent_start, opponent_start + TEAM_SIZE):
        distance = min(distance, norm(frame.players[i].pos - point))
    return distance / FREE_DISTANCE


@kernel
def _add_context(features: Floats, index: int, goal_distance: float, value: float) -> None:
    for k in range(len(DANGER_RANGES)):
        features[GRID_SIZE + index * len(DANGER_RANGES) + k] = value * math.exp(-goal_distance / DANGER_RANGES[k])


@kernel
def _fill_features(frame: Frame, possession: Possession, side: int, features: Floats) -> None:
    """Fill `features`, which are zero, for the team on `side`, weighted by its probability of having the ball."""
    ball, (own_start, opponent_start) = possession.next_touch * side, (0, TEAM_SIZE) if side == LEFT else (TEAM_SIZE, 0)
    for i in range(own_start + 1, own_start + TEAM_SIZE):
        features[STAMINA_FEATURE] += frame.players[i].stamina / STAMINA_SCALE
    if ball.real > HALF_LENGTH and possession.mode == Mode.PLAY_ON:
        features[SHOT_FEATURE] = abs(ball.imag) < GOAL_HALF_WIDTH
        return
    weight = 1.0 / (1.0 + math.exp(-possession.lead * possession.side * side / LEAD_SCALE))
    for column in range(len(NODE_XS) - 1):
        for row in range(len(NODE_YS) - 1):
            if NODE_XS[column] <= ball.real < NODE_XS[column + 1] and NODE_YS[row] <= abs(ball.imag) < NODE_YS[row + 1]:
                x = ramp(ball.real, NODE_XS[column], NODE_XS[column + 1])
                y = ramp(abs(ball.imag), NODE_YS[row], NODE_YS[row + 1])
                node, stride = column * len(NODE_YS) + row, len(NODE_YS)
                features[node], features[node + 1] = weight * (1 - x) * (1 - y), weight * (1 - x) * y
                features[node + stride], features[node + stride + 1] = weight * x * (1 - y), weight * x * y
    goal_distance, to_goal = norm(THEIR_GOAL - ball), to_unit_vector(THEIR_GOAL - ball)
    last_x = second_last_x = -HALF_LENGTH
    lane_cover = goal_side_count = box_balance = best_support = 0.0
    for i in range(opponent_start + 1, opponent_start + TEAM_SIZE):
        pos = frame.players[i].pos * side
        last_x, second_last_x = update_two_largest(last_x, second_last_x, pos.real)
        along = dot(pos - ball, to_goal)
        if along > 0.0:
            lane_cover += math.exp(-((cross(to_goal, pos - ball) / (LANE_BASE_WIDTH + LANE_WIDTH_RATE * along)) ** 2))
        goal_side_count += ramp(goal_distance - norm(THEIR_GOAL - pos), -FREE_DISTANCE, FREE_DISTANCE)
        box_balance -= math.exp(-norm(THEIR_GOAL - pos) / BOX_RANGE)
    offside_x = compute_offside_line(last_x, ball.real)
    for i in range(own_start + 1, own_start + TEAM_SIZE):
        pos = frame.players[i].pos * side
        if pos.real < offside_x + 1.0 and norm(pos - ball) < SUPPORT_RANGE:
            closeness = math.exp(-norm(THEIR_GOAL - pos) / BOX_RANGE)
            box_balance += closeness
            best_support = max(best_support, closeness * _compute_free_space(frame, opponent_start, pos * side))
    is_open_play = possession.mode == Mode.PLAY_ON
    in_play = weight * is_open_play
    _add_context(features, 0, goal_distance, weight * (not is_open_play))
    _add_context(features, 1, goal_distance, in_play * _compute_free_space(frame, opponent_start, ball * side))
    _add_context(features, 2, goal_distance, in_play * math.exp(-2.0 * lane_cover))
    _add_context(features, 3, goal_distance, in_play * math.exp(-0.5 * goal_side_count))
    _add_context(features, 4, goal_distance, in_play * ramp(last_x - ball.real, LINE_RANGE, 0.0))
    _add_context(features, 5, goal_distance, in_play * box_balance)
    _add_context(features, 6, goal_distance, in_play * best_support)
    _add_context(features, 7, goal_distance, in_play * clamp(possession.lead / FREE_DISTANCE, 0.0, 1.0))
    goalie_offset = cross(to_goal, frame.players[opponent_start].pos * side - ball)
    _add_context(features, 8, goal_distance, in_play * ramp(abs(goalie_offset), 0.0, FREE_DISTANCE))


@kernel
def _fill_all_features(frames: Array[Frame], possessions: Array[Possession], features: Floats) -> None:
    possession = possessions[0]
    for i in range(len(frames)):
        update_possession(frames[i], possession)
        if possession.mode != Mode.PLAY_ON or abs(possession.next_touch.real) <= HALF_LENGTH:
            possession.next_touch = clamp_to_pitch(possession.next_touch, NODE_MARGIN)
        _fill_features(frames[i], possession, LEFT, features[i, 0])
        _fill_features(frames[i], possession, RIGHT, features[i, 1])


def compute_features(frames: Frames) -> Floats:
    """Return the features of `frames` as [frame, team (left, then right), feature]."""
    features = np.zeros((len(frames), 2, FEATURE_COUNT))
    _fill_all_features(frames, allocate(Possession, 1), features)
    return features


def compute_normal_equations(frames: Frames) -> Floats:
    """Return the fit's terms for all `frames` of one match: the matrix, and the right-hand side as a last column."""
    samples, shift = frames[::SAMPLE_INTERVAL].copy(), LOOKAHEAD_STEPS // SAMPLE_INTERVAL
    features = np.subtract(*compute_features(samples).swapaxes(0, 1))
    lead = samples["left"]["goals"] - samples["right"]["goals"]
    is_used = samples["mode"][:-shift] != Mode.GOAL
    now, later = features[:-shift][is_used], features[shift:][is_used]
    targets = np.column_stack([now - DISCOUNT * later, (lead[shift:] - lead[:-shift])[is_used]])
    return np.asarray(np.einsum("ti,tj->ij", now, targets))


def solve_value_weights(normal_equations: Floats) -> Floats:
    """Return the features' weights, in goals, for the sum of the matches' `normal_equations`."""
    weights = np.linalg.solve(normal_equations[:, :-1] + RIDGE * np.eye(FEATURE_COUNT), normal_equations[:, -1])
    return np.asarray(weights.round(5), np.float64)
