"""The game log (.rcg) and the command log (.rcl), written during the match and named after its result."""

import gzip
import itertools
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, cast

from soccerteam.core.records import Array
from soccerteam.game.modes import Mode
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.parameters import ParameterValues
from soccerteam.protocol.rcg.writer import GameLogWriter


class ServerLogFile:
    """One log file. `kind` is game or text, as in the option names. Only a fixed name overwrites an existing file."""

    def __init__(self, options: ParameterValues, kind: str, suffix: str) -> None:
        level = options[f"{kind}_log_compression"]
        self._has_fixed_name, self._is_dated = options[f"{kind}_log_fixed"], options[f"{kind}_log_dated"]
        self._directory, self._suffix = Path(options[f"{kind}_log_dir"]).expanduser(), suffix + ".gz" * (level > 0)
        self._directory.mkdir(parents=True, exist_ok=True)
        fixed_name = options[f"{kind}_log_fixed_name"] + self._suffix
        self._path = self._directory / fixed_name if self._has_fixed_name else self._create_unique_file("incomplete")
        self.file = cast(IO[bytes], gzip.open(self._path, "wb", level) if level else self._path.open("wb"))  # noqa: SIM115

    def _create_unique_file(self, stem: str) -> Path:
        """Create an empty file named `stem`, with a numeric suffix if that name exists, and return its path."""
        numbered: Iterator[str] = (f"{stem}-{number}" for number in itertools.count(2))
        for name in itertools.chain([stem], numbered):
            try:
                (self._directory / f"{name}{self._suffix}").touch(exist_ok=False)
                break
            except FileExistsError:
                continue
        return self._directory / f"{name}{self._suffix}"

    def close(self, date: str, result: str) -> Path:
        """Close the file, rename it after `date` and `result` unless its name is fixed, and return its path."""
        self.file.close()
        return (
            self._path
            if self._has_fixed_name
            else self._path.replace(self._create_unique_file(date * self._is_dated + result))
        )


class ServerLogs:
    """The game log and the command log, each enabled by its server option."""

    def __init__(self, options: ParameterValues) -> None:
        self._options, self.start_time = options, time.localtime()
        self._game_log: ServerLogFile | None = None
        self._text_log: ServerLogFile | None = None
        self._pending_lines: list[str] = []
        self._has_time_over = False

    def open(self, parameters: Sequence[str]) -> None:
        """Create the enabled logs; the game log begins with the `parameters` messages."""
        if self._options["game_logging"]:
            self._game_log = ServerLogFile(self._options, "game", ".rcg")
            self._writer = GameLogWriter(self._game_log.file, parameters, self._options["game_log_version"])
        if self._options["text_logging"]:
            self._text_log = ServerLogFile(self._options, "text", ".rcl")

    def add_command_line(self, time: int, stoppage: int, text: str) -> None:
        """Add `text` to the command log at `time` and `stoppage`, as one line even if it contains newlines."""
        if self._text_log:
            self._pending_lines.append(f"{time},{stoppage}\t{text}".replace("\n", " ") + "\n")

    def add_message(self, text: str) -> None:
        """Write `text` as one line of the game log."""
        if self._game_log:
            self._game_log.file.write(f"{text}\n".encode("latin-1"))

    def add_step(self, frames: Array[Frame], mode: int, team_names: Sequence[str]) -> None:
        """Write `frames` to the game log, and flush. before_kick_off is omitted, and time_over is written once."""
        if self._game_log and mode != Mode.BEFORE_KICK_OFF and not (mode == Mode.TIME_OVER and self._has_time_over):
            self._writer.write_frames(frames, team_names)
            self._has_time_over |= mode == Mode.TIME_OVER
        self._flush()

    def _flush(self) -> None:
        if self._text_log:
            self._text_log.file.write("".join(self._pending_lines).encode("latin-1"))
            self._pending_lines.clear()
        for log in (self._game_log, self._text_log):
            if log and not isinstance(log.file, gzip.GzipFile):
                log.file.flush()

    def close(self, last_frame: Frame, team_names: Sequence[str], result: str) -> list[Path]:
        """Finish the logs with `last_frame`, name them after `result`, and return their paths."""
        self._flush()
        if self._game_log:
            self._writer.write_result(last_frame, team_names, time.strftime("%Y%m%d%H%M", self.start_time))
        date = time.strftime(self._options["log_date_format"], self.start_time)
        return [log.close(date, result) for log in (self._game_log, self._text_log) if log]
