"""Optimistic evaluation (Panait, Luke and Wiegand), against over-generalisation.

With random partners, a chromosome that is adequate with any partner outranks one that is optimal with specific
partners. Each chromosome is therefore evaluated with several partner teams, and gets its maximum fitness.
"""

from collections.abc import Sequence

import numpy as np

from cevop.checks import check_integer
from cevop.model import Floats, Genes
from cevop.parts import EvolutionContext, FitnessReport, Pairing


class Optimistic(Pairing):
    """Pairing that scores each chromosome by its best evaluation."""

    def __init__(self, partners: int = 3) -> None:
        """Evaluate each chromosome with the champion's team and `partners` teams sampled from the populations."""
        check_integer("partners", partners, 0)
        self._partners = partners

    def start(self, context: EvolutionContext) -> None:
        """Reset for a run or restart in `context`."""
        self._domain, self._population_size = context.domain, context.parameters.population
        self._random = context.create_generator()
        self._candidate_tables: dict[int, Genes] = {}  # evaluated population -> candidates as [team, chromosome]

    def pair(self, chromosomes: Sequence[Genes], champion: Genes | None) -> Genes:
        """Return one candidate per partner team for each of `chromosomes`, except those of frozen populations."""
        self._candidate_tables = {}
        for population, genes in enumerate(chromosomes):
            if len(genes) > 1:
                table = self._candidate_tables[population] = self._select_partner_teams(
                    population, chromosomes, champion
                )
                table[:, :, self._domain.parts[population]] = genes
        return np.concatenate([candidates for table in self._candidate_tables.values() for candidates in table])

    def judge(self, report: FitnessReport) -> FitnessReport:
        """Return, for each chromosome, the row of `report` with its highest shared fitness."""
        rows, start = np.zeros((len(report.shared), self._population_size), np.int64), 0
        for population, table in self._candidate_tables.items():
            stop = start + len(table) * self._population_size
            fitness = report.shared[population, start:stop].reshape(-1, self._population_size)
            rows[population] = start + self._population_size * fitness.argmax(axis=0) + np.arange(self._population_size)
            self._update_archive(population, table, fitness)
            start = stop
        return report.select_rows(rows)

    def _select_partner_teams(self, population: int, chromosomes: Sequence[Genes], champion: Genes | None) -> Genes:
        """Return the partner teams of `population`, as candidates indexed by [team, chromosome]."""
        teams = self._sample_teams(chromosomes, 1 + self._partners, self._population_size)
        if champion is not None:
            teams[0] = champion
        return teams

    def _update_archive(self, population: int, candidates: Genes, fitness: Floats) -> None:
        """Do nothing; a subclass may archive partners here. Both arrays are indexed by [team, chromosome]."""

    def _sample_teams(self, chromosomes: Sequence[Genes], *shape: int) -> Genes:
        return np.concatenate([genes[self._random.integers(len(genes), size=shape)] for genes in chromosomes], -2)
