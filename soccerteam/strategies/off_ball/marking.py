"""Marking: the assignment of defenders to attackers, and the marking position."""

import math

from cevop.jit import kernel
from soccerteam.formation.home_position import BACK_LINE, get_line_index
from soccerteam.game.geometry import clamp, norm, to_unit_vector
from soccerteam.game.pitch import OUR_GOAL, PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.strategies.hints import get_mark_bonus
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel, get_pos_error, get_role

FULL_OFFSET_BALL_DISTANCE = 15.0  # metres from the ball at which `mark_ball_offset` applies in full
MIN_BALL_OFFSET_RATIO = 0.33  # of `mark_ball_offset`
BALL_DISTANCE_WEIGHT = 0.4  # in ranking attackers, relative to their distance to our goal
MAX_ATTACKER_POS_ERROR = 7.0  # metres
MAX_DISTANCE_AHEAD_OF_LINE = 7.0  # metres ahead of the home position up to which a back-line player marks
HOME_DISTANCE_WEIGHT = 0.6  # in the marking cost, of the attacker's distance to the marker's home position
MARKER_DISTANCE_WEIGHT = 0.4  # in the marking cost, of the attacker's distance to the marker
MARK_HYSTERESIS = 1.0  # metres subtracted from the cost of the current mark target


@kernel
def compute_mark_offset(world: WorldModel, state: DecisionState, attacker_pos: complex) -> complex:
    """Return the marker's offset from `attacker_pos`, in metres: goal-side, and towards the ball to block the pass."""
    to_ball, config = world.intercept_table.next_touch_pos - attacker_pos, state.config.defence
    ball_offset = config.mark_ball_offset * clamp(norm(to_ball) / FULL_OFFSET_BALL_DISTANCE, MIN_BALL_OFFSET_RATIO, 1.0)
    return to_unit_vector(OUR_GOAL - attacker_pos) * config.mark_goal_offset + to_unit_vector(to_ball) * ball_offset


@kernel
def _find_most_dangerous_attacker(world: WorldModel, assigned_mask: int) -> int:
    best_index, min_cost = NO_PLAYER_INDEX, math.inf
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        pos = world.players[i].pos
        cost = norm(pos - OUR_GOAL) + BALL_DISTANCE_WEIGHT * norm(pos - world.intercept_table.next_touch_pos)
        if not assigned_mask >> i & 1 and cost < min_cost and get_pos_error(world.players[i]) < MAX_ATTACKER_POS_ERROR:
            best_index, min_cost = i, cost
    return best_index


@kernel
def _find_best_marker(world: WorldModel, state: DecisionState, attacker: int, busy_mask: int) -> int:
    """Return the index of the best teammate outside `busy_mask` to mark the opponent at index `attacker`, or NO_ONE.

    All teammates compute the same home positions, so weighting those makes their assignments agree.
    """
    pos, best_index, min_cost = world.players[attacker].pos, NO_PLAYER_INDEX, math.inf
    active_plan = state.memory.active_plan
    mark_range = state.config.defence.mark_range + active_plan.extra_mark_range * active_plan.is_cluster_plan
    for i in range(TEAM_SIZE):
        home_distance = norm(pos - state.scratch.home_positions[i])
        ahead_of_line = (
            get_line_index(state.scratch.distribution_rule, get_role(world, i)) == BACK_LINE
            and pos.real > state.scratch.home_positions[i].real + MAX_DISTANCE_AHEAD_OF_LINE
        )
        if not busy_mask >> i & 1 and home_distance < mark_range and not ahead_of_line:
            is_current_target = i == world.me.index and attacker == state.memory.mark_target
            cost = (
                HOME_DISTANCE_WEIGHT * home_distance
                + MARKER_DISTANCE_WEIGHT * norm(pos - world.players[i].pos)
                - MARK_HYSTERESIS * is_current_target
            )
            if state.memory.active_plan.plan_index != NO_PLAN and state.memory.active_plan.mark_targets[i] == attacker:
                cost -= state.config.plans.mark_bonus
            cost -= get_mark_bonus(state.hints, i, attacker)
            if cost < min_cost:
                best_index, min_cost = i, cost
    return best_index


@kernel
def find_mark_target(world: WorldModel, state: DecisionState, blocker: int) -> int:
    """Return the index of the opponent that this player marks, or NO_ONE.

    The assignment is one to one and greedy, most dangerous attacker first. The teammate at index `blocker` is excluded.
    """
    busy_mask = 1 << world.our_goalie_index | 1 << blocker
    assigned_mask = 1 << world.their_goalie_index | 1 << world.intercept_table.first_opponent
    attacker = _find_most_dangerous_attacker(world, assigned_mask)
    while attacker != NO_PLAYER_INDEX:
        marker = _find_best_marker(world, state, attacker, busy_mask)
        if marker == world.me.index:
            return attacker
        busy_mask = busy_mask | (0 if marker == NO_PLAYER_INDEX else 1 << marker)
        assigned_mask = assigned_mask | 1 << attacker
        attacker = _find_most_dangerous_attacker(world, assigned_mask)
    return NO_PLAYER_INDEX
