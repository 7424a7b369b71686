"""Novelty search (Gomes, Mariano and Christensen), against premature convergence.

A chromosome's novelty is the mean distance of its behaviour from the nearest known behaviours. Novelty and fitness
are two objectives, and a chromosome ranks higher the fewer others dominate it.
"""

import numpy as np

from cevop.checks import check_integer
from cevop.model import Floats
from cevop.parts import EvolutionContext, FitnessReport, Ranking


class Novelty(Ranking):
    """Ranks chromosomes by Pareto dominance over fitness and novelty."""

    def __init__(self, neighbours: int = 10, remembered: int = 2, memory: int = 500) -> None:
        """Novelty uses the `neighbours` nearest behaviours, in the population and an archive of size `memory`.

        Each generation adds `remembered` randomly sampled behaviours to the archive.
        """
        check_integer("neighbours", neighbours, 1)
        check_integer("remembered", remembered, 0)
        check_integer("memory", memory, 0)
        self._neighbour_count, self._sample_count, self._max_archive_size = neighbours, remembered, memory

    def start(self, context: EvolutionContext) -> None:
        """Clear the archive for a run or restart in `context`."""
        self._random = context.create_generator()
        self._behaviour_archive: Floats | None = None  # [population, behaviour, feature]

    def rank(self, report: FitnessReport) -> Floats:
        """Return minus the number of chromosomes in `report` that dominate each chromosome."""
        behaviour = report.require_behaviour(self)
        archive = behaviour[:, :0] if self._behaviour_archive is None else self._behaviour_archive
        novelty = self._compute_novelty(behaviour, np.concatenate([behaviour, archive], axis=1))
        sample = behaviour[:, self._random.integers(behaviour.shape[1], size=self._sample_count)]
        self._behaviour_archive = np.concatenate([sample, archive], axis=1)[:, : self._max_archive_size]
        objectives = np.array([report.shared, novelty])
        # [objective, population, chromosome, other chromosome]
        differences = objectives[:, :, None, :] - objectives[:, :, :, None]
        selection_scores: Floats = -((differences >= 0.0).all(axis=0) & (differences > 0.0).any(axis=0)).sum(
            axis=2, dtype=float
        )
        return selection_scores

    def _compute_novelty(self, behaviour: Floats, others: Floats) -> Floats:
        # the first is itself
        nearest = np.sort(compute_pairwise_distances(behaviour, others), axis=-1)[..., 1 : 1 + self._neighbour_count]
        novelty: Floats = nearest.mean(axis=-1)
        return novelty


def compute_pairwise_distances(points: Floats, others: Floats) -> Floats:
    """Return the Euclidean distances as [..., index in `points`, index in `others`]."""
    lengths: Floats = np.linalg.norm(points[..., :, None, :] - others[..., None, :, :], axis=-1)
    return lengths
