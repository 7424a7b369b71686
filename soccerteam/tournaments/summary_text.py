"""A tournament summary as tables of text, for the command line and the tournament page."""

from collections.abc import Sequence
from typing import NamedTuple

from soccerteam.matches.summary_text import describe_conditions, describe_series
from soccerteam.tournaments.summary import TournamentAggregate, TournamentSummary


class TextTable(NamedTuple):
    """A table whose first two columns are a team's rank and name."""

    title: str
    header: list[str]
    rows: list[list[str]]


def build_standings_tables(summary: TournamentSummary) -> list[TextTable]:
    """Return the standings of `summary`: without the excluded matches, and again with those that have a score."""
    if not (excluded_count := summary.count_excluded()):
        return [_build_standings_table("Standings", summary, summary.without_excluded)]
    match_count = sum(len(series.results) for series in summary.series)
    title = f"Standings without the matches left out ({excluded_count} of {match_count})"
    tables = [_build_standings_table(title, summary, summary.without_excluded)]
    if any(result.score for series in summary.series for result in series.excluded):
        title = "Standings with the matches left out, at the score they had"
        tables.append(_build_standings_table(title, summary, summary.with_excluded))
    return tables


def build_cross_table(summary: TournamentSummary) -> TextTable:
    """Return each team's mean goal difference against each opponent, both in the order of the standings."""
    standings = summary.without_excluded.standings
    names = [standing.name for standing in standings]
    title = "Goal difference a match, row against column"
    if any(len(series.counted) > 1 for series in summary.series):
        title += ", with 95% intervals"
    if summary.count_excluded():
        title += " (* without the matches left out)"
    rows = [
        [str(standing.rank), standing.name, *(_format_cell(summary, standing.name, opponent) for opponent in names)]
        for standing in standings
    ]
    return TextTable(title, ["#", "Team", *names], rows)


def describe_team_faults(summary: TournamentSummary) -> list[str]:
    """Return one line for each team that caused a match of `summary` to be excluded."""
    return [
        f"{name} failed{' and was withdrawn' if name in summary.withdrawn else ''}: {reason}"
        for name, reason in summary.team_faults.items()
    ]


def describe_series_caveats(summary: TournamentSummary) -> list[str]:
    """Return the lines of each series of `summary` that has a flagged match or a forced change."""
    lines = []
    for series in summary.series:
        title = "{} against {}:".format(*series.names)
        if series.excluded and not series.with_excluded.results:
            lines.append(f"{title} no match has a score")
        elif series.flagged or series.forced_changes:
            first_line, *details = [*describe_series(series), *describe_conditions(series)]
            lines += [first_line, *(f"  {line}" for line in details)]
    return lines


def describe_tournament(summary: TournamentSummary) -> str:
    """Return the standings, the cross table and the caveats of `summary`."""
    tables = [*build_standings_tables(summary), build_cross_table(summary)]
    sections = [*map(_format_table, tables), describe_series_caveats(summary), describe_team_faults(summary)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _build_standings_table(title: str, summary: TournamentSummary, aggregate: TournamentAggregate) -> TextTable:
    header = ["#", "Team", "Played", "Won", "Drawn", "Lost", "Goals", "Difference", "Points", "Rating"]
    rows = []
    for standing in aggregate.standings:
        record, rating = standing.record, aggregate.ratings.get(standing.name)
        counts = [record.played, record.wins, record.draws, record.losses]
        goals = [f"{record.goals_for} : {record.goals_against}", f"{record.goal_difference:+}"]
        cells = [standing.rank, standing.name, *counts, *goals, record.points, "-" if rating is None else round(rating)]
        rows.append([str(cell) for cell in cells])
    if summary.count_excluded():
        header.append("Left out")
        for row, standing in zip(rows, aggregate.standings, strict=True):
            row.append(str(summary.count_excluded(standing.name)))
    return TextTable(title, header, rows)


def _format_cell(summary: TournamentSummary, name: str, opponent: str) -> str:
    if name == opponent:
        return ""
    difference, margin = summary.without_excluded.get_goal_difference(name, opponent)
    text = "no match" if difference is None else f"{difference:+.2f}" + ("" if margin is None else f" ± {margin:.2f}")
    return text + ("*" if summary.count_excluded(name, opponent) else "")


def _format_table(table: TextTable) -> list[str]:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def format_row(cells: Sequence[str]) -> str:
        rank, name, *values = cells
        return "  ".join([rank.rjust(widths[0]), name.ljust(widths[1]), *map(str.rjust, values, widths[2:])]).rstrip()

    return [table.title, *map(format_row, rows)]
