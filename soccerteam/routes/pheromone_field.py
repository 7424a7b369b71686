"""The pitch as a hexagonal grid, with pheromones that diffuse and evaporate. Points are in the team's frame."""

from typing import Annotated

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.geometry import clamp, norm2
from soccerteam.game.pitch import HALF_LENGTH

CELL_SPACING = 5.0  # metres between adjacent cell centres
COLUMN_COUNT, ROW_COUNT = 21, 15  # odd rows are offset by half a cell along +x
CELL_COUNT, ROW_HEIGHT = COLUMN_COUNT * ROW_COUNT, CELL_SPACING * 0.75**0.5
_ROW, _COLUMN = np.divmod(np.arange(CELL_COUNT), COLUMN_COUNT)
CELL_CENTRES = (
    (_COLUMN + 0.5 + 0.5 * (_ROW % 2)) * CELL_SPACING - HALF_LENGTH + 1j * (_ROW - ROW_COUNT // 2) * ROW_HEIGHT
)
_ADJACENCY = np.isclose(abs(CELL_CENTRES[:, None] - CELL_CENTRES), CELL_SPACING)
NEIGHBOUR_COUNTS = _ADJACENCY.sum(axis=1)  # six, or fewer at the boundary
NEIGHBOURS = np.argsort(~_ADJACENCY, axis=1, kind="stable")[:, :6].copy()


class PheromoneCell(Record):
    """One cell's pheromone levels: the paper's flavours RTarget, RThreat, GTarget and GNest."""

    target: float
    threat: float
    path: float  # deposited by ghosts returning from the target
    nest: float  # deposited by outbound ghosts


class PheromoneField(Record):
    """The pheromone levels of all cells, by cell index."""

    cells: Annotated[Array[PheromoneCell], CELL_COUNT]
    previous_cells: Annotated[Array[PheromoneCell], CELL_COUNT]  # scratch


@kernel
def find_nearest_cell(point: complex) -> int:
    """Return the index of the cell nearest to `point`, in metres. Only the two enclosing rows are searched."""
    lower_row = int(clamp(point.imag / ROW_HEIGHT + ROW_COUNT // 2, 0.0, ROW_COUNT - 2.0))
    best_index = lower_row * COLUMN_COUNT
    for row in (lower_row, lower_row + 1):
        cell_index = row * COLUMN_COUNT + int(
            clamp((point.real + HALF_LENGTH) / CELL_SPACING - 0.5 * (row % 2), 0.0, COLUMN_COUNT - 1.0)
        )
        best_index = (
            cell_index
            if norm2(CELL_CENTRES[cell_index] - point) < norm2(CELL_CENTRES[best_index] - point)
            else best_index
        )
    return best_index


@kernel
def _compute_next_level(
    current_level: float, neighbour_mean: float, diffusion_rate: float, retention_rate: float
) -> float:
    level = retention_rate * (current_level + diffusion_rate * (neighbour_mean - current_level))
    return level if level > 1e-12 else 0.0  # avoids slow subnormal arithmetic


@kernel
def diffuse_pheromones(field: PheromoneField) -> None:
    """Apply one cycle of diffusion and evaporation to `field`.

    Threat evaporates fast, because opponents move. Path pheromone diffuses slowly, so that paths stay narrow.
    """
    for cell_index in range(CELL_COUNT):
        field.previous_cells[cell_index] = field.cells[cell_index]
    for cell_index in range(CELL_COUNT):
        target = threat = path = nest = 0.0
        for neighbour_rank in range(NEIGHBOUR_COUNTS[cell_index]):
            neighbour = field.previous_cells[NEIGHBOURS[cell_index, neighbour_rank]]
            target = target + neighbour.target
            threat = threat + neighbour.threat
            path = path + neighbour.path
            nest = nest + neighbour.nest
        cell, neighbour_weight = field.cells[cell_index], 1.0 / NEIGHBOUR_COUNTS[cell_index]
        cell.target = _compute_next_level(cell.target, target * neighbour_weight, 0.9, 0.98)
        cell.threat = _compute_next_level(cell.threat, threat * neighbour_weight, 0.3, 0.6)
        cell.path = _compute_next_level(cell.path, path * neighbour_weight, 0.02, 0.93)
        cell.nest = _compute_next_level(cell.nest, nest * neighbour_weight, 0.1, 0.93)
