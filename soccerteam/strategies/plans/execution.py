"""Plan execution: agreeing on a plan, advancing its steps, and aborting it when play deviates from it.

Eleven world models would select different plans. So the leader, the teammate first to the ball, selects one and says a
*plan signal*, which encodes the plan index, step, mirroring and possession. All players, including the leader, activate
it in the next cycle. A player that hears no signal for SIGNAL_TIMEOUT cycles selects a plan independently.
"""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import norm, project_onto_segment
from soccerteam.game.modes import Mode, is_restart
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.limits import MAX_PLANS, MAX_STEPS
from soccerteam.knowledge.lookup import NO_PLAN, IndexCell
from soccerteam.knowledge.plan import NO_SLOT, Constellation, Plan, PlanKind, Step, Strategy
from soccerteam.strategies.plans.cluster_plans import (
    PLAN_ENDED,
    begin_cluster_step,
    compute_cluster_step,
    select_cluster_plan,
)
from soccerteam.strategies.plans.selection import (
    assign_roles,
    compute_distribution_mismatch,
    find_leader,
    select_plan,
    to_team_frame,
)
from soccerteam.strategies.state import ActivePlan, DecisionState
from soccerteam.world.world_model import NO_PLAN_SIGNAL, NO_PLAYER_INDEX, WorldModel

SELECTION_INTERVAL = 3  # cycles
SIGNAL_INTERVAL = 3  # cycles between the leader's repetitions of a signal
SIGNAL_TIMEOUT = 10  # cycles without a signal, after which a player selects a plan independently
MAX_BALL_DEVIATION = 6.0  # metres between the next touch and the planned ball path, beyond which a plan ends

RESTART_BALL_TOLERANCE = 1.5  # metres that the ball may be from its position at activation
ARRIVAL_TOLERANCE_RATIO = 0.4  # of a step's planned ball distance
SIGNAL_FLAG_STATES = 4  # combinations of a signal's two low bits: mirroring and possession


@kernel
def update_possession_signal(world: WorldModel, state: DecisionState) -> int:
    """Return the signal for a leader without a plan to say, or NO_PLAN_SIGNAL.

    It encodes only possession, and is repeated as often as a plan's signal.
    """
    if world.mode != Mode.PLAY_ON or world.ball.ghost_count > 0 or find_leader(world) != world.me.index:
        state.memory.possession_signal = NO_PLAN_SIGNAL
        return NO_PLAN_SIGNAL
    signal = _encode_signal(MAX_PLANS, 1.0, world.attacking, 0)
    is_due = signal != state.memory.possession_signal or world.cycle % SIGNAL_INTERVAL == 0
    state.memory.possession_signal = signal
    return signal if is_due else NO_PLAN_SIGNAL


@kernel
def update_active_plan(
    world: WorldModel, state: DecisionState, plans: Array[Plan], steps: Array[Step], plan_cells: Array[IndexCell]
) -> int:
    """Update `state.memory.active_plan` with this cycle's move, if any. Return the signal to say, or NO_PLAN_SIGNAL.

    `plans`, `steps` and `plan_cells` are the knowledge base's tables and its spatial index.
    """
    active_plan, is_leader = state.memory.active_plan, find_leader(world) == world.me.index
    in_play = world.mode == Mode.PLAY_ON or world.mode == Mode.PENALTY_TAKEN
    active_plan.step_age += 1
    if active_plan.is_cluster_plan and in_play and world.mode_change_count != active_plan.mode_change_count:
        active_plan.mode_change_count, active_plan.step_age = (
            world.mode_change_count,
            0,
        )  # the timeout starts at the kick
    mode_changed = not in_play and world.mode_change_count != active_plan.mode_change_count
    timed_out = in_play and active_plan.step_age > state.config.plans.step_timeout + SIGNAL_TIMEOUT
    if active_plan.plan_index != NO_PLAN and (
        mode_changed or timed_out or world.attacking != (active_plan.frame_sign > 0.0)
    ):
        _abort_plan(active_plan)
        active_plan.step_age = 0  # triggers plan selection in this cycle
    # Of two leaders, the one with the lower index has priority.
    accepts_heard_signal = world.heard_plan_signal.age == 0 and not (
        is_leader and world.heard_plan_signal.sender > world.me.index
    )
    signal = world.heard_plan_signal.value if accepts_heard_signal else active_plan.pending_signal
    active_plan.pending_signal = NO_PLAN_SIGNAL
    if signal >= _encode_signal(MAX_PLANS, 1.0, False, 0):  # the speaker has no plan
        signal = NO_PLAN_SIGNAL
        if not is_leader:
            _abort_plan(active_plan)
    is_plannable_mode = in_play or is_restart(world.mode) or world.mode == Mode.PENALTY_READY
    if (
        is_plannable_mode
        and (is_leader or world.heard_plan_signal.age > SIGNAL_TIMEOUT)
        and world.ball.ghost_count == 0
        and signal in (NO_PLAN_SIGNAL, active_plan.plan_signal)
    ):
        signal = _compute_next_signal(world, state, plans, steps, plan_cells)
        if is_leader and active_plan.plan_index != NO_PLAN and signal not in (NO_PLAN_SIGNAL, active_plan.plan_signal):
            active_plan.pending_signal = signal
            return signal
        if signal == NO_PLAN_SIGNAL:
            _abort_plan(active_plan)
    if (
        is_plannable_mode
        and signal != NO_PLAN_SIGNAL
        and (signal != active_plan.plan_signal or _has_restart_ball_moved(world, active_plan))
    ):
        _activate_signal(world, state, signal, plans, steps)
    return active_plan.plan_signal if is_leader and active_plan.step_age % SIGNAL_INTERVAL == 0 else NO_PLAN_SIGNAL


