"""Competitive co-evolution of two populations with opposed objectives, so that neither can converge.

Evaluated only against the opponent's current champion, each population would overfit to it and the two would cycle.
Each chromosome is therefore also evaluated against past champions (a hall of fame), and gets its mean fitness.
"""

import numpy as np

from cevop.checks import check_instance, check_integer, to_finite_array
from cevop.model import Domain, Floats, Genes, Parameters
from cevop.parts import EvolutionContext, FitnessReport, Ranking
from cevop.pool import ChromosomePool
from cevop.random import RandomState, sample_index


class Rivalry:
    """An ask-and-tell run, like `Coevolution`, for a `domain` of two competing populations."""

    def __init__(
        self,
        domain: Domain,
        parameters: Parameters,
        state: RandomState,
        past_champions: int = 1,
        last_word: int = 0,
        ranking: Ranking | None = None,
    ) -> None:
        """Each chromosome is evaluated against the opponent's current champion and `past_champions` earlier ones.

        In the final `last_word` (best-response) generations the second population is frozen, and the first is
        evaluated only against its champion.
        """
        context = EvolutionContext(domain, parameters, state)
        context.check_types()
        check_integer("past_champions", past_champions, 0)
        check_integer("last_word", last_word, 0)
        if len(domain.populations) != 2:
            raise ValueError(f"a rivalry is between two populations, not {len(domain.populations)}")
        self._parameters, self._state, self._best_response_generations = parameters, state, last_word
        self._pools = [ChromosomePool(population, domain, parameters, state) for population in domain.populations]
        self._ranking = ranking or Ranking()
        check_instance("ranking", self._ranking, Ranking)
        self._ranking.start(context)
        self.loci = domain.parts
        # [evaluated population, opposing champion (the current one first), chromosome]
        self._evaluation_shape = (2, 1 + past_champions, parameters.population)
        self._candidates = domain.allocate_candidates(*self._evaluation_shape)
        for pool in self._pools:
            pool.randomise_chromosomes()
        self._champions = [[pool.genes[0].copy()] for pool in self._pools]
        # the first population's best response to the second's champion
        self.champion: Genes = self._candidates[0, 0, 0].copy()
        self.history: list[list[float]] = []  # for each generation, the two fitnesses of that pair
        self._build_candidates()

    @property
    def finished(self) -> bool:
        """Whether the generation limit has been reached."""
        return len(self.history) >= self._parameters.generations

    def ask(self) -> Genes:
        """Return this generation's candidates. The array is reused after `tell`."""
        return self._candidates.reshape(-1, *self.champion.shape)

    def tell(self, fitness: Floats, behaviour: Floats | None = None) -> None:
        """Take `fitness[population, candidate]`, and breed the next generation.

        Of `behaviour[candidate, feature]`, the ranking receives only the evaluations against the current champion.
        """
        fitness = to_finite_array("fitness", fitness, (2, len(self.ask()))).reshape(2, *self._evaluation_shape)
        mean_fitness = np.array([fitness[population, population].mean(axis=0) for population in (0, 1)])
        if behaviour is not None:
            behaviour = to_finite_array("behaviour", behaviour, (len(self.ask()), *np.shape(behaviour)[1:]))
            behaviour = behaviour.reshape(*self._evaluation_shape, -1)[:, 0]
        ranks = self._ranking.rank(FitnessReport(mean_fitness, mean_fitness, behaviour))
        best_response = int((mean_fitness[0] + fitness[0, 0, 0]).argmax())
        self.champion = self._candidates[0, 0, best_response].copy()
        self.history.append(fitness[:, 0, 0, best_response].tolist())
        is_frozen = len(self.history) >= self._parameters.generations - self._best_response_generations
        for population in (0,) if is_frozen else (0, 1):
            pool, champions = self._pools[population], self._champions[population]
            champions.append(pool.genes[mean_fitness[population].argmax()].copy())
            pool.breed(ranks[population])
            pool.genes[0] = champions[-1]
        if is_frozen:
            del self._champions[1][:-1]
        self._build_candidates()

    def _build_candidates(self) -> None:
        for population, opponent in ((0, 1), (1, 0)):
            champions = self._champions[opponent]
            self._candidates[population, :, :, self.loci[population]] = self._pools[population].genes
            for index, candidates in enumerate(self._candidates[population]):
                # the older half of the champions is too weak
                age = sample_index(self._state, (len(champions) + 1) // 2) if index else 0
                candidates[:, self.loci[opponent]] = champions[-1 - age]
