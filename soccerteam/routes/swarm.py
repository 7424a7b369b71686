"""The ghosts of one player. Each travels to the target and back, with fitness = remaining strength / hop count."""

import math
from typing import Annotated

import numpy as np

from cevop.jit import kernel
from cevop.model import Floats
from cevop.random import RandomState, sample_uniform
from cevop.steady import Trait, admit, breed
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import norm
from soccerteam.routes.pheromone_field import (
    CELL_CENTRES,
    CELL_SPACING,
    NEIGHBOUR_COUNTS,
    NEIGHBOURS,
    PheromoneField,
    diffuse_pheromones,
    find_nearest_cell,
)

GHOST_COUNT, PARENT_COUNT = 16, 24  # rows of a swarm's genes: active ghosts, then parents
HOPS_PER_CYCLE = 4  # of each ghost
MAX_HOPS = 60  # a ghost's lifetime
THREAT_ATTENUATION = 0.5  # each hop multiplies a ghost's strength by exp(-THREAT_ATTENUATION * threat)
FITNESS_DECAY = 0.99  # of a parent's fitness, per cycle, because the threats that it was measured on move

# The paper gives no values. A gene is a parameter's logarithm, and evolution starts around these.
INITIAL_PARAMETERS = {"alpha": 1.0, "delta": 2.0, "gamma": 1.0, "rho": 1.0, "theta": 1.0, "beta": 0.1, "phi": 1.0}
TRAITS = np.array([Trait(math.log(value), 1.0, -7.0, 3.5) for value in INITIAL_PARAMETERS.values()])


class RouteGhost(Record):
    """One ghost on the hexagonal grid."""

    cell_index: int
    age: int = MAX_HOPS  # hops
    strength: float  # pheromone deposited per hop, from 1 down to 0
    returning: bool


class Swarm(Record):
    """One player's pheromone field and ghosts."""

    field: PheromoneField
    nest: int  # the index of the player's cell
    target: int  # a cell index
    ghosts: Annotated[Array[RouteGhost], GHOST_COUNT]
    cumulative_weights: Annotated[Array[float], 6]  # scratch for roulette-wheel selection


@kernel
def compute_attraction(
    genes: Floats, destination_level: float, path: float, nest_level: float, threat: float, distance: float
) -> float:
    """Return the paper's attraction F of a cell with the given pheromone levels.

    `genes` holds the parameter values, not their logarithms. `distance` to the destination is in cells.
    """
    alpha, delta, gamma, rho, theta, beta, phi = genes
    distance_term = math.pow(distance + phi, delta + alpha * (threat + 1.0))
    force: float = (theta * destination_level + gamma * path + beta) / (
        (rho * nest_level + beta) * distance_term + beta
    )
    return force


@kernel
def _move_ghost(swarm: Swarm, ghost: RouteGhost, parameters: Floats, random_state: RandomState) -> None:
    """Move `ghost` to a neighbour by roulette-wheel selection, and deposit pheromone.

    The paper defines only the outbound trip. On the return trip, the nest replaces the target.
    """
    destination, total = CELL_CENTRES[swarm.nest if ghost.returning else swarm.target], 0.0
    for neighbour_rank in range(NEIGHBOUR_COUNTS[ghost.cell_index]):
        cell_index = NEIGHBOURS[ghost.cell_index, neighbour_rank]
        neighbour, distance = swarm.field.cells[cell_index], norm(CELL_CENTRES[cell_index] - destination) / CELL_SPACING
        destination_level, nest_level = (neighbour.nest, 0.0) if ghost.returning else (neighbour.target, neighbour.nest)
        total += compute_attraction(
            parameters, destination_level, neighbour.path, nest_level, neighbour.threat, distance
        )
        swarm.cumulative_weights[neighbour_rank] = total
    neighbour_rank, threshold = 0, sample_uniform(random_state) * total
    while (
        neighbour_rank < NEIGHBOUR_COUNTS[ghost.cell_index] - 1 and swarm.cumulative_weights[neighbour_rank] < threshold
    ):
        neighbour_rank += 1
    ghost.cell_index, ghost.age = NEIGHBOURS[ghost.cell_index, neighbour_rank], ghost.age + 1
    cell = swarm.field.cells[ghost.cell_index]
    ghost.strength *= math.exp(-THREAT_ATTENUATION * cell.threat)
    cell.path += ghost.strength * ghost.returning
    cell.nest += ghost.strength * (not ghost.returning)
    ghost.returning |= ghost.cell_index == swarm.target


@kernel
def step_swarm(
    swarm: Swarm, genes: Floats, fitness: Floats, traits: Floats, parameters: Floats, random_state: RandomState
) -> None:
    """Advance `swarm` by one cycle, after this cycle's threats have been deposited.

    `fitness` has an entry for each parent, and `parameters` is scratch space for one genome.
    """
    swarm.field.cells[swarm.target].target += 1.0
    diffuse_pheromones(swarm.field)
    for parent in range(PARENT_COUNT):
        fitness[parent] *= FITNESS_DECAY
    for row, ghost in enumerate(swarm.ghosts):
        if ghost.age >= MAX_HOPS:
            breed(genes[GHOST_COUNT:], fitness, traits, genes[row], random_state)
            ghost.cell_index, ghost.age, ghost.strength, ghost.returning = swarm.nest, 0, 1.0, False
        for gene in range(len(parameters)):
            parameters[gene] = math.exp(genes[row, gene])
        for _ in range(min(HOPS_PER_CYCLE, MAX_HOPS - ghost.age)):
            _move_ghost(swarm, ghost, parameters, random_state)
            if ghost.returning and ghost.cell_index == swarm.nest:
                admit(genes[GHOST_COUNT:], fitness, genes[row], ghost.strength / ghost.age)
                ghost.age = MAX_HOPS
                break


@kernel
def deposit_threat(swarm: Swarm, point: complex, amount: float) -> None:
    """Add `amount` of threat pheromone to the cell nearest to `point`, in metres."""
    swarm.field.cells[find_nearest_cell(point)].threat += amount


@kernel
def find_next_path_cell(swarm: Swarm, cell_index: int) -> int:
    """Return the neighbour of `cell_index` with the most path pheromone, among those no farther from the target.

    Return `cell_index` if there is none.
    """
    best_index, max_level, destination = cell_index, 0.0, CELL_CENTRES[swarm.target]
    for neighbour_rank in range(NEIGHBOUR_COUNTS[cell_index]):
        neighbour_index = NEIGHBOURS[cell_index, neighbour_rank]
        if swarm.field.cells[neighbour_index].path > max_level and norm(
            CELL_CENTRES[neighbour_index] - destination
        ) <= norm(CELL_CENTRES[cell_index] - destination):
            best_index, max_level = neighbour_index, swarm.field.cells[neighbour_index].path
    return best_index