@kernel
def _has_restart_ball_moved(world: WorldModel, active_plan: ActivePlan) -> bool:
    """The referee may place the ball, or this player may first see it, after a restart's plan has been activated."""
    return (
        is_restart(world.mode)
        and not (world.ball_held and active_plan.is_cluster_plan)
        and world.ball.vel == 0j
        and norm(world.ball.pos - active_plan.ball_origin) > RESTART_BALL_TOLERANCE
    )


@kernel
def _abort_plan(active_plan: ActivePlan) -> None:
    active_plan.plan_index, active_plan.plan_signal, active_plan.has_move = NO_PLAN, NO_PLAN_SIGNAL, False
    active_plan.is_cluster_plan = False


@kernel
def _encode_signal(plan_index: int, mirror: float, attacking: bool, step: int) -> int:
    return 1 + ((plan_index * MAX_STEPS + step) * 2 + (mirror < 0.0)) * 2 + attacking


@kernel
def _compute_next_signal(
    world: WorldModel, state: DecisionState, plans: Array[Plan], steps: Array[Step], plan_cells: Array[IndexCell]
) -> int:
    """Return the signal of the current step, the next step or a newly selected plan, or NO_PLAN_SIGNAL.

    A step ends when the next touch is near its ball target, or after `step_timeout` cycles.
    """
    active_plan, next_touch = state.memory.active_plan, world.intercept_table.next_touch_pos
    if active_plan.is_cluster_plan:
        step = compute_cluster_step(world, state, plans[active_plan.plan_index])
        if step == 0 and active_plan.step_age % SELECTION_INTERVAL == 0:  # a plan of higher priority may fit by now
            plan_index, mirror = select_any_plan(world, state, plans, steps, plan_cells)
            if plan_index != NO_PLAN and plans[plan_index].priority > plans[active_plan.plan_index].priority:
                return _encode_signal(plan_index, mirror, world.attacking, 0)
        if step != PLAN_ENDED:
            return _encode_signal(active_plan.plan_index, active_plan.mirror, world.attacking, step)
    elif active_plan.plan_index != NO_PLAN:
        plan, planned_distance = plans[active_plan.plan_index], norm(active_plan.ball_target - active_plan.ball_origin)
        timed_out = active_plan.step_age > state.config.plans.step_timeout and world.mode != Mode.PENALTY_READY
        deviated = (
            norm(project_onto_segment(next_touch, active_plan.ball_origin, active_plan.ball_target) - next_touch)
            > MAX_BALL_DEVIATION
        )
        arrived = norm(next_touch - active_plan.ball_target) < min(
            ARRIVAL_TOLERANCE_RATIO * planned_distance, MAX_BALL_DEVIATION
        )
        if not (timed_out or deviated or arrived or _should_reselect_plan(world, active_plan)):
            return active_plan.plan_signal
        if (
            arrived or (timed_out and planned_distance == 0.0 and world.mode == Mode.PLAY_ON)
        ) and active_plan.step + 1 < plan.step_count:
            return _encode_signal(active_plan.plan_index, active_plan.mirror, world.attacking, active_plan.step + 1)
    elif active_plan.step_age % SELECTION_INTERVAL != 0 and not world.kickable:
        return NO_PLAN_SIGNAL
    plan_index, mirror = select_any_plan(world, state, plans, steps, plan_cells)
    if plan_index == NO_PLAN:
        return NO_PLAN_SIGNAL
    signal = _encode_signal(plan_index, mirror, world.attacking, 0)
    if signal == active_plan.plan_signal:
        if active_plan.is_cluster_plan:
            return NO_PLAN_SIGNAL  # its targets are stale, so all players abort it before it is selected again
        active_plan.step_age = 0
    return signal


