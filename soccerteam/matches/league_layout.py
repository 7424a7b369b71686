"""Recognising a league team's directory and its `start HOST BASEDIR NUM` script."""

import os
import re
from pathlib import Path

import yaml

from soccerteam.core.program_files import MAX_SCRIPT_BYTES

AGENT_SCRIPT_NAME, METADATA_FILE_NAME = "start", "team.yml"
SCRIPT_CANDIDATES = (AGENT_SCRIPT_NAME, f"bin/{AGENT_SCRIPT_NAME}", "start.sh", "src/start.sh", "bin/start.sh")
AGENT_ARGUMENT_PATTERN = re.compile(rb"\$\{?3\b|argv\[3\]|\bBASEDIR\s+NUM\b")
FLAG_PARSING_PATTERN = re.compile(rb"""\bgetopts?\b|(^|[\s|(])-[pP]\s*[|)]|(add_argument|index)\(\s*["']-p""", re.M)
# Passing all arguments on, or reading those that only `-h HOST -p PORT -P COACH_PORT -t NAME` has.
FLAG_USE_PATTERN = re.compile(rb"""\$\{?[@*4-8]|argv\[[4-8]\]|["']-p["']""")


def find_team_script(directory: Path) -> Path | None:
    """Return the first of `SCRIPT_CANDIDATES` that is an executable file in `directory`, or None."""
    paths = (directory / name for name in SCRIPT_CANDIDATES)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)  # noqa: PTH113 (never raises)


def is_agent_script(path: Path) -> bool:
    """Return whether the executable `path` takes `HOST BASEDIR NUM`, as opposed to the flags -h, -p, -P and -t."""
    if path.name != AGENT_SCRIPT_NAME:
        return False
    text = _read_head(path)
    if not text.startswith(b"#!"):
        return path.with_name(METADATA_FILE_NAME).exists()
    if FLAG_PARSING_PATTERN.search(text):
        return False
    has_league_markers = AGENT_ARGUMENT_PATTERN.search(text) or path.with_name(METADATA_FILE_NAME).exists()
    return bool(has_league_markers or not FLAG_USE_PATTERN.search(text))


def read_declared_name(directory: Path) -> str | None:
    """Return the team name in the team.yml of `directory`, or None if the file is missing, invalid or has no name."""
    try:
        metadata = yaml.safe_load(_read_head(directory / METADATA_FILE_NAME))
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    name = metadata.get("name") if isinstance(metadata, dict) else None
    return name if isinstance(name, str) else None


def _read_head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_SCRIPT_BYTES)
    except OSError:
        return b""
