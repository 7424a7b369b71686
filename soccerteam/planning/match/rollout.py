"""Rollouts of the match profile's candidates, and their values in goals."""

import math

from cevop.jit import kernel
from cevop.model import Genes
from soccerteam.core.records import Array
from soccerteam.game.geometry import get_angle, norm, normalize_angle
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL
from soccerteam.knowledge.plan import NO_SLOT, Constellation, Step, Strategy
from soccerteam.knowledge.transition import round_to_centimetres
from soccerteam.planning.match.context import RolloutContext, load_constellation, update_slot_offsets
from soccerteam.planning.match.positioning import OUTFIELD_COUNT, decode_offset, position_players, set_run_target
from soccerteam.planning.problem import PlanningProblem, RolloutStep
from soccerteam.planning.rules import is_holder_move_valid, is_in_shoot_area
from soccerteam.skills.ball_control import plan_dribble_kick
from soccerteam.skills.intent import IntentType
from soccerteam.strategies.evaluation.ball_trajectory import compute_pass_velocity, find_eligible_receivers
from soccerteam.strategies.evaluation.field_evaluator import compute_loss_cost, evaluate_position
from soccerteam.strategies.on_ball.generators import evaluate_dribble, evaluate_pass, generate_shots
from soccerteam.strategies.state import ActionCandidate

ALL_SLOTS_MASK = (1 << TEAM_SIZE) - 1
MAX_PASS_OPTION_DISTANCE = 35.0  # metres; a farther teammate is not a pass option
ONE_STEP_KICK_ACCEL = 2.4  # metres per cycle that one kick adds to a stationary kickable ball


@kernel
def roll_out_match_candidates(
    candidates: Genes, problem: PlanningProblem, context: RolloutContext, rollout_steps: Array[RolloutStep]
) -> None:
    """Simulate and evaluate each of `candidates`, writing `problem.step_count` rows each to `rollout_steps`."""
    # Like a gene, a learned offset is constant over the whole plan.
    update_slot_offsets(context, problem.start.ball)
    for row in range(len(candidates)):
        rollout = rollout_steps[row * problem.step_count : (row + 1) * problem.step_count]
        executed_count = _simulate_steps(candidates[row], problem, context, rollout)
        if context.match_settings.absolute:
            _score_absolute(rollout, executed_count, context)
        else:
            _score_relative(rollout, executed_count, problem, context)
        _pad_rollout(rollout, problem)


@kernel
def _simulate_steps(
    genes: Genes, problem: PlanningProblem, context: RolloutContext, rollout: Array[RolloutStep]
) -> int:
    """Return the number of executed steps. The rollout ends after a shot, or before an infeasible move."""
    before = problem.start
    mode = int(problem.mode)
    match_settings = context.match_settings
    action = context.decision_state.scratch.best_candidate
    max_run = match_settings.restart_run if is_restart(mode) else match_settings.first_run
    for step_index, rollout_step in enumerate(rollout):
        evaluation, step = rollout_step.evaluation, rollout_step.step
        evaluation.attack_shape_error, evaluation.defence_shape_error = position_players(
            genes, before, mode, max_run, problem, context, step
        )
        load_constellation(context, step.result, mode)
        if step_index == 0:
            evaluation.pass_options_value = _evaluate_pass_options(context)
        locus = OUTFIELD_COUNT + step_index
        receiver_mask = context.first_receivers if step_index == 0 else ALL_SLOTS_MASK
        displacement = decode_offset(genes, locus, problem)
        should_shoot = match_settings.absolute and is_in_shoot_area(before.ball, problem)
        is_feasible = should_shoot and _apply_ball_gene(
            Strategy.SHOOT_GOAL.value, displacement, receiver_mask, context, step
        )
        is_feasible = is_feasible or _apply_ball_gene(int(genes[locus, 0]), displacement, receiver_mask, context, step)
        is_feasible = is_feasible or (
            match_settings.absolute
            and _apply_ball_gene(Strategy.MOVE.value, 0.4 * displacement, receiver_mask, context, step)
        )
        if not (is_feasible and is_holder_move_valid(before, step, mode, problem)):
            return step_index
        if step.moves[before.holder].strategy == Strategy.PASS:
            receiver = step.result.holder
            set_run_target(before, step, receiver, step.result.players[receiver])
        evaluation.probability = action.probability
        evaluation.success_value = action.success_value
        evaluation.expected_value = action.expected_value
        before = step.result
        mode = Mode.PLAY_ON.value
        max_run = match_settings.speed * (action.duration + match_settings.control_cycles)
        if before.holder == NO_SLOT:
            return step_index + 1
    return len(rollout)


@kernel
def _reset_candidate(action: ActionCandidate) -> ActionCandidate:
    action.expected_value, action.probability = -math.inf, 0.0
    return action


@kernel
def _evaluate_pass(context: RolloutContext, displacement: complex, receiver_mask: int) -> None:
    evaluate_pass(context.world, context.decision_state, compute_pass_velocity(displacement), receiver_mask, 1.0, 0.0)


