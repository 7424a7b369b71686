"""The co-evolutionary algorithm for N populations (section 4.3 of the CEVOP thesis). The caller owns the loop:

    run = Coevolution(domain, parameters, seed_state(seed))
    while not run.finished:
        run.tell(evaluate(run.ask()))

A *candidate* is one chromosome of every population, and is evaluated as a whole. The best candidate is the
*champion*. It survives unchanged (elitism), and the run has converged when it gives every population a fitness of 1.
A population that the champion already satisfies is frozen: every candidate uses the champion's chromosome for it, so
that the other populations adapt to a stationary target.
"""

import numpy as np

from cevop.checks import check_instance, check_integer, to_finite_array, to_score_array
from cevop.front import Front, FrontArchive
from cevop.model import Domain, Floats, Genes, Parameters
from cevop.operators import find_fittest, share_fitness
from cevop.parts import Breeding, EvolutionContext, FitnessReport, Pairing, Ranking
from cevop.random import RandomState


class Coevolution:
    """An ask-and-tell run on `domain`, with random state `state`.

    `pairing`, `ranking` and `breeding` replace the default components of `cevop.parts`.
    `max_front_size` limits the number of candidates that `get_front` returns.
    """

    def __init__(
        self,
        domain: Domain,
        parameters: Parameters,
        state: RandomState,
        *,
        pairing: Pairing | None = None,
        ranking: Ranking | None = None,
        breeding: Breeding | None = None,
        max_front_size: int = 100,
    ) -> None:
        self._setup = EvolutionContext(domain, parameters, state)
        self._setup.check_types()
        self._parameters, self._links = parameters, domain.link_table
        self._pairing = pairing or Pairing()
        self._ranking = ranking or Ranking()
        self._breeding = breeding or Breeding()
        check_instance("pairing", self._pairing, Pairing)
        check_instance("ranking", self._ranking, Ranking)
        check_instance("breeding", self._breeding, Breeding)
        check_integer("max_front_size", max_front_size, 1)
        self._max_front_size = max_front_size
        self._front_archive: FrontArchive | None = None  # created when `tell` first receives criteria
        self._criterion_count = 0
        self.loci = domain.parts
        self.champion: Genes = domain.allocate_candidates()
        self.best: Genes = self.champion  # the best champion so far, across restarts
        self.best_total = -np.inf  # its fitness, summed over the populations
        self.history: list[list[float]] = []  # for each generation, the champion's fitness in each population
        self.evaluations = self.restarts = 0
        self.converged = self.finished = False
        self._initialise_populations()

    @property
    def generations(self) -> int:
        """The number of evaluated generations, including the random initial one and those before restarts."""
        return len(self.history)

    def ask(self) -> Genes:
        """Return the candidates: the populations' loci concatenated. The array is reused after `tell`."""
        return self._candidates

    def tell(
        self,
        fitness: Floats | None = None,
        behaviour: Floats | None = None,
        without: Floats | None = None,
        criteria: Floats | None = None,
    ) -> None:
        """Take the local `fitness[population, candidate]`, in [0, 1], and breed the next generation.

        Some remedies need `behaviour` or `without`: see `FitnessReport`. A `behaviour[candidate, feature]` describes
        the whole team. `Pareto` and `get_front` need the scores `criteria[population, candidate, criterion]`, in
        [0, 1]. `fitness` defaults to their mean.
        """
        if criteria is not None:
            criteria = self._validate_criteria(criteria)
            fitness = criteria.mean(axis=2) if fitness is None else fitness
        elif fitness is None:
            raise ValueError("tell requires fitness or criteria, but both are None")
        elif self._ranking.is_multi_objective:
            raise ValueError(f"{type(self._ranking).__name__} requires the criteria argument of tell, which is None")
        report = self._build_report(fitness, behaviour, without)
        self._update_champion(report.local)
        if criteria is not None:
            self._update_fronts(criteria)
            report = report._replace(shared_criteria=self._share_criteria(criteria))
        if self.finished:
            return
        if self._stagnation_count >= self._parameters.patience:
            self.restarts += 1
            self._initialise_populations()
        else:
            self._breed_next_generation(report)

    def get_front(self, population: int | None = None) -> Front:
        """Return the candidates, across restarts, that are non-dominated in the local `criteria` of `tell`.

        The objectives are the criteria of the population at index `population`, or by default of all populations.
        """
        if population is not None:
            check_integer("population", population, 0, len(self.loci) - 1)
        if self._front_archive is None:
            raise ValueError("get_front requires an earlier call of tell with the criteria argument")
        return self._front_archive.get_front(population)

    def _initialise_populations(self) -> None:
        self._champion_total = -np.inf
        self._stagnation_count = 0  # generations since the champion's total fitness last increased
        self._active_populations = list(range(len(self.loci)))  # indices of the populations that are not frozen
        for component in (self._breeding, self._pairing, self._ranking):
            component.start(self._setup)
        self._candidates = self._pairing.pair(self._breeding.chromosomes(), None)

    def _build_report(self, fitness: Floats, behaviour: Floats | None, without: Floats | None) -> FitnessReport:
        shape = len(self.loci), len(self._candidates)
        local, shared = to_score_array("fitness", fitness, shape), np.empty(shape)
        share_fitness(local, self._links, shared)
        if behaviour is not None:
            check_integer("the number of dimensions of behaviour", np.ndim(behaviour), 2, 3)
            behaviour = _broadcast_finite("behaviour", behaviour, (*shape, *np.shape(behaviour)[-1:]))
        return FitnessReport(
            local, shared, behaviour, None if without is None else _broadcast_finite("without", without, shape)
        )

    def _validate_criteria(self, criteria: Floats) -> Floats:
        check_integer("the number of dimensions of criteria", np.ndim(criteria), 3, 3)
        criterion_count = self._criterion_count or np.shape(criteria)[2]
        check_integer("the number of criteria", criterion_count, 1)
        return to_score_array("criteria", criteria, (len(self.loci), len(self._candidates), criterion_count))

    def _share_criteria(self, criteria: Floats) -> Floats:
        """Share each criterion separately. Sharing the mean would make a concave section of the front dominated."""
        shared = np.empty_like(criteria)
        flat_shape = len(criteria), -1  # sharing treats each column independently
        share_fitness(criteria.reshape(flat_shape), self._links, shared.reshape(flat_shape))
        return shared

    def _update_fronts(self, criteria: Floats) -> None:
        if self._front_archive is None:
            self._front_archive = FrontArchive(len(self.loci), self._max_front_size)
            self._criterion_count = criteria.shape[2]
        if self._front_archive.add_generation(self._candidates, criteria) and self._ranking.is_multi_objective:
            self._stagnation_count = 0

    def _update_champion(self, fitness: Floats) -> None:
        row, total = find_fittest(fitness)  # ties go to the previous champion, in row 0
        self.champion, scores = self._candidates[row].copy(), fitness[:, row].tolist()
        self.history.append(scores)
        self.evaluations += len(self._candidates)
        self._stagnation_count = 0 if total > self._champion_total else self._stagnation_count + 1
        self._champion_total = total
        if total > self.best_total:
            self.best, self.best_total = self.champion, total
        self.converged = min(scores) >= 1.0
        self.finished = self.converged or len(self.history) >= self._parameters.generations

    def _breed_next_generation(self, report: FitnessReport) -> None:
        report = self._pairing.judge(report)
        self._breeding.breed(self._ranking.rank(report), report, self.champion, self._active_populations)
        chromosomes, self._active_populations = self._breeding.chromosomes(), []
        for population, fitness in enumerate(self.history[-1]):
            if fitness >= 1.0:
                chromosomes[population] = self.champion[None, self.loci[population]]
            else:
                self._active_populations.append(population)
        self._candidates = self._pairing.pair(chromosomes, self.champion)


def _broadcast_finite(name: str, values: Floats, shape: tuple[int, ...]) -> Floats:
    array = to_finite_array(name, values)
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} has the shape {array.shape}, which does not broadcast to {shape}") from None
