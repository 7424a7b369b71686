"""One match of a series: running it, flagging its faults, and saving its output files."""

import dataclasses
import gzip
import random
import tempfile
import warnings
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from soccerteam.agents.team import Team
from soccerteam.agents.trace import TRACE_SUFFIX, Trace, load_traces, save_traces
from soccerteam.analysis.plan_usage import measure_plan_usage
from soccerteam.client import launcher
from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.matches import in_process
from soccerteam.matches.flags import (
    FlaggedMatchWarning,
    flag_absences,
    flag_missed_cycles,
    flag_stalls,
    format_hook_flags,
    is_complete,
)
from soccerteam.matches.page import write_match_page
from soccerteam.matches.results import MatchResult
from soccerteam.matches.series import Series
from soccerteam.matches.statistics import match_statistics
from soccerteam.matches.udp.match import NameClashError, UdpMatch
from soccerteam.protocol.gamelog import GameLog, read_decompressed, read_log, write_log


def warm_up(series: Series) -> None:
    """Compile or load the kernels of `series` once, so that all forked workers inherit them."""
    for team in (series.left, series.right):
        if isinstance(team, Team):
            launcher.warm_up_kernels(team)
    if series.in_process:
        in_process.compile_match_kernels(*_get_teams(series, 1), series.trace)


def play_in_process(series: Series, number: int) -> in_process.MatchRecord:
    """Run match `number` of `series` in this process, and return its game log and traces.

    Errors in hooks are counted in `failures`, and reported by a `FlaggedMatchWarning`.
    """
    record = play_seeded_match(series, number)
    if flags := format_hook_flags(record.log.names, record.failures):
        warnings.warn(f"Match {number}: {'; '.join(flags)}", FlaggedMatchWarning, stacklevel=2)
    return record


def seed_global_generators(seed: int) -> None:
    """Seed `random` and `numpy.random`, which users' hooks may draw from."""
    random.seed(seed)
    np.random.seed(random.getrandbits(32))


def play_seeded_match(series: Series, number: int) -> in_process.MatchRecord:
    """Seed the global generators and run match `number` of `series` in process, with no warning about hook errors."""
    seed = series.get_match_seed(number)
    seed_global_generators(seed)
    return in_process.simulate_match(*_get_teams(series, number), seed, series.parse_server_params(), series.trace)


def play_match(series: Series, number: int, output_directory: Path | None) -> MatchResult:
    """Run match `number` of `series` as a worker task, saving its files in `output_directory` if one is given."""
    output_stem = output_directory / f"match-{number:03}" if output_directory else None
    if series.in_process:
        return _run_in_process(series, number, output_stem)
    try:
        return _run_over_udp(series, number, output_stem)
    except NameClashError as clash:  # with the league team's own name known, the other team gets a suffix
        [team] = series.league_teams
        renamed = dataclasses.replace(team, name=clash.name)
        left, right = (renamed if entrant is team else entrant for entrant in (series.left, series.right))
        return _run_over_udp(dataclasses.replace(series, left=left, right=right), number, output_stem)


def create_empty_result(series: Series, number: int, flags: list[str]) -> MatchResult:
    """Return a result with `flags` and no statistics for match `number` of `series`."""
    return MatchResult(
        number=number, seed=series.get_match_seed(number), swapped=series.is_swapped(number), flags=flags
    )


def _get_teams(series: Series, number: int) -> tuple[Team, Team]:
    left, right = series.get_entrants(number)
    assert isinstance(left, Team) and isinstance(right, Team)
    return left, right


def _run_in_process(series: Series, number: int, output_stem: Path | None) -> MatchResult:
    record = play_seeded_match(series, number)
    statistics = match_statistics(record.log)
    completed = is_complete(statistics)
    flags = format_hook_flags(record.log.names, record.failures) + ([] if completed else flag_absences(record.log))
    result = replace(create_empty_result(series, number, flags), statistics=statistics, completed=completed)
    result = _add_plan_usage(result, record.log, record.traces)
    if output_stem is None or not series.keeps_logs:
        return result
    write_log(output_stem.with_suffix(".rcg.gz"), record.log)
    return _save_traces_and_page(result, output_stem, record.log, record.traces)


def _run_over_udp(series: Series, number: int, output_stem: Path | None) -> MatchResult:
    with tempfile.TemporaryDirectory(prefix="soccerteam-", ignore_cleanup_errors=True) as name:
        work_directory = Path(name)
        match = UdpMatch(series, number, work_directory)
        result, log, traces = create_empty_result(series, number, match.play()), _read_server_log(work_directory), []
        if log is None:
            result = replace(result, flags=result.flags or ["the server left no readable log"])
        else:
            result = _evaluate_udp_match(result, match, log)
            try:
                traces = load_traces(work_directory)
            except UserError as error:
                result = replace(result, flags=[*result.flags, str(error)])
            result = _add_plan_usage(result, log, traces)
        if output_stem is None or not (series.keeps_logs or result.flags):
            return result
        outputs = (f"==== {path.stem}\n".encode() + path.read_bytes() for path in sorted(work_directory.glob("*.out")))
        write_atomically(output_stem.with_suffix(".txt"), b"\n".join(outputs))
        if log is None:
            return result
        for suffix in (".rcg", ".rcl"):
            for path in work_directory.glob(f"*{suffix}*"):
                write_atomically(
                    output_stem.with_suffix(f"{suffix}.gz"), gzip.compress(read_decompressed(path), 1, mtime=0)
                )
        return _save_traces_and_page(result, output_stem, log, traces)


def _read_server_log(directory: Path) -> GameLog | None:
    """Return None if the log is missing or unreadable, or if the match never kicked off and so has no score."""
    try:
        log = read_log(next(directory.glob("*.rcg*")))
    except (StopIteration, UserError):
        return None
    return log if log.frames[-1].time > 0 else None


def _evaluate_udp_match(result: MatchResult, match: UdpMatch, log: GameLog) -> MatchResult:
    """Return `result` with the statistics, `completed` and the flags derived from `log`."""
    statistics = match_statistics(log)
    completed = is_complete(statistics) and match.is_log_conclusive
    flags = [*result.flags, *flag_stalls(match.find_stall_cycles(), log)]
    if completed:
        flags += flag_missed_cycles(statistics, match.list_own_teams())
    elif not match.is_aborted:
        flags += flag_absences(log)
    return replace(result, statistics=statistics, completed=completed, flags=flags)


def _add_plan_usage(result: MatchResult, log: GameLog, traces: list[Trace]) -> MatchResult:
    return replace(result, usage=(measure_plan_usage(log, traces, LEFT), measure_plan_usage(log, traces, RIGHT)))


def _save_traces_and_page(result: MatchResult, output_stem: Path, log: GameLog, traces: list[Trace]) -> MatchResult:
    if traces:  # even minimal ones, or `analyse` would regenerate the page without the plans
        save_traces(output_stem.with_suffix(TRACE_SUFFIX), traces)
    write_match_page(output_stem.with_suffix(".html"), log, traces, flags=result.flags)
    return replace(result, log=f"{output_stem.name}.rcg.gz", page=f"{output_stem.name}.html")
