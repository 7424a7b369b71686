"""Plan simulation, and the two criteria.

With an empty plan a robot takes a shortest path. Each step first follows that path for `a` more cells, if any:

    (WAIT, a, ticks, _)     then waits for |ticks|
    (DETOUR, a, dx, dy)     then drives to the cell at this offset, to let another robot pass or to take another aisle
"""

from typing import NamedTuple

import numpy as np

from cevop.jit import kernel
from cevop.model import Floats, Genes, Integers
from examples.warehouse.floor import Floor

WAIT, DETOUR = 0, 1
DISTANCE_COUNT = 3
START, TARGET, TICKS_PER_CELL, DEADLINE = range(4)  # indices in a robot's goal
HORIZON_TICKS = 128  # simulated ticks


class RoutingTable(NamedTuple):
    """The floor's next-cell table and its size in cells, for kernels."""

    next_cell: Integers
    width: int
    height: int


class TrafficSimulator:
    """Simulates and scores plans on `floor`."""

    def __init__(self, floor: Floor) -> None:
        self._routing = RoutingTable(floor.next_cell, floor.width, floor.height)
        self.criteria = [self.score_conflicts, self.score_deadline]

    def simulate_plans(self, plans: Genes, goals: Floats) -> tuple[Genes, Integers]:
        """Return, as [candidate, robot] for `plans` and `goals`, the two occupied cells per tick and the arrival
        tick.
        """
        occupancy = np.empty((*plans.shape[:2], HORIZON_TICKS, 2), np.int16)
        arrivals = np.empty(plans.shape[:2], np.int64)
        _simulate_all_plans(plans, goals.astype(np.int64), self._routing, occupancy, arrivals)
        return occupancy, arrivals

    def score_conflicts(self, plans: Genes, goals: Floats) -> Floats:
        """Score `plans`: 1 for a robot that never shares a cell with another."""
        (occupancy, arrivals), conflicts = self.simulate_plans(plans, goals), np.zeros(plans.shape[:2])
        _count_conflicts(occupancy, arrivals.max(axis=1), np.zeros(len(self._routing.next_cell), np.int64), conflicts)
        return 1.0 / (1.0 + conflicts / 8.0)

    def score_deadline(self, plans: Genes, goals: Floats) -> Floats:
        """Score `plans`: 1 for a robot that arrives by its deadline in `goals`."""
        return np.clip(1.0 - (self.simulate_plans(plans, goals)[1] - goals[:, DEADLINE]) / HORIZON_TICKS, 0.0, 1.0)


@kernel
def _simulate_all_plans(
    plans: Genes, goals: Integers, routing: RoutingTable, occupancy: Genes, arrivals: Integers
) -> None:
    for row in range(len(plans)):
        for robot, goal in enumerate(goals):
            arrivals[row, robot] = _simulate_plan(plans[row, robot], goal, routing, occupancy[row, robot])


@kernel
def _simulate_plan(plan: Genes, goal: Integers, routing: RoutingTable, occupancy: Genes) -> int:
    cell, target, ticks_per_cell, tick = goal[START], goal[TARGET], goal[TICKS_PER_CELL], 0
    for step in plan:
        kind, leading_cells, dx, dy = step[0], step[1], step[2], step[3]
        cell, tick = _move_towards(routing, cell, target, leading_cells, ticks_per_cell, occupancy, tick)
        if cell == target:
            break
        if kind == WAIT:
            tick = _occupy_cells(occupancy, tick, abs(dx), cell, cell)
        elif kind == DETOUR:
            x = min(max(cell % routing.width + dx, 0), routing.width - 1)
            y = min(max(cell // routing.width + dy, 0), routing.height - 1)
            cell, tick = _move_towards(
                routing, cell, y * routing.width + x, HORIZON_TICKS, ticks_per_cell, occupancy, tick
            )
    cell, tick = _move_towards(routing, cell, target, HORIZON_TICKS, ticks_per_cell, occupancy, tick)
    _occupy_cells(occupancy, tick, HORIZON_TICKS, cell, cell)
    return tick


@kernel
def _move_towards(
    routing: RoutingTable, cell: int, destination: int, max_cells: int, ticks_per_cell: int, occupancy: Genes, tick: int
) -> tuple[int, int]:
    for _ in range(max_cells):
        if cell == destination:
            break
        tick = _occupy_cells(occupancy, tick, ticks_per_cell, cell, routing.next_cell[cell, destination])
        cell = routing.next_cell[cell, destination]
    return cell, tick


@kernel
def _occupy_cells(occupancy: Genes, tick: int, duration: int, cell: int, other: int) -> int:
    for current_tick in range(tick, min(tick + duration, HORIZON_TICKS)):
        occupancy[current_tick, 0], occupancy[current_tick, 1] = cell, other
    return tick + duration


@kernel
def _count_conflicts(occupancy: Genes, end_ticks: Integers, occupant_counts: Integers, conflicts: Floats) -> None:
    """Count the ticks in which each [candidate, robot] shares a cell. `occupant_counts` is scratch, left at 0."""
    for row in range(len(occupancy)):
        for tick in range(min(end_ticks[row], HORIZON_TICKS)):
            pairs = occupancy[row, :, tick]
            for pair in pairs:
                occupant_counts[pair[0]] += 1
                occupant_counts[pair[1]] += pair[1] != pair[0]
            for robot, pair in enumerate(pairs):
                conflicts[row, robot] += occupant_counts[pair[0]] > 1 or occupant_counts[pair[1]] > 1
            for pair in pairs:
                occupant_counts[pair[0]] = occupant_counts[pair[1]] = 0
