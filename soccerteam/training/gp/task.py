"""The interface of an evolution task, and running its trials."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from cevop.model import Floats
from soccerteam.models.gp.controller import Controller
from soccerteam.training.gp.remote_simulation import open_official_simulation
from soccerteam.training.gp.simulation import TaskLineup, TaskSimulation

TaskPolicy: TypeAlias = Controller | str  # a string names one of the task's built-in policies
TrialIterator = Iterator[Sequence[float]]


class EvolutionTask(Protocol):
    """A task that scores a policy in repeated trials."""

    @property
    def lineup(self) -> TaskLineup:
        """The players that the task needs."""

    @property
    def columns(self) -> Sequence[str]:
        """The names of a trial's scores. Higher is better, and the last decides a play-off."""

    @property
    def objective_count(self) -> int:
        """The number of leading columns that are selection objectives."""

    def generate_trials(
        self, simulation: TaskSimulation, policy: TaskPolicy, random: np.random.Generator
    ) -> TrialIterator:
        """Yield the scores of `policy` in `simulation` indefinitely, sampling scenarios from `random`."""


class TrialResults(NamedTuple):
    """The results of one policy's trials."""

    table: Floats  # [trial, column]
    behaviour_signature: bytes  # equal for policies that behaved identically


def run_trials(
    task: EvolutionTask, policy: TaskPolicy, trial_count: int, seed: Sequence[int], use_official_server: bool = False
) -> TrialResults:
    """Run `trial_count` trials of `policy` on `task`. `seed` determines the scenarios and, in process, the noise."""
    random = np.random.default_rng(seed)
    noise_seed = int(random.integers(2**62))
    with (
        open_official_simulation(task.lineup)
        if use_official_server
        else contextlib.nullcontext(TaskSimulation(task.lineup, noise_seed)) as simulation
    ):
        trials = itertools.islice(task.generate_trials(simulation, policy, random), trial_count)
        rows, final_ball_positions = zip(*((row, simulation.ball.pos) for row in trials), strict=True)
    table = np.array(rows, float)
    return TrialResults(table, table.tobytes() + np.array(final_ball_positions).tobytes())
