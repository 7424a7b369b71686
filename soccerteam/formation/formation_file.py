"""Reading and writing formation files."""

import re
from pathlib import Path

from soccerteam.core.errors import UserError
from soccerteam.core.files import read_limited_bytes, write_atomically
from soccerteam.formation.json_format import format_json_formation, parse_json_formation
from soccerteam.formation.player_formation import Formation, SampleError
from soccerteam.formation.text_format import COMMENT_PATTERN, FormatError, parse_text_formation

MAX_FORMATION_BYTES = 1_000_000


def load_formation(path: Path | str) -> Formation:
    """Read the file at `path`, in any format of librcsc. An invalid one raises UserError with the line and cause."""
    data = read_limited_bytes(Path(path), MAX_FORMATION_BYTES)
    # Comments may be in any encoding.
    return parse_formation(data.decode("utf-8-sig", errors="replace"), str(path))


def parse_formation(text: str, source_name: str) -> Formation:
    """Parse the content of a formation file. `source_name` names it in errors."""
    text = COMMENT_PATTERN.sub("", re.sub("\r\n?", "\n", text))
    try:
        roles, samples = parse_json_formation(text) if text.lstrip().startswith("{") else parse_text_formation(text)
        return Formation(roles, [sample for _, sample in samples])
    except FormatError as error:
        raise UserError(f"{source_name}:{error.line_number}: {error}") from error
    except SampleError as error:
        raise UserError(f"{source_name}:{samples[error.index][0]}: {error}") from error


def save_formation(formation: Formation, path: Path | str) -> None:
    """Write `formation` to `path` in librcsc's JSON format, which fedit2 edits."""
    write_atomically(Path(path), format_json_formation(formation).encode())
