"""The action generators: shots, passes, dribbles and holding.

Each updates `state.scratch.best_candidate` and adds to `candidates`. `max_accel` is the largest ball acceleration of a
kick in this cycle, and speeds are in metres per cycle.
"""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import from_polar, norm, normalize_angle, ramp, to_unit_vector
from soccerteam.game.modes import is_restart
from soccerteam.game.pitch import HALF_LENGTH, TEAM_SIZE, is_on_pitch
from soccerteam.knowledge.plan import Strategy
from soccerteam.skills.ball_control import plan_dribble_kick, select_keep_point
from soccerteam.skills.intent import IntentType
from soccerteam.skills.kicking import compute_max_kick_speed
from soccerteam.skills.running import get_safe_dash_power
from soccerteam.strategies.config import FULL_DASH_POWER
from soccerteam.strategies.evaluation.ball_trajectory import (
    LOGISTIC_SLOPE,
    MIN_KICK_PROBABILITY,
    estimate_kick_success,
    find_eligible_receivers,
    find_first_receiver,
    predict_trajectory,
)
from soccerteam.strategies.evaluation.field_evaluator import evaluate_state
from soccerteam.strategies.hints import MAX_HINTS, HintKind
from soccerteam.strategies.on_ball.candidate_list import list_candidate
from soccerteam.strategies.on_ball.candidates import (
    MIN_CANDIDATE_PROBABILITY,
    compute_required_probability,
    reject_candidate,
    set_candidate,
    set_success_terms,
    update_best_candidate,
)
from soccerteam.strategies.state import CandidateList, DecisionState
from soccerteam.world.intercept_table import estimate_reach_steps
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

PASS_SPEEDS = (0.9, 1.2, 1.5, 1.8, 2.1, 2.4, 2.8)  # metres per cycle
REFINEMENT_FRACTIONS = (-0.5, 0.5)  # of the angle between two pass directions, added to the best direction
DRIBBLE_DIRECTION_COUNT = 18
DRIBBLE_DASH_COUNTS = (2, 4, 7, 11, 16)  # dashes between two touches
SHOT_TARGET_COUNT = 17
SHOT_SIGMA_PER_METRE = 0.035  # lateral standard deviation per metre of travel, from kick and ball noise
SET_UP_LEAD_STEPS = 0.65  # extra cycles that a set-up touch gives the opponents

TOUCH_SUCCESS_PROBABILITY = 0.98  # of a set-up touch or a hold with no opponent near
POST_MARGIN = 0.5  # metres between a post and the outermost shot target
SHOT_BASE_SIGMA = 0.05  # metres
MIN_SHOT_COSINE = 0.05  # lower bound on the cosine between a shot and the x axis
SHOT_MIN_KEEP_PROBABILITY = 0.5  # during the set-up touch of a shot
SHOT_MIN_SPEED_GAIN = 0.15  # metres per cycle that a set-up touch must add to a shot
MIN_PASS_SPEED = 0.5  # metres per cycle; the first speed tried exceeds it by MIN_SPEED_INCREMENT
MIN_SPEED_INCREMENT = 0.1  # metres per cycle between two one-kick passes in the same direction
PASS_MIN_SPEED_GAIN = 0.2  # metres per cycle that a set-up touch must add to a pass
MAX_SPEED_SHORTFALL = 0.3  # metres per cycle by which a two-kick pass may be slower than its entry in PASS_SPEEDS
PASS_MIN_KEEP_PROBABILITY = 0.6  # during the set-up touch of a pass
NO_BONUS_ARRIVAL_SPEED = 1.6  # metres per cycle at which `pass_speed_bonus` starts
FULL_BONUS_ARRIVAL_SPEED = 3.0  # metres per cycle at which it applies in full
MIN_PASS_DISTANCE = 3.0  # metres
RECEIVE_PROBABILITY = 0.997  # for a receiver with no position error
RECEIVE_FAILURE_PER_POS_ERROR = 0.023  # probability per metre
DRIBBLE_REACH_MARGIN = 0.2  # metres subtracted from the dribbler's reach
DRIBBLE_STEP_TOLERANCE = 0.5  # cycles by which the dribbler may be late
MIN_CONTINUE_PROBABILITY = 0.85  # above which a dribble continues without a search for a new touch
LOW_STAMINA_MAX_DASHES = 4  # dashes between two touches
DRIBBLE_PITCH_MARGIN = 0.6  # metres inside the pitch boundary
DRIBBLE_PITCH_MARGIN_PER_STEP = 0.08  # metres per cycle
DRIBBLE_SUCCESS_PROBABILITY = 0.995  # with no opponent near
HOLD_EVALUATION_STEPS = 3  # cycles ahead at which a hold is evaluated


