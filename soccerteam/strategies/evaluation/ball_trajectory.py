"""The pass model: a kick's ball trajectory, its first receiver, and the probability that no opponent intercepts it."""

import math
from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import clamp, dot, norm, norm2, to_unit_vector
from soccerteam.game.modes import Mode
from soccerteam.game.offside import can_be_offside
from soccerteam.game.pitch import TEAM_SIZE, is_in_our_penalty_area, is_on_pitch
from soccerteam.strategies.config import InterceptionRiskConfig
from soccerteam.world.intercept_table import (
    CATCH_RADIUS_BONUS,
    can_possibly_reach,
    estimate_reach_steps,
    get_index_in_search_order,
)
from soccerteam.world.world_model import NO_PLAYER_INDEX, ReachModel, WorldModel

MAX_TRAJECTORY_STEPS = 36  # cycles
MIN_RECEIVE_STEP = 2  # the earliest step at which a pass can be received
LOGISTIC_SLOPE = 1.7  # of the logistic curve that best approximates the normal CDF
MIN_KICK_PROBABILITY = 0.02  # a kick with a lower success probability counts as failed
SAFE_MARGIN = 3.2  # standard deviations of lateness at which an interception has a probability below 0.5%

OUT_OF_PLAY_MARGIN = 0.1  # metres beyond the pitch boundary
OFFSIDE_BASE_MARGIN = 0.1  # metres
OFFSIDE_MARGIN_PER_POS_ERROR = 0.3  # metres per metre
MAX_OFFSIDE_MARGIN = 1.0  # metres
MAX_RECEIVER_POS_ERROR = 5.0  # metres
RECEIVER_REACH_MARGIN = 0.3  # metres subtracted from a receiver's reach
REACH_MARGIN_PER_POS_ERROR = 0.4  # metres per metre
REACH_MARGIN_PER_STEP = 0.02  # metres per step
RECEPTION_PITCH_MARGIN = 0.5  # metres inside the pitch boundary
PITCH_MARGIN_PER_METRE = 0.05  # metres per metre of pass distance
GOAL_KICK_EXIT_STEPS = 2  # steps before its reception by which a goal kick must have left the penalty area
GOAL_KICK_AREA_MARGIN = 0.5  # metres outside the penalty area
MAX_OPPONENT_REACH = 3.0  # metres; an upper bound, for pruning
GHOST_TRACK_WEIGHT = 0.5  # factor on the interception probability of a track with a ghost count above 0
MIN_RUN_STEPS = 0.4  # cycles of movement that an opponent gets, whatever the reaction time
TRAVEL_BASE_STEPS = 4.0  # the ball travels about min(step, base + rate * step) times its initial speed
TRAVEL_STEP_RATE = 0.4  # the rate in that approximation
MAX_PASS_SPEED = 2.7  # metres per cycle
PASS_BASE_SPEED = 0.9  # metres per cycle
PASS_SPEED_PER_METRE = 0.06  # metres per cycle, per metre of pass distance


class BallTrajectory(Record):
    """The kick under evaluation. Successive kicks are similar, so the last one's result sets the search order."""

    positions: Annotated[Array[complex], MAX_TRAJECTORY_STEPS + 1]  # of the ball, by step
    direction: complex  # unit vector
    speed: float  # initial, in metres per cycle
    receiver: int  # the index of the last receiver found, which is tested first
    interceptor: int = TEAM_SIZE  # the index of the last interceptor found, which is tested first
    fouled_index: int = NO_PLAYER_INDEX  # the index of an opponent who is assumed to be fouled
    fouled_reach_model: ReachModel  # replaces that opponent's entry in the intercept table


@kernel
def predict_trajectory(world: WorldModel, trajectory: BallTrajectory, start: complex, vel: complex) -> int:
    """Fill `trajectory` for a ball at `start` with velocity `vel`, in metres per cycle, and return its last step.

    If the ball leaves the pitch, that is the first step outside it.
    """
    decay, ball = world.game.params.ball_decay, start
    trajectory.positions[0], trajectory.direction, trajectory.speed = start, to_unit_vector(vel), norm(vel)
    for step in range(1, MAX_TRAJECTORY_STEPS + 1):
        ball = trajectory.positions[step] = ball + vel
        vel = complex(vel.real * decay, vel.imag * decay)
        if step > 1 and not is_on_pitch(ball, -OUT_OF_PLAY_MARGIN):
            return step
    return MAX_TRAJECTORY_STEPS


