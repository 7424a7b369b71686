"""Merging and splitting of populations, as in Hyb-CCEA (Gomes, Mariano and Christensen), against redundant learning.

Populations with the same loci start as one group, which breeds one pool and so learns each skill once. A group splits
in two at the end of its lifetime, so that its members can specialise. Groups with similar behaviour merge again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cevop.checks import check_integer, check_number
from cevop.model import Floats, Genes
from cevop.parts import Breeding, EvolutionContext, FitnessReport
from cevop.pool import ChromosomePool
from cevop.remedies.novelty import compute_pairwise_distances

ELITE_FRACTION = 0.2  # fraction of a pool whose behaviour represents it


@dataclass(eq=False)
class PopulationGroup:
    """Populations that share one chromosome pool."""

    members: list[int]  # population indices
    pool: ChromosomePool
    lifetime: int  # generations until it splits
    age: int = 0


class Hybrid(Breeding):
    """Breeding in which homogeneous populations share pools dynamically."""

    def __init__(self, likeness: float = 0.2, maturity: int = 5, lifetime: int = 30) -> None:
        """Groups aged at least `maturity` generations merge if their behaviour distance, in standard deviations, is
        below the threshold `likeness`. A group splits at a random age between `maturity` and `lifetime`.
        """
        check_number("likeness", likeness, 0)
        check_integer("maturity", maturity, 0)
        check_integer("lifetime", lifetime, maturity)
        self._merge_threshold, self._min_age, self._max_lifetime = likeness, maturity, lifetime

    def start(self, context: EvolutionContext) -> None:
        """Create one group per locus layout, for a run or restart in `context`."""
        self._setup, self._random = context, context.create_generator()
        self._locus_layouts = [tuple(map(tuple, population.loci)) for population in context.domain.populations]
        self.groups = [
            self._create_group([index for index, own_layout in enumerate(self._locus_layouts) if own_layout == layout])
            for layout in dict.fromkeys(self._locus_layouts)
        ]

    def chromosomes(self) -> list[Genes]:
        """Return, for each population, the chromosomes of its group."""
        pools = {member: group.pool for group in self.groups for member in group.members}
        return [pools[population].genes for population in range(len(pools))]

    def breed(
        self, selection_scores: Floats, report: FitnessReport, champion: Genes, active_populations: Sequence[int]
    ) -> None:
        """Breed each group by the mean `selection_scores` of its active members, then merge and split groups."""
        behaviour = report.require_behaviour(self)
        behaviour = behaviour / np.maximum(behaviour.std(axis=(0, 1)), 1e-12)
        elites = {}
        for group in self.groups:
            if members := [member for member in group.members if member in active_populations]:
                group_scores = selection_scores[members].mean(axis=0)
                elite_rows = np.argsort(-group_scores)[: max(1, round(ELITE_FRACTION * len(group_scores)))]
                elites[group] = behaviour[members][:, elite_rows].mean(axis=1)
                group.pool.breed(group_scores)
                group.pool.genes[0] = champion[self._setup.domain.parts[members[0]]]
                group.age += 1
        self._merge_closest(elites)
        self.groups = [subgroup for group in self.groups for subgroup in self._split_if_expired(group)]

    def _merge_closest(self, elites: dict[PopulationGroup, Floats]) -> None:
        """`elites` are the groups' behaviours, by [member, feature]."""
        group_distances = {
            (first, second): compute_pairwise_distances(elites[first], elites[second]).mean()
            / np.sqrt(elites[first].shape[1])
            for first, second in combinations((group for group in elites if group.age >= self._min_age), 2)
            if self._locus_layouts[first.members[0]] == self._locus_layouts[second.members[0]]
        }
        if group_distances and min(group_distances.values()) < self._merge_threshold:
            first, second = min(group_distances, key=group_distances.__getitem__)
            merged = self._create_group(first.members + second.members, first.pool.genes)
            merged.pool.genes[1::2] = second.pool.genes[:-1:2]
            self.groups = [merged, *(group for group in self.groups if group not in (first, second))]

    def _split_if_expired(self, group: PopulationGroup) -> list[PopulationGroup]:
        if group.age < group.lifetime or len(group.members) < 2:
            return [group]
        members = self._random.permutation(group.members).tolist()
        return [self._create_group(half, group.pool.genes) for half in (members[::2], members[1::2])]

    def _create_group(self, members: list[int], genes: Genes | None = None) -> PopulationGroup:
        pool = ChromosomePool(self._setup.domain.populations[members[0]], *self._setup)
        if genes is None:
            pool.randomise_chromosomes()
        else:
            pool.genes[...] = genes
        return PopulationGroup(
            members, pool, int(self._random.integers(self._min_age, self._max_lifetime, endpoint=True))
        )
