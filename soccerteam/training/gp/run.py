"""An evolution run: a sequence of stages, each ending in a play-off. It is checkpointed after every generation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np

from cevop.gp import text
from cevop.gp.evolution import Evolution, Genome, Individual
from cevop.gp.selection import SELECTIONS, compute_pareto_ranks
from cevop.model import Floats
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor, count_local_cores
from soccerteam.core.files import write_atomically
from soccerteam.core.run_directory import PROGRESS_FILE, RunProgress, read_json
from soccerteam.models.gp.controller import LANGUAGES, Controller
from soccerteam.training.gp.task import EvolutionTask, TaskPolicy, run_trials

CHECKPOINT_VERSION = 1
# seed components that keep the three sets of trials disjoint
GENERATION_STREAM, PLAY_OFF_STREAM, TEST_STREAM = range(3)
FINALIST_COUNT = 5  # for single-objective and weighted-sum selection
MIN_CHUNK_SIZE = 10  # test trials per worker task


class EvolutionStage(NamedTuple):
    """One layer of an experiment: the trees to evolve, and the task that evaluates them."""

    name: str
    task: EvolutionTask
    trees: tuple[str, ...]  # names of the trees that evolve; those of earlier stages are frozen
    generations: int
    play_off_trials: int  # per finalist


@dataclass(frozen=True)
class Experiment:
    """The configuration of a run. The names of its scalar fields are keys of the stored identity."""

    kind: str  # of controller
    stages: Sequence[EvolutionStage]
    selection: str
    population: int
    trials: int  # per individual and generation
    seed: int

    def get_identity(self) -> dict[str, str]:
        """Return the settings that must match for a run to be resumed."""
        stages = {"exercise": [stage[:3] for stage in self.stages]}
        lengths = {"number of generations": [stage.generations for stage in self.stages]}
        lengths["number of play-off trials"] = [stage.play_off_trials for stage in self.stages]
        settings = {name: getattr(self, name) for name in ("kind", "selection", "population", "trials", "seed")}
        return {name: repr(value) for name, value in (settings | stages | lengths).items()}


class StoredIndividual(msgspec.Struct, frozen=True, rename={"evaluation_count": "tests"}):
    """An individual in a checkpoint, with its trees as text."""

    trees: list[str]
    scores: tuple[float, ...]
    evaluation_count: int


class GenerationSummary(msgspec.Struct, frozen=True):
    """The statistics of one generation."""

    stage: str
    mean: dict[str, float]  # by column, over the survivors, in this generation's trials


class EvolutionCheckpoint(RunProgress, rename={"winning_trees": "won"}):
    """The contents of a run's progress.json."""

    history: list[GenerationSummary] = msgspec.field(default_factory=list)
    survivors: list[StoredIndividual] = msgspec.field(default_factory=list)  # of the last generation
    winning_trees: dict[str, str] = msgspec.field(default_factory=dict)  # name -> tree text, for the completed stages


def check_stored_stages(experiment: Experiment, run_directory: Path) -> None:
    """Raise UserError if the stored run has other stages. Its trees would not fit, so it cannot even be forced."""
    if not (path := run_directory / PROGRESS_FILE).exists():
        return
    stored = list(dict.fromkeys(generation.stage for generation in read_json(path, EvolutionCheckpoint).history))
    expected = [stage.name for stage in experiment.stages]
    if stored != expected[: len(stored)]:
        raise UserError(
            f"cannot resume {run_directory}: its stages are {stored}, expected {expected}. "
            "Choose another output directory"
        )


