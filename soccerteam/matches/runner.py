"""Running a series of matches on worker processes."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from soccerteam.agents.team import Team
from soccerteam.core.executor import Executor
from soccerteam.core.signals import exit_on_signals
from soccerteam.core.workers import TaskFailure, distribute
from soccerteam.matches.flags import FlaggedMatchWarning
from soccerteam.matches.results import SERIES_PAGE_NAME, MatchResult, ResultsFile, open_results
from soccerteam.matches.series import Series
from soccerteam.matches.series_page import SeriesPageEntry, write_series_page
from soccerteam.matches.single import create_empty_result, play_match, warm_up
from soccerteam.matches.summary import SeriesSummary
from soccerteam.matches.summary_text import describe_conditions, describe_exclusions, describe_flags, describe_series
from soccerteam.matches.udp.match import isolate_match
from soccerteam.matches.udp.network import isolate_network

IN_PROCESS_TIME_LIMIT = 600.0  # default seconds per match; over UDP, a hang is detected from the server's log instead


class SeriesRun:
    """The results of `series` so far: the counted ones in `results_file`, if there is one, and those recorded since."""

    def __init__(self, series: Series, results_file: ResultsFile | None) -> None:
        self.series, self._results_file = series, results_file
        self.stored_results = results_file.stored_results if results_file else []  # excluded ones too
        self.results = [
            stored for stored in self.stored_results if 1 <= stored.number <= series.count and stored.is_counted
        ]

    @property
    def pending_numbers(self) -> list[int]:
        """The numbers of the matches that are not in `results`, ascending."""
        return sorted(set(range(1, self.series.count + 1)) - {result.number for result in self.results})

    def record_result(self, number: int, task_result: MatchResult | TaskFailure) -> MatchResult:
        """Save and return the result of match `number`. A TaskFailure becomes a flagged result with no score."""
        if isinstance(task_result, TaskFailure):
            task_result = create_empty_result(self.series, number, [task_result.reason])
        self.results.append(task_result)
        if self._results_file:
            self._results_file.append_result(task_result)
        return task_result

    def build_summary(self) -> SeriesSummary:
        """Return the summary of `results`."""
        series, results = self.series, sorted(self.results, key=lambda result: result.number)
        left, right = (not series.in_process and isinstance(team, Team) for team in (series.left, series.right))
        forced_changes = self._results_file.forced_changes if self._results_file else []
        return SeriesSummary(get_played_names(series, results), results, (left, right), forced_changes)


def play_series(
    series: Series,
    folder: Path | None = None,
    crew: Executor = Executor(),  # noqa: B008 (it is frozen)
    on_result: Callable[[MatchResult], object] = lambda result: None,
    force: bool = False,
) -> SeriesSummary:
    """Run `series` on the executor `crew`, and return its summary. Call it from the main thread.

    With `folder`, the output directory, each result is saved as it arrives and the series can be resumed. `on_result`
    is called for every result, stored ones first. Excluded matches are run again.

    If any match is flagged, a `FlaggedMatchWarning` states the flags and the aggregates. `force` resumes a series whose
    identity has changed, and `SeriesSummary.forced_changes` then lists the changes.
    """
    with exit_on_signals(), ExitStack() as stack:
        results_file = stack.enter_context(open_results(folder, series.compute_identity(), force)) if folder else None
        run = SeriesRun(series, results_file)
        for result in run.results:
            on_result(result)
        # Cluster workers may not share this file system.
        task = partial(play_match, series, output_directory=None if crew.cluster_address else folder)
        finished = limit_workers(crew, series).map_unordered(
            task, run.pending_numbers, partial(warm_up, series), get_time_limit(series)
        )
        for number, task_result in stack.enter_context(closing(finished)):
            on_result(run.record_result(number, task_result))
    summary = run.build_summary()
    if folder and series.count > 1:
        write_summary_page(folder / SERIES_PAGE_NAME, summary)
    if summary.flagged:
        lines = [*describe_flags(summary), *describe_series(summary), *describe_conditions(summary)]
        warnings.warn("\n".join(lines), FlaggedMatchWarning, stacklevel=2)
    return summary


def get_time_limit(series: Series) -> float | None:
    """Return the time limit of each match of `series` in seconds, or None for no limit."""
    return series.time_limit or (IN_PROCESS_TIME_LIMIT if series.in_process else None)


def get_played_names(series: Series, results: Iterable[MatchResult]) -> tuple[str, str]:
    """Return the names of the teams of `series`. With a league team, they are the server's, from any of `results`."""
    teams = next((result.teams for result in results if result.teams), None)
    return (teams[0].name, teams[1].name) if teams and series.league_teams else series.names


def limit_workers(executor: Executor, series: Series) -> Executor:
    """Return `executor`, with one local worker if the matches of `series` would otherwise queue for the same ports."""
    if series.league_teams and not executor.cluster_address and not can_isolate(series):
        return replace(executor, worker_count=1)
    return executor


def can_isolate(series: Series | None = None) -> bool:
    """Return whether a match of `series`, or else any match, can have its own network namespace on this machine."""
    task = partial(isolate_match, series) if series else isolate_network
    return dict(distribute(lambda _: task(), [0], workers=1))[0] is True


def write_summary_page(path: Path, summary: SeriesSummary) -> None:
    """Write the series page of `summary` to `path`."""
    entries = [
        SeriesPageEntry(
            number=result.number,
            statistics=result.statistics,
            swapped=result.swapped,
            flag="; ".join(result.flags),
            completed=result.completed,
            page=result.page or "",
        )
        for result in summary.results
    ]
    notes = [*describe_exclusions(summary), *describe_conditions(summary)]
    write_series_page(path, summary.names, entries, summary.without_excluded.margin, notes=notes)
