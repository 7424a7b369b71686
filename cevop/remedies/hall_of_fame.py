"""Pairing with past champions (Rosin and Belew, 1997), against cycling between two competing teams of populations."""

from collections.abc import Sequence

import numpy as np

from cevop.checks import check_integer
from cevop.model import Genes
from cevop.parts import EvolutionContext, FitnessReport, Pairing

NO_TEAM = -1


class HallOfFame(Pairing):
    """Evaluates some of each team's chromosomes against past champions, and the rest against the other's current ones.

    The candidates come in blocks of `block_size` that share their past champion, so a caller can give a block common
    random numbers. `past_teams[block]` is the team (0 or 1) that a past champion plays, or NO_TEAM.
    """

    def __init__(self, first_team: Sequence[int], block_size: int = 1, past_block_count: int = 1) -> None:
        """`first_team` lists team 0's populations by index. Each team has `past_block_count` blocks of champions."""
        check_integer("block_size", block_size, 1)
        check_integer("past_block_count", past_block_count, 0)
        self._first_team, self._block_size, self._past_block_count = list(first_team), block_size, past_block_count

    def start(self, context: EvolutionContext) -> None:
        """Forget all champions, for a run or restart in `context`."""
        size, self._parts = context.parameters.population, context.domain.parts
        past_count = self._past_block_count * self._block_size
        if size % self._block_size or size < past_count:
            raise ValueError(
                f"population must be a multiple of block_size {self._block_size} and at least {past_count}, not {size}"
            )
        for population in self._first_team:
            check_integer("a population in first_team", population, 0, len(self._parts) - 1)
        self._teams = [int(population not in self._first_team) for population in range(len(self._parts))]
        self._random, self._champions = context.create_generator(), list[Genes]()
        self._candidates = context.domain.allocate_candidates(size + past_count)
        self.past_teams = np.repeat([NO_TEAM, 1, 0], [size - past_count, past_count, past_count])[:: self._block_size]
        team_rows = np.arange(size), np.r_[: size - past_count, size : size + past_count]
        self._rows = np.array([team_rows[team] for team in self._teams])

    def pair(self, chromosomes: Sequence[Genes], champion: Genes | None) -> Genes:
        """Return the candidates. Row 0 of `chromosomes` joins the past champions."""
        self._champions.append(np.concatenate([genes[0] for genes in chromosomes]))
        drawn = self._random.integers(len(self._champions), size=len(self.past_teams))
        self._candidates[:] = np.repeat([self._champions[index] for index in drawn], self._block_size, axis=0)
        for genes, rows, loci in zip(chromosomes, self._rows, self._parts, strict=True):
            self._candidates[rows, loci] = genes
        return self._candidates

    def judge(self, report: FitnessReport) -> FitnessReport:
        """Return the rows of `report` in which each population's current chromosomes played."""
        return report.select_rows(self._rows)