@kernel
def _evaluate_pass_options(context: RolloutContext) -> float:
    """Return the value in goals of the holder's direct pass options. In a match, a better one replaces the plan's."""
    world, total = context.world, 0.0
    min_value = context.match_settings.floor * evaluate_position(
        context.decision_state.config.field_evaluator, world.ball.pos
    )
    receiver_mask = find_eligible_receivers(world)
    for slot in range(1, TEAM_SIZE):
        displacement = world.players[slot].pos - world.ball.pos
        if receiver_mask >> slot & 1 and norm(displacement) < MAX_PASS_OPTION_DISTANCE:
            action = _reset_candidate(context.decision_state.scratch.best_candidate)
            _evaluate_pass(context, displacement * 1.3, 1 << slot)
            total += max(0.0, action.expected_value - min_value) ** 2
    # The Euclidean norm favours the best option, but any option may be blocked at execution time.
    return min_value + math.sqrt(total)


@kernel
def _apply_ball_gene(
    strategy: int, displacement: complex, receiver_mask: int, context: RolloutContext, step: Step
) -> bool:
    """Evaluate the ball gene's kick against the defence and record it in `step`. Return False if it is infeasible."""
    world, action, after = context.world, _reset_candidate(context.decision_state.scratch.best_candidate), step.result
    if strategy == Strategy.PASS:
        _evaluate_pass(context, displacement, find_eligible_receivers(world) & receiver_mask)
    elif not receiver_mask >> after.holder & 1:
        return False
    elif strategy == Strategy.SHOOT_GOAL and norm(THEIR_GOAL - after.ball) < 25.0:
        generate_shots(world, context.decision_state, context.candidates[:0], ONE_STEP_KICK_ACCEL)
    elif strategy == Strategy.MOVE:
        vel, cycles = plan_dribble_kick(world, normalize_angle(get_angle(displacement)), 2 + int(norm(displacement)))
        evaluate_dribble(world, context.decision_state, IntentType.KICK_NOW.value, vel, max(1, cycles))
    if action.probability < context.match_settings.least_chance:
        return False
    _record_kick(strategy, action, after, step)
    return True


@kernel
def _record_kick(strategy: int, action: ActionCandidate, after: Constellation, step: Step) -> None:
    move, target = step.moves[after.holder], round_to_centimetres(action.target)
    move.strategy, move.offset = strategy, round_to_centimetres(target - after.ball)  # type: ignore[assignment]
    if strategy == Strategy.SHOOT_GOAL:
        move.offset, after.holder = target - THEIR_GOAL, NO_SLOT
    else:
        after.holder, after.players[action.receiver] = action.receiver, target
    if strategy == Strategy.PASS:
        move.subject, step.moves[action.receiver].strategy = action.receiver, Strategy.MOVE_FREE
    after.ball = target


@kernel
def _score_relative(
    rollout: Array[RolloutStep], executed_count: int, problem: PlanningProblem, context: RolloutContext
) -> None:
    """Truncate the plan where continuing adds no value, and store its length and value in the first step."""
    match_settings, plan_result = context.match_settings, rollout[0].evaluation
    expected_value = -compute_loss_cost(context.decision_state.config.field_evaluator, problem.start.ball)
    plan_result.plan_length = executed_count
    for step_index in range(executed_count - 1, -1, -1):
        evaluation, is_shot = rollout[step_index].evaluation, rollout[step_index].step.result.holder == NO_SLOT
        terminal_value = evaluation.success_value * (
            1.0 if is_shot or step_index == len(rollout) - 1 else match_settings.unplanned
        )
        if terminal_value >= expected_value:
            plan_result.plan_length = step_index + 1
        expected_value = evaluation.expected_value + evaluation.probability * match_settings.trust * (
            max(terminal_value, expected_value) - evaluation.success_value
        )
    plan_result.plan_value = (
        match_settings.options * plan_result.pass_options_value + (1.0 - match_settings.options) * expected_value
    )


@kernel
def _score_absolute(rollout: Array[RolloutStep], executed_count: int, context: RolloutContext) -> None:
    """Rank plans that end in a shot first, by success probability, and the others by their best ball position."""
    plan_result, probability = rollout[0].evaluation, 1.0
    plan_result.plan_length, plan_result.plan_value = 0, 0.0
    for step_index, rollout_step in enumerate(rollout[:executed_count]):
        probability *= rollout_step.evaluation.probability
        position_value = evaluate_position(context.decision_state.config.field_evaluator, rollout_step.step.result.ball)
        total = (
            0.5 + 0.5 * probability if rollout_step.step.result.holder == NO_SLOT else 0.5 * min(1.0, position_value)
        )
        if total > plan_result.plan_value:
            plan_result.plan_length, plan_result.plan_value = step_index + 1, total


@kernel
def _pad_rollout(rollout: Array[RolloutStep], problem: PlanningProblem) -> None:
    """Repeat the last result after the end of the plan, since the criteria score every row."""
    for step_index, rollout_step in enumerate(rollout):
        if step_index >= max(1, rollout[0].evaluation.plan_length):
            rollout_step.step.result = rollout[step_index - 1].step.result
        rollout_step.kicker = rollout[step_index - 1].step.result.holder if step_index else problem.start.holder
        for slot in range(PLAYER_COUNT):
            rollout_step.valid[slot] = 1
