"""Evaluation of action candidates, and tracking of the best one."""

from cevop.jit import kernel
from soccerteam.game.geometry import get_angle, norm, normalize_angle, ramp
from soccerteam.game.modes import is_restart
from soccerteam.knowledge.plan import Strategy
from soccerteam.knowledge.primitives import get_anchor
from soccerteam.skills.intent import IntentType
from soccerteam.strategies.evaluation.field_evaluator import compute_loss_cost
from soccerteam.strategies.hints import get_hint_bonus, matches_planned_pass
from soccerteam.strategies.state import (
    HOLD_CATEGORY,
    PLANNED_KICK_TOLERANCE,
    SHOT_CATEGORY,
    ActionCandidate,
    Candidate,
    CandidateStatus,
    DecisionState,
)
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

MIN_CANDIDATE_PROBABILITY = 0.05  # below which a pass or a dribble is discarded

DRIBBLE_ANGLE_TOLERANCE = 20.0  # degrees between a dribble and the planned move
NO_HYSTERESIS_DISTANCE = 5.0  # metres from the last action's target at which the hysteresis bonus falls to 0
FULL_HYSTERESIS_DISTANCE = 1.0  # metres within which it applies in full
FULL_PLAN_BONUS_DISTANCE = 3.0  # metres from a cluster plan's target within which its bonus applies in full
PASS_REQUEST_TIMEOUT = 3  # cycles


@kernel
def set_candidate(
    candidate: ActionCandidate, intent_type: int, target: complex, speed: float, receiver: int, duration: int
) -> None:
    """Set the action fields of `candidate`, in the units of ActionCandidate. Its evaluation is unchanged."""
    candidate.intent_type = intent_type
    candidate.target = target
    candidate.speed = speed
    candidate.receiver = receiver
    candidate.duration = duration


@kernel
def set_success_terms(terms: Candidate, state_value: float, cycles: int, scale: float, offset: float) -> float:
    """Store `state_value`, the value of the state after `cycles`, and its adjustments. Return the success value."""
    terms.state_value, terms.cycles, terms.value_scale, terms.value_offset = state_value, cycles, scale, offset
    return compute_success_value(terms)


@kernel
def compute_success_value(terms: Candidate) -> float:
    """Return the value, in goals, of the action with `terms` if it succeeds."""
    return terms.state_value * terms.value_scale + terms.value_offset


@kernel
def _compute_planned_share(world: WorldModel, state: DecisionState, candidate: ActionCandidate) -> float:
    """Return the share of a cluster plan's bonus, from 0 to 1, that `candidate` earns as a pass to its target."""
    active_plan = state.memory.active_plan
    is_pass = candidate.receiver != NO_PLAYER_INDEX and candidate.receiver != world.me.index
    if not (active_plan.has_move and is_pass) or candidate.probability < state.config.plans.min_kick_probability:
        return 0.0
    return candidate.probability * ramp(
        norm(candidate.target - active_plan.ball_target), PLANNED_KICK_TOLERANCE, FULL_PLAN_BONUS_DISTANCE
    )


@kernel
def matches_active_plan(world: WorldModel, state: DecisionState, candidate: ActionCandidate) -> bool:
    """Return whether `candidate` is safe enough and executes this player's move in the active plan."""
    active_plan = state.memory.active_plan
    if active_plan.is_cluster_plan:
        return _compute_planned_share(world, state, candidate) > 0.0
    if (
        not active_plan.has_move
        or candidate.probability < state.config.plans.min_kick_probability
        or candidate.intent_type == IntentType.HOLD
    ):
        return False
    move, ball = active_plan.move, world.ball.pos
    target = get_anchor(move.strategy, active_plan.origin, active_plan.ball_origin, 0j, 1.0) + move.offset
    if move.strategy == Strategy.SHOOT_GOAL:
        return candidate.receiver == NO_PLAYER_INDEX
    if candidate.receiver == world.me.index:
        is_run = move.strategy == Strategy.MOVE or move.strategy == Strategy.CARRY_BALL
        return (
            is_run
            and abs(normalize_angle(get_angle(candidate.target - ball) - get_angle(target - ball)))
            < DRIBBLE_ANGLE_TOLERANCE
        )
    is_planned_receiver = move.strategy == Strategy.PASS and move.subject in (NO_PLAYER_INDEX, candidate.receiver)
    return is_planned_receiver and matches_planned_pass(candidate.target, ball, target)


