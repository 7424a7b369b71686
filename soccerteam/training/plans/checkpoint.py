"""A training run's directory. Completed work survives a kill of the process, and is not repeated.

progress.json   the completed rounds, and the run's identity
pupil-N.kb      the learner's plans after round N
best.kb         the champion: the last challenger that won its test. It is kept if the user replaced it
best-N.kb       the champion from round N
offsets-N.yaml  the learned offsets after round N, as a config file
round-N/        the unfinished round's matches, one JSON file each, and its challenger
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from soccerteam.core.files import write_atomically
from soccerteam.core.run_directory import PROGRESS_FILE, RunProgress, open_run_directory, read_json
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase

T = TypeVar("T")
VERSION = 1
BEST_FILENAME = "best.kb"


class RoundResult(
    msgspec.Struct,
    frozen=True,
    rename={
        "plan_count": "plans",
        "goal_difference": "strength",
        "uncovered_fraction": "uncovered",
        "challenger_plan_count": "challenger",
        "test_differences": "test",
    },
):
    """The results of one completed training round."""

    plan_count: int  # in the learner's knowledge base
    goal_difference: float  # the learner's mean per match against the opponent
    margin: float  # half-width of its 95% confidence interval
    uncovered_fraction: float  # of the constellation samples, those without an active plan
    challenger_plan_count: int  # after replanning and pruning
    test_differences: list[int]  # the challenger's goal difference over the champion in each test match
    won: bool


class TrainingProgress(RunProgress):
    """The content of progress.json."""

    rounds: list[RoundResult] = msgspec.field(default_factory=list)


class Checkpoint:
    """Reads and writes the state of the training run in `directory`."""

    def __init__(self, directory: Path, progress: TrainingProgress) -> None:
        self.directory, self._progress, self.rounds = directory, progress, progress.rounds

    @property
    def learner(self) -> KnowledgeBase:
        """The learner's current knowledge base, loaded on each access."""
        return kb_file.load_kb(self.directory / f"pupil-{len(self.rounds)}.kb")

    @property
    def champion(self) -> KnowledgeBase:
        """The champion's knowledge base, loaded on each access."""
        return kb_file.load_kb(self.champion_path)

    @property
    def champion_path(self) -> Path:
        """The best-N.kb of the last round that won its test, or best-0.kb."""
        round_number = max(
            (round_number for round_number, round_result in enumerate(self.rounds, 1) if round_result.won), default=0
        )
        return self.directory / f"best-{round_number}.kb"

    @property
    def is_best_replaced(self) -> bool:
        """Whether best.kb exists and differs from the champion."""
        path = self.directory / BEST_FILENAME
        return path.exists() and not (
            self.champion_path.exists() and path.read_bytes() == self.champion_path.read_bytes()
        )

    @property
    def forced_changes(self) -> list[str]:
        """The identity changes that were accepted with `--force`."""
        return self._progress.forced_changes

    def get_round_path(self, name: str) -> Path:
        """Return the path of the file `name` in the current round's directory, creating that directory."""
        directory = self.directory / f"round-{len(self.rounds) + 1}"
        directory.mkdir(exist_ok=True)
        return directory / name

    def load_result(self, name: str, result_type: type[T]) -> T | None:
        """Return the current round's result `name` as a `result_type`, or None if it has not been saved."""
        path = self.get_round_path(f"{name}.json")
        return read_json(path, result_type) if path.exists() else None

    def save_result(self, name: str, result: object) -> None:
        """Save `result` as JSON under `name` in the current round."""
        write_atomically(self.get_round_path(f"{name}.json"), msgspec.json.encode(result))

    def commit_round(self, learner: KnowledgeBase, round_result: RoundResult | None) -> None:
        """Save `learner` and `round_result`, which is None at the start of a run. Writing progress.json commits."""
        is_best_replaced = self.is_best_replaced
        self.rounds += [round_result] if round_result else []
        kb_file.save_kb(learner, self.directory / f"pupil-{len(self.rounds)}.kb")
        if round_result is None or round_result.won:
            kb_file.save_kb(learner, self.champion_path)
            if not is_best_replaced:
                # before progress.json, or a kill would leave it stale
                kb_file.save_kb(learner, self.directory / BEST_FILENAME)
        write_atomically(self.directory / PROGRESS_FILE, msgspec.json.encode(self._progress))
        self.clean_up()

    def clean_up(self) -> None:
        """Restore a missing best.kb, and delete the temporary files of the last completed round."""
        if not (self.directory / BEST_FILENAME).exists():
            write_atomically(self.directory / BEST_FILENAME, self.champion_path.read_bytes())
        (self.directory / f"pupil-{len(self.rounds) - 1}.kb").unlink(missing_ok=True)
        shutil.rmtree(self.directory / f"round-{len(self.rounds)}", ignore_errors=True)


@contextmanager
def open_checkpoint(
    directory: Path, identity: dict[str, str], initial_plans: KnowledgeBase, force: bool = False
) -> Iterator[Checkpoint]:
    """Lock `directory`, and start a run from `initial_plans` or resume the run with the same `identity`.

    `force` resumes a run whose identity differs.
    """
    with open_run_directory(directory, "training", TrainingProgress(VERSION, identity), force) as progress:
        checkpoint = Checkpoint(directory, progress)
        if (directory / PROGRESS_FILE).exists():
            checkpoint.clean_up()
        else:
            checkpoint.commit_round(initial_plans, None)
        yield checkpoint
