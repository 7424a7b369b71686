"""librcsc's JSON format of a formation, which fedit2 reads and writes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from soccerteam.formation.player_formation import Formation, Role, RoleSide, Sample, infer_role_types, round_point
from soccerteam.formation.text_format import (
    DELAUNAY_METHOD,
    STATIC_METHOD,
    UNUMS,
    FormatError,
    ParsedFormation,
    check_method,
    parse_integer,
    parse_number,
    parse_role_type,
)
from soccerteam.game.pitch import TEAM_SIZE

TOKEN_PATTERN = re.compile(r'"(?:\\.|[^"\\])*"|[{}\n]')
SIDES: dict[str, RoleSide] = {"L": "L", "R": "R"}  # as in librcsc, any other text is the centre


class _JsonObject:
    """A JSON object that starts at `line_number`. Its numbers are text, since librcsc also accepts them in quotes."""

    def __init__(self, pairs: list[tuple[str, Any]], line_number: int) -> None:
        self.line_number, self._values = line_number, dict[str, Any]()
        for key, value in pairs:
            if key in self._values:
                raise FormatError(line_number, f"this object has the key {key!r:.60} twice")
            self._values[key] = value

    def get_text(self, key: str) -> str:
        """Return the string or number at `key`."""
        return str(self._get_value(key, str, "a string or a number"))

    def get_objects(self, key: str) -> list["_JsonObject"]:
        """Return the non-empty array of objects at `key`."""
        items: list[_JsonObject] = self._get_value(key, list, "an array")
        if not (items and all(isinstance(item, _JsonObject) for item in items)):
            raise FormatError(self.line_number, f'"{key}" must be an array of one or more objects')
        return items

    def get_point(self, key: str) -> complex:
        """Return the point at `key`."""
        point = self._get_value(key, _JsonObject, 'an object with "x" and "y"')
        return round_point(complex(*(parse_number(point.line_number, point.get_text(axis)) for axis in "xy")))

    def _get_value(self, key: str, value_type: type, description: str) -> Any:
        if key not in self._values:
            raise FormatError(self.line_number, f'this object has no key "{key}"')
        if not isinstance(self._values[key], value_type):
            raise FormatError(self.line_number, f'"{key}" of this object must be {description}')
        return self._values[key]


def parse_json_formation(text: str) -> ParsedFormation:
    """Parse `text`, which starts with `{`."""
    line_numbers = _iterate_object_lines(text)
    try:
        root: _JsonObject = json.loads(
            text,
            object_pairs_hook=lambda pairs: _JsonObject(pairs, next(line_numbers)),
            parse_float=str,
            parse_int=str,
            parse_constant=str,
        )
    except json.JSONDecodeError as error:
        raise FormatError(error.lineno, f"not valid JSON at column {error.colno}: {error.msg}") from error
    except RecursionError as error:
        raise FormatError(1, "the JSON is nested too deeply") from error
    check_method(root.line_number, method := root.get_text("method"))
    samples = [
        (item.line_number, Sample(item.get_point("ball"), [item.get_point(str(unum)) for unum in UNUMS]))
        for item in root.get_objects("data")
    ]
    if method == STATIC_METHOD and len(samples) > 1:
        raise FormatError(samples[1][0], f"a static formation has one sample, got {len(samples)}")
    return ParsedFormation(_parse_roles(root), samples)


def _iterate_object_lines(text: str) -> Iterator[int]:
    """Yield the first line of each object of `text`, in the order in which the objects end."""
    line_number, open_lines = 1, []
    for token in TOKEN_PATTERN.finditer(text):
        line_number += token[0] == "\n"
        if token[0] == "{":
            open_lines.append(line_number)
        elif token[0] == "}":
            yield open_lines.pop()


def _parse_roles(root: _JsonObject) -> list[Role]:
    roles: dict[int, Role] = {}
    for item in root.get_objects("role"):
        unum = parse_integer(item.line_number, item.get_text("number"), 1, TEAM_SIZE)
        if unum in roles:
            raise FormatError(item.line_number, f"a second role with the number {unum}")
        pair = parse_integer(item.line_number, item.get_text("pair"), -1, TEAM_SIZE)
        role_type, side = parse_role_type(item.get_text("type")), SIDES.get(item.get_text("side"), "C")
        if not item.get_text("name"):
            raise FormatError(item.line_number, f"the role with the number {unum} has an empty name")
        roles[unum] = Role(item.get_text("name"), role_type, side, max(pair, 0))
    if missing_unums := [unum for unum in UNUMS if unum not in roles]:
        raise FormatError(root.line_number, f'"role" has no entry with the number {missing_unums[0]}')
    return [roles[unum] for unum in UNUMS]


def format_json_formation(formation: Formation) -> str:
    """Return `formation` as JSON, with a line for each role and sample. librcsc requires every role's type."""
    pairs = {role.pair: unum for unum, role in enumerate(formation.roles, 1) if role.pair}
    roles = [
        {"number": unum, **role._replace(type=role_type, pair=role.pair or pairs.get(unum, 0))._asdict()}
        for unum, role, role_type in zip(UNUMS, formation.roles, infer_role_types(formation), strict=True)
    ]
    samples = [
        {"index": index}
        | {
            str(key): {"x": round(float(point.real), 2), "y": round(float(point.imag), 2)}
            for key, point in zip(("ball", *UNUMS), (sample.ball, *sample.players), strict=True)
        }
        for index, sample in enumerate(formation.samples)
    ]
    method = STATIC_METHOD if len(samples) == 1 else DELAUNAY_METHOD
    role_rows, sample_rows = (
        ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) for rows in (roles, samples)
    )
    return f'{{"version":"","method":"{method}",\n"role":[\n{role_rows}],\n"data":[\n{sample_rows}]}}\n'