@kernel
def _find_nearest_point(trajectory: BallTrajectory, first_step: int, last_step: int, point: complex) -> complex:
    """Return the point of `trajectory` between `first_step` and `last_step` that is nearest to `point`."""
    start, direction = trajectory.positions[first_step], trajectory.direction
    return start + direction * clamp(
        dot(point - start, direction), 0.0, dot(trajectory.positions[last_step] - start, direction)
    )


@kernel
def find_eligible_receivers(world: WorldModel) -> int:
    """Return a bit mask, by index, of the outfield teammates that are safely onside and have a reliable track."""
    receiver_mask = 0
    for i in range(TEAM_SIZE):
        track, pos_error = world.players[i], world.intercept_table.reach_models[i].pos_error
        offside = can_be_offside(world.mode) and track.pos.real > world.offside_x - min(
            OFFSIDE_BASE_MARGIN + OFFSIDE_MARGIN_PER_POS_ERROR * pos_error, MAX_OFFSIDE_MARGIN
        )
        if (
            i != world.me.index
            and i != world.our_goalie_index
            and not offside
            and pos_error < MAX_RECEIVER_POS_ERROR
            and track.ghost_count == 0
        ):
            receiver_mask |= 1 << i
    return receiver_mask


@kernel
def _find_receive_step(
    reach_model: ReachModel,
    risk_config: InterceptionRiskConfig,
    trajectory: BallTrajectory,
    first_step: int,
    end_step: int,
) -> int:
    """Return the first step from `first_step` at which `reach_model` safely reaches the ball, or `end_step`."""
    reach = reach_model.kickable_area - RECEIVER_REACH_MARGIN - REACH_MARGIN_PER_POS_ERROR * reach_model.pos_error
    margin_steps = risk_config.receiver_margin_steps
    for step in range(first_step, end_step):
        safe_reach = reach - REACH_MARGIN_PER_STEP * step
        may_reach = can_possibly_reach(reach_model, trajectory.positions[step], safe_reach, step - margin_steps)
        if (
            may_reach
            and estimate_reach_steps(reach_model, trajectory.positions[step], safe_reach) <= step - margin_steps
        ):
            return step
    return end_step


@kernel
def find_first_receiver(
    world: WorldModel,
    risk_config: InterceptionRiskConfig,
    trajectory: BallTrajectory,
    last_step: int,
    receiver_mask: int,
    unreachable_distance: float,
) -> tuple[int, int]:
    """Return (index, step) of the first player in `receiver_mask` to reach the ball before `last_step`.

    The index is NO_ONE if there is none, or if the reception is not safely inside the pitch. `unreachable_distance` is
    an optimisation: the metres of `trajectory` already known to be out of every receiver's reach.
    """
    best_index, first_step = NO_PLAYER_INDEX, min(MIN_RECEIVE_STEP, last_step)
    while (
        first_step < last_step
        and norm2(trajectory.positions[first_step] - trajectory.positions[0])
        <= unreachable_distance * unreachable_distance
    ):
        first_step += 1
    for search_rank in range(TEAM_SIZE):
        i = get_index_in_search_order(0, trajectory.receiver, search_rank)
        reach_model = world.intercept_table.reach_models[i]
        if receiver_mask >> i & 1 and first_step < last_step:
            nearest_point = _find_nearest_point(trajectory, first_step, last_step - 1, reach_model.inertia_pos)
            if can_possibly_reach(
                reach_model,
                nearest_point,
                reach_model.kickable_area - RECEIVER_REACH_MARGIN,
                last_step - 1 - risk_config.receiver_margin_steps,
            ):
                step = _find_receive_step(reach_model, risk_config, trajectory, first_step, last_step)
                if step < last_step:
                    best_index, last_step = i, step
    trajectory.receiver = trajectory.receiver if best_index == NO_PLAYER_INDEX else best_index
    in_play = is_on_pitch(
        trajectory.positions[last_step],
        RECEPTION_PITCH_MARGIN
        + PITCH_MARGIN_PER_METRE * norm(trajectory.positions[last_step] - trajectory.positions[0]),
    )
    if world.mode == Mode.GOAL_KICK:  # the mode lasts until the ball leaves the penalty area
        in_play = in_play and not is_in_our_penalty_area(
            trajectory.positions[max(0, last_step - GOAL_KICK_EXIT_STEPS)], -GOAL_KICK_AREA_MARGIN
        )
    return best_index if in_play else NO_PLAYER_INDEX, last_step