def compute_max_candidate_count(pass_direction_count: int) -> int:
    """Return an upper bound on the number of candidates of one search."""
    direction_count = pass_direction_count + TEAM_SIZE + 1 + MAX_HINTS + len(REFINEMENT_FRACTIONS)
    pass_count = direction_count * (len(PASS_SPEEDS) + 1)  # one speed is tried with both one kick and two
    dribble_count = DRIBBLE_DIRECTION_COUNT * len(DRIBBLE_DASH_COUNTS) + 1
    return 2 * SHOT_TARGET_COUNT + pass_count + dribble_count + 1


@kernel
def _predict_set_up_touch(world: WorldModel, state: DecisionState, direction: complex) -> tuple[float, float]:
    """Return (kick speed along `direction` after a set-up touch, probability of keeping the ball during that touch)."""
    if is_restart(world.mode) or world.intercept_table.opponent_step == 0:
        return 0.0, 0.0
    _, loss_probability, speed = select_keep_point(
        world, state.scratch.touches, direction, world.game.params.ball_speed_max
    )
    return speed, TOUCH_SUCCESS_PROBABILITY * (1.0 - loss_probability)


@kernel
def generate_shots(world: WorldModel, state: DecisionState, candidates: CandidateList, max_accel: float) -> None:
    """Evaluate one-kick and two-kick shots at targets across the goal, given the ball acceleration `max_accel`."""
    ball, config, post_y = world.ball, state.config, 0.5 * world.game.params.goal_width
    for k in range(SHOT_TARGET_COUNT):
        target = complex(HALF_LENGTH, (post_y - POST_MARGIN) * (2.0 * k / (SHOT_TARGET_COUNT - 1) - 1.0))
        direction, distance = to_unit_vector(target - ball.pos), norm(target - ball.pos)
        sigma = SHOT_BASE_SIGMA + SHOT_SIGMA_PER_METRE * distance / max(direction.real, MIN_SHOT_COSINE)
        on_target_probability = 1.0 / (1.0 + math.exp(-LOGISTIC_SLOPE * (post_y - abs(target.imag)) / sigma))
        one_kick_speed = compute_max_kick_speed(world, ball.vel, max_accel, direction)
        (two_kick_speed, keep_probability) = _predict_set_up_touch(world, state, direction)
        for is_one_kick in (True, False):
            speed = one_kick_speed if is_one_kick else two_kick_speed
            last_step = predict_trajectory(world, state.scratch.trajectory, ball.pos, direction * speed)
            if state.scratch.trajectory.positions[last_step].real > HALF_LENGTH and (
                is_one_kick
                or (
                    keep_probability > SHOT_MIN_KEEP_PROBABILITY
                    and two_kick_speed > one_kick_speed + SHOT_MIN_SPEED_GAIN
                )
            ):
                last_inside_step = max(1, last_step - 1)
                lead_steps = config.risk.shot_lead_steps + (0.0 if is_one_kick else SET_UP_LEAD_STEPS)
                probability, loss_point = estimate_kick_success(
                    world, config.risk, state.scratch.trajectory, last_inside_step, lead_steps, MIN_KICK_PROBABILITY
                )
                set_candidate(
                    state.scratch.current_candidate,
                    IntentType.KICK_NOW if is_one_kick else IntentType.KICK,
                    target,
                    speed,
                    NO_PLAYER_INDEX,
                    last_step,
                )
                update_best_candidate(
                    world,
                    state,
                    probability * on_target_probability * (1.0 if is_one_kick else keep_probability),
                    set_success_terms(state.scratch.current_terms, config.on_ball.shot_value, last_step, 1.0, 0.0),
                    loss_point,
                )
                list_candidate(world, state, candidates)


@kernel
def generate_passes(world: WorldModel, state: DecisionState, candidates: CandidateList, max_accel: float) -> None:
    """Evaluate passes at each receiver, at the planned and each hinted target, and in evenly spaced directions.

    These cover direct, leading and through passes, and crosses.
    """
    ball, receiver_mask = world.ball.pos, find_eligible_receivers(world)
    for i in range(TEAM_SIZE):
        if receiver_mask >> i & 1:
            _generate_passes_in_direction(
                world,
                state,
                candidates,
                max_accel,
                to_unit_vector(world.intercept_table.reach_models[i].inertia_pos - ball),
                receiver_mask,
            )
    active_plan = state.memory.active_plan
    if active_plan.has_move and active_plan.move.strategy == Strategy.PASS:
        _generate_passes_in_direction(
            world, state, candidates, max_accel, to_unit_vector(active_plan.ball_target - ball), receiver_mask
        )
    for hint in state.hints.entries[: state.hints.count]:
        if hint.kind == HintKind.PASS:
            _generate_passes_in_direction(
                world, state, candidates, max_accel, to_unit_vector(hint.target - ball), receiver_mask
            )
    angle_step = 360.0 / state.config.on_ball.pass_direction_count
    for k in range(state.config.on_ball.pass_direction_count):  # offset by half a step in alternate cycles
        _generate_passes_in_direction(
            world,
            state,
            candidates,
            max_accel,
            from_polar(1.0, angle_step * (k + 0.5 * (world.cycle % 2))),
            receiver_mask,
        )


