"""A complete game log (.rcg), and its file I/O."""

import codecs
import gzip
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically
from soccerteam.core.records import Array
from soccerteam.game.modes import Mode
from soccerteam.game.params import Game
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.parameters import format_parameter_messages
from soccerteam.protocol.rcg.binary_reader import detect_binary_version, read_binary_log
from soccerteam.protocol.rcg.builder import GameLogBuilder, LogContent
from soccerteam.protocol.rcg.json_reader import read_json_log
from soccerteam.protocol.rcg.text_reader import read_text_log
from soccerteam.protocol.rcg.writer import LOG_VERSION, GameLogWriter

MAX_LOG_BYTES = 600_000_000  # uncompressed; a match has about 23,000,000 as text, and 55,000,000 as JSON
GZIP_MAGIC = b"\x1f\x8b"
CHUNK_BYTES = 1 << 20
JSON_START_PATTERN = re.compile(rb"\s*(?:ULG6|JSON)?\s*(?=\[)")  # rcssserver 17 and 18 write these header lines


@dataclass(frozen=True, eq=False)
class GameLog:
    """The team names, parameters and frames of one match."""

    names: tuple[str, str]  # left and right; empty for a team that never joined
    game: Game
    frames: Array[Frame]  # at least one
    cut_short: bool = False  # whether the log is truncated before the end of the match
    omitted: LogContent = LogContent.NONE  # what the log's format lacks; those fields of `frames` are 0


def write_log(path: Path, log: GameLog, version: int = LOG_VERSION) -> None:
    """Write `log` to `path` as a text log of `version` 4 to 6, gzipped if the suffix is .gz."""
    buffer = io.BytesIO()
    writer = GameLogWriter(buffer, format_parameter_messages(log.game), version)
    writer.write_frames(log.frames, log.names)
    if not log.cut_short:
        writer.write_result(log.frames[-1], log.names)
    data = buffer.getvalue()
    write_atomically(path, gzip.compress(data, compresslevel=1, mtime=0) if path.suffix == ".gz" else data)


def read_log(path: Path) -> GameLog:
    """Read the log at `path`: version 1 to 6 or JSON, gzipped or not. The format is detected from the content."""
    try:
        builder = _parse_log(read_decompressed(path))
    except ValueError as error:
        raise UserError(f"{path}: {error}") from error
    if builder.frame_count == 0:
        raise UserError(f"{path}: contains no step of a match")
    frames = builder.build_frames()
    cut_short = builder.is_truncated or bool(frames[-1].mode != Mode.TIME_OVER)
    return GameLog(builder.team_names, builder.game, frames, cut_short, builder.omitted)


def read_decompressed(path: Path) -> bytes:
    """Return the content of `path`, decompressed if gzipped. A truncated archive gives the data up to that point."""
    content = io.BytesIO()
    with path.open("rb") as raw_file:
        file = gzip.GzipFile(fileobj=raw_file) if raw_file.peek(2).startswith(GZIP_MAGIC) else raw_file
        try:
            while content.write(file.read1(CHUNK_BYTES)):
                if content.tell() > MAX_LOG_BYTES:
                    raise UserError(f"{path}: larger than the limit of {MAX_LOG_BYTES:,} bytes, uncompressed")
        except EOFError:
            pass
        except (zlib.error, gzip.BadGzipFile) as error:
            raise UserError(f"{path}: corrupt gzip data: {error}") from error
    return content.getvalue().removeprefix(codecs.BOM_UTF8)


def _parse_log(data: bytes) -> GameLogBuilder:
    header = data[:100].lstrip()
    if not header:
        raise ValueError("the file is empty")
    if json_start := JSON_START_PATTERN.match(data[:100]):
        return read_json_log(data[json_start.end() :])
    if header.startswith((b"ULG4", b"ULG5", b"ULG6")):
        return read_text_log(data)
    if version := detect_binary_version(data):
        return read_binary_log(data, version)
    if header.startswith(b"ULG"):
        raise ValueError(f"unknown log version {header[3:4]!r}: expected 1 to 6, or JSON")
    if header.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("saved as UTF-16; save it as UTF-8")
    raise ValueError("not a game log: it starts with neither ULG, JSON, [ nor a record of version 1")