@kernel
def select_any_plan(
    world: WorldModel, state: DecisionState, plans: Array[Plan], steps: Array[Step], plan_cells: Array[IndexCell]
) -> tuple[int, float]:
    """Return (plan index or NO_PLAN, factor on y). At equal priority, a cluster plan comes second."""
    plan_index, mirror = select_plan(world, state, plans, steps, plan_cells)
    cluster_index, cluster_mirror = select_cluster_plan(world, plans, plan_cells)
    if plan_index == NO_PLAN or (
        cluster_index != NO_PLAN and plans[cluster_index].priority > plans[plan_index].priority
    ):
        return cluster_index, cluster_mirror
    return plan_index, mirror


@kernel
def _should_reselect_plan(world: WorldModel, active_plan: ActivePlan) -> bool:
    """Before the plan's first kick, switching plans costs nothing and the constellation keeps changing."""
    is_due = active_plan.step_age > 0 and (
        active_plan.step_age % SIGNAL_INTERVAL == 0 or world.intercept_table.self_step == 1
    )
    return (
        is_due
        and world.attacking
        and active_plan.step == 0
        and norm(world.intercept_table.next_touch_pos - active_plan.ball_origin) < MAX_BALL_DEVIATION
    )


@kernel
def _activate_signal(
    world: WorldModel, state: DecisionState, signal: int, plans: Array[Plan], steps: Array[Step]
) -> None:
    """Activate the step that `signal` encodes, unless it is not in `plans` or disagrees about possession."""
    active_plan, (plan_index, flags) = state.memory.active_plan, divmod(signal - 1, SIGNAL_FLAG_STATES)
    plan_index, step = divmod(plan_index, MAX_STEPS)
    if plan_index < len(plans) and step < plans[plan_index].step_count and flags % 2 == world.attacking:
        plan = plans[plan_index]
        start_constellation = plan.start if step == 0 else steps[plan.first_step + step - 1].result
        continues_plan = plan_index == active_plan.plan_index and step > 0
        active_plan.plan_signal = signal
        active_plan.plan_index = plan_index
        active_plan.step = step
        active_plan.step_age = 0
        active_plan.mirror, active_plan.frame_sign = -1.0 if flags >= 2 else 1.0, 1.0 if world.attacking else -1.0
        active_plan.mode_change_count = world.mode_change_count
        active_plan.is_cluster_plan = plan.kind >= PlanKind.ATTACK
        if active_plan.is_cluster_plan:
            begin_cluster_step(world, state, plan, start_constellation, steps[plan.first_step + step])
            return
        active_plan.bonus = (
            state.config.plans.formation_plan_bonus if plan.kind == PlanKind.FORMATION else state.config.plans.bonus
        )
        if not continues_plan and start_constellation.holder != NO_SLOT:
            assign_roles(world, state, plan, start_constellation)
        _begin_step(world, state, plan, start_constellation, steps[plan.first_step + step])


@kernel
def _begin_step(
    world: WorldModel, state: DecisionState, plan: Plan, start_constellation: Constellation, step: Step
) -> None:
    active_plan = state.memory.active_plan
    uses_blended_position = world.mode == Mode.PLAY_ON or compute_distribution_mismatch(state, plan) > 0
    active_plan.origin, active_plan.ball_origin = world.me.pose.pos, world.intercept_table.next_touch_pos
    active_plan.ball_target = active_plan.ball_origin + to_team_frame(
        active_plan, step.result.ball - start_constellation.ball
    )
    for slot in range(PLAYER_COUNT):
        player_index, stored_move = active_plan.slot_players[slot], step.moves[slot]
        subject = NO_PLAYER_INDEX if stored_move.subject == NO_SLOT else active_plan.slot_players[stored_move.subject]
        if player_index < TEAM_SIZE:
            active_plan.mark_targets[player_index] = (
                subject if stored_move.strategy == Strategy.COVER_CLOSEST else NO_PLAYER_INDEX
            )
        if player_index == world.me.index:
            move = active_plan.move
            move.strategy = stored_move.strategy
            move.offset = to_team_frame(active_plan, stored_move.offset)
            move.subject = subject
            active_plan.has_move = stored_move.strategy != Strategy.MOVE or stored_move.offset != 0j
            if plan.kind == PlanKind.FORMATION and slot != start_constellation.holder:
                # The move is relative to the slot's position in the constellation.
                active_plan.origin = active_plan.ball_origin + to_team_frame(
                    active_plan, start_constellation.players[slot] - start_constellation.ball
                )
                blended = stored_move.strategy == Strategy.MOVE and uses_blended_position
                active_plan.has_move &= world.attacking and not blended  # defenders use blending and marking
            elif slot == step.result.holder and slot != start_constellation.holder:
                # The receiver runs to the pass's target.
                move.strategy, move.offset = Strategy.MOVE_FREE, active_plan.ball_target - active_plan.origin
                move.subject, active_plan.has_move = NO_PLAYER_INDEX, True
