"""Breeding from a search distribution, against fitness that is mostly noise.

Selecting parents by one noisy evaluation loses good genes by drift. Here all evaluations of a generation together
move one distribution per population, along the estimated gradient of its expected score: a natural evolution strategy
(Wierstra and others, 2014) with fixed variances.
"""

from collections.abc import Sequence

import numpy as np

from cevop.checks import check_number
from cevop.model import Floats, Genes, Population
from cevop.parts import Breeding, EvolutionContext, FitnessReport


class SearchDistribution:
    """A normal distribution for each distance of `population`, and a categorical one for each kind."""

    def __init__(self, population: Population, context: EvolutionContext) -> None:
        self._ranges, self._stride = context.domain.range_table, context.parameters.stride
        self.means = np.zeros((len(population.loci), context.domain.distances))
        for locus, gene in population.initial.items():
            self.means[locus] = gene[1:]
        kind_counts = np.array([np.bincount(kinds, minlength=len(self._ranges)) for kinds in population.loci])
        with np.errstate(divide="ignore"):
            self._logits = np.log(kind_counts)

    def get_mode(self) -> Genes:
        """Return the most probable chromosome."""
        return self._to_genes(self._logits.argmax(axis=1), self.means)

    def sample_chromosomes(self, count: int, random: np.random.Generator) -> Genes:
        """Return `count` chromosomes: the mode, and then random ones."""
        kinds = (self._logits + random.gumbel(size=(count, *self._logits.shape))).argmax(axis=2)
        sigmas = self._stride * self._ranges[kinds][..., None]
        genes = self._to_genes(kinds, self.means + sigmas * random.standard_normal((count, *self.means.shape)))
        genes[0] = self.get_mode()
        return genes

    def update_parameters(self, genes: Genes, weights: Floats) -> None:
        """Move towards each of `genes` by its entry in `weights`, which sum to 0."""
        self.means += np.einsum("c,cld->ld", weights, genes[..., 1:] - self.means)
        limits = self._ranges[self._logits.argmax(axis=1), None]
        self.means = self.means.clip(-limits, limits)
        probabilities = np.exp(self._logits) / np.exp(self._logits).sum(axis=1, keepdims=True)
        gradient = np.einsum("c,clk->lk", weights, genes[..., :1] == np.arange(len(self._ranges)))
        self._logits += 0.5 * gradient / np.sqrt(probabilities * (1.0 - probabilities) + 0.01)

    def _to_genes(self, kinds: Genes, distances: Floats) -> Genes:
        limits = self._ranges[kinds][..., None]
        return np.concatenate([kinds[..., None], np.rint(distances).clip(-limits, limits)], axis=-1).astype(np.int16)


class Distribution(Breeding):
    """Samples each generation around a population's `initial` genes, or zero, and moves that centre by the scores.

    A distance's standard deviation is `Parameters.stride` times its range. A kind that a locus lists several times is
    that much more probable at first. Row 0 of each population is its centre, which is the run's result.
    """

    def __init__(self, learning_rate: float = 1.0) -> None:
        """`learning_rate` is the step, in standard deviations, along a distance that explains all of the score."""
        check_number("learning_rate", learning_rate, 0)
        self.learning_rate = learning_rate

    def start(self, context: EvolutionContext) -> None:
        """Create the initial distributions for a run or restart in `context`."""
        self._random, self._size = context.create_generator(), context.parameters.population
        self._distributions = [SearchDistribution(population, context) for population in context.domain.populations]
        self._genes = [entry.sample_chromosomes(self._size, self._random) for entry in self._distributions]

    def chromosomes(self) -> list[Genes]:
        """Return each population's current chromosomes."""
        return list(self._genes)

    def get_centre(self) -> Genes:
        """Return the candidate that consists of each population's most probable chromosome."""
        return np.concatenate([genes[0] for genes in self._genes])

    def breed(
        self, selection_scores: Floats, report: FitnessReport, champion: Genes, active_populations: Sequence[int]
    ) -> None:
        """Update and resample `active_populations`. Scores count by their size, so a rare large one is not lost."""
        for population in active_populations:
            scores, distribution = selection_scores[population], self._distributions[population]
            if scores.std() > 0.0:
                weights = self.learning_rate * (scores - scores.mean()) / (scores.std() * len(scores))
                distribution.update_parameters(self._genes[population], weights)
            self._genes[population] = distribution.sample_chromosomes(self._size, self._random)
