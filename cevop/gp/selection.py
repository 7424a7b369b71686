"""Survivor selection. Each method maximises `scores[individual, objective]`, and returns `count` rows, best first."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from cevop.model import Floats

RowIndices = npt.NDArray[np.intp]


def select_weighted_sum(scores: Floats, count: int) -> RowIndices:
    """Select `count` rows by the sum of their `scores`. To weight an objective, scale it."""
    return np.argsort(-scores.sum(axis=1), kind="stable")[:count]


def select_nsga2(scores: Floats, count: int) -> RowIndices:
    """Select `count` rows by Pareto rank of `scores`, then by crowding distance (Deb and others, 2002)."""
    rank, crowding = compute_pareto_ranks(scores), np.zeros(len(scores))
    for front in range(rank.max() + 1):
        crowding[rank == front] = _compute_crowding_distance(scores[rank == front])
    return np.lexsort((-crowding, rank))[:count]


def select_spea2(scores: Floats, count: int) -> RowIndices:
    """Select `count` rows by SPEA2 raw fitness of `scores`, then by density (Zitzler, Laumanns and Thiele, 2001)."""
    dominates = _compute_dominance(scores)
    raw_fitness = dominates.sum(axis=1) @ dominates
    distances = np.linalg.norm(scores[:, None] - scores, axis=2)
    kth_distance = np.sort(distances, axis=1)[:, min(int(np.sqrt(len(scores))), len(scores) - 1)]
    selected = np.argsort(raw_fitness + 1.0 / (kth_distance + 2.0), kind="stable")[
        : max(count, np.sum(raw_fitness == 0))
    ]
    while len(selected) > count:  # truncate the front: remove the row with the lexicographically nearest neighbours
        nearest = np.sort(distances[np.ix_(selected, selected)], axis=1)
        selected = np.delete(selected, np.lexsort(nearest.T[::-1])[0])
    return selected


def compute_pareto_ranks(scores: Floats) -> RowIndices:
    """Return each row's Pareto rank in `scores`: 0 if non-dominated, 1 if dominated only by rank 0, and so on."""
    dominates, rank, remaining = _compute_dominance(scores), np.zeros(len(scores), np.intp), np.ones(len(scores), bool)
    while (remaining := remaining & dominates[remaining].any(axis=0)).any():
        rank += remaining
    return rank


def find_non_dominated(scores: Floats) -> RowIndices:
    """Return the indices of the rows of `scores` that have Pareto rank 0."""
    return np.flatnonzero(~_compute_dominance(scores).any(axis=0))


def _compute_dominance(scores: Floats) -> npt.NDArray[Any]:
    """Return a matrix whose [a, b] is whether a is no worse than b in every objective, and better in one."""
    is_no_worse = np.ones((len(scores), len(scores)), bool)
    for values in scores.T:  # several times faster than a reduction over a short last axis
        is_no_worse &= values[:, None] >= values
    return is_no_worse & ~is_no_worse.T


def _compute_crowding_distance(scores: Floats) -> Floats:
    crowding = np.zeros(len(scores))
    for values in scores.T:
        order = np.argsort(values, kind="stable")
        if span := np.ptp(values):
            crowding[order[1:-1]] += (values[order[2:]] - values[order[:-2]]) / span
            crowding[order[[0, -1]]] = np.inf
    return crowding


class SelectionMethod(NamedTuple):
    """A survivor selection function and a tournament size."""

    select_survivors: Callable[[Floats, int], RowIndices]
    tournament: int  # tournament size of parent selection


SELECTIONS = {
    "weighted": SelectionMethod(select_weighted_sum, 7),
    "nsga2": SelectionMethod(select_nsga2, 2),
    "spea2": SelectionMethod(select_spea2, 2),
}
