"""Running a round robin: the matches of all its series share one executor."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.core.run_directory import lock_directory
from soccerteam.core.signals import exit_on_signals
from soccerteam.matches.entrants import StartScript
from soccerteam.matches.results import SERIES_PAGE_NAME, MatchResult, open_results
from soccerteam.matches.runner import SeriesRun, get_time_limit, limit_workers, write_summary_page
from soccerteam.matches.series import Series
from soccerteam.matches.single import create_empty_result, play_match, warm_up
from soccerteam.matches.summary import SeriesSummary
from soccerteam.tournaments.faults import FaultTracker
from soccerteam.tournaments.page import write_tournament_page
from soccerteam.tournaments.schedule import get_series_directory_name
from soccerteam.tournaments.summary import TOURNAMENT_PAGE_NAME, TournamentSummary
from soccerteam.web.page_writer import GENERATOR_TAG, check_overwrite


class ScheduledMatch(NamedTuple):
    """Match `number` of `run`."""

    run: SeriesRun
    number: int


def play_tournament(
    schedule: Sequence[Series],
    output_directory: Path,
    executor: Executor = Executor(),  # noqa: B008 (it is frozen)
    on_result: Callable[[Series, MatchResult], object] = lambda series, result: None,
    force: bool = False,
) -> TournamentSummary:
    """Run the series of `schedule` on `executor`, write the pages and return the summary. Call it from the main thread.

    Each series is saved in a subdirectory of `output_directory`, and resumed as by `play_series` with `force`. All
    identities are checked before any match starts. `on_result` is called for every result, stored ones first.
    """
    page_path, tracker = output_directory / TOURNAMENT_PAGE_NAME, FaultTracker()
    check_overwrite(page_path, GENERATOR_TAG, force)

    def report_result(series: Series, result: MatchResult) -> None:
        tracker.record_result(series, result)
        on_result(series, result)

    with exit_on_signals(), ExitStack() as stack:
        stack.enter_context(lock_directory(output_directory, "another tournament is being played there"))
        runs = []
        for series in schedule:
            directory = output_directory / get_series_directory_name(series.names)
            results_file = stack.enter_context(open_results(directory, series.compute_identity(), force))
            runs.append(SeriesRun(series, results_file))
        for run in runs:
            for result in run.results:
                report_result(run.series, result)
        for group_executor, timeout, group in _group_runs(runs, executor):
            # A withdrawal restarts the executor: that cancels the queued matches, on a cluster too.
            while matches := _list_pending_matches(group, tracker):
                _play_matches(matches, output_directory, group_executor, timeout, tracker, report_result)
        summaries = [_finish_series(run, output_directory, tracker) for run in runs]
        summary = TournamentSummary(summaries, dict(sorted(tracker.team_faults.items())), sorted(tracker.withdrawn))
        write_tournament_page(page_path, summary, force)
    return summary


def _group_runs(runs: Sequence[SeriesRun], executor: Executor) -> list[tuple[Executor, float | None, list[SeriesRun]]]:
    """Group `runs` by executor and timeout in seconds. In-process series come first, since they are the fastest."""
    groups: dict[tuple[Executor, float | None], list[SeriesRun]] = {}
    for run in sorted(runs, key=lambda run: not run.series.in_process):
        groups.setdefault((limit_workers(executor, run.series), get_time_limit(run.series)), []).append(run)
    return [(*key, group) for key, group in groups.items()]


def _list_pending_matches(runs: Sequence[SeriesRun], tracker: FaultTracker) -> list[ScheduledMatch]:
    """Return the matches to play, round by round.

    Those that an earlier run excluded come last, so that a reproducible crash cannot block the others on each resume.
    """
    matches: list[tuple[bool, ScheduledMatch]] = []
    for run in runs:
        if not tracker.get_stop_reason(run.series):
            stored_numbers = {result.number for result in run.stored_results}
            matches += [(number in stored_numbers, ScheduledMatch(run, number)) for number in run.pending_numbers]
    return [match for _, match in sorted(matches, key=lambda item: (item[0], item[1].number))]


def _play_matches(
    matches: Sequence[ScheduledMatch],
    output_directory: Path,
    executor: Executor,
    timeout: float | None,
    tracker: FaultTracker,
    report_result: Callable[[Series, MatchResult], None],
) -> None:
    """Play `matches` until all have ended, or `tracker` stops a series that still has one."""
    runs = list(dict.fromkeys(match.run for match in matches))
    # Cluster workers may not share this file system.
    task_directory = None if executor.cluster_address else output_directory
    task = partial(_play_match, [(run.series, number) for run, number in matches], task_directory)
    warm_up_task = partial(_warm_up_teams, [run.series for run in runs])
    with closing(executor.map_unordered(task, range(len(matches)), warm_up_task, timeout)) as finished:
        for task_id, task_result in finished:
            run, number = matches[task_id]
            report_result(run.series, run.record_result(number, task_result))
            if any(tracker.get_stop_reason(run.series) and run.pending_numbers for run in runs):
                return


def _play_match(matches: Sequence[tuple[Series, int]], output_directory: Path | None, task_id: int) -> MatchResult:
    """Run `matches[task_id]`. A script that cannot be executed flags the match instead of ending the tournament."""
    series, number = matches[task_id]
    directory = output_directory and output_directory / get_series_directory_name(series.names)
    try:
        return play_match(series, number, directory)
    except UserError as error:
        for entrant in series.get_entrants(number):
            if isinstance(entrant, StartScript) and any(f" {entrant.path}{end}" in str(error) for end in ": "):
                return create_empty_result(series, number, [f"{entrant.name} cannot be started: {error}"])
        raise


def _warm_up_teams(schedule: Sequence[Series]) -> None:
    """Warm up enough of `schedule` to cover each team on each transport."""
    covered: set[tuple[str, bool]] = set()
    for series in schedule:
        if not covered.issuperset(keys := [(name, series.in_process) for name in series.names]):
            warm_up(series)
            covered.update(keys)


def _finish_series(run: SeriesRun, output_directory: Path, tracker: FaultTracker) -> SeriesSummary:
    """Write the page of `run` and return its summary, in which the matches that were not played are excluded."""
    flags = [f"not played: {tracker.get_stop_reason(run.series)}"]
    run.results += [create_empty_result(run.series, number, flags) for number in run.pending_numbers]
    summary = replace(run.build_summary(), names=run.series.names)  # the names on the server may not be unique
    write_summary_page(output_directory / get_series_directory_name(summary.names) / SERIES_PAGE_NAME, summary)
    return summary
