"""Cluster plans: selecting one by the ball's position, advancing its steps, and turning a step into targets.

A cluster plan holds for every constellation whose ball is within its radius. So a run is an offset from the player's
home position, which all teammates compute alike, and the receiver is whoever's run ends nearest to the kick's target.
"""

import math

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.formation.home_position import get_line_index, get_rank_in_line
from soccerteam.game.geometry import norm, norm2, ramp
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.pitch import TEAM_SIZE, THEIR_GOAL, clamp_to_pitch
from soccerteam.knowledge.lookup import NO_PLAN, IndexCell, get_cell, reflect_point
from soccerteam.knowledge.plan import NO_SLOT, Constellation, Plan, PlanKind, Step, Strategy
from soccerteam.strategies.plans.selection import PRIORITY_COST, find_leader, to_team_frame
from soccerteam.strategies.set_plays.restarts import CATCH_RESTART_POSITION, MIN_ROLLING_SPEED, is_ready_to_restart
from soccerteam.strategies.state import PLANNED_KICK_TOLERANCE, DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel, get_role

PLAN_ENDED = -1  # in place of a step index
RADIUS_HYSTERESIS = 1.5  # metres beyond its radius up to which an active plan holds
MAX_BALL_DRIFT = 10.0  # metres from a later step's origin, beyond which the planned kick has not been played
STEP_DISTANCE = 6.0  # metres that the ball moves in a step without a planned kick
FIXED_TARGET_DISTANCE = 10.0  # metres from the goal within which a kick's target does not shift with the ball
SHIFTED_TARGET_DISTANCE = 35.0  # metres from the goal beyond which it shifts by the ball's whole displacement
PITCH_MARGIN = 1.5  # metres between a planned target and the pitch boundary
MIN_SPRINT_OFFSET = 3.0  # metres; at our restart, a longer offset is run at full power


@kernel
def _get_ball_position(world: WorldModel) -> complex:
    """Return the position from which the ball is next played, in the team's frame."""
    if world.ball_held:
        return CATCH_RESTART_POSITION * world.mode_side
    return world.intercept_table.next_touch_pos


@kernel
def select_cluster_plan(world: WorldModel, plans: Array[Plan], plan_cells: Array[IndexCell]) -> tuple[int, float]:
    """Return (index of our side's nearest cluster plan whose radius holds the ball, or NO_PLAN; its factor on y)."""
    ball = _get_ball_position(world) * (1.0 if world.attacking else -1.0)
    kind = PlanKind.ATTACK.value if world.attacking else PlanKind.DEFENCE.value
    mode = Mode.FREE_KICK.value if world.mode == Mode.INDIRECT_FREE_KICK else world.mode
    best_index, best_mirror, min_cost = NO_PLAN, 1.0, math.inf
    for plan_index in get_cell(plan_cells, mode, ball).plans:
        if plan_index != NO_PLAN and plans[plan_index].kind == kind:
            for mirror in (1.0, -1.0):
                distance = norm(reflect_point(plans[plan_index].start.ball, mirror) - ball)
                cost = distance - PRIORITY_COST * plans[plan_index].priority
                if distance < plans[plan_index].radius and cost < min_cost:
                    best_index, best_mirror, min_cost = plan_index, mirror, cost
    return best_index, best_mirror


@kernel
def compute_cluster_step(world: WorldModel, state: DecisionState, plan: Plan) -> int:
    """Return the index of the step that the active `plan` should be in, or PLAN_ENDED if it is over or has failed."""
    active_plan, ball = state.memory.active_plan, _get_ball_position(world)
    step, displacement = active_plan.step, norm(ball - active_plan.ball_origin)
    next_step = step + 1 if step + 1 < plan.step_count else PLAN_ENDED
    is_in_cluster = norm(ball - to_team_frame(active_plan, plan.start.ball)) < plan.radius + RADIUS_HYSTERESIS
    if is_restart(world.mode) and (step == 0 or norm(world.ball.vel) < MIN_ROLLING_SPEED):
        is_set_up = active_plan.is_set_up and is_ready_to_restart(world, state)
        return PLAN_ENDED if not is_in_cluster else next_step if is_set_up else step
    has_timed_out = active_plan.step_age > state.config.plans.step_timeout
    if plan.kind == PlanKind.DEFENCE:
        has_moved = displacement > STEP_DISTANCE
        if plan.mode != Mode.PLAY_ON:
            return next_step if step == 0 or has_moved or has_timed_out else step
        return PLAN_ENDED if not is_in_cluster else max(step, next_step) if has_moved else step
    if active_plan.is_set_up:
        return PLAN_ENDED
    if not active_plan.has_move:  # any pass leads on, and the runs hold until then
        if plan.mode == Mode.PLAY_ON and not is_in_cluster:
            return PLAN_ENDED
        if displacement > STEP_DISTANCE and world.heard_pass.age < active_plan.step_age:
            return next_step
        return PLAN_ENDED if plan.mode != Mode.PLAY_ON and has_timed_out else step
    if norm(ball - active_plan.ball_target) < min(PLANNED_KICK_TOLERANCE, displacement):
        return next_step
    is_on_course = is_in_cluster if step == 0 else displacement < MAX_BALL_DRIFT
    return step if is_on_course and not has_timed_out else PLAN_ENDED


