"""The default implementations of the loop's three replaceable components. `cevop.remedies` has alternatives.

A generation passes from `Breeding` to `Pairing`, to the caller's evaluation, back to `Pairing`, and through `Ranking`
to `Breeding` again. A component serves one run at a time: `start` is called at the run's start and at each restart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cevop.checks import check_instance
from cevop.model import Domain, Floats, Genes, Integers, Parameters
from cevop.pool import ChromosomePool
from cevop.random import RandomState, sample_index


class EvolutionContext(NamedTuple):
    """The domain, parameters and random state that a run shares with its components."""

    domain: Domain
    parameters: Parameters
    state: RandomState

    def check_types(self) -> None:
        """Raise ValueError if a field has the wrong type."""
        check_instance("domain", self.domain, Domain)
        check_instance("parameters", self.parameters, Parameters)
        if not (isinstance(self.state, np.ndarray) and self.state.dtype == np.uint64 and self.state.shape == (1,)):
            raise ValueError(f"state must be the result of cevop.random.seed_state, not {self.state!r}")

    def create_generator(self) -> np.random.Generator:
        """Return a numpy generator that is seeded from the run's random state."""
        return np.random.default_rng(sample_index(self.state, 2**53))


class FitnessReport(NamedTuple):
    """Evaluation results as [population, row]. A row is a candidate, or a chromosome after `judge`."""

    local: Floats
    shared: Floats  # fitness after sharing over the links
    behaviour: Floats | None = None  # [population, row, feature]
    without: Floats | None = None  # counterfactual local fitness without the population's agents
    shared_criteria: Floats | None = None  # [population, row, criterion]: scores after sharing over the links

    def select_rows(self, rows: Integers) -> "FitnessReport":
        """Return a report of only the given `rows[population, new row]`."""
        indices = np.arange(len(rows))[:, None], rows
        return FitnessReport._make(None if table is None else table[indices] for table in self)

    def require_behaviour(self, component: object) -> Floats:
        """Return `behaviour`, or raise a ValueError that names `component` if it is None."""
        if self.behaviour is None:
            raise ValueError(f"{type(component).__name__} requires the behaviour argument of tell, which is None")
        return self.behaviour


class Pairing:
    """Collaborator selection. By default, row k of every population forms candidate k."""

    def start(self, context: EvolutionContext) -> None:
        """Reset for a run or restart in `context`."""
        self._candidates = context.domain.allocate_candidates(context.parameters.population)
        self._population_views = [self._candidates[:, loci] for loci in context.domain.parts]

    def pair(self, chromosomes: Sequence[Genes], champion: Genes | None) -> Genes:
        """Combine `chromosomes` into candidates, `champion` first. A frozen population has a single chromosome."""
        for view, genes in zip(self._population_views, chromosomes, strict=True):
            view[...] = genes
        return self._candidates

    def judge(self, report: FitnessReport) -> FitnessReport:
        """Convert a per-candidate `report` to a per-chromosome one."""
        return report


class Ranking:
    """Computes the scores that selection uses. By default they are the shared fitness."""

    is_multi_objective = False  # if true, a new non-dominated candidate also resets the run's stagnation count

    def start(self, context: EvolutionContext) -> None:
        """Reset for a run or restart in `context`."""
        pass

    def rank(self, report: FitnessReport) -> Floats:
        """Return scores as [population, chromosome] for `report`. Only the order within a population matters."""
        return report.shared


class Breeding:
    """Produces chromosomes. By default each population has its own pool, with the champion's chromosome in row 0."""

    def start(self, context: EvolutionContext) -> None:
        """Create random populations for a run or restart in `context`."""
        self._locus_slices = context.domain.parts
        self._pools = [ChromosomePool(population, *context) for population in context.domain.populations]
        for pool in self._pools:
            pool.randomise_chromosomes()

    def chromosomes(self) -> list[Genes]:
        """Return each population's current chromosomes."""
        return [pool.genes for pool in self._pools]

    def breed(
        self, selection_scores: Floats, report: FitnessReport, champion: Genes, active_populations: Sequence[int]
    ) -> None:
        """Breed the next generation of `active_populations`. The `selection_scores` of frozen ones are undefined."""
        for population in active_populations:
            pool = self._pools[population]
            pool.breed(selection_scores[population])
            pool.genes[0] = champion[self._locus_slices[population]]
