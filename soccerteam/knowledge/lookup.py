"""Constant-time lookup of the stored plans that are nearest to a constellation."""

import math
from typing import Annotated

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Record, allocate, as_numpy
from soccerteam.game.geometry import clamp, norm, norm2
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import HALF_LENGTH, PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.plan import Constellation, Plan

NO_PLAN = -1
CELL_SIZE = 3.0  # metres
COLUMN_COUNT, ROW_COUNT = 36, 12  # the rows cover one side of the long axis, since plans are mirrored
CANDIDATES_PER_CELL = 24
PRIORITY_RADIUS = 20.0  # metres from a cell within which a plan displaces nearer ones of a lower priority
FOCUS_RADIUS = 20.0  # metres; `compute_distance` ignores players farther from the ball
MAX_PLAYER_DISTANCE = 10.0  # metres; caps each player's term, and the defence line's


class IndexCell(Record):
    """One cell of the spatial index."""

    plans: Annotated[Array[int], CANDIDATES_PER_CELL]  # plan indices with the nearest ball, padded with NO_PLAN


def build_index(plans: Array[Plan]) -> Array[IndexCell]:
    """Return the spatial index of `plans`: one cell for each play mode, column and row."""
    index = allocate(IndexCell, len(Mode) * COLUMN_COUNT * ROW_COUNT)
    table = as_numpy(index)["plans"]
    table[:] = NO_PLAN
    columns, rows = np.divmod(np.arange(COLUMN_COUNT * ROW_COUNT), ROW_COUNT)
    centres = (columns + 0.5) * CELL_SIZE - HALF_LENGTH + (rows + 0.5) * CELL_SIZE * 1j
    balls, modes = as_numpy(plans)["start"]["ball"], as_numpy(plans)["mode"]
    priorities = as_numpy(plans)["priority"]
    mirrored_balls = balls.real + 1j * np.abs(balls.imag)
    for mode in np.unique(modes):
        (plan_indices,) = np.nonzero(modes == mode)
        count = min(CANDIDATES_PER_CELL, len(plan_indices))
        for cell, centre in enumerate(centres, start=mode * COLUMN_COUNT * ROW_COUNT):
            distances = np.abs(mirrored_balls[plan_indices] - centre)
            ranks = distances - PRIORITY_RADIUS * priorities[plan_indices] * (distances < PRIORITY_RADIUS)
            table[cell, :count] = plan_indices[np.argpartition(ranks, count - 1)[:count]]
    return index


@kernel
def reflect_point(point: complex, mirror: float) -> complex:
    """Return `point` with its y multiplied by `mirror`, which is 1 or -1."""
    return complex(point.real, point.imag * mirror)


@kernel
def compute_distance(stored: Constellation, observed: Constellation, mirror: float) -> float:
    """Return the distance in metres between `observed` and `stored`, whose y is multiplied by `mirror`.

    It is a weighted sum over the ball, the players near it (each to the nearest observed player of the same team), and
    the defence line.
    """
    total, count = 0.0, 0
    for slot in range(PLAYER_COUNT):
        if norm2(stored.players[slot] - stored.ball) < FOCUS_RADIUS**2:
            position = reflect_point(stored.players[slot], mirror)
            first_slot = slot // TEAM_SIZE * TEAM_SIZE
            min_distance2 = MAX_PLAYER_DISTANCE**2
            for other_slot in range(first_slot, first_slot + TEAM_SIZE):
                min_distance2 = min(min_distance2, norm2(observed.players[other_slot] - position))
            total, count = total + math.sqrt(min_distance2), count + 1
    line_distance = min(MAX_PLAYER_DISTANCE, abs(_get_defence_line_x(stored) - _get_defence_line_x(observed)))
    return norm(reflect_point(stored.ball, mirror) - observed.ball) + 0.5 * total / max(1, count) + 0.15 * line_distance


@kernel
def _get_defence_line_x(constellation: Constellation) -> float:
    """Return the x of the deepest outfield defender."""
    max_x = -HALF_LENGTH
    for slot in range(TEAM_SIZE + 1, PLAYER_COUNT):
        max_x = max(max_x, constellation.players[slot].real)
    return max_x


@kernel
def get_cell(index: Array[IndexCell], mode: int, ball: complex) -> IndexCell:
    """Return the cell of `index` for play mode `mode` and position `ball` in the plan's frame, ignoring the y sign."""
    column = int(clamp((ball.real + HALF_LENGTH) / CELL_SIZE, 0.0, COLUMN_COUNT - 1.0))
    return index[
        (mode * COLUMN_COUNT + column) * ROW_COUNT + int(clamp(abs(ball.imag) / CELL_SIZE, 0.0, ROW_COUNT - 1.0))
    ]
