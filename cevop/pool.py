"""The current chromosomes of one population."""

import numpy as np

from cevop.model import Domain, Floats, Genes, Parameters, Population
from cevop.operators import cross_over, mutate_genes, randomise_genes, select_parents
from cevop.random import RandomState


class ChromosomePool:
    """The double-buffered chromosomes of `population`, and the operators that breed them."""

    def __init__(self, population: Population, domain: Domain, parameters: Parameters, state: RandomState) -> None:
        self._parameters = parameters
        self._state = state
        self._initial = population.initial
        self._ranges = domain.range_table
        self._kinds, self._kind_counts = population.kind_table
        self._parents = np.zeros(2 * parameters.population, np.int64)
        self.genes: Genes = np.zeros((parameters.population, len(population.loci), 1 + domain.distances), np.int16)
        self._children = np.zeros_like(self.genes)

    def randomise_chromosomes(self) -> None:
        """Resample all genes, then write the population's initial genes to row 0."""
        randomise_genes(self.genes, self._kinds, self._kind_counts, self._ranges, 1.0, self._state)
        for locus, gene in self._initial.items():
            self.genes[0, locus] = gene

    def breed(self, fitness: Floats) -> None:
        """Replace the chromosomes with their children, selecting parents by `fitness`."""
        parameters, children, state = self._parameters, self._children, self._state
        select_parents(fitness, parameters.tournament, self._parents, state)
        cross_over(self.genes, self._parents, parameters.crossover, children, state)
        mutate_genes(children, self._ranges, parameters.mutation, parameters.stride, state)
        if parameters.redraw:
            randomise_genes(children, self._kinds, self._kind_counts, self._ranges, parameters.redraw, state)
        self.genes, self._children = children, self.genes
