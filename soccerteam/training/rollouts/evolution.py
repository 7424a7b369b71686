"""The co-evolution of every cluster's attacking and defending plan: one `cevop` run each, which share their rollouts.

In rollout k both teams play candidate k of every cluster. So plans meet each other as they will in a match, and a
rollout scores each plan that it reaches.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cevop.coevolution import Coevolution
from cevop.model import Floats, Genes, Parameters
from cevop.random import seed_state
from cevop.remedies.distribution import Distribution
from cevop.remedies.hall_of_fame import NO_TEAM, HallOfFame
from soccerteam.core.executor import Executor
from soccerteam.game.modes import Mode
from soccerteam.training.rollouts.genome import RANGE_SIGMAS, TEAMS
from soccerteam.training.rollouts.rollout_setup import RolloutSetup

BLOCK_COUNT, PAST_BLOCK_COUNT = 16, 4  # of a population; the latter meet a past champion
LEARNING_RATE = 0.1  # in the first generation: standard deviations of the search per standard error of the gradient
DECAY_GENERATIONS = 15  # after which the learning rate's square has halved
# What plays in the blocks of a past champion: that champion, a sparring team, or else the team without those plans.
CHAMPION_SHARE, SPARRING_SHARE = 0.2, 0.3
FITNESS_PER_GOAL, MAX_FITNESS = 0.15, 0.999  # a fitness of 1 would freeze a population
MAX_GENERATIONS = 10**6


class PlanEvolution:
    """The runs of all clusters of `setup`, with `block_size` times BLOCK_COUNT chromosomes in each population."""

    def __init__(self, setup: RolloutSetup, block_size: int, seed: int) -> None:
        self._setup, self._block_size, self._seed = setup, block_size, seed
        size = block_size * BLOCK_COUNT
        parameters = Parameters(size, patience=MAX_GENERATIONS, generations=MAX_GENERATIONS, stride=1 / RANGE_SIGMAS)
        self._runs, self._breedings = list[Coevolution](), list[Distribution]()
        for index, (cluster, genome) in enumerate(zip(setup.pool.clusters, setup.library.genomes, strict=True)):
            # A run needs more time than the ball stays in one cluster, so all of open play draws the same variations.
            state = seed_state(seed, 0 if cluster.mode == Mode.PLAY_ON else index + 1)
            pairing = HallOfFame((0, 1), block_size, PAST_BLOCK_COUNT)
            self._breedings.append(Distribution())
            self._runs.append(
                Coevolution(genome.domain, parameters, state, pairing=pairing, breeding=self._breedings[-1])
            )
        self._past_teams = pairing.past_teams.tolist()
        self._mean_gains = list[Floats]()  # [generation, plan]

    def get_candidates(self) -> list[Genes]:
        """Return each cluster's candidates of this generation."""
        return [run.ask() for run in self._runs]

    def get_centres(self) -> list[Genes]:
        """Return each cluster's current best estimate: the centre of its search distributions."""
        return [breeding.get_centre() for breeding in self._breedings]

    def get_history(self, plan_index: int) -> list[float]:
        """Return the mean gain per use, in goals, of the candidates for the plan at `plan_index` in each generation."""
        return [round(float(gains[plan_index]), 4) for gains in self._mean_gains]

    def play_generation(self, executor: Executor) -> Floats:
        """Play the current candidates. Return `compute_plan_scores` of each, as [candidate, plan, 3]."""
        seed = [self._seed, len(self._mean_gains)]
        task = partial(_play_block, self._setup, self.get_candidates(), self._past_teams, seed)
        return np.concatenate(list(executor.map_ordered(task, len(self._past_teams), self._setup.warm_up)))

    def breed_generation(self, scores: Floats) -> None:
        """Go on to the next generation, given the `scores` of `play_generation`."""
        rate = (
            LEARNING_RATE * (self._block_size * BLOCK_COUNT / (1.0 + len(self._mean_gains) / DECAY_GENERATIONS)) ** 0.5
        )
        for index, run in enumerate(self._runs):
            self._breedings[index].learning_rate = rate
            attack, defence = (_compute_advantages(scores[:, len(TEAMS) * index + team]) for team in TEAMS)
            # Players seek the difference between scoring and the risk of conceding, and goalkeepers only the latter.
            fitness = [attack[0] - attack[1], -attack[1], defence[0] - defence[1], -defence[1]]
            run.tell((0.5 + FITNESS_PER_GOAL * np.array(fitness)).clip(0.0, MAX_FITNESS))
        is_played = scores[..., 0] > 0.0
        gains = (scores[..., 1] - scores[..., 2]) * is_played
        self._mean_gains.append(gains.sum(axis=0) / is_played.sum(axis=0).clip(1))


def _compute_advantages(scores: Floats) -> Floats:
    """Return each candidate's (own, opponents') gain less the mean of the candidates that played; 0 for the others."""
    is_played = scores[:, 0] > 0.0
    gains = scores[:, 1:] * is_played[:, None]
    return np.asarray((gains - is_played[:, None] * gains.sum(axis=0) / max(1, is_played.sum())).T, np.float64)


def _play_block(
    setup: RolloutSetup, candidates: Sequence[Genes], past_teams: Sequence[int], seed: Sequence[int], block: int
) -> Floats:
    random, size = np.random.default_rng([*seed, block]), len(candidates[0]) // len(past_teams)
    past_team, disabled_team, sparring_side = past_teams[block], NO_TEAM, None
    if past_team != NO_TEAM and (draw := random.random()) > CHAMPION_SHARE:
        disabled_team, sparring_side = past_team, past_team if draw > 1.0 - SPARRING_SHARE else None
    rows = slice(block * size, (block + 1) * size)
    return setup.play_candidates([genes[rows] for genes in candidates], disabled_team, sparring_side, random)
