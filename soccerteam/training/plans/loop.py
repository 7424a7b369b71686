"""The thesis's outer loop: play, assign credit, replan where plans are missing or weak, prune, and test."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from statistics import fmean
from typing import Any, TypeVar

import msgspec
import numpy as np

from soccerteam.agents.team import Team
from soccerteam.analysis.confidence import compute_margin
from soccerteam.analysis.sequential_test import evaluate_sprt
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.core.workers import TaskFailure
from soccerteam.formation.learned_offsets import save_offsets, unflatten_offsets
from soccerteam.formation.offset_field import OffsetField
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.matches.entrants import Entrant, StartScript
from soccerteam.matches.runner import get_time_limit, limit_workers
from soccerteam.matches.series import Series
from soccerteam.matches.single import play_match, warm_up
from soccerteam.planning.match.planner import MatchPlanner
from soccerteam.planning.metadata import build_metadata
from soccerteam.planning.runner import run_match_planner
from soccerteam.training.plans.checkpoint import Checkpoint, RoundResult
from soccerteam.training.plans.config import TrainingConfig
from soccerteam.training.plans.experience import MatchExperience, collect_experience
from soccerteam.training.plans.offset_learning import average_offsets, update_offsets
from soccerteam.training.plans.revision import (
    assign_credit,
    inherit_statistics,
    prune_plans,
    select_weak_starts,
    to_starts,
)
from soccerteam.training.plans.start_selection import RoleAssigner, get_distinct_starts

T = TypeVar("T")
# Takes (items, item count, unit) and yields the items, like a progress bar.
ProgressReporter = Callable[[Iterable[Any], int, str], Iterable[Any]]
MAX_TRAINED_PLANS = 6000  # about 4 MB
TEST_EFFECT_SIZE = 0.4  # goals per match; the sequential test's alternative hypothesis
MATCHES_PER_UPDATE = 30  # matches per update of the learned offsets
TEST_BATCH_SIZE = 10  # matches per check of the test; fixed, so that the result does not depend on the worker count


class TrainingLoop:
    """Runs the rounds of `run_config` on `executor`, saving its progress in `checkpoint`."""

    def __init__(
        self, run_config: TrainingConfig, checkpoint: Checkpoint, executor: Executor, report_progress: ProgressReporter
    ) -> None:
        self._config = run_config
        self._checkpoint = checkpoint
        self._executor = executor
        self._report_progress = report_progress

    @property
    def is_saturated(self) -> bool:
        """Whether the challenger failed each of the last `max_failed_tests` tests."""
        recent_rounds = self._checkpoint.rounds[-self._config.max_failed_tests :]
        return len(recent_rounds) == self._config.max_failed_tests and not any(result.won for result in recent_rounds)

    def run_rounds(self, max_rounds: int) -> Iterator[RoundResult]:
        """Play and yield rounds until the run has `max_rounds` of them or is saturated."""
        while len(self._checkpoint.rounds) < max_rounds and not self.is_saturated:
            yield self._play_round()

    def _play_round(self) -> RoundResult:
        learner = self._checkpoint.learner
        experiences, learned_offsets = self._play_training_matches(learner)
        path = self._checkpoint.get_round_path("challenger.kb")
        if not path.exists():
            kb_file.save_kb(self._revise_plans(learner, experiences, learned_offsets), path)
        challenger = kb_file.load_kb(path)
        test_differences, won = self._test_challenger(challenger)
        goal_differences = [experience.goal_difference for experience in experiences]
        uncovered = fmean(not sample.covered for experience in experiences for sample in experience.samples)
        round_result = RoundResult(
            len(learner.plans),
            fmean(goal_differences),
            compute_margin(goal_differences),
            uncovered,
            len(challenger.plans),
            test_differences,
            won,
        )
        save_offsets(learned_offsets, self._checkpoint.directory / f"offsets-{len(self._checkpoint.rounds) + 1}.yaml")
        # The challenger becomes the learner even if it failed its test.
        self._checkpoint.commit_round(challenger, round_result)
        return round_result

    def _play_training_matches(self, learner: KnowledgeBase) -> tuple[list[MatchExperience], OffsetField]:
        """Return the round's experiences and the updated learned offsets. Each batch uses all earlier updates."""
        team = self._build_team(learner)
        series = self._build_series("play", team, self._config.opponent)
        match_count = self._config.matches_per_round
        learned_offsets = team.offsets
        experiences: list[MatchExperience] = []
        offset_history = []
        while len(experiences) < match_count:
            match_numbers = range(len(experiences) + 1, min(len(experiences) + MATCHES_PER_UPDATE, match_count) + 1)
            task = partial(collect_experience, series, learned_offsets - team.offsets)
            batch = self._collect_results("play", MatchExperience, series, task, match_numbers)
            learned_offsets = update_offsets(
                learned_offsets, [unflatten_offsets(experience.offset_gradient) for experience in batch]
            )
            experiences += batch
            offset_history.append(learned_offsets)
        return experiences, average_offsets(offset_history)

    def _revise_plans(
        self, learner: KnowledgeBase, experiences: Sequence[MatchExperience], learned_offsets: OffsetField
    ) -> KnowledgeBase:
        """Replan the retained constellations of `learner` and the weak ones, with the new `learned_offsets`."""
        run_config, config = self._config, self._config.team.config
        samples = [sample for experience in experiences[-MATCHES_PER_UPDATE:] for sample in experience.samples]
        if not samples:
            raise UserError("the training matches were too short: they produced no constellation samples")
        role_assigner = RoleAssigner(run_config.settings, config)
        random = np.random.default_rng(self._derive_seed("spots"))
        starts = to_starts(samples, role_assigner)
        learner = prune_plans(
            assign_credit(learner, [use for experience in experiences for use in experience.uses]),
            starts,
            MAX_TRAINED_PLANS,
        )
        replan_starts = get_distinct_starts(learner, role_assigner) + select_weak_starts(
            samples, starts, run_config.constellations_per_round, random
        )
        planner = MatchPlanner(run_config.settings, config.play, learned_offsets=learned_offsets)
        runs = self._report_progress(
            run_match_planner(planner, replan_starts, run_config.seed, self._executor),
            planner.alternative_count * len(replan_starts),
            "plan",
        )
        metadata = build_metadata(run_config.seed, run_config.settings, config.play, learned_offsets=learned_offsets)
        planned = build_knowledge_base([(run.plan, run.steps) for run in runs if run.converged], metadata)
        return prune_plans(inherit_statistics(planned, learner), starts, MAX_TRAINED_PLANS)

    def _test_challenger(self, challenger: KnowledgeBase) -> tuple[list[int], bool]:
        """Test `challenger` against the champion. Return the goal difference of each match, and whether it won.

        If the opponent is a script, both play that opponent instead, and their goal differences are subtracted.
        """
        run_config = self._config
        challenger_team = self._build_team(challenger)
        champion_team = self._build_team(self._checkpoint.champion)
        goal_differences: list[int] = []
        while (won := evaluate_sprt(goal_differences, TEST_EFFECT_SIZE)) is None and len(
            goal_differences
        ) < run_config.max_test_matches:
            match_numbers = range(
                len(goal_differences) + 1, min(len(goal_differences) + TEST_BATCH_SIZE, run_config.max_test_matches) + 1
            )
            if isinstance(run_config.opponent, StartScript):
                challenger_differences = self._play_test_matches(
                    "challenger", challenger_team, run_config.opponent, match_numbers
                )
                goal_differences += np.subtract(
                    challenger_differences,
                    self._play_test_matches("champion", champion_team, run_config.opponent, match_numbers),
                ).tolist()
            else:
                goal_differences += self._play_test_matches("duel", challenger_team, champion_team, match_numbers)
        return goal_differences, bool(won)

    def _play_test_matches(self, name: str, team: Team, opponent: Entrant, match_numbers: range) -> list[int]:
        series = self._build_series("test", team, opponent)
        return self._collect_results(name, int, series, partial(_play_test_match, series), match_numbers)

    def _collect_results(
        self, name: str, result_type: type[T], series: Series, task: Callable[[int], T], match_numbers: range
    ) -> list[T]:
        """Return the result of `task` for each of `match_numbers`.

        Results are saved on arrival and never recomputed.
        """
        results = {
            match_number: self._checkpoint.load_result(f"{name}-{match_number}", result_type)
            for match_number in match_numbers
        }
        pending = [match_number for match_number, result in results.items() if result is None]
        executor = limit_workers(self._executor, series)
        with closing(
            executor.map_unordered(task, pending, partial(warm_up, series), get_time_limit(series))
        ) as finished:
            for match_number, result in self._report_progress(finished, len(pending), "match"):
                if isinstance(result, TaskFailure):
                    raise UserError(f"a training match {result.reason}")
                self._checkpoint.save_result(f"{name}-{match_number}", result)
                results[match_number] = result
        return [result for result in results.values() if result is not None]

    def _build_team(self, plans: KnowledgeBase) -> Team:
        """Offsets that this run has learned replace those that the team's config names."""
        team, config = self._config.team, self._config.team.config
        if plans.metadata.get("lessons") != team.knowledge.metadata.get("lessons"):
            config = msgspec.structs.replace(config, learned_offsets=True)
        return dataclasses.replace(team, config=config, knowledge=plans)

    def _build_series(self, purpose: str, team: Team, opponent: Entrant) -> Series:
        server = self._config.server if isinstance(opponent, StartScript) else "embedded"
        return Series(team, opponent, 1, self._derive_seed(purpose), self._config.options, server)

    def _derive_seed(self, purpose: str) -> int:
        seed_text = f"{self._config.seed} {len(self._checkpoint.rounds)} {purpose}"
        return int.from_bytes(hashlib.sha256(seed_text.encode()).digest()[:7])


def _play_test_match(series: Series, match_number: int) -> int:
    result = play_match(series, match_number, None)
    if result.flags:
        raise UserError(f"a test match was flagged: {'; '.join(result.flags)}")
    return result.score[0] - result.score[1]
