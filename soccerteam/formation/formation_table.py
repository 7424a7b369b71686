"""Formations by player as kernels use them: selection by the game situation, and interpolation between samples."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.core.records import Array, Grid, Record, allocate, as_numpy, assign
from soccerteam.formation.distribution import DistributionRule
from soccerteam.formation.player_formation import (
    LINE_TYPES,
    MAX_SAMPLE_COUNT,
    Formation,
    compute_mean_positions,
    infer_role_types,
    list_role_columns,
    round_point,
)
from soccerteam.formation.triangulation import triangulate
from soccerteam.game.geometry import cross, norm2
from soccerteam.game.modes import Mode, is_fault, is_restart
from soccerteam.game.pitch import TEAM_SIZE, is_in_our_penalty_area
from soccerteam.protocol.clang import ANY
from soccerteam.world.world_model import WorldModel, get_role

# A situation is (phase, whether our team has the ball or the restart). The phases are these, and the restart Modes.
LINE_UP_PHASE, CONTESTED_PHASE, POSSESSION_PHASE, GOALIE_CATCH_PHASE = 0, 1, 2, 3
PHASE_COUNT = Mode.GOAL_KICK.value + 1
POSSESSION_MARGIN_STEPS = 2  # cycles by which a team must lead to the ball, which is otherwise contested
EDGE_TOLERANCE = 1e-9  # square metres

Points = npt.NDArray[np.complex128]
Location = tuple[int, int, int, float, float]  # three sample indices, and the weights of the second and the third


class FormationTable(Record):
    """One formation, and when it applies. Without samples it stands for the line-based formation."""

    situations: Annotated[Grid[int], (PHASE_COUNT, 2)]  # [phase, whether the ball is ours]: 1 where it applies
    advised_back: int = ANY  # condition: the coach's teamDistribution, as is `advised_front`
    advised_front: int = ANY
    distribution: DistributionRule  # the lines that its roles form
    sample_count: int
    balls: Annotated[Array[complex], MAX_SAMPLE_COUNT]
    positions: Annotated[Grid[complex], (MAX_SAMPLE_COUNT, TEAM_SIZE)]  # [sample, role]
    triangle_count: int
    triangles: Annotated[Grid[int], (2 * MAX_SAMPLE_COUNT, 3)]  # sample indices, counterclockwise


def create_table(formation: Formation) -> Array[FormationTable]:
    """Return an array with the table of `formation`, which applies to no situation."""
    tables, columns = allocate(FormationTable, 1), list_role_columns(formation)
    table, balls = as_numpy(tables)[0], [round_point(sample.ball) for sample in formation.samples]
    triangles = triangulate(balls)
    table.sample_count, table.triangle_count = len(balls), len(triangles)
    table.balls[: len(balls)] = balls
    table.positions[: len(balls)] = [[sample.players[column] for column in columns] for sample in formation.samples]
    if triangles:
        table.triangles[: len(triangles)] = triangles
    role_types, mean_positions = infer_role_types(formation), compute_mean_positions(formation)
    line_sizes = [0] * len(LINE_TYPES)
    for role in sorted(range(1, TEAM_SIZE), key=lambda role: mean_positions[columns[role]].imag):
        line_index = LINE_TYPES.index(role_types[columns[role]])
        table.distribution.line_indices[role], table.distribution.ranks[role] = line_index, line_sizes[line_index]
        line_sizes[line_index] += 1
    assign(table.distribution, dict(zip(("back", "middle", "front"), line_sizes, strict=True), by_player=True))
    return tables


def compute_positions(formation: Formation, balls: Sequence[complex]) -> Points:
    """Return the positions in `formation`, as librcsc computes them: a row for each of `balls`, by unum - 1."""
    positions = np.zeros((len(balls), TEAM_SIZE), np.complex128)
    _fill_positions(create_table(formation), np.array(balls, np.complex128), positions)
    return positions[:, list_role_columns(formation)]


@kernel
def _fill_positions(tables: Array[FormationTable], balls: Points, positions: Points) -> None:
    for i in range(len(balls)):
        location = locate_ball(tables[0], balls[i])
        for role in range(TEAM_SIZE):
            positions[i, role] = interpolate_position(tables[0], location, role)


@kernel
def locate_ball(table: FormationTable, ball: complex) -> Location:
    """Return the triangle that contains `ball`, with barycentric weights; outside all of them, the nearest sample."""
    for i in range(table.triangle_count):
        first, second, third = table.triangles[i, 0], table.triangles[i, 1], table.triangles[i, 2]
        a, b, c = table.balls[first] - ball, table.balls[second] - ball, table.balls[third] - ball
        area_a, area_b, area_c = cross(b, c), cross(c, a), cross(a, b)
        if min(area_a, area_b, area_c) >= -EDGE_TOLERANCE:
            area = area_a + area_b + area_c
            return first, second, third, area_b / area, area_c / area
    nearest, min_distance = 0, math.inf
    for i in range(table.sample_count):
        if norm2(table.balls[i] - ball) < min_distance:
            nearest, min_distance = i, norm2(table.balls[i] - ball)
    return nearest, nearest, nearest, 0.0, 0.0


@kernel
def interpolate_position(table: FormationTable, location: Location, role: int) -> complex:
    """Return the position of `role` at `location`, a result of `locate_ball`."""
    first, second, third, second_weight, third_weight = location
    origin = table.positions[first, role]
    return (
        origin
        + (table.positions[second, role] - origin) * second_weight
        + (table.positions[third, role] - origin) * third_weight
    )


@kernel
def _get_phase(world: WorldModel) -> int:
    """Return the phase of `world`. A fault counts as the restart that follows it."""
    if world.mode == Mode.BEFORE_KICK_OFF or world.mode == Mode.GOAL:
        return LINE_UP_PHASE
    if is_restart(world.mode):
        return GOALIE_CATCH_PHASE if world.ball_held else world.mode
    if is_fault(world.mode):
        is_in_area = is_in_our_penalty_area(world.ball.pos * world.mode_side, 0.0)  # the offender's
        is_indirect = world.mode == Mode.BACK_PASS or (world.mode == Mode.FOUL_CHARGE and is_in_area)
        return Mode.INDIRECT_FREE_KICK.value if is_indirect else Mode.FREE_KICK.value
    lead_steps = world.intercept_table.opponent_step - world.intercept_table.our_step
    return CONTESTED_PHASE if abs(lead_steps) < POSSESSION_MARGIN_STEPS else POSSESSION_PHASE


@kernel
def find_active_table(world: WorldModel, tables: Array[FormationTable], rule: DistributionRule) -> int:
    """Return the index of the first of `tables` that applies under the coach's `rule`, or -1 for the lines."""
    for i in range(len(tables)):
        table, phase = tables[i], _get_phase(world)
        if (
            table.situations[phase, int(world.attacking and phase != LINE_UP_PHASE)] == 1
            and table.advised_back in (ANY, rule.back)
            and table.advised_front in (ANY, rule.front)
        ):
            return i if table.sample_count > 0 else -1
    return -1


@kernel
def apply_table(
    world: WorldModel, table: FormationTable, rule: DistributionRule, home_positions: Array[complex]
) -> None:
    """Fill `home_positions`, by teammate index, from `table`. The goalie's entry is its current position.

    `rule` is a copy of the table's distribution. Before a kick-off it is changed to take no offsets.
    """
    is_line_up = _get_phase(world) == LINE_UP_PHASE
    rule.accepts_offsets = rule.accepts_offsets and not is_line_up
    location = locate_ball(table, 0j if is_line_up else world.intercept_table.next_touch_pos)
    for i in range(TEAM_SIZE):
        role = get_role(world, i)
        home_positions[i] = interpolate_position(table, location, role) if role else world.players[i].pos
