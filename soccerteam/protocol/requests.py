"""Parses a player's datagram as the server does: command by command, up to the first malformed one."""

import re
from collections.abc import Iterator
from typing import Any

REAL_PATTERN = r"[-+]?(?:\d*\.\d+|\d+)(?:[eE][-+]?\d+)?"
INTEGER_PATTERN = r"[-+]?\d{1,9}"
SAY_TEXT_PATTERN = r"[\w ().+*/?<>-]+"
MAX_ARGUMENT_VALUE = 1e6  # arguments are clamped to this magnitude, so that no position overflows
MALFORMED = "malformed"

_PLACEHOLDERS = {
    "REAL": rf"\s+({REAL_PATTERN})",
    "INTEGER": rf"\s+({INTEGER_PATTERN})",
    "LEG": rf"\s*\(\s*(l|r|left|right)\s+({REAL_PATTERN})\s+({REAL_PATTERN})\s*\)",
    "TEAM": r"\s+(?!(?:partial|complete|p|c)\b)([\w-]+)",
    " ": "",
}
_ARGUMENT_TEMPLATES = {
    "dash": "REAL (?:REAL)?",
    "turn": "REAL",
    "turn_neck": "REAL",
    "kick": "REAL REAL",
    "long_kick": "REAL REAL",
    "catch": "REAL",
    "move": "REAL REAL",
    "tackle": r"REAL (?:\s+(on|off|true|false))?",
    "change_focus": "REAL REAL",
    "change_view": r"\s+(narrow|normal|wide) (?:\s+(high|low))?",
    "pointto": r"(?:REAL REAL|\s+off)",
    "attentionto": r"(?:TEAM INTEGER|\s+off)",
    "ear": r"\s*\(\s*(on|off) (?:TEAM)? (?:\s+(partial|complete|p|c))? \s*\)",
    "clang": r"\s*\(\s*ver INTEGER INTEGER \s*\)",
    "compression": "INTEGER",
    **dict.fromkeys(["sense_body", "score", "bye", "done", "synch_see", "gaussian_see"], ""),
}


def _compile_template(template: str) -> re.Pattern[str]:
    return re.compile(
        re.sub("|".join(_PLACEHOLDERS), lambda match: _PLACEHOLDERS[match[0]], template) + r"\s*\)\s*", re.ASCII
    )


_COMMAND_NAME_PATTERN = re.compile(r"\s*\(\s*(\w+)", re.ASCII)
# For each command name, its argument patterns, each with the name under which a match is reported.
_ARGUMENT_PATTERNS = {name: [(name, _compile_template(template))] for name, template in _ARGUMENT_TEMPLATES.items()}
_ARGUMENT_PATTERNS["dash"].append(("dash_legs", _compile_template("LEG (?:LEG)?")))
# An unquoted say message is greedy: it consumes every later command that has only valid say characters.
_ARGUMENT_PATTERNS["say"] = [
    ("say", re.compile(form, re.ASCII))
    for form in (rf" ({SAY_TEXT_PATTERN})\)\s*", rf'\s*"({SAY_TEXT_PATTERN})"\s*\)\s*')
]


def parse_requests(text: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Yield (name, arguments as strings) for each command in `text`, with None for an omitted argument.

    An invalid datagram ends with (MALFORMED, ()).
    """
    offset = 0
    while name_match := _COMMAND_NAME_PATTERN.match(text, offset):
        for name, pattern in _ARGUMENT_PATTERNS.get(name_match[1], ()):
            if arguments := pattern.match(text, name_match.end()):
                yield name, arguments.groups()
                break
        else:
            break
        offset = arguments.end()
        if offset == len(text):
            return
    yield MALFORMED, ()


def parse_real(text: str | None) -> float:
    """Return the value of `text`, which matches REAL_PATTERN, clamped to MAX_ARGUMENT_VALUE. None gives 0."""
    value = float(text) if text else 0.0
    return (
        value
        if -MAX_ARGUMENT_VALUE < value < MAX_ARGUMENT_VALUE
        else MAX_ARGUMENT_VALUE
        if value > 0.0
        else -MAX_ARGUMENT_VALUE
    )
