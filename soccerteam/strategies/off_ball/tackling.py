"""Tackling: when to tackle, whether to risk a foul, and in which direction to send the ball."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import norm, to_unit_vector
from soccerteam.game.modes import is_shootout
from soccerteam.game.pitch import HALF_LENGTH, OUR_GOAL
from soccerteam.skills.intent import Intent, IntentType, set_kick_intent
from soccerteam.skills.kicking import TACKLE_DIRECTIONS, get_self_tackle_probability, predict_tackle_ball_vel
from soccerteam.strategies.evaluation.ball_trajectory import (
    MIN_KICK_PROBABILITY,
    estimate_kick_success,
    find_eligible_receivers,
    find_first_receiver,
    predict_trajectory,
)
from soccerteam.strategies.evaluation.field_evaluator import compute_loss_cost, evaluate_position
from soccerteam.strategies.off_ball.blocking import predict_own_goal_step
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

# A tackle is noisy, and the ball holder may kick in the same cycle, in which case the accelerations add up.
TACKLE_ACCURACY = 0.6  # the probability that the ball goes approximately in the intended direction
OWN_GOAL_MARGIN = 6.0  # metres outside our posts that count as an own goal
EXTRA_REACTION_STEPS = 0.7  # cycles by which opponents react later than to a pass

LAST_STEP_MIN_PROBABILITY = 0.05  # tackle probability required when the ball is about to enter our goal
SHOT_MIN_PROBABILITY = 0.4  # tackle probability required when it will enter our goal later
TARGET_DISTANCE = 10.0  # metres from the ball to the intent's target, which only gives the direction
OWN_GOAL_STEPS = 15  # a ball that reaches our goal in fewer steps counts as an own goal despite a receiver
OWN_GOAL_LATERAL_WEIGHT = 0.01  # goals per metre of abs(y), which ranks wider own-goal directions higher
POST_MARGIN = 1.0  # metres inside the opponents' posts that count as a goal


@kernel
def try_tackle(world: WorldModel, state: DecisionState, intent: Intent) -> bool:
    """Set a tackle intent if the ball would otherwise reach an opponent or our goal, and return whether it was set."""
    intercept_table, min_probability = world.intercept_table, state.config.defence.min_tackle_probability
    if 0 <= predict_own_goal_step(world) < intercept_table.our_step:
        min_probability = LAST_STEP_MIN_PROBABILITY if predict_own_goal_step(world) <= 1 else SHOT_MIN_PROBABILITY
    elif (
        intercept_table.opponent_step > intercept_table.our_step
        or (intercept_table.opponent_step == intercept_table.our_step and intercept_table.our_step > 1)
        or intercept_table.our_step == 0
    ):
        return False
    foul = _should_foul(world, state)
    if get_self_tackle_probability(world, foul) < min_probability:
        return False
    _select_tackle_direction(world, state, foul, intent)
    intent.foul = foul
    return True


@kernel
def _should_foul(world: WorldModel, state: DecisionState) -> bool:
    """Return whether to tackle with the foul flag.

    Against a ball holder, a foul succeeds more often, and freezes the opponent instead of the tackler. The referee
    detects half of all fouls.
    """
    far_enough = norm(world.ball.pos - OUR_GOAL) > state.config.defence.min_foul_distance
    return (
        world.intercept_table.opponent_step == 0
        and far_enough
        and not world.me.has_card
        and not is_shootout(world.mode)
    )


@kernel
def _select_tackle_direction(world: WorldModel, state: DecisionState, foul: bool, intent: Intent) -> None:
    trajectory = state.scratch.trajectory
    receiver_mask = find_eligible_receivers(world) | foul << world.me.index
    best_value = -math.inf
    trajectory.fouled_index = world.intercept_table.first_opponent
    trajectory.fouled_reach_model = world.intercept_table.reach_models[world.intercept_table.first_opponent]
    trajectory.fouled_reach_model.delay_steps += world.game.params.foul_cycles * foul
    for direction in TACKLE_DIRECTIONS:
        vel = predict_tackle_ball_vel(world, direction)
        expected_value, receiver = _evaluate_tackle(world, state, vel, receiver_mask)
        if expected_value > best_value:
            best_value = expected_value
            set_kick_intent(
                intent, IntentType.TACKLE, world.ball.pos + TARGET_DISTANCE * to_unit_vector(vel), norm(vel), receiver
            )
    trajectory.fouled_index = NO_PLAYER_INDEX


@kernel
def _evaluate_tackle(world: WorldModel, state: DecisionState, vel: complex, receiver_mask: int) -> tuple[float, int]:
    """Return (expected value in goals, receiver index or NO_ONE) of a tackle that gives the ball velocity `vel`."""
    trajectory = state.scratch.trajectory
    evaluator_config = state.config.field_evaluator
    risk_config = state.config.risk
    last_step = predict_trajectory(world, trajectory, world.ball.pos, vel)
    receiver, cycles = find_first_receiver(world, risk_config, trajectory, last_step, receiver_mask, 0.0)
    end_point = trajectory.positions[last_step]
    receive_point = trajectory.positions[cycles]
    post_y = 0.5 * world.game.params.goal_width
    at_our_goal = end_point.real < -HALF_LENGTH and abs(end_point.imag) < post_y + OWN_GOAL_MARGIN
    if at_our_goal and (last_step < OWN_GOAL_STEPS or receiver == NO_PLAYER_INDEX):
        return -1.0 + OWN_GOAL_LATERAL_WEIGHT * abs(end_point.imag), NO_PLAYER_INDEX
    success_value = -compute_loss_cost(evaluator_config, receive_point)
    if receiver != NO_PLAYER_INDEX:
        success_value += TACKLE_ACCURACY * (evaluate_position(evaluator_config, receive_point) - success_value)
    elif end_point.real > HALF_LENGTH and abs(end_point.imag) < post_y - POST_MARGIN:
        success_value = TACKLE_ACCURACY
    probability, loss_point = estimate_kick_success(
        world, risk_config, trajectory, cycles, -EXTRA_REACTION_STEPS, MIN_KICK_PROBABILITY
    )
    return probability * success_value - (1.0 - probability) * compute_loss_cost(evaluator_config, loss_point), receiver
