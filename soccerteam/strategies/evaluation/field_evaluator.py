"""The field evaluator: the value of ball possession, in goals, as one scale for passes, dribbles, holds and shots.

Points are in metres, in the team's frame.
"""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, norm, norm2, ramp, to_unit_vector
from soccerteam.game.pitch import GOAL_HALF_WIDTH, HALF_LENGTH, PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL
from soccerteam.strategies.config import FieldEvaluatorConfig
from soccerteam.world.intercept_table import estimate_reach_steps
from soccerteam.world.world_model import WorldModel

SHOT_RANGE = 20.0  # metres from the goal at which the scoring probability falls to 0
RUN_SAMPLE_SPACING = 3.0  # metres between the points at which a free run is tested
DRIBBLE_CYCLES_PER_METRE = 1.25  # the inverse of the dribble speed

CENTRAL_HALF_WIDTH = 3.0  # metres of abs(y) that do not add to the distance to a goal
LATERAL_DISTANCE_WEIGHT = 1.15  # above 1, because lateral distance narrows the goal angle
OWN_GOAL_RANGE = 30.0  # metres from our goal within which possession loses value
MAX_OPPONENT_STEPS = 40.0  # cycles
PRUNING_MARGIN = 2.0  # metres that an opponent may cover beyond one metre per cycle
REACH_PER_POS_ERROR = 0.3  # metres added to an opponent's reach, per metre of position error
MAX_FREE_RUN = 18.0  # metres
FREE_RUN_END_MARGIN = 8.0  # metres before the goal line
SHOT_TARGET_YS = (-6.0, -3.0, 0.0, 3.0, 6.0)  # metres, for the default goal width
SHOT_LANE_MARGIN = 1.0  # metres beyond each end of a shot within which an opponent can block it
GOALIE_APPROACH_SPEED = 0.35  # metres per cycle towards the shot lane
MAX_GOALIE_APPROACH = 3.0  # metres
DEFENDER_APPROACH_SPEED = 0.15  # metres per cycle towards the shot lane
MAX_DEFENDER_APPROACH = 1.5  # metres
BLOCK_SPEED = 0.7  # metres per cycle, of an opponent during the shot
MEAN_SHOT_SPEED = 2.3  # metres per cycle
BLOCK_REACTION_CYCLES = 1.3  # before an opponent moves to block
BLOCK_RAMP_HALF_WIDTH = 1.0  # metres around the covered distance over which the block probability falls to 0
MIN_SHOT_COSINE = 0.1  # between the shot and the x axis; the scoring probability is 0 below it
FULL_SHOT_COSINE = 0.5  # above which the angle does not reduce the scoring probability
CLOSE_SHOT_RANGE = 10.0  # metres within which the distance does not reduce the scoring probability
RUN_TARGET_MARGIN = 6.0  # metres from the goal line to the target of a free run
RUN_CENTRING_X = 36.0  # metres; from this x on, a free run aims at y = 0
MAX_FREE_CYCLES = 6.0  # more time before an opponent arrives adds no value


@kernel
def evaluate_position(config: FieldEvaluatorConfig, point: complex) -> float:
    """Return the value of possession at `point`, in goals, ignoring all players."""
    lateral_distance = max(0.0, abs(point.imag) - CENTRAL_HALF_WIDTH) * LATERAL_DISTANCE_WEIGHT
    their_goal_distance = norm(complex(HALF_LENGTH - point.real, lateral_distance))
    our_goal_distance = norm(complex(HALF_LENGTH + point.real, lateral_distance))
    goal_term = (
        config.goal_weight * math.exp(-their_goal_distance / config.goal_decay_distance)
        - config.own_goal_weight * ramp(our_goal_distance, OWN_GOAL_RANGE, 0.0) ** 2
    )
    return config.possession_value + config.progress_weight * (point.real + HALF_LENGTH) + goal_term


@kernel
def compute_loss_cost(config: FieldEvaluatorConfig, point: complex) -> float:
    """Return the cost of losing the ball at `point`, in goals."""
    return config.loss_weight * evaluate_position(config, -point)


