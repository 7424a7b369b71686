"""The description of a problem domain, and the algorithm's parameters.

A *gene* is one plan step: its kind, then its integer distances. A *chromosome* has one gene at each locus.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
import numpy.typing as npt

from cevop.checks import check_instance, check_integer, check_number

Genes = npt.NDArray[np.int16]  # [chromosome, locus, field]: field 0 is the kind and the others are the distances
Floats = npt.NDArray[np.float64]
Integers = npt.NDArray[np.int64]

MAX_RANGE = int(np.iinfo(np.int16).max)


class Interaction(IntEnum):
    """The type of a link, and the sign of its weight."""

    COMPETES = -1
    COOPERATES = 1


@dataclass(frozen=True)
class Population:
    """The search space of one agent, or of several homogeneous co-operating agents that share a chromosome."""

    name: str
    loci: Sequence[Sequence[int]]  # the kinds that each locus may hold
    initial: Mapping[int, Sequence[int]] = field(default_factory=dict)  # genes of the first chromosome, by locus

    @cached_property
    def kind_table(self) -> tuple[Integers, Integers]:
        """For kernels: each locus's kinds, repeated to a common length, and the number of kinds per locus."""
        counts = np.array([len(kinds) for kinds in self.loci], np.int64)
        return np.array([np.resize(kinds, counts.max()) for kinds in self.loci], np.int64), counts


@dataclass(frozen=True)
class Link:
    """A symmetric interaction between the agents or populations named `first` and `second`."""

    first: str
    second: str
    interaction: Interaction
    weight: float = 1.0  # of the linked population's fitness relative to the own: the thesis's focus

    def __post_init__(self) -> None:
        name = f"the link from {self.first} to {self.second}"
        if self.interaction not in list(Interaction):
            raise ValueError(
                f"the interaction of {name} must be Interaction.COMPETES or Interaction.COOPERATES, "
                f"not {self.interaction!r}"
            )
        check_number(f"the weight of {name}", self.weight)
        if self.weight <= 0.0:
            raise ValueError(f"the weight of {name} must be above 0, not {self.weight!r}")
        if self.first == self.second:
            raise ValueError(f"{name} needs two different names")


@dataclass(frozen=True)
class Domain:
    """A problem's populations, the links between them, and the range of each gene kind."""

    populations: Sequence[Population]
    links: Sequence[Link]
    ranges: Mapping[int, int]  # gene kind -> maximum absolute value of its distances
    distances: int = 2  # number of distances per gene

    def __post_init__(self) -> None:
        check_integer("distances", self.distances, 0)
        check_ranges("ranges", self.ranges)
        for population in self.populations:
            check_instance("each of populations", population, Population)
            self._check_genes(population)
        names = [population.name for population in self.populations]
        if not names or len(set(names)) < len(names):
            raise ValueError(f"populations must have one or more distinct names, not {names}")
        linked: dict[frozenset[str], float] = {}
        for link in self.links:
            check_instance("each of links", link, Link)
            if unknown := {link.first, link.second}.difference(names):
                raise ValueError(
                    f"the link from {link.first} to {link.second} names an unknown population, {unknown.pop()}"
                )
            weight = link.interaction * link.weight
            if linked.setdefault(frozenset((link.first, link.second)), weight) != weight:
                raise ValueError(f"{link} contradicts an earlier link between the same populations")

    def _check_genes(self, population: Population) -> None:
        check_integer(f"the number of loci of {population.name}", len(population.loci), 1)
        for locus, kinds in enumerate(population.loci):
            if not len(kinds) or not all(kind in self.ranges for kind in kinds):
                raise ValueError(f"locus {locus} of {population.name} needs one or more kinds from ranges, not {kinds}")
        for locus, gene in population.initial.items():
            check_integer(f"a locus in {population.name}'s initial genes", locus, 0, len(population.loci) - 1)
            ranges = {kind: self.ranges[kind] for kind in population.loci[locus]}
            if len(gene) != 1 + self.distances or not is_valid_gene(gene, ranges):
                raise ValueError(
                    f"the initial gene {tuple(gene)} at locus {locus} of {population.name} must be a kind and "
                    f"{self.distances} integer distances within {ranges}"
                )

    @cached_property
    def range_table(self) -> Integers:
        """For kernels: `ranges`, indexed by kind."""
        return np.array([self.ranges.get(kind, 0) for kind in range(max(self.ranges) + 1)], np.int64)

    @cached_property
    def link_table(self) -> Floats:
        """For kernels: the link weights as [population, population]; negative for competition, 0 for no link."""
        indices = {population.name: index for index, population in enumerate(self.populations)}
        table = np.zeros((len(self.populations),) * 2)
        for link in self.links:
            first, second = indices[link.first], indices[link.second]
            table[first, second] = table[second, first] = link.interaction * link.weight
        return table

    @cached_property
    def parts(self) -> list[slice]:
        """Each population's loci within a candidate, which concatenates one chromosome per population."""
        boundaries = accumulate((len(population.loci) for population in self.populations), initial=0)
        return [slice(*pair) for pair in pairwise(boundaries)]

    def allocate_candidates(self, *shape: int) -> Genes:
        """Return zeroed candidates with the leading dimensions `shape`."""
        return np.zeros((*shape, self.parts[-1].stop, 1 + self.distances), np.int16)


@dataclass(frozen=True)
class Parameters:
    """The hyperparameters of the genetic algorithm."""

    population: int = 100  # chromosomes per population
    crossover: float = 0.3  # probability that a gene comes from the second parent
    mutation: float = 0.05  # probability that a distance mutates
    tournament: int = 12  # tournament size of parent selection
    patience: int = 10  # stagnation limit: generations without improvement before all populations restart
    generations: int = 500  # generation limit, restarts included
    stride: float = 1.0  # maximum mutation step, as a fraction of the distance's range
    redraw: float = 0.0  # probability of resampling a gene; only this can reintroduce a lost kind

    def __post_init__(self) -> None:
        check_integer("population", self.population, 2)
        for name in ("tournament", "patience", "generations"):
            check_integer(name, getattr(self, name), 1)
        for name in ("crossover", "mutation", "stride", "redraw"):
            check_number(name, getattr(self, name), 0, 1)


def check_ranges(name: str, ranges: Mapping[int, int]) -> None:
    """Raise ValueError unless each kind and range in `ranges` fits a gene's field."""
    for kind, limit in ranges.items():
        check_integer(f"a kind in {name}", kind, 0, MAX_RANGE)
        check_integer(f"the range of kind {kind} in {name}", limit, 0, MAX_RANGE)


def is_valid_gene(gene: Sequence[int], ranges: Mapping[int, int]) -> bool:
    """Return whether `gene` is a kind in `ranges`, followed by integral distances within that kind's range."""
    if not len(gene) or gene[0] not in ranges:
        return False
    limit = ranges[gene[0]]
    return all(distance in range(-limit, limit + 1) for distance in gene[1:])
