"""The move slot (strategy, dx, dy): how rule-based positioning and plans set it, and how it becomes a run."""

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, norm, norm2, ramp, to_unit_vector
from soccerteam.game.modes import Mode
from soccerteam.game.params import get_half_cycles, get_period_end
from soccerteam.game.pitch import PLAYER_COUNT, SET_PLAY_CLEARANCE, TEAM_SIZE, clamp_to_pitch, is_in_our_penalty_area
from soccerteam.knowledge.plan import Move, Strategy
from soccerteam.knowledge.primitives import get_anchor
from soccerteam.skills.intent import Intent, set_run_intent
from soccerteam.strategies.config import FULL_DASH_POWER
from soccerteam.strategies.off_ball.support import clamp_to_legal_position
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

MARK_LEAD_CYCLES = 2.0  # by which a marked opponent's position is extrapolated
GET_BALL_MARGIN_STEPS = 2  # cycles behind our fastest player up to which GET_BALL is possible
RECOVERY_POWER_RATIO = 0.7  # of stamina_inc_max: the dash power at low stamina
BUDGET_POWER_RATIO = 0.6  # of the stamina budget per cycle: the dash power at low capacity
CLEARANCE_MARGIN = 0.8  # metres added to the required distance from an opponents' restart
MARKING_BASE_TOLERANCE = 0.3  # metres from the target, while marking or blocking
BASE_TOLERANCE = 0.7  # metres from the target, otherwise
PITCH_MARGIN = 0.5  # metres between a run's target and the pitch boundary


@kernel
def _find_nearest_opponent(world: WorldModel, point: complex) -> int:
    best_index = TEAM_SIZE
    for i in range(TEAM_SIZE + 1, PLAYER_COUNT):
        if norm2(world.players[i].pos - point) < norm2(world.players[best_index].pos - point):
            best_index = i
    return best_index


@kernel
def compute_move_target(world: WorldModel, move: Move, origin: complex) -> complex:
    """Return the target of `move` in the team's frame. `origin` is the player's position at the start of the move."""
    marked_pos = 0j
    if move.strategy == Strategy.COVER_CLOSEST:
        track = world.players[
            _find_nearest_opponent(world, origin) if move.subject == NO_PLAYER_INDEX else move.subject
        ]
        marked_pos = track.pos + MARK_LEAD_CYCLES * track.vel
    return get_anchor(move.strategy, origin, world.intercept_table.next_touch_pos, marked_pos, 1.0) + move.offset


@kernel
def set_move(world: WorldModel, state: DecisionState, strategy: int, subject: int, target: complex) -> None:
    """Set the move slot to the move of `strategy` that leads to `target`. `subject` is a player index or NO_ONE."""
    move = state.scratch.move
    move.strategy, move.subject, move.offset = strategy, subject, 0j  # type: ignore[assignment]
    move.offset = target - compute_move_target(world, move, world.me.pose.pos)


@kernel
def _is_move_allowed(world: WorldModel, strategy: int, target: complex) -> bool:
    """Return False for a kick or carry, an outfield player's catch, or a goalie's `target` outside the penalty area."""
    if strategy == Strategy.PASS or strategy == Strategy.SHOOT_GOAL or strategy == Strategy.CARRY_BALL:
        return False
    return is_in_our_penalty_area(target, 0.0) if world.me.goalie else strategy != Strategy.CATCH_BALL


@kernel
def _is_move_possible(world: WorldModel, strategy: int) -> bool:
    """Return False for GET_BALL, unless the opponents have the ball and this player is nearly our fastest to it."""
    return strategy != Strategy.GET_BALL or (
        not world.attacking
        and world.intercept_table.self_step <= world.intercept_table.our_step + GET_BALL_MARGIN_STEPS
    )


@kernel
def apply_planned_move(world: WorldModel, state: DecisionState, max_deviation: float) -> None:
    """Put the planned move in the move slot if it is allowed, possible and appropriate.

    It is appropriate if its target is within `max_deviation` metres of the slot's current target.
    """
    active_plan, self_pos = state.memory.active_plan, world.me.pose.pos
    if active_plan.has_move and _is_move_possible(world, active_plan.move.strategy):
        target = compute_move_target(world, active_plan.move, active_plan.origin)
        if (
            _is_move_allowed(world, active_plan.move.strategy, target)
            and norm(target - compute_move_target(world, state.scratch.move, self_pos)) < max_deviation
        ):
            set_move(world, state, active_plan.move.strategy, active_plan.move.subject, target)
            state.scratch.planned = True


@kernel
def limit_dash_power(world: WorldModel, state: DecisionState, power: float) -> float:
    """Return `power` and a cluster plan's extra at high stamina, and less than the recovery rate at low stamina.

    The remaining stamina capacity is budgeted evenly over the remaining cycles of the half.
    """
    self_state, params, config = world.me, world.game.params, state.config.stamina
    if state.memory.active_plan.is_cluster_plan:
        power = clamp(power + state.memory.active_plan.extra_power, 0.0, FULL_DASH_POWER)
    remaining_cycles = get_period_end(params, world.time) - world.time
    budget_per_cycle = (
        self_state.stamina_capacity + self_state.stamina - params.recover_dec_thr * params.stamina_max
    ) / (remaining_cycles + 1.0)
    capacity_factor = (
        ramp(budget_per_cycle * get_half_cycles(params) / params.stamina_capacity, config.low_capacity_ratio, 1.0)
        if self_state.stamina_capacity >= 0
        else 1.0
    )
    stamina_factor = ramp(self_state.stamina / params.stamina_max, config.low_stamina_ratio, config.high_stamina_ratio)
    recovery_power = min(
        power,
        RECOVERY_POWER_RATIO * self_state.player_type.stamina_inc_max,
        BUDGET_POWER_RATIO * max(budget_per_cycle, 0.0) + FULL_DASH_POWER * capacity_factor,
    )
    return recovery_power + (power - recovery_power) * min(stamina_factor, capacity_factor)


@kernel
def execute_move(world: WorldModel, state: DecisionState, power: float, intent: Intent) -> None:
    """Set `intent` to run with dash `power` to the move slot's target, adjusted to a legal position."""
    move, ball = state.scratch.move, world.intercept_table.next_touch_pos
    target = compute_move_target(world, move, world.me.pose.pos)
    if world.attacking:
        target = clamp_to_legal_position(world, state, target)
    elif world.mode != Mode.PLAY_ON and norm(target - ball) < SET_PLAY_CLEARANCE + CLEARANCE_MARGIN:
        target = ball + to_unit_vector(target - ball) * (SET_PLAY_CLEARANCE + CLEARANCE_MARGIN)
    is_marking = move.strategy == Strategy.COVER_CLOSEST or move.strategy == Strategy.GET_BALL
    config, distance = state.config.stamina, norm(target - ball)
    tolerance = (
        MARKING_BASE_TOLERANCE + config.marking_tolerance_rate * distance
        if is_marking
        else BASE_TOLERANCE + config.tolerance_rate * distance * (not state.scratch.is_planned_sprint)
    )
    set_run_intent(intent, clamp_to_pitch(target, PITCH_MARGIN), power, tolerance)
    intent.look_target = move.subject
