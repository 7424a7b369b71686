"""Steady-state evolution of real-valued genes, for a system that must keep running while it evolves.

A step breeds one child, which replaces the least fit member if it is fitter. Evolution can therefore stop after any
step, while the other members remain in use. Kernels call the kernels directly; Python code uses `Steady`.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cevop.checks import check_integer, check_number, to_finite_array
from cevop.jit import kernel
from cevop.model import Floats
from cevop.random import RandomState, sample_index, sample_normal, sample_uniform, seed_state

TOURNAMENT_SIZE = 3
DIFFERENTIAL_WEIGHT = 0.6  # fraction of the difference between two members that is added to the parent
CROSSOVER_RATE, MUTATION_RATE = 0.5, 0.15  # per-gene probabilities of the differential step and of Gaussian noise


class Trait(NamedTuple):
    """The initial distribution and bounds of one gene. A trait table has one row per gene."""

    usual: float  # mean of the initial members
    spread: float  # standard deviation of the initial members; mutation uses half of it
    low: float = -math.inf
    high: float = math.inf


TRAIT_MEAN, TRAIT_STD, TRAIT_LOW, TRAIT_HIGH = range(4)  # columns of a trait table


@kernel
def _clamp_gene(value: float, traits: Floats, gene: int) -> float:
    bounded: float = min(max(value, traits[gene, TRAIT_LOW]), traits[gene, TRAIT_HIGH])
    return bounded


@kernel
def sample_member(member: Floats, traits: Floats, state: RandomState) -> None:
    """Fill `member` with a sample from the initial distribution in `traits`."""
    for gene in range(len(member)):
        member[gene] = _clamp_gene(
            traits[gene, TRAIT_MEAN] + traits[gene, TRAIT_STD] * sample_normal(state), traits, gene
        )


@kernel
def breed(genes: Floats, fitness: Floats, traits: Floats, child: Floats, state: RandomState) -> None:
    """Write to `child` an offspring of `genes[member, gene]`, selected by `fitness` and bounded by `traits`.

    As in differential evolution, differences between members set the step size. Mutation maintains diversity, so that
    a converged population can still track a moving optimum.
    """
    parent = sample_index(state, len(genes))
    for _ in range(TOURNAMENT_SIZE - 1):
        contender = sample_index(state, len(genes))
        parent = contender if fitness[contender] > fitness[parent] else parent
    first, second = sample_index(state, len(genes)), sample_index(state, len(genes))
    for gene in range(len(child)):
        value = genes[parent, gene]
        if sample_uniform(state) < CROSSOVER_RATE:
            value += DIFFERENTIAL_WEIGHT * (genes[first, gene] - genes[second, gene])
        if sample_uniform(state) < MUTATION_RATE:
            value += 0.5 * traits[gene, TRAIT_STD] * sample_normal(state)
        child[gene] = _clamp_gene(value, traits, gene)


@kernel
def admit(genes: Floats, fitness: Floats, child: Floats, score: float) -> bool:
    """Replace the least fit member with `child` if `score` exceeds its fitness. Return whether it did."""
    worst = 0
    for row in range(len(genes)):
        worst = row if fitness[row] < fitness[worst] else worst
    if not score > fitness[worst]:
        return False
    fitness[worst] = score
    for gene in range(len(child)):
        genes[worst, gene] = child[gene]
    return True


class Steady:
    """A population of `size` members. Children may be told in any order; for a moving optimum, decay `fitness`."""

    def __init__(self, traits: Sequence[Trait], size: int = 32, seed: int = 0) -> None:
        check_integer("size", size, 2)
        check_integer("seed", seed, 0)
        check_integer("the number of traits", len(traits), 1)
        for index, trait in enumerate(traits):
            check_number(f"traits[{index}].usual", trait.usual)
            check_number(f"traits[{index}].spread", trait.spread, 0)
            if not (trait.low <= trait.high and trait.low < math.inf and trait.high > -math.inf):
                raise ValueError(f"traits[{index}] allows no finite value: low is {trait.low}, high is {trait.high}")
        self._traits, self._state = np.array(traits, float), seed_state(seed)
        self.genes, self.fitness = np.zeros((size, len(traits))), np.full(size, -math.inf)

    @property
    def best(self) -> Floats:
        """A copy of the fittest member's genes."""
        if np.isneginf(self.fitness).all():
            raise ValueError("no child has been told yet")
        member: Floats = self.genes[self.fitness.argmax()].copy()
        return member

    def ask(self) -> Floats:
        """Return a new child: a random sample until the population is full, then an offspring."""
        child = np.zeros(len(self._traits))
        if np.isneginf(self.fitness).any():
            sample_member(child, self._traits, self._state)
        else:
            breed(self.genes, self.fitness, self._traits, child, self._state)
        return child

    def tell(self, child: Floats, fitness: float) -> None:
        """Report the `fitness` of `child`; higher is better."""
        check_number("fitness", fitness)
        admit(self.genes, self.fitness, to_finite_array("child", child, self.genes[0].shape), float(fitness))
