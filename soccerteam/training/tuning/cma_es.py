"""CMA-ES on the YAML tunables, evaluated by short episodes against a pool of opponents and by drills."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from cmaes import CMA

from cevop.model import Floats
from soccerteam.agents.config import TeamConfig
from soccerteam.agents.team import Team
from soccerteam.core.executor import Executor
from soccerteam.matches.in_process import compile_match_kernels
from soccerteam.training.drills.catalog import collect_samples, find_drill
from soccerteam.training.hooks import abort_if_flagged
from soccerteam.training.tuning.tunables import Tunable, scale_config

INITIAL_SIGMA = 0.25  # one standard deviation, as the logarithm of a factor


@dataclass(frozen=True)
class EvaluationSuite:
    """The episodes and drills that evaluate every candidate."""

    opponents: Sequence[Team]
    episode_count: int  # per opponent
    drill_names: Sequence[str]
    trial_count: int  # per drill

    def evaluate_team(self, team: Team, seed: int) -> list[Floats]:
        """Return the trial values of `team` in the episodes, then in each drill, signed so that higher is better."""
        episode_values = [
            _run_trials("episodes", team, opponent, seed + index, self.episode_count)
            for index, opponent in enumerate(self.opponents)
        ]
        opponent = self.opponents[seed % len(self.opponents)]
        drill_values = [_run_trials(name, team, opponent, seed, self.trial_count) for name in self.drill_names]
        return [np.concatenate(episode_values), *drill_values]


class TuningGeneration(NamedTuple):
    """The result of one CMA-ES generation."""

    config: TeamConfig  # the distribution's mean, which is far less sensitive to noise than the best candidate
    mean_goals: float  # per episode, over all candidates


def tune_by_cma_es(
    team: Team, tunables: Sequence[Tunable], suite: EvaluationSuite, population_size: int, seed: int, executor: Executor
) -> Iterator[TuningGeneration]:
    """Yield generations indefinitely, scaling the `tunables` of `team` to maximise its values in `suite`.

    A generation's candidates share scenes, player types and seeds (common random numbers). Each generation has new
    ones.
    """
    random = np.random.default_rng(seed)
    optimiser = CMA(
        np.zeros(len(tunables)), INITIAL_SIGMA, seed=int(random.integers(2**32)), population_size=population_size
    )
    while True:
        points = [optimiser.ask() for _ in range(population_size)]
        teams = [
            dataclasses.replace(team, config=scale_config(team.config, tunables, point.tolist())) for point in points
        ]
        task_values = _evaluate_teams(teams, suite, int(random.integers(2**62)), executor)
        # Standardised, so that all trials have equal weight.
        fitness = sum(values.sum(axis=1) / (values.std() or 1.0) for values in task_values)
        optimiser.tell(list(zip(points, np.negative(fitness), strict=True)))
        yield TuningGeneration(
            scale_config(team.config, tunables, optimiser.mean.tolist()), float(task_values[0].mean())
        )


def _evaluate_teams(teams: Sequence[Team], suite: EvaluationSuite, seed: int, executor: Executor) -> list[Floats]:
    """Return a [candidate, trial] array for each task of `suite`."""
    results = executor.map_ordered(
        lambda index: suite.evaluate_team(teams[index], seed),
        len(teams),
        lambda: compile_match_kernels(teams[0], teams[0]),
    )
    return [np.array(values) for values in zip(*results, strict=True)]


def _run_trials(drill_name: str, team: Team, opponent: Team, seed: int, trial_count: int) -> Floats:
    """Return the samples, signed so that more is better. Raise UserError if a hook of either team fails."""
    samples = collect_samples(drill_name, team, opponent, seed, trial_count)
    abort_if_flagged(samples.flags, f"the drill {drill_name}")
    return find_drill(drill_name).objective_sign * samples.values