@kernel
def refine_best_pass(world: WorldModel, state: DecisionState, candidates: CandidateList, max_accel: float) -> None:
    """If the best candidate so far is a pass, evaluate passes in the directions on both sides of it."""
    if state.scratch.best_candidate.receiver != NO_PLAYER_INDEX:
        ball, receiver_mask = world.ball.pos, find_eligible_receivers(world)
        angle_step = 360.0 / state.config.on_ball.pass_direction_count
        best_direction = to_unit_vector(state.scratch.best_candidate.target - ball)
        for step_fraction in REFINEMENT_FRACTIONS:
            _generate_passes_in_direction(
                world,
                state,
                candidates,
                max_accel,
                best_direction * from_polar(1.0, step_fraction * angle_step),
                receiver_mask,
            )


@kernel
def _generate_passes_in_direction(
    world: WorldModel,
    state: DecisionState,
    candidates: CandidateList,
    max_accel: float,
    direction: complex,
    receiver_mask: int,
) -> None:
    one_kick_speed = compute_max_kick_speed(world, world.ball.vel, max_accel, direction)
    tried_speed = MIN_PASS_SPEED
    unreachable_distance = 0.0
    two_kick_speed, keep_probability = _predict_set_up_touch(world, state, direction)
    for speed in PASS_SPEEDS:
        if min(speed, one_kick_speed) > tried_speed + MIN_SPEED_INCREMENT:
            tried_speed = min(speed, one_kick_speed)
            unreachable_distance = evaluate_pass(
                world, state, direction * tried_speed, receiver_mask, 1.0, unreachable_distance
            )
            list_candidate(world, state, candidates)
        if (
            min(speed, two_kick_speed) > max(one_kick_speed + PASS_MIN_SPEED_GAIN, speed - MAX_SPEED_SHORTFALL)
            and keep_probability > PASS_MIN_KEEP_PROBABILITY
        ):
            unreachable_distance = evaluate_pass(
                world,
                state,
                direction * min(speed, two_kick_speed),
                receiver_mask,
                keep_probability,
                unreachable_distance,
            )
            list_candidate(world, state, candidates)


@kernel
def evaluate_pass(
    world: WorldModel,
    state: DecisionState,
    vel: complex,
    receiver_mask: int,
    keep_probability: float,
    unreachable_distance: float,
) -> float:
    """Evaluate the pass with velocity `vel` to the players in `receiver_mask`.

    `keep_probability` is below 1 if the kick needs a set-up touch. Return the metres that the ball travels out of every
    receiver's reach, which is the `unreachable_distance` of a faster kick in the same direction.
    """
    trajectory, config, delay = state.scratch.trajectory, state.config, 0 if keep_probability == 1.0 else 1
    last_step = predict_trajectory(world, trajectory, world.ball.pos, vel)
    receiver, cycles = find_first_receiver(
        world, config.risk, trajectory, last_step, receiver_mask, unreachable_distance
    )
    if (
        receiver != NO_PLAYER_INDEX
        and norm(trajectory.positions[cycles] - trajectory.positions[0]) >= MIN_PASS_DISTANCE
    ):
        set_candidate(
            state.scratch.current_candidate,
            IntentType.KICK if delay else IntentType.KICK_NOW,
            trajectory.positions[cycles],
            norm(vel),
            receiver,
            cycles,
        )
        state_value = evaluate_state(world, config.field_evaluator, trajectory.positions[cycles], cycles + delay)
        speed_factor = 1.0 + config.on_ball.pass_speed_bonus * ramp(
            norm(trajectory.positions[cycles] - trajectory.positions[cycles - 1]),
            NO_BONUS_ARRIVAL_SPEED,
            FULL_BONUS_ARRIVAL_SPEED,
        )
        success_value = set_success_terms(state.scratch.current_terms, state_value, cycles + delay, speed_factor, 0.0)
        min_probability = compute_required_probability(world, state, success_value)
        if min_probability < 1.0:
            probability, loss_point = estimate_kick_success(
                world, config.risk, trajectory, cycles, SET_UP_LEAD_STEPS * delay, min_probability
            )
            if probability > 0.0:
                probability *= keep_probability * (
                    RECEIVE_PROBABILITY
                    - RECEIVE_FAILURE_PER_POS_ERROR * world.intercept_table.reach_models[receiver].pos_error
                )
                update_best_candidate(world, state, probability, success_value, loss_point)
            else:
                reject_candidate(state, loss_point)
    return norm(trajectory.positions[cycles - 1] - trajectory.positions[0])


