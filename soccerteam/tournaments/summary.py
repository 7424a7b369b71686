"""Aggregate results of a tournament."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from soccerteam.matches.results import SERIES_PAGE_NAME
from soccerteam.matches.summary import SeriesAggregate, SeriesSummary
from soccerteam.tournaments.ratings import compute_ratings
from soccerteam.tournaments.schedule import get_series_directory_name
from soccerteam.tournaments.standings import HeadToHead, Standing, build_head_to_head, compute_standings

TOURNAMENT_PAGE_NAME = "tournament.html"


@dataclass(frozen=True)
class TournamentAggregate:
    """The standings, ratings and cross table of `aggregates`, which is keyed by the names of each series."""

    aggregates: Mapping[tuple[str, str], SeriesAggregate]

    @cached_property
    def head_to_head(self) -> HeadToHead:
        """Each team's record against each opponent."""
        return build_head_to_head(self.aggregates)

    @cached_property
    def standings(self) -> list[Standing]:
        """The standings, best first."""
        return compute_standings(self.head_to_head)

    @cached_property
    def ratings(self) -> dict[str, float]:
        """The rating of each team that has a match."""
        return compute_ratings(self.head_to_head)

    def get_goal_difference(self, name: str, opponent: str) -> tuple[float | None, float | None]:
        """Return the mean goal difference of `name` against `opponent` and its 95% margin; None if undefined."""
        aggregate = self.aggregates.get((name, opponent)) or self.aggregates[opponent, name]
        record = self.head_to_head[name][opponent]
        return record.goal_difference / record.played if record.played else None, aggregate.margin


@dataclass(frozen=True)
class TournamentSummary:
    """The summary of each series of a tournament, and the faults of its teams."""

    series: Sequence[SeriesSummary]
    team_faults: Mapping[str, str] = field(default_factory=dict)  # by team, the last excluded match that it caused
    withdrawn: Sequence[str] = ()  # teams whose remaining matches were not played

    @cached_property
    def without_excluded(self) -> TournamentAggregate:
        """The aggregate of the counted matches."""
        return TournamentAggregate({series.names: series.without_excluded for series in self.series})

    @cached_property
    def with_excluded(self) -> TournamentAggregate:
        """The aggregate of all matches that have a score, with an excluded match at its last score."""
        return TournamentAggregate({series.names: series.with_excluded for series in self.series})

    @property
    def is_flagged(self) -> bool:
        """Whether any match has a flag."""
        return any(series.flagged for series in self.series)

    def count_excluded(self, *names: str) -> int:
        """Return the number of excluded matches in the series that have all the teams in `names`."""
        return sum(len(series.excluded) for series in self.series if set(names) <= set(series.names))

    def to_dict(self, output_directory: Path) -> dict[str, Any]:
        """Return the summary under the keys of `soccerteam tournament --json`, with paths in `output_directory`."""
        excluded_count = self.count_excluded()
        return {
            "standings": self._encode_standings(self.without_excluded),
            "excluded": excluded_count,
            "with_excluded": {"standings": self._encode_standings(self.with_excluded)} if excluded_count else None,
            "failed": [
                {"name": name, "reason": reason, "withdrawn": name in self.withdrawn}
                for name, reason in self.team_faults.items()
            ],
            "series": [
                _encode_series(series, output_directory / get_series_directory_name(series.names))
                for series in self.series
            ],
            "folder": str(output_directory),
            "page": str(output_directory / TOURNAMENT_PAGE_NAME),
        }

    def _encode_standings(self, aggregate: TournamentAggregate) -> list[dict[str, Any]]:
        return [
            {
                "rank": standing.rank,
                "name": standing.name,
                "played": standing.record.played,
                "points": standing.record.points,
                **standing.record._asdict(),
                "goal_difference": standing.record.goal_difference,
                "rating": aggregate.ratings.get(standing.name),
                "excluded": self.count_excluded(standing.name),
            }
            for standing in aggregate.standings
        ]


def _encode_series(series: SeriesSummary, directory: Path) -> dict[str, Any]:
    logs = [result.log and str(directory / result.log) for result in series.counted]
    return {**series.to_dict(), "folder": str(directory), "logs": logs, "page": str(directory / SERIES_PAGE_NAME)}
