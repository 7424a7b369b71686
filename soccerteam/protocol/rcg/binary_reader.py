"""Reads binary game logs, versions 1 to 3."""

import re
import struct
from collections.abc import Iterator

import numpy as np

from soccerteam.core.records import as_numpy
from soccerteam.protocol.play_modes import PLAY_MODE_NAMES
from soccerteam.protocol.rcg import binary_layouts as layouts
from soccerteam.protocol.rcg import derived_fields
from soccerteam.protocol.rcg.binary_layouts import LONG_SCALE, SHORT_SCALE, RecordType
from soccerteam.protocol.rcg.builder import GameLogBuilder, LogContent
from soccerteam.protocol.rcg.derived_fields import Column

MAX_RECORDS = 2_000_000
TAG_BYTES, HEADER_BYTES = 2, 4
PARAMETER_DECIMALS = 4  # removes the fixed-point error, which is below 0.00002
RESULT_PATTERN = re.compile(rb"\(result \d+ ([^\s()]{1,300})\)")
BinaryRecord = tuple[int, int, memoryview]  # the byte offset, the RecordType and the body


def detect_binary_version(data: bytes) -> int | None:
    """Return the version of the binary log `data`, or None if it is none. Version 1 has no header, only a first tag."""
    if data.startswith((b"ULG\x02", b"ULG\x03")):
        return data[3]
    return 1 if data.startswith((b"\0\x01", b"\0\x02", b"\0\x03", b"\0\x04")) else None


def read_binary_log(data: bytes, version: int) -> GameLogBuilder:
    """Parse the log `data` of `version`. Raise ValueError if it is invalid; a truncated log gives its whole records."""
    show_type = layouts.LONG_SHOW if version == 3 else layouts.SHORT_SHOW
    show_count = sum(record_type == RecordType.SHOW for _, record_type, _ in _iterate_records(data, version))
    builder, shows, result = GameLogBuilder(show_count), bytearray(), ""
    team_record_steps = []
    for offset, record_type, body in _iterate_records(data, version):
        try:
            if record_type == RecordType.SHOW:
                shows += body[: show_type.itemsize]
                if version < 3:
                    _apply_play_mode(builder, body)
                    _apply_teams(builder, body[2:])
                builder.frame_count += 1
            elif record_type == RecordType.MESSAGE:
                result = match[1].decode("latin-1") if (match := RESULT_PATTERN.search(body)) else result
            elif record_type == RecordType.TEAMS:
                previous_names = builder.team_names
                _apply_teams(builder, body)
                team_record_steps += [builder.frame_count] * (builder.team_names == previous_names)
            elif record_type in RECORD_HANDLERS:
                RECORD_HANDLERS[record_type](builder, body)
        except ValueError as error:
            raise ValueError(f"the record at byte {offset:,} is invalid: {error}") from error
    if builder.frame_count:
        frames = as_numpy(builder.build_frames())
        (_copy_long_shows if version == 3 else _copy_short_shows)(frames, np.frombuffer(shows, show_type))
        if version < 3:
            derived_fields.derive_velocities(frames, builder.game)
            derived_fields.derive_kick_counters(frames)
        derived_fields.derive_tackle_results(frames, builder.game, has_counters=version == 3)
        derived_fields.repair_right_goals(frames, team_record_steps, result)
        derived_fields.derive_shootout_scores(frames, result)
    builder.omitted = LogContent.YELLOW_CARDS
    if version < 3:
        builder.omitted |= LogContent.STAMINA | LogContent.COMMAND_COUNTERS
    return builder


