"""Standings by the points and tie-breaks of the RoboCup 2D league, as librcsc's table printer lists them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from soccerteam.matches.summary import SeriesAggregate

WIN_POINTS, DRAW_POINTS = 3, 1


class TeamRecord(NamedTuple):
    """One team's totals over some matches."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    goals_for: int = 0
    goals_against: int = 0

    @property
    def played(self) -> int:
        """The number of matches."""
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> int:
        """The league points."""
        return WIN_POINTS * self.wins + DRAW_POINTS * self.draws

    @property
    def goal_difference(self) -> int:
        """The total goal difference."""
        return self.goals_for - self.goals_against


HeadToHead = Mapping[str, Mapping[str, TeamRecord]]  # indexed [team][opponent]


@dataclass(frozen=True)
class Standing:
    """One row of the standings. Teams that no tie-break separates have equal `rank`, counted from 1."""

    rank: int
    name: str
    record: TeamRecord


def build_head_to_head(aggregates: Mapping[tuple[str, str], SeriesAggregate]) -> HeadToHead:
    """Return each team's record against each opponent. `aggregates` is keyed by the names of each series."""
    records: dict[str, dict[str, TeamRecord]] = {}
    for (left, right), aggregate in aggregates.items():
        wins, draws, losses = aggregate.record
        left_goals, right_goals = (sum(score[index] for score in aggregate.scores) for index in (0, 1))
        records.setdefault(left, {})[right] = TeamRecord(wins, draws, losses, left_goals, right_goals)
        records.setdefault(right, {})[left] = TeamRecord(losses, draws, wins, right_goals, left_goals)
    return records


def compute_standings(head_to_head: HeadToHead) -> list[Standing]:
    """Return the standings of the teams in `head_to_head`, best first. A team with no match is last."""
    totals = {name: _sum_records(records.values()) for name, records in head_to_head.items()}
    standings: list[Standing] = []
    for group in _rank_teams(sorted(totals), head_to_head, totals):
        rank = len(standings) + 1
        standings += [Standing(rank, name, totals[name]) for name in group]
    return standings


def _sum_records(records: Iterable[TeamRecord]) -> TeamRecord:
    return TeamRecord(*map(sum, zip(*records, strict=True)))


def _rank_teams(names: Sequence[str], head_to_head: HeadToHead, totals: Mapping[str, TeamRecord]) -> list[list[str]]:
    """Return `names` as groups of tied teams, best first.

    The first criterion that differs splits off the best teams. Both parts then restart from the first criterion.
    """
    criteria = {}
    for name in names:
        records = [head_to_head[name][opponent] for opponent in names if opponent != name]
        total, mutual = totals[name], _sum_records(records)
        criteria[name] = (
            total.played > 0,
            total.points,
            all(record.wins > record.losses for record in records),
            total.goal_difference,
            mutual.goal_difference,
            total.goals_for,
            mutual.goals_for,
        )
    for values in zip(*criteria.values(), strict=True):
        best = [name for name, value in zip(names, values, strict=True) if value == max(values)]
        if rest := [name for name in names if name not in best]:
            return _rank_teams(best, head_to_head, totals) + _rank_teams(rest, head_to_head, totals)
    return [list(names)]
