"""Aggregate results of a series."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from soccerteam.analysis.confidence import compute_margin
from soccerteam.analysis.plan_usage import compute_usage_shares
from soccerteam.core.errors import UserError
from soccerteam.matches.flags import count_player_cycles
from soccerteam.matches.results import MatchResult


class AmbiguousAggregateError(UserError):
    """A single aggregate was requested of a series that has two, because matches were excluded."""


class MissedCycles(NamedTuple):
    """The number of play_on player-cycles with no body command, and the total number."""

    missed: int
    player_cycles: int


@dataclass(frozen=True)
class SeriesAggregate:
    """The aggregate of `results`, which all have a score, from the left team's point of view."""

    results: list[MatchResult]

    @property
    def scores(self) -> list[list[int]]:
        """The goals of the left and the right team in each match."""
        return [result.score for result in self.results]

    @property
    def record(self) -> tuple[int, int, int]:
        """Wins, draws and losses. A shoot-out, where there is one, decides a match but adds no goals."""
        score_pairs = [[(team.goals, team.shootout_goals) for team in result.teams] for result in self.results]
        wins = sum(ours > theirs for ours, theirs in score_pairs)
        losses = sum(ours < theirs for ours, theirs in score_pairs)
        return wins, len(score_pairs) - wins - losses, losses

    @property
    def goal_difference(self) -> float | None:
        """The mean goal difference per match, or None with no matches."""
        return fmean(ours - theirs for ours, theirs in self.scores) if self.results else None

    @property
    def margin(self) -> float | None:
        """The half-width of the 95% confidence interval of `goal_difference`, or None with fewer than two matches."""
        return compute_margin([ours - theirs for ours, theirs in self.scores]) if len(self.scores) > 1 else None

    @property
    def goal_differences_by_phase(self) -> dict[str, list[int]]:
        """Each match's goal difference, split into open play and set plays."""
        pairs = [result.teams for result in self.results]
        set_plays = [ours.set_play_goals - theirs.set_play_goals for ours, theirs in pairs]
        open_play = [
            ours - theirs - set_play_difference
            for (ours, theirs), set_play_difference in zip(self.scores, set_plays, strict=True)
        ]
        return {"open play": open_play, "set plays": set_plays}

    def to_dict(self) -> dict[str, Any]:
        """Return the aggregates under their JSON keys."""
        return {
            "scores": self.scores,
            **dict(zip(("wins", "draws", "losses"), self.record, strict=True)),
            "goal_difference": self.goal_difference,
            "margin": self.margin,
        }


@dataclass(frozen=True)
class SeriesSummary:
    """The results of a series, from the left team's point of view.

    If a match is `excluded`, then `record`, `goal_difference` and `margin` raise `AmbiguousAggregateError`.
    """

    names: tuple[str, str]
    results: list[MatchResult]
    measures_missed_cycles: tuple[bool, bool] = (False, False)  # by team, in the order of `names`
    forced_changes: Sequence[str] = ()  # changes of identity that the series was forced to resume across

    @property
    def counted(self) -> list[MatchResult]:
        """The matches that are included in the aggregates."""
        return [result for result in self.results if result.is_counted]

    @property
    def excluded(self) -> list[MatchResult]:
        """The flagged matches that did not reach full time with 22 players."""
        return [result for result in self.results if not result.is_counted]

    @property
    def flagged(self) -> list[MatchResult]:
        """The matches with any flag, counted or excluded."""
        return [result for result in self.results if result.flags]

    @property
    def without_excluded(self) -> SeriesAggregate:
        """The aggregate of the counted matches."""
        return SeriesAggregate(self.counted)

    @property
    def with_excluded(self) -> SeriesAggregate:
        """The aggregate of all matches that have a score, with an excluded match at its last score."""
        return SeriesAggregate([result for result in self.results if result.score])

    @property
    def scores(self) -> list[list[int]]:
        """The scores of the counted matches."""
        return self.without_excluded.scores

    @property
    def record(self) -> tuple[int, int, int]:
        """The numbers of wins, draws and losses."""
        return self._get_unique_aggregate("record").record

    @property
    def goal_difference(self) -> float | None:
        """The mean goal difference per match, or None with no matches."""
        return self._get_unique_aggregate("goal_difference").goal_difference

    @property
    def margin(self) -> float | None:
        """The half-width of the 95% confidence interval of `goal_difference`, or None with fewer than two matches."""
        return self._get_unique_aggregate("margin").margin

    @property
    def plan_usage(self) -> dict[str, float] | None:
        """The left team's plan usage shares in the counted matches, or None if it has no plans."""
        usages = [usage for result in self.counted if (usage := result.usage[result.swapped])]
        return compute_usage_shares(usages) if usages else None

    @property
    def missed_cycles(self) -> list[MissedCycles | None]:
        """Each team's total over the matches that have a score, or None where it is not measured."""
        scored = [result for result in self.with_excluded.results if result.teams[0].missed_cycles is not None]
        cycle_count = sum(count_player_cycles(result.statistics) for result in scored if result.statistics)
        return [
            MissedCycles(sum(result.teams[index].missed_cycles or 0 for result in scored), cycle_count)
            if is_measured and scored
            else None
            for index, is_measured in enumerate(self.measures_missed_cycles)
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return the summary under the keys of `soccerteam match --json`."""
        return {
            "names": self.names,
            **self.without_excluded.to_dict(),
            "excluded": [result.number for result in self.excluded],
            "with_excluded": self.with_excluded.to_dict() if self.excluded else None,
            "plan_usage": self.plan_usage,
            "missed_cycles": [missed._asdict() if missed else None for missed in self.missed_cycles],
            "flagged": [
                {"number": result.number, "score": result.score, "flags": result.flags, "counted": result.is_counted}
                for result in self.flagged
            ],
            "forced_changes": list(self.forced_changes),
        }

    def _get_unique_aggregate(self, attribute: str) -> SeriesAggregate:
        if self.excluded:
            raise AmbiguousAggregateError(
                f"{len(self.excluded)} of {len(self.results)} matches were excluded, so `{attribute}` has two values: "
                f"use `without_excluded.{attribute}` or `with_excluded.{attribute}`"
            )
        return self.without_excluded
