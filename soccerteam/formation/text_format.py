"""Parsing librcsc's text formats of a formation: `Formation Static`, versions 1 to 3, and CSV."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast, get_args

from soccerteam.formation.player_formation import Role, RoleType, Sample, round_point
from soccerteam.game.pitch import TEAM_SIZE

STATIC_METHOD, DELAUNAY_METHOD = "Static", "DelaunayTriangulation"
NUMBER_PATTERN = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
COMMENT_PATTERN = re.compile(r"^[^\S\n]*(#|//).*", re.MULTILINE)
UNUMS = range(1, TEAM_SIZE + 1)
ROW_LENGTH = 2 * (1 + TEAM_SIZE)  # the coordinates of a sample


class FormatError(ValueError):
    """A formation file is invalid at `line_number`."""

    def __init__(self, line_number: int, cause: str) -> None:
        super().__init__(cause)
        self.line_number = line_number


class ParsedFormation(NamedTuple):
    """A file's content, before the checks of `Formation`."""

    roles: list[Role]
    samples: list[tuple[int, Sample]]  # each with its line number


def parse_number(line_number: int, text: str) -> float:
    """Return the decimal number `text`, or raise FormatError."""
    if not NUMBER_PATTERN.fullmatch(text):
        raise FormatError(line_number, f"expected a number, got {text!r:.60}")
    return float(text)


def parse_integer(line_number: int, text: str, minimum: int, maximum: int) -> int:
    """Return the integer `text`, from `minimum` to `maximum`, or raise FormatError."""
    value = parse_number(line_number, text)
    if not (value.is_integer() and minimum <= value <= maximum):
        raise FormatError(line_number, f"expected an integer from {minimum} to {maximum}, got {text!r:.60}")
    return int(value)


def parse_role_type(text: str) -> RoleType:
    """Return the role type `text`. As in librcsc, any other text is the unknown type."""
    return cast(RoleType, text) if text in get_args(RoleType) else "Unknown"


def check_method(line_number: int, method: str) -> None:
    """Raise FormatError unless `method` is supported."""
    if method not in (DELAUNAY_METHOD, STATIC_METHOD):
        raise FormatError(line_number, f"expected the method {DELAUNAY_METHOD} or {STATIC_METHOD}, got {method!r:.60}")


class _RowReader:
    """Reads the lines of `text` that are not blank, split into fields at `separator`, or else at white space."""

    def __init__(self, text: str, separator: str | None) -> None:
        self._lines, self._separator, self.line_number = enumerate(text.rstrip().split("\n"), 1), separator, 1

    def read_fields(self) -> list[str]:
        """Return the next row, or [] at the end of the text."""
        for self.line_number, line in self._lines:  # noqa: B020
            if line := line.strip().rstrip(f"{self._separator or ''} "):  # a spreadsheet pads rows with separators
                return [field.strip() for field in line.split(self._separator)]
        return []

    def read_row(self, *template: str) -> list[str]:
        """Return the next row's values for the upper-case words of `template`. Its other words must match."""
        fields = self.read_fields()
        if len(fields) != len(template) or any(
            field != word for field, word in zip(fields, template, strict=True) if not word.isupper()
        ):
            raise self.create_error(f"`{self._abbreviate(template)}`", fields)
        return [field for field, word in zip(fields, template, strict=True) if word.isupper()]

    def create_error(self, expected: str, fields: Sequence[str]) -> FormatError:
        """Return the error for the current row, `fields`, which is not what `expected` describes."""
        actual = f"{self._abbreviate(fields)!r:.120}" if fields else "the end of the file"
        return FormatError(self.line_number, f"expected {expected}, got {actual}")

    def check_end(self) -> None:
        """Raise FormatError if there is another row."""
        if fields := self.read_fields():
            raise self.create_error("the end of the file", fields)

    def parse_points(self, fields: Sequence[str]) -> list[complex]:
        """Return the points whose x and y alternate in `fields`."""
        values = [parse_number(self.line_number, field) for field in fields]
        return [round_point(complex(x, y)) for x, y in zip(values[::2], values[1::2], strict=True)]

    def parse_sample(self, fields: Sequence[str]) -> tuple[int, Sample]:
        """Return the line number and the sample of the ROW_LENGTH coordinates in `fields`."""
        ball, *players = self.parse_points(fields)
        return self.line_number, Sample(ball, players)

    def parse_role(self, name: str, symmetry: str, role_type: str = "") -> Role:
        """`symmetry` is 0 for a centre role, -1 for a left one, and for a right one the unum that it mirrors."""
        pair = parse_integer(self.line_number, symmetry, -1, TEAM_SIZE)
        return Role(name, parse_role_type(role_type), "C" if pair == 0 else "L" if pair < 0 else "R", max(pair, 0))

    def parse_count(self, text: str) -> int:
        """Return the declared number of samples. `Formation` applies the limit."""
        return parse_integer(self.line_number, text, 1, 9999)

    def _abbreviate(self, fields: Sequence[str]) -> str:
        separator = self._separator or " "
        return separator.join(fields) if len(fields) < 8 else f"{separator.join(fields[:4])}... ({len(fields)} fields)"


