"""Analysing log files: their statistics, and a page for each."""

from collections.abc import Sequence
from pathlib import Path

from soccerteam.agents.trace import TRACE_SUFFIX, Trace, load_traces
from soccerteam.matches.page import write_match_page
from soccerteam.matches.statistics import match_statistics
from soccerteam.protocol.gamelog import read_log
from soccerteam.reports.forecast import scout_log
from soccerteam.reports.formats import LogAnalysis
from soccerteam.reports.scouting_page import write_scouting_page

LOG_SUFFIXES = (".gz", ".rcg", ".json")


def analyse_log(
    path: Path, page: Path | None, trace: Path | None = None, force: bool = False, forecast: bool = False
) -> LogAnalysis:
    """Analyse the log at `path`, with scouting if `forecast`, and write its page to `page` if given.

    `trace` defaults to the trace file next to the log, if one exists. `force` overwrites a file that is not a page.
    """
    log = read_log(path)
    if page:
        write_match_page(page, log, load_log_traces(trace, log_path=path), force)
    if not forecast:
        return LogAnalysis(path, match_statistics(log), page)
    scouting_results = scout_log(log)
    if page:
        write_scouting_page(get_scouting_page_path(page), log.names, scouting_results, force)
    return LogAnalysis(path, match_statistics(log), page, tuple(team.error_totals for team in scouting_results))


def get_scouting_page_path(page: Path) -> Path:
    """Return the path of the scouting report that accompanies the match page `page`."""
    return page.with_suffix(".scouting.html")


def choose_page_paths(logs: Sequence[Path], output: Path | None) -> list[Path]:
    """Return a unique page path for each of `logs`: next to the log, or in the directory `output`.

    For one log, `output` may be the path of the page.
    """
    if output and output.suffix.lower() == ".html" and len(logs) == 1:
        return [output]
    if output:
        output.mkdir(parents=True, exist_ok=True)
    pages: dict[Path, None] = {}
    for log in logs:
        directory, copy_number = output or log.parent, 1
        page = directory / f"{_get_log_stem(log)}.html"
        while page in pages or page.stem.endswith(".scouting"):  # reserved for scouting reports
            copy_number += 1
            page = directory / f"{_get_log_stem(log)}-{copy_number}.html"
        pages[page] = None
    return list(pages)


def _get_log_stem(log: Path) -> str:
    while log.suffix.lower() in LOG_SUFFIXES:
        log = log.with_suffix("")
    return log.name


def load_log_traces(trace_path: Path | None, log_path: Path) -> list[Trace]:
    """Load the traces at `trace_path`, or else those of the trace file next to `log_path`, if one exists."""
    default_path = log_path.with_name(_get_log_stem(log_path) + TRACE_SUFFIX)
    return load_traces(trace_path or default_path) if trace_path or default_path.exists() else []
