"""Match results, and the append-only results file of a series: a header line, then one line of JSON per match."""

import itertools
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from soccerteam.analysis.plan_usage import PlanUsage
from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically
from soccerteam.core.run_directory import check_identity, complete_identity, lock_directory
from soccerteam.matches.statistics import MatchStatistics, TeamStatistics

FORMAT, VERSION = "soccerteam series", 1
_HEADER_PREFIX = f'{{"format":"{FORMAT}"'.encode()
RESULTS_FILE_NAME, SERIES_PAGE_NAME = "results.jsonl", "series.html"


class MatchResult(msgspec.Struct, frozen=True, kw_only=True):
    """The result of match `number` of a series, as stored in the results file."""

    number: int
    seed: int
    swapped: bool  # the series' left team played on the right
    flags: list[str] = []  # every fault that the match had
    completed: bool = False  # it reached full time with 22 players, so it counts even with flags
    statistics: MatchStatistics | None = None  # by side of the pitch; None if the match left no log
    usage: tuple[PlanUsage | None, PlanUsage | None] = (None, None)  # plan usage, by side of the pitch
    log: str | None = None  # file names in the series' output directory
    page: str | None = None

    @property
    def is_counted(self) -> bool:
        """Whether the match is included in the series' aggregates."""
        return self.completed or not self.flags

    @property
    def teams(self) -> tuple[TeamStatistics, ...]:
        """The statistics of the series' left and right team, in that order even if `swapped`; empty with no log."""
        return (self.statistics.left, self.statistics.right)[:: -1 if self.swapped else 1] if self.statistics else ()

    @property
    def score(self) -> list[int]:
        """The goals of each of `teams`."""
        return [team.goals for team in self.teams]


class ResultsHeader(msgspec.Struct, frozen=True):
    """The first line of a results file."""

    format: str
    version: int
    series: dict[str, str] = {}  # identity entries
    forced_changes: list[str] = []  # changes of identity that `force` accepted


class ResultsFile:
    """A results file that is open for appending, with the results that it held when it was opened."""

    def __init__(self, file: BinaryIO, stored_results: list[MatchResult], forced_changes: list[str]) -> None:
        self._file, self.stored_results, self.forced_changes = file, stored_results, forced_changes

    def append_result(self, result: MatchResult) -> None:
        """Append `result` and synchronise the file to disk."""
        self._file.write(msgspec.json.encode(result) + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())


def create_output_directory(parent: Path, names: tuple[str, str]) -> Path:
    """Create and return a new directory in `parent`, named after the current time and the team `names`."""
    name = "-".join([time.strftime("%Y%m%d-%H%M%S"), *names])
    for attempt in itertools.count(1):
        directory = parent / (name if attempt == 1 else f"{name}-{attempt}")
        with suppress(FileExistsError):
            directory.mkdir(parents=True)
            break
    return directory


def read_results(directory: Path) -> list[MatchResult]:
    """Return the results in `directory`, by match number. For a repeated match, the latest result is used."""
    return _decode_results(directory / RESULTS_FILE_NAME, (directory / RESULTS_FILE_NAME).read_bytes())[1]


@contextmanager
def open_results(directory: Path, identity: dict[str, str], force: bool = False) -> Iterator[ResultsFile]:
    """Lock `directory` and open its results file, to start a series or resume the one with the same `identity`.

    A stored series with another identity raises UserError. With `force` it takes `identity` and records the changes.
    """
    path = directory / RESULTS_FILE_NAME
    if not path.exists() and (conflicts := [*directory.glob("match-[0-9]*"), *directory.glob(SERIES_PAGE_NAME)]):
        raise UserError(f"{conflicts[0]} already exists and is not part of a series; choose another directory")
    with lock_directory(directory, "another series is being played there"):
        identity = complete_identity(identity)
        data = path.read_bytes() if path.exists() else b""
        # at most part of a header
        is_new = b"\n" not in data and _HEADER_PREFIX.startswith(data[: len(_HEADER_PREFIX)])
        header, stored_results = (None, []) if is_new else _decode_results(path, data)
        forced_changes, result_lines = [], b""
        if header and stored_results:
            forced_changes = header.forced_changes + check_identity(directory, header.series, identity, force)
            result_lines = data[data.find(b"\n") + 1 : data.rfind(b"\n") + 1]
        header_line = msgspec.json.encode(ResultsHeader(FORMAT, VERSION, identity, forced_changes)) + b"\n"
        if header_line + result_lines != data:
            write_atomically(path, header_line + result_lines)
        with path.open("ab") as file:
            yield ResultsFile(file, stored_results, forced_changes)


def _decode_results(path: Path, data: bytes) -> tuple[ResultsHeader, list[MatchResult]]:
    header_line, *lines = data.split(b"\n")
    try:
        header = msgspec.json.decode(header_line, type=ResultsHeader)
        if header.format != FORMAT or header.version > VERSION:
            raise UserError(f"{path}: unsupported version {header.version} of format {header.format!r}")
        # Bytes after the last newline are a partial write, left by a killed process or a full disk.
        results = [msgspec.json.decode(line, type=MatchResult) for line in lines[:-1] if line.strip()]
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UserError(f"{path}: not the results of a series, or corrupt: {error}") from error
    latest = {result.number: result for result in results}
    return header, [latest[number] for number in sorted(latest)]
