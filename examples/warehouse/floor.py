"""The warehouse: aisles of one lane around blocks of bays. A bay is a dead end, and opens on the aisle beside it.

    .........
    .ooo.ooo.
    .ooo.ooo.
    .........

A robot occupies its cell, and both cells during a move. No two robots may occupy a cell in the same tick.
"""

from typing import NamedTuple

import numpy as np

BLOCK_WIDTH, BLOCK_HEIGHT = 4, 3  # cells, with one aisle
CART, FORKLIFT = 1, 2  # ticks per cell


class TransportJob(NamedTuple):
    """One robot's start cell, target cell and speed."""

    start: int  # cell index, y * width + x
    target: int
    ticks_per_cell: int


class Floor:
    """The grid graph and its shortest paths."""

    def __init__(self, block_columns: int, block_rows: int) -> None:
        """Build a floor of `block_columns` by `block_rows` blocks."""
        self.width, self.height = block_columns * BLOCK_WIDTH + 1, block_rows * BLOCK_HEIGHT + 1
        cells = range(self.width * self.height)
        self.bays = [cell for cell in cells if cell % self.width % BLOCK_WIDTH and cell // self.width % BLOCK_HEIGHT]
        self.neighbours = [[other for other in cells if self._is_adjacent(cell, other)] for cell in cells]
        self.distance = np.array([self._compute_distances(cell) for cell in cells])
        # [cell, target]: the next cell on a shortest path.
        self.next_cell = np.array(
            [np.take(adjacent, self.distance[adjacent].argmin(axis=0)) for adjacent in self.neighbours]
        )

    def sample_jobs(self, robot_count: int, seed: int) -> list[TransportJob]:
        """Return `robot_count` jobs between distinct bays, sampled with `seed`. Two robots in five are forklifts."""
        bays = np.random.default_rng(seed).choice(self.bays, (robot_count, 2), replace=False).tolist()
        return [
            TransportJob(start, target, FORKLIFT if index % 5 % 2 else CART)
            for index, (start, target) in enumerate(bays)
        ]

    def get_unobstructed_ticks(self, job: TransportJob) -> int:
        """Return the duration of `job`, in ticks, without other robots."""
        return int(self.distance[job.start, job.target]) * job.ticks_per_cell

    def _is_adjacent(self, cell: int, other: int) -> bool:
        (y, x), (other_y, other_x) = divmod(cell, self.width), divmod(other, self.width)
        if abs(x - other_x) + abs(y - other_y) != 1:
            return False
        return y % BLOCK_HEIGHT == 0 or other_y % BLOCK_HEIGHT == 0 or (x == other_x and x % BLOCK_WIDTH == 0)

    def _compute_distances(self, source: int) -> list[int]:
        distances, queue = {source: 0}, [source]
        for cell in queue:
            for other in self.neighbours[cell]:
                if other not in distances:
                    distances[other] = distances[cell] + 1
                    queue.append(other)
        return [distances[cell] for cell in sorted(distances)]