@kernel
def compute_bonus(world: WorldModel, state: DecisionState) -> float:
    """Return the current candidate's bonus, in goals, for matching the last action, a pass request, plan or hint."""
    candidate, config, last_action, bonus = state.scratch.current_candidate, state.config, state.memory.last_action, 0.0
    if (
        state.memory.last_action_cycle == world.cycle - 1
        and last_action.receiver == candidate.receiver
        and last_action.intent_type != IntentType.HOLD
    ):
        bonus += (
            config.on_ball.hysteresis
            * ramp(norm(candidate.target - last_action.target), NO_HYSTERESIS_DISTANCE, FULL_HYSTERESIS_DISTANCE)
            * candidate.probability
        )
    if world.pass_request_age < PASS_REQUEST_TIMEOUT and candidate.receiver == world.pass_requester:
        bonus += config.on_ball.pass_request_bonus
    if state.memory.active_plan.is_cluster_plan:
        bonus += state.memory.active_plan.bonus * _compute_planned_share(world, state, candidate)
    elif matches_active_plan(world, state, candidate):
        bonus += config.plans.set_play_bonus if is_restart(world.mode) else state.memory.active_plan.bonus
    if candidate.receiver != NO_PLAYER_INDEX and candidate.probability >= config.plans.min_kick_probability:
        ball, is_pass = world.ball.pos, candidate.receiver != world.me.index
        for i in range(state.hints.mark_count, state.hints.count):
            bonus += get_hint_bonus(state.hints.entries[i], ball, candidate.target, is_pass)
    return bonus


@kernel
def compute_required_probability(world: WorldModel, state: DecisionState, success_value: float) -> float:
    """Return the minimum success probability at which the current candidate could be the best.

    `success_value` is in goals. A result of 1 or more prunes the candidate. While tracing, only
    MIN_CANDIDATE_PROBABILITY applies, so that the trace shows the rejected candidates too.
    """
    state.scratch.current_candidate.probability, max_x = (
        1.0,
        max(world.ball.pos.real, state.scratch.current_candidate.target.real),
    )
    # an upper bound
    max_failure_value = max(0.0, -compute_loss_cost(state.config.field_evaluator, complex(max_x, 0.0)))
    required_value = state.scratch.best_candidate.expected_value - compute_bonus(world, state)
    return (
        MIN_CANDIDATE_PROBABILITY
        if state.tracing or success_value <= max_failure_value
        else max(MIN_CANDIDATE_PROBABILITY, (required_value - max_failure_value) / (success_value - max_failure_value))
    )


@kernel
def update_best_candidate(
    world: WorldModel, state: DecisionState, probability: float, success_value: float, loss_point: complex
) -> None:
    """Evaluate the current candidate, and keep it if it has the highest expected value so far.

    It yields `success_value` goals with `probability`, and otherwise loses the ball at `loss_point`.
    """
    candidate, terms = state.scratch.current_candidate, state.scratch.current_terms
    candidate.probability, candidate.success_value = probability, success_value
    _set_loss_terms(state, loss_point, CandidateStatus.FEASIBLE)
    terms.bonus = compute_bonus(world, state)
    rank_candidate(state, candidate, terms)


@kernel
def reject_candidate(state: DecisionState, loss_point: complex) -> None:
    """Mark the current candidate as intercepted at `loss_point`, if rejected candidates are kept."""
    if state.tracing:
        candidate, terms = state.scratch.current_candidate, state.scratch.current_terms
        _set_loss_terms(state, loss_point, CandidateStatus.INTERCEPTED)
        terms.state_value = terms.bonus = candidate.probability = candidate.success_value = 0.0
        terms.cycles, candidate.expected_value = candidate.duration, -terms.loss_cost


@kernel
def _set_loss_terms(state: DecisionState, loss_point: complex, status: int) -> None:
    terms = state.scratch.current_terms
    terms.loss_point, terms.status = loss_point, status
    terms.loss_cost = compute_loss_cost(state.config.field_evaluator, loss_point)


@kernel
def rank_candidate(state: DecisionState, candidate: ActionCandidate, terms: Candidate) -> None:
    """Set the expected value of `candidate`, and keep it if it is the best so far, overall or in its category."""
    probability = candidate.probability
    candidate.expected_value = (
        probability * candidate.success_value - (1.0 - probability) * terms.loss_cost + terms.bonus
    )
    if candidate.expected_value > state.scratch.best_candidate.expected_value:
        state.scratch.best_candidate = candidate
    category = (
        candidate.receiver
        if candidate.receiver != NO_PLAYER_INDEX
        else HOLD_CATEGORY
        if candidate.intent_type == IntentType.HOLD
        else SHOT_CATEGORY
    )
    if state.tracing and candidate.expected_value > state.scratch.best_by_category[category].expected_value:
        state.scratch.best_by_category[category] = candidate