@kernel
def estimate_kick_success(
    world: WorldModel,
    risk_config: InterceptionRiskConfig,
    trajectory: BallTrajectory,
    last_step: int,
    opponent_lead_steps: float,
    min_probability: float,
) -> tuple[float, complex]:
    """Return (probability of no interception up to `last_step`, most likely interception point).

    Opponents get `opponent_lead_steps` extra cycles. Below `min_probability` the search stops and returns probability
    0.0.
    """
    probability, min_margin, loss_point = 1.0, math.inf, trajectory.positions[last_step]
    cutoff_margin = math.log(min_probability / (1.0 - min_probability)) / LOGISTIC_SLOPE
    for search_rank in range(TEAM_SIZE):
        i = get_index_in_search_order(TEAM_SIZE, trajectory.interceptor, search_rank)
        reach_model = (
            trajectory.fouled_reach_model if i == trajectory.fouled_index else world.intercept_table.reach_models[i]
        )
        nearest_point = _find_nearest_point(trajectory, 1, last_step, reach_model.inertia_pos)
        if can_possibly_reach(
            reach_model,
            nearest_point,
            MAX_OPPONENT_REACH + reach_model.pos_error,
            last_step + opponent_lead_steps - reach_model.delay_steps,
        ):
            is_reliable = world.players[i].ghost_count == 0  # a track with a ghost count may be wrong
            margin, step = _find_min_intercept_margin(
                world,
                risk_config,
                trajectory,
                last_step,
                i,
                reach_model,
                opponent_lead_steps,
                cutoff_margin if is_reliable else -SAFE_MARGIN,
            )
            if margin < SAFE_MARGIN:
                probability *= 1.0 - (1.0 if is_reliable else GHOST_TRACK_WEIGHT) / (
                    1.0 + math.exp(LOGISTIC_SLOPE * margin)
                )
            if margin < min_margin:
                min_margin, loss_point = margin, trajectory.positions[step]
            if probability < min_probability:
                trajectory.interceptor = i
                return 0.0, loss_point
    return probability, loss_point


@kernel
def _find_min_intercept_margin(
    world: WorldModel,
    risk_config: InterceptionRiskConfig,
    trajectory: BallTrajectory,
    last_step: int,
    index: int,
    reach_model: ReachModel,
    opponent_lead_steps: float,
    cutoff_margin: float,
) -> tuple[float, int]:
    """Return (minimum lateness of the opponent at `index`, in standard deviations; its step).

    The search stops at the first margin below `cutoff_margin`.
    """
    min_margin, min_margin_step = math.inf, last_step
    sigma = risk_config.sigma + risk_config.sigma_per_pos_error * reach_model.pos_error
    reach = reach_model.kickable_area + risk_config.tackle_reach
    for step in range(last_step, 0, -1):  # the minimum is usually at the end, and prunes the rest
        ball = trajectory.positions[step]
        run_steps = max(MIN_RUN_STEPS, step - risk_config.reaction_cycles) + opponent_lead_steps
        step_sigma = sigma + risk_config.sigma_per_ball_travel * trajectory.speed * min(
            step, TRAVEL_BASE_STEPS + TRAVEL_STEP_RATE * step
        )
        if can_possibly_reach(
            reach_model, ball, reach + CATCH_RADIUS_BONUS, run_steps + min(min_margin, SAFE_MARGIN) * step_sigma
        ):
            catch_reach = (
                CATCH_RADIUS_BONUS if index == world.their_goalie_index and is_in_our_penalty_area(-ball, 0.0) else 0.0
            )
            margin = (estimate_reach_steps(reach_model, ball, reach + catch_reach) - run_steps) / step_sigma
            if margin < min_margin:
                min_margin, min_margin_step = margin, step
            if min_margin < cutoff_margin:
                break
    return min_margin, min_margin_step


@kernel
def compute_pass_velocity(displacement: complex) -> complex:
    """Return an initial velocity with which the ball is still fast after `displacement`, in metres."""
    return to_unit_vector(displacement) * min(
        MAX_PASS_SPEED, PASS_BASE_SPEED + PASS_SPEED_PER_METRE * norm(displacement)
    )