@kernel
def generate_dribbles(world: WorldModel, state: DecisionState, candidates: CandidateList, max_accel: float) -> None:
    """Continue the last dribble without a kick if that is safe; otherwise evaluate new touches in all directions."""
    last_action, self_state = state.memory.last_action, world.me
    remaining_steps = last_action.duration - (world.cycle - state.memory.last_action_cycle)
    if last_action.receiver == self_state.index and remaining_steps > 0:
        predict_trajectory(world, state.scratch.trajectory, world.ball.pos, world.ball.vel)
        reach_model = world.intercept_table.reach_models[self_state.index]
        can_reach = (
            estimate_reach_steps(
                reach_model,
                state.scratch.trajectory.positions[remaining_steps],
                reach_model.kickable_area - DRIBBLE_REACH_MARGIN,
            )
            <= remaining_steps + DRIBBLE_STEP_TOLERANCE
        )
        if can_reach:
            probability = evaluate_dribble(world, state, IntentType.RUN, world.ball.vel, remaining_steps)
            list_candidate(world, state, candidates)
            if probability > MIN_CONTINUE_PROBABILITY:
                return
    has_stamina = self_state.stamina / world.game.params.stamina_max > state.config.stamina.low_stamina_ratio
    for k in range(DRIBBLE_DIRECTION_COUNT):
        for dash_count in DRIBBLE_DASH_COUNTS:
            if get_safe_dash_power(world, FULL_DASH_POWER) == FULL_DASH_POWER and (
                has_stamina or dash_count <= LOW_STAMINA_MAX_DASHES
            ):
                vel, cycles = plan_dribble_kick(world, normalize_angle(360.0 * k / DRIBBLE_DIRECTION_COUNT), dash_count)
                if cycles > 0 and norm(vel - world.ball.vel) <= max_accel:
                    evaluate_dribble(world, state, IntentType.KICK_NOW, vel, cycles)
                    list_candidate(world, state, candidates)


@kernel
def evaluate_dribble(world: WorldModel, state: DecisionState, intent_type: int, vel: complex, cycles: int) -> float:
    """Evaluate a dribble with ball velocity `vel` and the next touch after `cycles`.

    Return the probability that no opponent intercepts it.
    """
    trajectory, config = state.scratch.trajectory, state.config
    if predict_trajectory(world, trajectory, world.ball.pos, vel) < cycles or not is_on_pitch(
        trajectory.positions[cycles], DRIBBLE_PITCH_MARGIN + DRIBBLE_PITCH_MARGIN_PER_STEP * cycles
    ):
        return 0.0
    probability, loss_point = estimate_kick_success(
        world, config.risk, trajectory, cycles, config.risk.dribble_lead_steps, MIN_CANDIDATE_PROBABILITY
    )
    target = trajectory.positions[cycles]
    set_candidate(state.scratch.current_candidate, intent_type, target, norm(vel), world.me.index, cycles)
    if probability > 0.0:
        state_value = evaluate_state(world, config.field_evaluator, target, cycles)
        success_value = set_success_terms(
            state.scratch.current_terms, state_value, cycles, 1.0, config.on_ball.dribble_bonus
        )
        update_best_candidate(world, state, DRIBBLE_SUCCESS_PROBABILITY * probability, success_value, loss_point)
    else:
        reject_candidate(state, loss_point)
    return probability


@kernel
def generate_hold(world: WorldModel, state: DecisionState, candidates: CandidateList) -> None:
    """Evaluate holding the ball. Its value decreases with each cycle of possession."""
    hold_point, loss_probability, _ = select_keep_point(world, state.scratch.touches, 1.0 + 0j, 0.0)
    held_cycles = world.cycle - state.memory.hold_start_cycle
    state_value = evaluate_state(world, state.config.field_evaluator, hold_point, HOLD_EVALUATION_STEPS)
    hold_cost = state.config.on_ball.hold_cost * (1 + held_cycles)
    success_value = set_success_terms(state.scratch.current_terms, state_value, HOLD_EVALUATION_STEPS, 1.0, -hold_cost)
    set_candidate(state.scratch.current_candidate, IntentType.HOLD, hold_point, 0.0, NO_PLAYER_INDEX, 1)
    update_best_candidate(world, state, TOUCH_SUCCESS_PROBABILITY * (1.0 - loss_probability), success_value, hold_point)
    list_candidate(world, state, candidates)
