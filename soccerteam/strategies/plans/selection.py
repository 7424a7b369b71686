"""Plan selection: matching stored plans to the observed constellation, and assigning players to a plan's slots."""

import math

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.formation.distribution import compute_distribution_distance
from soccerteam.formation.home_position import get_mirrored_role
from soccerteam.game.geometry import limit_length, norm, norm2
from soccerteam.game.modes import is_restart
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.lookup import NO_PLAN, IndexCell, compute_distance, get_cell, reflect_point
from soccerteam.knowledge.plan import Constellation, Plan, PlanKind, Step, Strategy
from soccerteam.strategies.evaluation.ball_trajectory import (
    MIN_KICK_PROBABILITY,
    compute_pass_velocity,
    estimate_kick_success,
    find_eligible_receivers,
    find_first_receiver,
    predict_trajectory,
)
from soccerteam.strategies.evaluation.field_evaluator import compute_loss_cost, evaluate_position, evaluate_state
from soccerteam.strategies.hints import matches_planned_pass
from soccerteam.strategies.set_plays.restarts import find_restart_taker
from soccerteam.strategies.state import ActivePlan, DecisionState, SkipReason
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel, get_role

CREDIT_PRIOR_USES = 30.0  # the use count at which a plan's mean credit has half its weight
NON_PASS_VALUE_RATIO = 0.6  # fraction of the position's value assumed for a planned dribble or shot
INFEASIBLE_PASS_COST = 0.02  # goals; charged again per RECEIVER_GAP_SCALE between the receiver and the target
MAX_TARGET_CORRECTION = 2.0  # metres by which a pass's target may be moved towards the receiver
# (factor on the target correction, factor on the distance that sets the speed). Only a restart tries all of them.
PASS_VARIANTS = (1.0, 1.3), (0.0, 1.3), (2.0, 1.3), (0.0, 0.7), (2.0, 0.7), (0.0, 2.2), (2.0, 2.2)

DISTRIBUTION_DISTANCE_WEIGHT = 0.25  # metres of constellation distance per player of distribution distance
SELF_PASS_COST_FACTOR = 10.0  # on INFEASIBLE_PASS_COST, if the receiver is the leader
RECEIVER_GAP_SCALE = 10.0  # metres
PRIORITY_COST = 1e6  # metres per level of priority; more than all other terms of the selection cost
MAX_ASSIGNMENT_COST = 1e9  # square metres; keeps every cost finite, so that the assignment terminates


@kernel
def select_plan(
    world: WorldModel, state: DecisionState, plans: Array[Plan], steps: Array[Step], plan_cells: Array[IndexCell]
) -> tuple[int, float]:
    """Return (index of the best plan within the maximum constellation distance, or NO_PLAN; its factor on y)."""
    observed = state.scratch.observed_constellation
    config = state.config.plans
    frame_sign = 1.0 if world.attacking else -1.0
    observed.ball = world.intercept_table.next_touch_pos * frame_sign
    for slot in range(PLAYER_COUNT):
        observed.players[slot] = (
            world.players[_get_team_start_index(frame_sign, slot) + slot % TEAM_SIZE].pos * frame_sign
        )
    best_index, best_mirror, min_cost = NO_PLAN, 1.0, math.inf
    max_distance = config.set_play_max_distance if is_restart(world.mode) else config.max_distance
    for plan_index in get_cell(plan_cells, world.mode, observed.ball).plans:
        for mirror in (1.0, -1.0):
            if (
                plan_index != NO_PLAN
                and plans[plan_index].kind < PlanKind.ATTACK
                and norm(reflect_point(plans[plan_index].start.ball, mirror) - observed.ball) < max_distance
            ):
                plan = plans[plan_index]
                cost = compute_distance(
                    plan.start, observed, mirror
                ) + DISTRIBUTION_DISTANCE_WEIGHT * compute_distribution_mismatch(state, plan)
                if cost < max_distance:
                    cost -= config.first_kick_weight * _evaluate_first_kick(
                        world, state, plan, steps[plan.first_step], mirror
                    )
                    cost -= config.credit_weight * plan.credit / (plan.uses + CREDIT_PRIOR_USES)
                    cost -= config.hysteresis * (
                        plan_index == state.memory.active_plan.plan_index and mirror == state.memory.active_plan.mirror
                    )
                    cost -= PRIORITY_COST * plan.priority
                    if cost < min_cost:
                        best_index, best_mirror, min_cost = plan_index, mirror, cost
    return best_index, best_mirror


