"""The syntax of rcssserver's options, on its command line and in server.conf, player.conf and CSVSaver.conf.

The grammar follows rcssserver 19's parser. Names and ranges are not checked here, since they depend on the server.
"""

import logging
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from soccerteam.core.errors import UserError
from soccerteam.core.files import read_limited_bytes
from soccerteam.protocol.parameters import PARAMETER_TABLE, PLAYER_DEFAULTS, SERVER_DEFAULTS

log = logging.getLogger(__name__)

OPTION_DEFAULTS = {
    "server": SERVER_DEFAULTS,
    "player": PLAYER_DEFAULTS,
    "CSVSaver": PARAMETER_TABLE["CSVSaver"]["inert"] | PARAMETER_TABLE["CSVSaver"]["fixed"],
}
MAX_CONFIG_BYTES = 1_000_000  # of one file; rcssserver's own server.conf has 12,000
MAX_INCLUDED_FILES = 100  # in one call, counting each repeated inclusion
MAX_EXCERPT_LENGTH = 60  # characters of the input in an error message
BOOLEAN_SPELLINGS = {"on": "true", "true": "true", "off": "false", "false": "false"}

_NAME = r"-{0,2}(?P<name>\w+(?:::\w+)+|(?i:include)\b)"
_NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_BOOLEAN_OR_NUMBER = rf"(?:(?i:on|off|true|false)|{_NUMBER})"
_BARE_STRING = r"""[^-:"'=\s][^:"'=\s]*+"""
_QUOTED_STRING = r"""'(?:\\'|[^'])*+'|"(?:\\"|[^"])*+\""""
_SEPARATOR = r"(?:\s|/\*.*?\*/|(?://|\#)[^\r\n]*)*+"  # whitespace and comments
NAME_PATTERN = re.compile(rf"\s*{_NAME}")
NUMBER_PATTERN = re.compile(_NUMBER)
SEPARATOR_PATTERN = re.compile(_SEPARATOR, re.DOTALL)
# The strings that rcssserver reads without quotes: it takes `online` for `on` and `2nd` for `2`.
UNQUOTED_PATTERN = re.compile(rf"(?!{_BOOLEAN_OR_NUMBER}|\#|/[/*]){_BARE_STRING}")
# The shell has already delimited an argument, so its value needs no quotes.
ARGUMENT_PATTERN = re.compile(rf"{_NAME}\s*=\s*(?P<value>.*)", re.DOTALL)
STATEMENT_PATTERN = re.compile(
    rf"{_NAME}{_SEPARATOR}={_SEPARATOR}"
    rf"(?P<value>{_BOOLEAN_OR_NUMBER}(?=\s|\Z|\#|/[/*])|{_BARE_STRING}(?=\s|\Z)|{_QUOTED_STRING})",
    re.DOTALL,
)
UNDECODED_BYTE_PATTERN = re.compile(r"[\udc80-\udcff]")
LINE_BREAK_PATTERN = re.compile(r"\r\n?|\n")


class Option(NamedTuple):
    """One assignment. `value` has no quotes, and `location` is `FILE:LINE`, or empty on the command line."""

    section: str
    name: str
    value: str
    location: str = ""

    @property
    def is_string(self) -> bool:
        """Whether rcssserver 19 declares this option as a string."""
        return isinstance(OPTION_DEFAULTS.get(self.section, {}).get(self.name), str)

    def format_word(self) -> str:
        """Return `section::name=value`, with quotes only where rcssserver needs them."""
        is_literal = not self.is_string and re.fullmatch(_BOOLEAN_OR_NUMBER, self.value)
        is_bare = is_literal or UNQUOTED_PATTERN.fullmatch(self.value)
        value = self.value if is_bare else "'" + self.value.replace("'", r"\'") + "'"
        return f"{self.section}::{self.name}={value}"


def expand_options(words: Iterable[str]) -> list[str]:
    """Return the command-line `words` as `section::name=value` words in order, with each `include=FILE` expanded.

    Booleans become true or false, and a string is quoted only where rcssserver needs it. Expanding the result again
    does not change it. Raise UserError for a syntax error, with the file and line if it is in a file.
    """
    return [option.format_word() for option in parse_options(words)]


def read_config_file(path: str | Path) -> list[str]:
    """Return the options of the configuration file `path` and of the files it includes, as `expand_options` does."""
    return [option.format_word() for option in _OptionReader().read_file(Path(path), "")]


def parse_options(words: Iterable[str]) -> list[Option]:
    """Return the options of `expand_options(words)`, each with its unquoted value and its location."""
    return list(_OptionReader().read_arguments(words))


def format_official_arguments(words: Iterable[str]) -> list[str]:
    """Return `words` as arguments for rcssserver, which reads a value with spaces only as a separate argument."""
    arguments: list[str] = []
    for word in expand_options(words):
        name, _, value = word.partition("=")
        arguments += [f"{name}=", value] if re.search(r"\s", value) else [word]
    return arguments