@kernel
def estimate_opponent_steps(world: WorldModel, point: complex) -> float:
    """Return the cycles until the first opponent can play a ball at `point`, at most MAX_OPPONENT_STEPS."""
    min_steps = MAX_OPPONENT_STEPS
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        reach_model = world.intercept_table.reach_models[i]
        if norm2(point - reach_model.inertia_pos) < (min_steps + PRUNING_MARGIN) ** 2:
            min_steps = min(
                min_steps,
                estimate_reach_steps(
                    reach_model, point, reach_model.kickable_area + REACH_PER_POS_ERROR * reach_model.pos_error
                ),
            )
    return min_steps


@kernel
def _estimate_free_run(
    world: WorldModel, point: complex, direction: complex, cycles: float, free_cycles: float
) -> float:
    """Return the metres that the ball can be dribbled from `point` along `direction` before an opponent blocks it."""
    distance = 0.0
    while (
        free_cycles > 0.0
        and distance < MAX_FREE_RUN
        and point.real + direction.real * distance < HALF_LENGTH - FREE_RUN_END_MARGIN
    ):
        next_free_cycles = (
            estimate_opponent_steps(world, point + direction * (distance + RUN_SAMPLE_SPACING))
            - cycles
            - (distance + RUN_SAMPLE_SPACING) * DRIBBLE_CYCLES_PER_METRE
        )
        distance += RUN_SAMPLE_SPACING * (
            1.0 if next_free_cycles > 0.0 else free_cycles / (free_cycles - next_free_cycles)
        )
        free_cycles = next_free_cycles
    return distance


@kernel
def estimate_scoring_probability(world: WorldModel, point: complex, cycles: float) -> float:
    """Return the approximate probability that a shot from `point` scores, after opponents have moved for `cycles`."""
    max_probability, goal_scale = 0.0, 0.5 * world.game.params.goal_width / GOAL_HALF_WIDTH
    for target_y in SHOT_TARGET_YS:
        shot = THEIR_GOAL + target_y * goal_scale * 1j - point
        length, rotation, probability = norm(shot), to_unit_vector(shot).conjugate(), 1.0
        for i in range(TEAM_SIZE, PLAYER_COUNT):
            reach_model = world.intercept_table.reach_models[i]
            relative_pos = (reach_model.inertia_pos - point) * rotation
            if -SHOT_LANE_MARGIN < relative_pos.real < length + SHOT_LANE_MARGIN:
                approach_distance = (
                    min(GOALIE_APPROACH_SPEED * cycles, MAX_GOALIE_APPROACH)
                    if i == world.their_goalie_index
                    else min(DEFENDER_APPROACH_SPEED * cycles, MAX_DEFENDER_APPROACH)
                )
                cover_distance = (
                    reach_model.kickable_area
                    + approach_distance
                    + BLOCK_SPEED * max(0.0, relative_pos.real / MEAN_SHOT_SPEED - BLOCK_REACTION_CYCLES)
                )
                probability *= ramp(
                    abs(relative_pos.imag) - cover_distance, -BLOCK_RAMP_HALF_WIDTH, BLOCK_RAMP_HALF_WIDTH
                )
        max_probability = max(
            max_probability, probability * ramp(shot.real / length, MIN_SHOT_COSINE, FULL_SHOT_COSINE)
        )
    return max_probability * ramp(norm(THEIR_GOAL - point), SHOT_RANGE, CLOSE_SHOT_RANGE)


@kernel
def evaluate_state(world: WorldModel, config: FieldEvaluatorConfig, point: complex, cycles: int) -> float:
    """Return the value, in goals, of a teammate having the ball at `point` after `cycles`."""
    free_cycles = estimate_opponent_steps(world, point) - cycles + 1.0
    direction = to_unit_vector(
        complex(HALF_LENGTH - RUN_TARGET_MARGIN - point.real, -point.imag * ramp(point.real, 0.0, RUN_CENTRING_X))
    )
    value = evaluate_position(
        config,
        point
        + direction * (config.free_run_weight * _estimate_free_run(world, point, direction, cycles - 1.0, free_cycles)),
    )
    value += config.free_time_weight * clamp(free_cycles, 0.0, MAX_FREE_CYCLES)
    if norm2(THEIR_GOAL - point) < SHOT_RANGE**2:
        value += (1.0 - value) * config.shot_weight * estimate_scoring_probability(world, point, float(cycles))
    return value
