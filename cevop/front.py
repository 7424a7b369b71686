"""The archive of a run's non-dominated candidates."""

from typing import NamedTuple

import numpy as np

from cevop.gp.selection import find_non_dominated, select_nsga2
from cevop.model import Floats, Genes


class Front(NamedTuple):
    """Non-dominated candidates, in descending order of their first criterion."""

    candidates: Genes
    criteria: Floats  # [population, candidate, criterion]: local scores, averaged over each candidate's evaluations
    evaluation_counts: list[int]  # the number of evaluations in each candidate's average


class _Record(NamedTuple):
    candidate: Genes
    mean_scores: Floats  # [population, criterion]
    evaluation_count: int


class FrontArchive:
    """Holds one front for each of `population_count` populations, and a joint one over all their criteria.

    A front that exceeds `max_size` candidates is truncated by crowding distance. A candidate's scores are averaged
    for as long as it remains in a front or in consecutive generations.
    """

    def __init__(self, population_count: int, max_size: int) -> None:
        self._max_size = max_size
        self._records: dict[bytes, _Record] = {}  # keyed by the candidate's genes
        # population index, or None for the joint front -> keys of the front's records
        self._front_keys: dict[int | None, list[bytes]] = {index: [] for index in (None, *range(population_count))}

    def add_generation(self, candidates: Genes, criteria: Floats) -> bool:
        """Record `criteria[population, candidate, criterion]`. Return whether the joint front gained a candidate."""
        new_keys = [candidate.tobytes() for candidate in candidates]
        for key, candidate, scores in zip(new_keys, candidates, criteria.swapaxes(0, 1), strict=True):
            genes, mean, count = self._records.get(key) or (candidate.copy(), scores, 0)
            self._records[key] = _Record(genes, mean + (scores - mean) / (count + 1), count + 1)
        previous_keys = set(self._front_keys[None])
        for population, keys in self._front_keys.items():
            keys[:] = self._select_front(list(dict.fromkeys(keys + new_keys)), population)
        self._records = {key: self._records[key] for keys in (new_keys, *self._front_keys.values()) for key in keys}
        return not previous_keys.issuperset(self._front_keys[None])

    def get_front(self, population: int | None) -> Front:
        """Return a copy of the front of the population at index `population`, or of the joint front for None."""
        candidates, scores, counts = zip(*(self._records[key] for key in self._front_keys[population]), strict=True)
        return Front(np.array(candidates), np.stack(scores, axis=1), list(counts))

    def _select_front(self, keys: list[bytes], population: int | None) -> list[bytes]:
        scores = np.array([self._records[key].mean_scores for key in keys])
        objectives = scores.reshape(len(keys), -1) if population is None else scores[:, population]
        rows = find_non_dominated(objectives)
        # `unique` sorts the rows, and of equal ones returns the first, which is the archived one
        rows = rows[np.unique(-objectives[rows], axis=0, return_index=True)[1]]
        if len(rows) > self._max_size:
            rows = rows[np.sort(select_nsga2(objectives[rows], self._max_size))]
        return [keys[row] for row in rows]