def parse_text_formation(text: str) -> ParsedFormation:
    """Parse `text`, whose comments are blanked, in the format that its first line names."""
    if re.match(r"\s*Method\s*,", text):
        return _parse_csv(_RowReader(text, ","))
    reader = _RowReader(text, None)
    match header := reader.read_fields():
        case ["Formation", method, *version] if version in ([], ["1"], ["2"], ["3"]):
            check_method(reader.line_number, method)
        case _:
            raise reader.create_error("`{`, `Method,METHOD` or `Formation METHOD [1|2|3]`, in UTF-8", header)
    if method == STATIC_METHOD:
        return _parse_static(reader)
    return _parse_version_1(reader) if version in ([], ["1"]) else _parse_sections(reader, version == ["3"])


def _parse_static(reader: _RowReader) -> ParsedFormation:
    line_number, roles, players = reader.line_number, [], []
    for unum in UNUMS:
        name, *coordinates = reader.read_row(str(unum), "ROLE", "X", "Y")
        roles.append(Role(name))
        players += reader.parse_points(coordinates)
    reader.check_end()
    return ParsedFormation(roles, [(line_number, Sample(0j, players))])


def _parse_version_1(reader: _RowReader) -> ParsedFormation:
    fields = reader.read_row(*("ROLE", "SYMMETRY") * TEAM_SIZE)
    roles, samples = list(map(reader.parse_role, fields[::2], fields[1::2])), list[tuple[int, Sample]]()
    while (fields := reader.read_fields()) not in ([], ["End"]) or not samples:
        if len(fields) != ROW_LENGTH:
            raise reader.create_error(f"{ROW_LENGTH} coordinates", fields)
        samples.append(reader.parse_sample(fields))
    return ParsedFormation(roles, samples)


def _parse_sections(reader: _RowReader, has_role_types: bool) -> ParsedFormation:
    """Parse version 2, or with `has_role_types` version 3."""
    roles, samples = [], []
    reader.read_row("Begin", "Roles")
    for unum in UNUMS:
        if has_role_types:
            role_type, name, symmetry, *_ = reader.read_row(str(unum), "TYPE", "ROLE", "SYMMETRY", "MARKER", "MARKER")
            roles.append(reader.parse_role(name, symmetry, role_type))
        else:
            roles.append(reader.parse_role(*reader.read_row(str(unum), "ROLE", "SYMMETRY")))
    reader.read_row("End", "Roles")
    for index in range(reader.parse_count(*reader.read_row("Begin", "Samples", "2", "COUNT"))):
        reader.read_row("-----", str(index), "-----")
        line_number, points = reader.line_number, []
        for label in ("Ball", *map(str, UNUMS)):
            points += reader.parse_points(reader.read_row(label, "X", "Y"))
        samples.append((line_number, Sample(points[0], points[1:])))
    reader.read_row("End", "Samples")  # constraints may follow, which librcsc no longer applies
    return ParsedFormation(roles, samples)


def _parse_csv(reader: _RowReader) -> ParsedFormation:
    (method,) = reader.read_row("Method", "METHOD")
    check_method(reader.line_number, method)
    reader.read_row("RoleNumber", *map(str, UNUMS))
    names = reader.read_row("RoleName", *["NAME"] * TEAM_SIZE)
    if method == STATIC_METHOD:
        roles = list(map(Role, names))
        samples = [reader.parse_sample(["0", "0", *reader.read_row("Position", *("X", "Y") * TEAM_SIZE)])]
    else:
        role_types = reader.read_row("RoleType", *["TYPE"] * TEAM_SIZE)
        roles = list(map(reader.parse_role, names, reader.read_row("SymmetryNumber", *["N"] * TEAM_SIZE), role_types))
        for label in ("Marker", "SetplayMarker"):
            reader.read_row(label, *["FLAG"] * TEAM_SIZE)
        reader.read_row("SampleData")
        sample_count = reader.parse_count(*reader.read_row("Size", "COUNT"))
        reader.read_row("idx", *["TITLE"] * ROW_LENGTH)
        samples = [
            reader.parse_sample(reader.read_row(str(index), *("X", "Y") * (1 + TEAM_SIZE)))
            for index in range(sample_count)
        ]
    reader.check_end()
    return ParsedFormation(roles, samples)