def _iterate_records(data: bytes, version: int) -> Iterator[BinaryRecord]:
    """Yield the complete records of `data`. Trailing NUL bytes, which a crash can leave, are not records."""
    view, body_sizes, end = memoryview(data), layouts.BODY_BYTES[version], len(data.rstrip(b"\0"))
    offset = 0 if version == 1 else HEADER_BYTES
    for _ in range(MAX_RECORDS):
        start = offset + TAG_BYTES
        if offset >= end or start > len(data):
            return
        record_type = int.from_bytes(view[offset:start], "big")
        if record_type not in body_sizes:
            raise ValueError(f"unknown record type {record_type} at byte {offset:,} of a version {version} log")
        stop = start + body_sizes[record_type]
        if record_type == RecordType.MESSAGE and version > 1:
            stop += int.from_bytes(view[stop - 2 : stop], "big")
        if stop > len(data):
            return
        yield offset, record_type, view[start:stop]
        offset = stop
    raise ValueError(f"more records than the limit of {MAX_RECORDS:,}")


def _apply_play_mode(builder: GameLogBuilder, body: memoryview) -> None:
    if body[0] and body[0] not in PLAY_MODE_NAMES:
        raise ValueError(f"unknown play mode id {body[0]}")
    builder.set_mode(PLAY_MODE_NAMES.get(body[0], ""))


def _apply_teams(builder: GameLogBuilder, body: memoryview) -> None:
    """The bytes after a name's NUL are uninitialised, and so is the score of a team without a name."""
    teams = np.frombuffer(body, layouts.TEAM, 2).tolist()
    left, right = (name.partition(b"\0")[0].decode(errors="replace") for name, _ in teams)
    builder.set_teams((left, right), (teams[0][1] if left else 0, 0, 0), (teams[1][1] if right else 0, 0, 0))


def _apply_server_parameters(builder: GameLogBuilder, body: memoryview) -> None:
    reals = (
        [name, round(struct.unpack_from(">i", body, offset)[0] / LONG_SCALE, PARAMETER_DECIMALS)]
        for name, offset in layouts.REAL_PARAMETER_OFFSETS.items()
    )
    integers = (
        [name, struct.unpack_from(">h", body, offset)[0]] for name, offset in layouts.INTEGER_PARAMETER_OFFSETS.items()
    )
    builder.set_parameters(["server_param", *reals, *integers])


def _apply_player_type(builder: GameLogBuilder, body: memoryview) -> None:
    record = np.frombuffer(body, layouts.PLAYER_TYPE)[0]
    names = [*layouts.PLAYER_TYPE_FIELDS, *(name for name in layouts.OPTIONAL_PLAYER_TYPE_FIELDS if record[name])]
    builder.set_parameters(
        ["player_type", ["id", record["id"]], *([name, record[name] / LONG_SCALE] for name in names)]
    )


RECORD_HANDLERS = {
    RecordType.PLAY_MODE.value: _apply_play_mode,
    RecordType.SERVER_PARAM.value: _apply_server_parameters,
    RecordType.PLAYER_TYPE.value: _apply_player_type,
}


def _to_points(records: Column, scale: float, x_name: str = "x", y_name: str = "y") -> Column:
    return np.asarray((records[x_name] + 1j * records[y_name]) / scale)


def _copy_short_shows(frames: Column, shows: Column) -> None:
    players, records = frames["players"], shows["players"]
    frames["time"], frames["ball_pos"] = shows["time"], _to_points(shows["ball"], SHORT_SCALE)
    players["status"], players["body"] = records["status"], records["body"]
    players["pos"] = _to_points(records, SHORT_SCALE)


def _copy_long_shows(frames: Column, shows: Column) -> None:
    players, records = frames["players"], shows["players"]
    frames["time"], frames["ball_pos"] = shows["time"], _to_points(shows["ball"], LONG_SCALE)
    frames["ball_vel"] = _to_points(shows["ball"], LONG_SCALE, "vx", "vy")
    players["status"], players["kind"] = records["status"], records["kind"]
    players["pos"], players["vel"] = _to_points(records, LONG_SCALE), _to_points(records, LONG_SCALE, "vx", "vy")
    for name in ("body", "neck", "view_angle"):
        players[name] = np.degrees(records[name] / LONG_SCALE)
    for name in ("stamina", "effort", "recovery"):
        players[name] = records[name] / LONG_SCALE
    for name in layouts.COUNTER_NAMES:
        players["counters"][name] = records[name]
