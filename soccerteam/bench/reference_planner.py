"""CEVOP's loop on DEAP, with the thesis profile's settings: the reference for the planner's speed."""

import itertools
import random
from collections.abc import Sequence
from typing import Any

from deap import base, creator, tools

from cevop.random import seed_state
from soccerteam.bench.reference_rules import Gene, ReferenceConstellation, compute_local_fitness
from soccerteam.planning.constellations import sample_constellation
from soccerteam.planning.genome import build_domain
from soccerteam.planning.settings import PlannerSettings

PARTNER_POPULATIONS = (1, 0, 3, 2)  # a goalkeeper's population shares fitness with that of the team's field players

creator.create("SharedFitness", base.Fitness, weights=(1.0,))
creator.create("Chromosome", list, fitness=creator.SharedFitness)


def draw_start_constellation(settings: PlannerSettings, seed: int, run_index: int) -> ReferenceConstellation:
    """Return the constellation that `soccerteam plan` draws for `seed` and `run_index`."""
    start = sample_constellation(settings, run_index, seed_state(seed, run_index))[1]
    return ReferenceConstellation(complex(start.ball), list(map(complex, start.players)), int(start.holder))


class ReferencePlanner:
    """The thesis planner for `settings`, in pure Python."""

    def __init__(self, settings: PlannerSettings) -> None:
        self._settings, self._evolution, self._domain = settings, settings.evolution, build_domain(settings)

    def count_generations(self, start: ReferenceConstellation) -> int:
        """Evolve a plan from `start`. Return the generations used until convergence or the limit."""
        populations = self._create_random_populations()
        frozen = [False] * len(PARTNER_POPULATIONS)
        best_fitness = -1.0
        stall_count = 0
        for generation in range(1, self._evolution.generations + 1):
            parts = [
                [population[0]] * len(population) if is_frozen else population
                for population, is_frozen in zip(populations, frozen, strict=True)
            ]
            candidates = list(zip(*parts, strict=True))
            fitness = [compute_local_fitness(self._settings, start, list(itertools.chain(*row))) for row in candidates]
            best_row = max(range(len(fitness)), key=lambda row: sum(fitness[row]))
            if min(fitness[best_row]) >= 1.0:
                return generation
            best_fitness, stall_count = (
                sum(fitness[best_row]),
                0 if sum(fitness[best_row]) > best_fitness else stall_count + 1,
            )
            if stall_count >= self._evolution.patience:
                populations = self._create_random_populations()
                frozen = [False] * len(PARTNER_POPULATIONS)
                best_fitness = -1.0
                stall_count = 0
                continue
            for index, partner in enumerate(PARTNER_POPULATIONS):
                if not frozen[index]:
                    populations[index] = self._breed_population(
                        populations[index], [(row[index] + row[partner]) / 2.0 for row in fitness]
                    )
                populations[index][0], frozen[index] = candidates[best_row][index], fitness[best_row][index] >= 1.0
        return self._evolution.generations

    def _create_random_populations(self) -> list[list[Any]]:
        size, population_specs = self._evolution.population, self._domain.populations
        return [
            [creator.Chromosome(map(self._create_random_gene, spec.loci)) for _ in range(size)]
            for spec in population_specs
        ]

    def _create_random_gene(self, strategies: Sequence[int]) -> Gene:
        strategy = int(random.choice(strategies))
        max_offset = self._domain.ranges[strategy]
        return strategy, random.randint(-max_offset, max_offset), random.randint(-max_offset, max_offset)

    def _breed_population(self, population: list[Any], shared_fitness: list[float]) -> list[Any]:
        for chromosome, value in zip(population, shared_fitness, strict=True):
            chromosome.fitness.values = (value,)
        # A shallow copy, since DEAP's `clone` is a deep copy and would slow the reference unnecessarily.
        children = list(
            map(creator.Chromosome, tools.selTournament(population, len(population), self._evolution.tournament))
        )
        for first, second in zip(children[::2], children[1::2], strict=False):
            tools.cxUniform(first, second, self._evolution.crossover)
        for child in children:
            child[:] = [
                (strategy, self._mutate_offset(strategy, dx), self._mutate_offset(strategy, dy))
                for strategy, dx, dy in child
            ]
        return children

    def _mutate_offset(self, strategy: int, offset: int) -> int:
        if random.random() >= self._evolution.mutation:
            return offset
        max_offset = self._domain.ranges[strategy]
        return max(-max_offset, min(max_offset, offset + random.randint(-max_offset, max_offset)))