class EvolutionRunner:
    """Runs or resumes `experiment` from `checkpoint` on `executor`, and saves to `run_directory`."""

    def __init__(
        self, experiment: Experiment, checkpoint: EvolutionCheckpoint, run_directory: Path, executor: Executor
    ) -> None:
        self._experiment = experiment
        self._checkpoint = checkpoint
        self._path = run_directory / PROGRESS_FILE
        self._executor = executor
        self._languages = LANGUAGES[experiment.kind]

    @property
    def controller(self) -> Controller:
        """The winning trees of the completed stages. It is complete when the run has finished."""
        names = [name for name in self._languages if name in self._checkpoint.winning_trees]
        trees = self._parse_genome(names, [self._checkpoint.winning_trees[name] for name in names])
        return Controller(self._experiment.kind, dict(zip(names, trees, strict=True)))

    def run_generations(self) -> Iterator[GenerationSummary]:
        """Run the remaining generations and play-offs, and yield each generation's summary."""
        # A forced resume can lengthen a completed stage, but the survivors belong to the last one that was begun.
        current_index = len({summary.stage for summary in self._checkpoint.history}) - 1
        for stage_index, stage in enumerate(self._experiment.stages):
            if stage_index < current_index:
                continue
            completed_count = sum(summary.stage == stage.name for summary in self._checkpoint.history)
            for generation in range(completed_count, stage.generations):
                yield self._run_generation(
                    stage, [self._experiment.seed, GENERATION_STREAM, stage_index, generation], generation == 0
                )
            if stage.trees[0] not in self._checkpoint.winning_trees:
                self._run_play_off(stage, [self._experiment.seed, PLAY_OFF_STREAM, stage_index])

    def _run_generation(self, stage: EvolutionStage, seed: list[int], is_first: bool) -> GenerationSummary:
        experiment, languages = self._experiment, [self._languages[name] for name in stage.trees]
        evolution = Evolution(languages, SELECTIONS[experiment.selection], experiment.population)
        individuals = evolution.ask([] if is_first else self._load_survivors(stage), Random(repr(seed)))
        scores, signatures = self._evaluate_individuals(stage, individuals, experiment.trials, seed)
        survivors = evolution.tell(individuals, scores[:, : stage.task.objective_count], signatures)
        genomes = {individual.genome for individual in survivors}
        mean = scores[[individual.genome in genomes for individual in individuals]].mean(axis=0).tolist()
        self._checkpoint.history.append(GenerationSummary(stage.name, dict(zip(stage.task.columns, mean, strict=True))))
        self._checkpoint.survivors = [
            StoredIndividual([*map(text.write, individual.genome)], individual.scores, individual.evaluation_count)
            for individual in survivors
        ]
        for name in stage.trees:  # after a forced resume with more generations, the play-off is repeated
            self._checkpoint.winning_trees.pop(name, None)
        self._save_checkpoint()
        return self._checkpoint.history[-1]

    def _run_play_off(self, stage: EvolutionStage, seed: list[int]) -> None:
        survivors = self._load_survivors(stage)
        if stage.task.objective_count == 1 or self._experiment.selection == "weighted":
            finalists = survivors[:FINALIST_COUNT]
        else:
            ranks = compute_pareto_ranks(np.array([individual.scores for individual in survivors]))
            finalists = [individual for individual, rank in zip(survivors, ranks, strict=True) if rank == 0]
        winner = finalists[self._evaluate_individuals(stage, finalists, stage.play_off_trials, seed)[0][:, -1].argmax()]
        self._checkpoint.winning_trees |= zip(stage.trees, map(text.write, winner.genome), strict=True)
        self._save_checkpoint()

    def _evaluate_individuals(
        self, stage: EvolutionStage, individuals: Sequence[Individual], trial_count: int, seed: list[int]
    ) -> tuple[Floats, list[bytes]]:
        """Return the mean scores as [individual, column], and the behaviour signatures. All share scenarios and
        noise.
        """
        kind, frozen_trees = self._experiment.kind, dict(self.controller.trees)
        controllers = [
            Controller(kind, frozen_trees | dict(zip(stage.trees, individual.genome, strict=True)))
            for individual in individuals
        ]
        chunk_size = math.ceil(len(individuals) / (2 * (self._executor.worker_count or count_local_cores())))
        warm_up = partial(run_trials, stage.task, controllers[0], 1, seed)
        results = self._executor.map_ordered(
            lambda index: run_trials(stage.task, controllers[index], trial_count, seed),
            len(individuals),
            warm_up,
            chunk_size,
        )
        tables, signatures = zip(*results, strict=True)
        return np.mean(tables, axis=1), list(signatures)

    def _load_survivors(self, stage: EvolutionStage) -> list[Individual]:
        return [
            Individual(
                self._parse_genome(stage.trees, individual.trees), individual.scores, individual.evaluation_count
            )
            for individual in self._checkpoint.survivors
        ]

    def _parse_genome(self, names: Sequence[str], trees: Sequence[str]) -> Genome:
        try:
            return tuple(text.read(tree, self._languages[name]) for name, tree in zip(names, trees, strict=True))
        except ValueError as error:
            raise UserError(f"{self._path}: corrupt checkpoint: {error}") from error

    def _save_checkpoint(self) -> None:
        write_atomically(self._path, msgspec.json.encode(self._checkpoint))


def evaluate_on_test_trials(
    task: EvolutionTask, policy: TaskPolicy, trial_count: int, seed: int, use_official_server: bool, executor: Executor
) -> Floats:
    """Return the scores of `policy` as [trial, column], on `trial_count` held-out trials of `task`."""
    chunk_size = MIN_CHUNK_SIZE * math.ceil(trial_count / MIN_CHUNK_SIZE / 10)
    sizes = [min(chunk_size, trial_count - start) for start in range(0, trial_count, chunk_size)]
    warm_up = partial(run_trials, task, policy, 1, [seed])
    chunks = executor.map_ordered(
        lambda index: run_trials(task, policy, sizes[index], [seed, TEST_STREAM, index], use_official_server),
        len(sizes),
        warm_up,
    )
    return np.concatenate([result.table for result in chunks])