def create_option_error(location: str, message: str) -> UserError:
    """Return an error with `message`, prefixed with `location` unless that is empty."""
    return UserError(f"{location}: {message}" if location else message)


class _OptionReader:
    """Reads arguments and files, and follows their includes."""

    def __init__(self) -> None:
        self._open_paths: list[Path] = []
        self._file_count = 0

    def read_arguments(self, words: Iterable[str]) -> Iterator[Option]:
        """Yield the options in `words`. The name, `=` and value of one option may be separate words."""
        remaining = deque(word.strip() for word in words)
        while remaining:
            text = remaining.popleft()
            if "=" not in text and remaining and remaining[0].startswith("="):
                text += remaining.popleft()
            if text.partition("=")[1:] == ("=", "") and remaining and not NAME_PATTERN.match(remaining[0]):
                text += remaining.popleft()
            if (statement := ARGUMENT_PATTERN.fullmatch(text)) is None:
                raise UserError(f"{text!r} is not of the form server::NAME=VALUE, player::NAME=VALUE or include=FILE")
            yield from self._read_statement(statement, Path(), "")

    def read_file(self, path: Path, include_location: str) -> Iterator[Option]:
        """Yield the options in `path`, which `include_location` includes. A cyclic include is skipped."""
        self._file_count += 1
        if self._file_count > MAX_INCLUDED_FILES:
            raise create_option_error(include_location, f"more than the limit of {MAX_INCLUDED_FILES} included files")
        try:
            text = read_limited_bytes(path, MAX_CONFIG_BYTES).decode("utf-8-sig", "surrogateescape")
        except OSError as error:
            raise create_option_error(include_location, f"cannot read {path}: {error.strerror}") from None
        if "\0" in text:
            raise UserError(f"{path}: contains NUL bytes; expected a text file in UTF-8")
        if path.resolve() not in self._open_paths:
            self._open_paths.append(path.resolve())
            for statement, location in _find_statements(text, path):
                yield from self._read_statement(statement, path.parent, location)
            self._open_paths.pop()

    def _read_statement(self, statement: re.Match[str], directory: Path, location: str) -> Iterator[Option]:
        """Yield the options of `statement`. An included path is relative to `directory`."""
        (section, _, name), value = statement["name"].rpartition("::"), _remove_quotes(statement["value"])
        if not section:
            path = os.path.expanduser(value)  # noqa: PTH111  # Path.expanduser raises for an unknown user
            yield from self.read_file(directory / path, location)
        elif location and section not in OPTION_DEFAULTS:
            log.warning("%s: %s::%s is ignored, since rcssserver has no section %s", location, section, name, section)
        elif name != "version":  # of the release that wrote the file, which rcssserver ignores in an included one
            option = Option(section, name, value, location)
            yield option if option.is_string else option._replace(value=_normalise_literal(value))


def _find_statements(text: str, path: Path) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each statement in `text`, the content of `path`, with its location."""
    start, end, line_number = 0, 0, 1
    while (separator := SEPARATOR_PATTERN.match(text, end)) and separator.end() < len(text):
        line_number += len(LINE_BREAK_PATTERN.findall(text, start, separator.end()))
        start, location = separator.end(), f"{path}:{line_number}"
        if (statement := STATEMENT_PATTERN.match(text, start)) is None:
            raise create_option_error(location, _describe_syntax_error(text[start:].splitlines()[0]))
        if UNDECODED_BYTE_PATTERN.search(statement["value"]):  # a comment may be in any encoding
            raise create_option_error(location, f"the value of {statement['name']} is not in UTF-8")
        yield statement, location
        end = statement.end()


def _describe_syntax_error(line: str) -> str:
    if line.startswith("/*"):
        expected = "*/ to close the comment"
    elif ARGUMENT_PATTERN.match(line):
        expected = "a number, a boolean or a string in matching quotes after ="
    else:
        expected = "SECTION::NAME = VALUE, include = FILE or a comment"
    return f"cannot parse {line[:MAX_EXCERPT_LENGTH]!r}: expected {expected}"


def _remove_quotes(value: str) -> str:
    if len(value) >= 2 and value[0] == value[-1] and value[0] in "'\"":
        return value[1:-1].replace("\\" + value[0], value[0])
    return value


def _normalise_literal(value: str) -> str:
    """Return a boolean `value` as true or false, and one such as 100.0 or 1e2 as an integer. Others are unchanged."""
    if NUMBER_PATTERN.fullmatch(value) and abs(number := float(value)) < 2**53 and number.is_integer():
        return str(int(number))
    return BOOLEAN_SPELLINGS.get(value.lower(), value)
