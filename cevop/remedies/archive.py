"""The informative archive of iCCEA (Panait, Luke and Harrison), against over-generalisation.

It extends optimistic evaluation by archiving, per population, the few partner teams that discriminate between its
chromosomes. The first generation samples many teams, so later ones need few evaluations.
"""

from collections.abc import Sequence

import numpy as np

from cevop.checks import check_integer
from cevop.model import Floats, Genes
from cevop.parts import EvolutionContext
from cevop.remedies.optimistic import Optimistic


class Archive(Optimistic):
    """Optimistic pairing with an archive of informative partner teams."""

    def __init__(self, size: int = 3, partners: int = 1, first_partners: int = 20) -> None:
        """Evaluate each chromosome with the champion's team, up to `size` archived teams and `partners` random ones.

        The first generation uses `first_partners` random teams instead.
        """
        super().__init__(partners)
        check_integer("size", size, 0)
        check_integer("first_partners", first_partners, 1)
        self._max_archive_size, self._first_partners = size, first_partners

    def start(self, context: EvolutionContext) -> None:
        """Clear the archive for a run or restart in `context`."""
        super().start(context)
        self.archived_teams = [context.domain.allocate_candidates(0) for _ in context.domain.populations]

    def _select_partner_teams(self, population: int, chromosomes: Sequence[Genes], champion: Genes | None) -> Genes:
        if champion is None:
            teams = self._sample_teams(chromosomes, self._first_partners)
        else:
            teams = np.concatenate(
                [champion[None], self.archived_teams[population], self._sample_teams(chromosomes, self._partners)]
            )
        return np.repeat(teams[:, None], self._population_size, axis=1)

    def _update_archive(self, population: int, candidates: Genes, fitness: Floats) -> None:
        # The best team is not archived: if it is best for all chromosomes, it returns as the champion's team.
        self.archived_teams[population] = candidates[
            select_informative_teams(fitness, 1 + self._max_archive_size)[1:], 0
        ]


def select_informative_teams(fitness: Floats, max_count: int) -> list[int]:
    """Return up to `max_count` teams of `fitness[team, chromosome]` that rank the chromosomes as all teams do.

    Each added team changes the order of some pair of chromosomes; of such teams it gives the highest fitness to the
    promoted chromosome.
    """
    selected = [int(fitness.max(axis=1).argmax())]
    while len(selected) < max_count:
        before = fitness[selected].max(axis=0)
        after = np.maximum(before, fitness)
        overtakes = ((before[:, None] <= before) & (after[:, :, None] > after[:, None, :])).any(axis=2)
        if not overtakes.any():
            break
        selected.append(int(np.where(overtakes, after, -np.inf).max(axis=1).argmax()))
    return selected