@kernel
def _find_planned_role(state: DecisionState, plan: Plan, role: int) -> int:
    """Return the role in the distribution of `plan` that has the line and lateral position of `role`, or NO_SLOT."""
    formation, rule, planned_rule = state.config.formation, state.scratch.distribution_rule, state.scratch.planned_rule
    if role == 0:
        return 0
    planned_rule.back, planned_rule.middle = plan.distribution.back, plan.distribution.middle
    rank, count = get_rank_in_line(formation, rule, role)
    fraction = 0.5 + state.memory.active_plan.mirror * ((rank + 0.5) / count - 0.5)
    for planned_role in range(1, TEAM_SIZE):
        if get_line_index(planned_rule, planned_role) == get_line_index(rule, role):
            planned_rank, planned_count = get_rank_in_line(formation, planned_rule, planned_role)
            if planned_rank == int(fraction * planned_count):
                return planned_role
    return NO_SLOT


@kernel
def begin_cluster_step(world: WorldModel, state: DecisionState, plan: Plan, before: Constellation, step: Step) -> None:
    """Fill `state.memory.active_plan` with `step` of `plan`, whose constellation at the start is `before`."""
    active_plan, is_attack = state.memory.active_plan, plan.kind == PlanKind.ATTACK
    active_plan.is_set_up = is_attack and plan.mode != Mode.PLAY_ON and active_plan.step == 0
    active_plan.has_move = is_attack and not active_plan.is_set_up and step.bonus > 0.0
    active_plan.bonus, active_plan.delay = step.bonus, step.delay
    active_plan.extra_mark_range, active_plan.extra_power = step.extra_mark_range, step.extra_power
    active_plan.origin, active_plan.ball_origin = world.me.pose.pos, _get_ball_position(world)
    shift = active_plan.ball_origin - to_team_frame(active_plan, before.ball)
    shift *= ramp(norm(step.result.ball - THEIR_GOAL), FIXED_TARGET_DISTANCE, SHIFTED_TARGET_DISTANCE)
    active_plan.ball_target = clamp_to_pitch(to_team_frame(active_plan, step.result.ball) + shift, PITCH_MARGIN)
    move = active_plan.move  # whoever has the ball is the kicker
    move.strategy, move.offset = Strategy.PASS, active_plan.ball_target - active_plan.ball_origin
    move.subject, min_distance2, leader = NO_PLAYER_INDEX, math.inf, find_leader(world)
    for i in range(TEAM_SIZE):
        active_plan.mark_targets[i], active_plan.home_offsets[i] = NO_PLAYER_INDEX, 0j
        role = _find_planned_role(state, plan, get_role(world, i))
        if role != NO_SLOT:
            slot = role + (0 if is_attack else TEAM_SIZE)
            active_plan.home_offsets[i] = to_team_frame(active_plan, step.moves[slot].offset)
        distance2 = norm2(state.scratch.home_positions[i] + active_plan.home_offsets[i] - active_plan.ball_target)
        if active_plan.has_move and i != leader and i != world.our_goalie_index and distance2 < min_distance2:
            move.subject, min_distance2 = i, distance2


@kernel
def apply_cluster_plan(world: WorldModel, state: DecisionState) -> None:
    """Move the home positions to the runs of the active cluster plan, and the receiver's to the kick's target."""
    active_plan, home_positions = state.memory.active_plan, state.scratch.home_positions
    for i in range(TEAM_SIZE):
        home_positions[i] = clamp_to_pitch(home_positions[i] + active_plan.home_offsets[i], PITCH_MARGIN)
    if active_plan.has_move:
        home_positions[active_plan.move.subject] = active_plan.ball_target
    state.scratch.is_planned_sprint = (active_plan.has_move and active_plan.move.subject == world.me.index) or (
        world.attacking
        and is_restart(world.mode)
        and norm(active_plan.home_offsets[world.me.index]) > MIN_SPRINT_OFFSET
    )