@kernel
def compute_distribution_mismatch(state: DecisionState, plan: Plan) -> int:
    """Return the distance, in players, between the active distribution and that of `plan`; 0 if it has none."""
    stored = plan.distribution
    distance = compute_distribution_distance(state.scratch.distribution_rule, stored.back, stored.front)
    return distance if stored.back + stored.middle + stored.front > 0 else 0


@kernel
def _get_slot_role(state: DecisionState, plan: Plan, slot: int) -> int:
    """Return the role of `slot`, or -1 for the nearest player: a formation plan's roles need its own distribution."""
    return (
        -1
        if compute_distribution_mismatch(state, plan) > 0 and plan.kind == PlanKind.FORMATION
        else plan.roles[slot] - 1
    )


@kernel
def _evaluate_first_kick(world: WorldModel, state: DecisionState, plan: Plan, first_step: Step, mirror: float) -> float:
    """Return the expected value, in goals, of the first kick of `plan` when played from the next touch."""
    if not world.attacking:
        return 0.0
    ball = world.intercept_table.next_touch_pos
    receiver_mask = find_eligible_receivers(world)
    role = _get_slot_role(state, plan, first_step.result.holder)
    if first_step.moves[plan.start.holder].strategy != Strategy.PASS:
        return NON_PASS_VALUE_RATIO * abs(evaluate_position(state.config.field_evaluator, ball))
    target = ball + reflect_point(first_step.result.ball - plan.start.ball, mirror)
    correction, best_value = 0j, -INFEASIBLE_PASS_COST
    if role >= 0:  # the target may be corrected towards the receiver
        receiver = _find_player_in_role(world, state, plan, role, mirror)
        receiver_gap = world.players[receiver].pos - target
        receiver_mask, correction = receiver_mask & 1 << receiver, limit_length(receiver_gap, MAX_TARGET_CORRECTION)
        # The cost is graded by distance, because the receiver may still reach the target.
        best_value -= INFEASIBLE_PASS_COST * (
            SELF_PASS_COST_FACTOR if receiver == find_leader(world) else norm(receiver_gap) / RECEIVER_GAP_SCALE
        )
    for variant in range(len(PASS_VARIANTS) if is_restart(world.mode) else 1):
        correction_factor, distance_factor = PASS_VARIANTS[variant]
        vel = compute_pass_velocity(distance_factor * (target + correction_factor * correction - ball))
        best_value = max(best_value, _evaluate_planned_pass(world, state, vel, target, receiver_mask))
    return best_value


@kernel
def _evaluate_planned_pass(
    world: WorldModel, state: DecisionState, vel: complex, target: complex, receiver_mask: int
) -> float:
    cycles, probability, loss_point = _predict_pass(world, state, vel, target, receiver_mask)
    if cycles < 0:
        return -math.inf
    success_value = evaluate_state(
        world, state.config.field_evaluator, state.scratch.trajectory.positions[cycles], cycles
    )
    return probability * success_value - (1.0 - probability) * compute_loss_cost(
        state.config.field_evaluator, loss_point
    )


@kernel
def _predict_pass(
    world: WorldModel, state: DecisionState, vel: complex, target: complex, receiver_mask: int
) -> tuple[int, float, complex]:
    """Return (cycles until a receiver meets the ball near `target`, or -1; success probability; interception point)."""
    ball, trajectory, risk_config = world.intercept_table.next_touch_pos, state.scratch.trajectory, state.config.risk
    last_step = predict_trajectory(world, trajectory, ball, vel)
    receiver, cycles = find_first_receiver(world, risk_config, trajectory, last_step, receiver_mask, 0.0)
    if receiver == NO_PLAYER_INDEX or not matches_planned_pass(trajectory.positions[cycles], ball, target):
        return -1, 0.0, ball
    probability, loss_point = estimate_kick_success(world, risk_config, trajectory, cycles, 0.0, MIN_KICK_PROBABILITY)
    return cycles, probability, loss_point


@kernel
def diagnose_skipped_kick(world: WorldModel, state: DecisionState) -> int:
    """Return the SkipReason for a planned kick that the on-ball search has not chosen."""
    active_plan = state.memory.active_plan
    receiver_mask = find_eligible_receivers(world)
    reason = SkipReason.UNREACHABLE.value
    if active_plan.move.strategy != Strategy.PASS:
        return SkipReason.OUTVALUED.value
    if active_plan.move.subject != NO_PLAYER_INDEX:
        receiver_mask &= 1 << active_plan.move.subject
    for _, distance_factor in PASS_VARIANTS:
        vel = compute_pass_velocity(distance_factor * (active_plan.ball_target - world.intercept_table.next_touch_pos))
        cycles, probability, _lost_at = _predict_pass(world, state, vel, active_plan.ball_target, receiver_mask)
        if cycles >= 0:
            is_safe = probability >= state.config.plans.min_kick_probability
            reason = max(reason, SkipReason.OUTVALUED.value if is_safe else SkipReason.UNSAFE.value)
    return reason


