"""Statistics as text: a table, JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import msgspec

from soccerteam.matches.statistics import STATISTIC_TITLES, MatchStatistics, TeamStatistics
from soccerteam.reports.forecast_errors import (
    HORIZONS,
    SUMMARY_KEYS,
    ErrorTotals,
    compute_mean_errors,
    summarise_errors,
)

SIDE_NAMES = ("left", "right")
UNAVAILABLE_CELL = "n/a"
TOTAL_STATISTICS = ("kicks", "restarts", "goals", "fouls", "catches", "offsides")  # summed over both teams
# Cells that a spreadsheet would evaluate as a formula, or convert to a number, a date or a boolean.
NEEDS_ESCAPE_PATTERN = re.compile(
    r"\s*[=+\-@].*|[\t\r].*|[\d\s.,:/eE%+-]*\d[\d\s.,:/%]*|true|false", re.DOTALL | re.IGNORECASE
)


class LogAnalysis(NamedTuple):
    """The analysis of one log file, with the path of its page if one was written."""

    log: Path
    statistics: MatchStatistics
    page: Path | None
    error_totals: tuple[ErrorTotals, ...] = ()  # of the left and the right team's forecasts, if requested


def format_json(analyses: Sequence[LogAnalysis]) -> str:
    """Return `analyses` as one line of JSON."""
    matches = []
    for log, statistics, page, error_totals in analyses:
        match = {"log": str(log), "page": page and str(page), **msgspec.to_builtins(statistics)}
        forecast = {
            side: compute_mean_errors([team_totals])
            for side, team_totals in zip(SIDE_NAMES, error_totals, strict=False)
        }
        matches.append(match | {"totals": _compute_totals(statistics)} | ({"forecast": forecast} if forecast else {}))
    all_totals = _collect_error_totals(analyses)
    overall = {**summarise_errors(all_totals), "forecast": compute_mean_errors(all_totals)} if all_totals else {}
    return json.dumps({"matches": matches, **overall}) + "\n"


def format_csv(analyses: Sequence[LogAnalysis]) -> str:
    """Return `analyses` as CSV, with a row for each team of each match."""
    text = io.StringIO()
    writer, forecast_columns = csv.writer(text), SUMMARY_KEYS if _collect_error_totals(analyses) else ()
    writer.writerow(
        [
            "log",
            "side",
            "team",
            "opponent",
            "cut_short",
            "steps",
            "play_on_cycles",
            *STATISTIC_TITLES,
            *forecast_columns,
            "first_cycle",
        ]
    )
    for log, match, _, error_totals in analyses:
        for side_index, (team, opponent) in enumerate([(match.left, match.right), (match.right, match.left)]):
            labels = str(log), SIDE_NAMES[side_index], team.name, opponent.name
            cells = [f"'{cell}" if NEEDS_ESCAPE_PATTERN.fullmatch(cell) else cell for cell in labels]
            values = [getattr(team, name) for name in STATISTIC_TITLES]
            errors = summarise_errors([error_totals[side_index]]).values() if error_totals else ()
            writer.writerow(
                [*cells, int(match.cut_short), match.steps, match.play_on_cycles, *values, *errors, match.first_cycle]
            )
    return text.getvalue()


def format_table(analyses: Sequence[LogAnalysis]) -> str:
    """Return `analyses` as a text table: both teams' statistics for one match, or a row per match for several."""
    table = _format_single_match(analyses[0].statistics) if len(analyses) == 1 else _format_multiple_matches(analyses)
    return table + _format_forecast_errors(analyses)


def _collect_error_totals(analyses: Sequence[LogAnalysis]) -> list[ErrorTotals]:
    return [team_totals for analysis in analyses for team_totals in analysis.error_totals]


def _format_forecast_errors(analyses: Sequence[LogAnalysis]) -> str:
    """Return a table of errors by team name, pooled over `analyses`."""
    teams: dict[str, list[ErrorTotals]] = {}
    for _, match, _, error_totals in analyses:
        for team, team_totals in zip((match.left, match.right), error_totals, strict=False):
            teams.setdefault(_sanitise_name(team), []).append(team_totals)
    rows = [
        [f"{name}, {method}", *(f"{error:.2f}" for error in errors)]
        for name, error_totals in teams.items()
        for method, errors in compute_mean_errors(error_totals).items()
    ]
    if not rows:
        return "There is too little open play to forecast.\n" if teams else ""
    return "\n" + _align_columns([["Forecast error, in metres", *(f"{cycles} cycles" for cycles in HORIZONS)], *rows])


def _format_single_match(match: MatchStatistics) -> str:
    rows = [["", _sanitise_name(match.left), _sanitise_name(match.right)]]
    teams = msgspec.structs.asdict(match.left), msgspec.structs.asdict(match.right)
    rows += [
        [title, *(UNAVAILABLE_CELL if team[name] is None else str(team[name]) for team in teams)]
        for name, title in STATISTIC_TITLES.items()
    ]
    duration = f"{match.steps} steps, {match.play_on_cycles} of them in play_on"
    return f"{_align_columns(rows)}{duration}{_describe_coverage(match)}\n"


def _describe_coverage(match: MatchStatistics) -> str:
    """Return a suffix that says which part of the match the log covers, or "" for a whole match."""
    start = " (from cycle {}, at {} : {})".format(match.first_cycle, *match.initial_goals)
    return start * match.is_excerpt + " (cut short)" * match.cut_short


def _format_multiple_matches(analyses: Sequence[LogAnalysis]) -> str:
    rows = [["Match", "Steps", "In play", *(STATISTIC_TITLES[name] for name in TOTAL_STATISTICS)]]
    values, whole_match_values = [], []
    for match in (analysis.statistics for analysis in analyses):
        values.append([match.steps, match.play_on_cycles, *_compute_totals(match).values()])
        result = f"{_sanitise_name(match.left)} {match.left.goals} : {match.right.goals} {_sanitise_name(match.right)}"
        rows.append([result + _describe_coverage(match), *map(str, values[-1])])
        if not _describe_coverage(match):
            whole_match_values.append(values[-1])
    summaries: list[tuple[str, Callable[[Sequence[int]], float], list[list[int]]]]
    summaries = [("Mean", fmean, values), ("Standard deviation", stdev, values)]
    if 0 < len(whole_match_values) < len(values):
        summaries.append(("Mean of whole matches", fmean, whole_match_values))
    for title, summary, sample in summaries:
        rows.append([title, *(f"{summary(column):.1f}" for column in zip(*sample, strict=True))])
    return _align_columns(rows)


def _compute_totals(match: MatchStatistics) -> dict[str, int]:
    return {name: round(match.get_total(name)) for name in TOTAL_STATISTICS}


def _sanitise_name(team: TeamStatistics) -> str:
    """Return the name of `team` with non-printable characters replaced, so that it is safe for a terminal."""
    return "".join(character if character.isprintable() else "?" for character in team.name) or "(no team)"


def _align_columns(rows: list[list[str]]) -> str:
    first_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "".join("  ".join([row[0].ljust(first_width), *map(str.rjust, row[1:], widths)]) + "\n" for row in rows)
