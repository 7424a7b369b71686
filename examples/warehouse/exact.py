"""The minimum sum of arrival times, by A* over the fleet's joint states, expanding one robot at a time.

It is independent of plan steps: a robot may take any action in any tick. Run time is exponential in the fleet size.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from examples.warehouse.floor import Floor, TransportJob

PARKED = 10**6  # sentinel duration, in ticks, of a robot that stays at its target


class RobotAction(NamedTuple):
    """A robot's current move or wait."""

    remaining_ticks: int  # ticks until the action ends
    cell: int  # destination
    origin: int  # source cell, which is also occupied


FleetState = tuple[RobotAction, ...]


def compute_optimal_cost(floor: Floor, jobs: Sequence[TransportJob]) -> int:
    """Return the minimum sum of arrival times, in ticks, for `jobs` on `floor`."""
    # ticks, by [robot][cell]
    ticks_to_target = [(floor.distance[job.target] * job.ticks_per_cell).tolist() for job in jobs]
    lower_bound = sum(map(floor.get_unobstructed_ticks, jobs))
    # (estimated total cost, heuristic, state)
    queue = [(lower_bound, lower_bound, tuple(RobotAction(0, job.start, job.start) for job in jobs))]
    visited = set()
    while True:
        estimate, heuristic, fleet = heapq.heappop(queue)
        robot = fleet.index(min(fleet))
        if fleet[robot].remaining_ticks == PARKED:
            return estimate
        if fleet in visited:
            continue
        visited.add(fleet)
        for action in _generate_actions(floor, fleet, robot, jobs[robot]):
            progress = ticks_to_target[robot][fleet[robot].cell] - ticks_to_target[robot][action.cell]
            successor = _advance_to_next_decision((*fleet[:robot], action, *fleet[robot + 1 :]))
            heapq.heappush(
                queue, (estimate + action.remaining_ticks % PARKED - progress, heuristic - progress, successor)
            )


def has_conflict(occupancy: Sequence[Sequence[Sequence[int]]]) -> bool:
    """Return whether two robots share a cell in any tick. `occupancy[robot][tick]` lists the occupied cells."""
    ticks = ([cell for cells in robots for cell in set(cells)] for robots in zip(*occupancy, strict=True))
    return any(len(set(cells)) < len(cells) for cells in ticks)


def _generate_actions(floor: Floor, fleet: FleetState, robot: int, job: TransportJob) -> Iterator[RobotAction]:
    cell = fleet[robot].cell
    occupied = {occupied_cell for other in fleet for occupied_cell in (other.cell, other.origin)}
    yield RobotAction(1, cell, cell)
    yield from (
        RobotAction(job.ticks_per_cell, other, cell) for other in floor.neighbours[cell] if other not in occupied
    )
    if cell == job.target:
        yield RobotAction(PARKED, cell, cell)


def _advance_to_next_decision(fleet: FleetState) -> FleetState:
    """Return `fleet` at the next tick in which a robot's action ends."""
    ticks = min(fleet).remaining_ticks
    return tuple(
        action
        if action.remaining_ticks == PARKED
        else RobotAction(
            action.remaining_ticks - ticks,
            action.cell,
            action.origin if action.remaining_ticks > ticks else action.cell,
        )
        for action in fleet
    )