@kernel
def to_team_frame(active_plan: ActivePlan, point: complex) -> complex:
    """Convert `point` from the frame of `active_plan` to the team's frame."""
    return reflect_point(point, active_plan.mirror) * active_plan.frame_sign


@kernel
def find_leader(world: WorldModel) -> int:
    """Return the index of the leader, which selects the plan: the restart taker, or our first player to the ball."""
    intercept_table, taker_index = world.intercept_table, find_restart_taker(world)
    return (
        taker_index
        if taker_index != NO_PLAYER_INDEX
        else world.me.index
        if intercept_table.self_step <= intercept_table.our_step
        else intercept_table.first_teammate
    )


@kernel
def _get_team_start_index(frame_sign: float, slot: int) -> int:
    """Return the first player index of the team that fills `slot`."""
    return 0 if (slot < TEAM_SIZE) == (frame_sign > 0.0) else TEAM_SIZE


@kernel
def _find_fixed_player(world: WorldModel, state: DecisionState, plan: Plan, slot: int, holder_slot: int) -> int:
    """Return the index of the ball holder, goalie or named role that fills `slot`; NO_ONE if it goes by distance."""
    active_plan, role = state.memory.active_plan, _get_slot_role(state, plan, slot)
    is_our_slot = _get_team_start_index(active_plan.frame_sign, slot) == 0
    if slot == holder_slot:
        return find_leader(world) if is_our_slot else world.intercept_table.first_opponent
    if slot % TEAM_SIZE == 0:
        return world.our_goalie_index if is_our_slot else world.their_goalie_index
    if not is_our_slot or role < 0:
        return NO_PLAYER_INDEX
    return _find_player_in_role(world, state, plan, role, active_plan.mirror)


@kernel
def _find_player_in_role(world: WorldModel, state: DecisionState, plan: Plan, role: int, mirror: float) -> int:
    is_mirrored = mirror < 0.0 and plan.kind == PlanKind.FORMATION and role > 0
    return get_role(
        world, get_mirrored_role(state.config.formation, state.scratch.distribution_rule, role) if is_mirrored else role
    )


@kernel
def assign_roles(world: WorldModel, state: DecisionState, plan: Plan, constellation: Constellation) -> None:
    """Fill `active_plan.slot_players` for `constellation` of `plan`.

    Fixed slots come first, starting with the ball holder's. The others are assigned greedily, nearest pair first.
    """
    active_plan, assigned_mask = state.memory.active_plan, 0
    for slot_offset in range(PLAYER_COUNT):
        slot = (constellation.holder + slot_offset) % PLAYER_COUNT
        player_index = _find_fixed_player(world, state, plan, slot, constellation.holder)
        active_plan.slot_players[slot] = (
            NO_PLAYER_INDEX if player_index == NO_PLAYER_INDEX or assigned_mask >> player_index & 1 else player_index
        )
        assigned_mask |= 0 if player_index == NO_PLAYER_INDEX else 1 << player_index
    while assigned_mask != (1 << PLAYER_COUNT) - 1:
        slot, player_index = _find_nearest_unassigned_pair(world, active_plan, constellation, assigned_mask)
        active_plan.slot_players[slot] = player_index
        assigned_mask |= 1 << player_index


@kernel
def _find_nearest_unassigned_pair(
    world: WorldModel, active_plan: ActivePlan, constellation: Constellation, assigned_mask: int
) -> tuple[int, int]:
    best_pair, min_cost = (0, 0), math.inf
    for slot in range(PLAYER_COUNT):
        if active_plan.slot_players[slot] == NO_PLAYER_INDEX:
            slot_pos = to_team_frame(active_plan, constellation.players[slot])
            start_index = _get_team_start_index(active_plan.frame_sign, slot)
            for player_index in range(start_index, start_index + TEAM_SIZE):
                cost = min(MAX_ASSIGNMENT_COST, norm2(world.players[player_index].pos - slot_pos))
                if not assigned_mask >> player_index & 1 and cost < min_cost:
                    best_pair, min_cost = (slot, player_index), cost
    return best_pair
