"""Reads text game logs, versions 4 to 6."""

import io
import re
from collections.abc import Iterator

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Bytes, as_numpy
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.ascii_io import (
    CLOSE_PAREN,
    NINE,
    OPEN_PAREN,
    SPACE,
    ZERO,
    is_number_start,
    peek_byte,
    read_integer,
    read_number,
    skip_past,
)
from soccerteam.protocol.frame import Frame, FramePlayer
from soccerteam.protocol.messages import parse_s_expression
from soccerteam.protocol.rcg.builder import GameLogBuilder
from soccerteam.protocol.rcg.show import NULL_TEAM_NAME

MAX_LINES = 2_000_000
MAX_MESSAGE_BYTES = 100_000  # bytes; server_param has about 5,000
LEFT_TAG, RIGHT_TAG, VIEW_TAG, FOCUS_TAG, FOCUS_POINT_TAG, STAMINA_TAG, COUNTERS_TAG, HEX_PREFIX, LETTER_A, LETTER_F = (
    b"lrvfpscxaf"
)
# rcssserver 12.0 writes no space between a player's type and status: `((l 1) 170x9 `, or `((l 1) 170 ` for status 0.
FUSED_STATUS_MARKER = re.compile(rb"\(\([lr] \d{1,2}\) \d{1,2}0x")
FUSED_STATUS_PATTERN = re.compile(rb"(\(\([lr] \d{1,2}\) \d{1,2})(?=0[x ])")


def read_text_log(data: bytes) -> GameLogBuilder:
    """Parse the text log `data`. An invalid line raises ValueError, unless it is the last: that marks truncation."""
    if data.count(b"\n") > MAX_LINES:
        raise ValueError(f"more lines than the limit of {MAX_LINES:,}")
    builder = GameLogBuilder(data.count(b"(show "))
    is_from_server_12_0 = data.lstrip()[:4] == b"ULG4" and FUSED_STATUS_MARKER.search(data) is not None
    for line_number, line, is_last in _iterate_lines(data):
        try:
            _apply_line(builder, FUSED_STATUS_PATTERN.sub(rb"\1 ", line) if is_from_server_12_0 else line)
        except (ValueError, TypeError, LookupError, OverflowError) as error:
            if not is_last:
                raise ValueError(f"line {line_number} is invalid") from error
            builder.is_truncated = True
    if is_from_server_12_0:
        _convert_relative_pointing(builder)
    return builder


def _convert_relative_pointing(builder: GameLogBuilder) -> None:
    """rcssserver 12.0 writes a `pointto` target as its distance, and its direction in degrees from the face."""
    players = as_numpy(builder.frames)["players"]
    distance, direction = players["pointed_at"].real, players["pointed_at"].imag + players["body"] + players["neck"]
    players["pointed_at"] = (players["pos"] + distance * np.exp(1j * np.radians(direction))) * players["pointing"]


def _iterate_lines(data: bytes) -> Iterator[tuple[int, bytes, bool]]:
    file, end = io.BytesIO(data), len(data.rstrip(b"\0 \t\r\n"))
    for line_number, line in enumerate(file, 1):
        yield line_number, line.strip(), file.tell() >= end


def _apply_line(builder: GameLogBuilder, line: bytes) -> None:
    """Apply `line` to `builder`. Lines without match state, such as messages and team logos, are ignored."""
    if line.startswith(b"(show "):
        if not _read_show(builder.frames, builder.frame_count, np.frombuffer(line, np.uint8)):
            raise ValueError
        builder.frame_count += 1
    elif line.startswith(b"(playmode "):
        builder.set_mode(_split_fields(line)[2])
    elif line.startswith(b"(team "):
        _, _, left, right, *numbers = _split_fields(line)
        goals, shootout = list(map(int, numbers[:2])), list(map(int, numbers[2:])) or [0] * 4
        team_names = ("" if left == NULL_TEAM_NAME else left, "" if right == NULL_TEAM_NAME else right)
        builder.set_teams(team_names, (goals[0], shootout[0], shootout[1]), (goals[1], shootout[2], shootout[3]))
    elif line.startswith((b"(server_param ", b"(player_type ")):
        builder.set_parameters(parse_s_expression(line[:MAX_MESSAGE_BYTES].decode(errors="replace")))


def _split_fields(line: bytes) -> list[str]:
    if not line.endswith(b")") or len(line) > MAX_MESSAGE_BYTES:
        raise ValueError
    return line[1:-1].decode(errors="replace").split()


@kernel
def _read_show(frames: Array[Frame], index: int, text: Bytes) -> bool:
    """Read the time, ball and players into `frames[index]`. Return False if `text` is truncated or has a bad id."""
    frame = frames[index]
    frame.time, offset = read_integer(text, 0)
    frame.ball_pos, offset = _read_point(text, skip_past(text, offset, b"((b)"))
    frame.ball_vel, offset = _read_point(text, offset)
    offset = _skip_spaces(text, offset)
    if peek_byte(text, offset) != CLOSE_PAREN:
        return False
    offset = _skip_spaces(text, offset + 1)
    while peek_byte(text, offset) == OPEN_PAREN:
        player_index, offset = _read_player_id(text, skip_past(text, offset + 1, b"("))
        if not 0 <= player_index < PLAYER_COUNT:
            return False
        offset = _skip_spaces(text, _read_body(frame.players[player_index], text, offset))
        while peek_byte(text, offset) == OPEN_PAREN:
            offset = _skip_spaces(text, _read_group(frame.players[player_index], text, offset + 1))
        offset = _skip_spaces(text, offset + 1)
    return peek_byte(text, offset) == CLOSE_PAREN


@kernel
def _skip_spaces(text: Bytes, offset: int) -> int:
    while peek_byte(text, offset) == SPACE:
        offset += 1
    return offset


@kernel
def _read_body(player: FramePlayer, text: Bytes, offset: int) -> int:
    player.kind, offset = read_integer(text, offset)
    player.status, offset = _read_status(text, _skip_spaces(text, offset))
    player.pos, offset = _read_point(text, offset)
    player.vel, offset = _read_point(text, offset)
    player.body, offset = read_number(text, offset)
    player.neck, offset = read_number(text, offset)
    player.pointing = is_number_start(text, _skip_spaces(text, offset))
    if player.pointing:
        player.pointed_at, offset = _read_point(text, offset)
    return offset


@kernel
def _read_group(player: FramePlayer, text: Bytes, offset: int) -> int:
    """Read a group such as `v h 120)` into `player`, and return the offset after it."""
    tag = peek_byte(text, offset)
    if tag == VIEW_TAG:
        player.view_angle, offset = read_number(text, offset)
    elif tag == FOCUS_TAG and peek_byte(text, offset + 1) == FOCUS_POINT_TAG:
        player.focus_dist, offset = read_number(text, offset)
        player.focus_dir, offset = read_number(text, offset)
    elif tag == FOCUS_TAG:
        player.attention, offset = _read_player_id(text, offset + 2)
    elif tag == STAMINA_TAG:
        player.stamina, offset = read_number(text, offset)
        player.effort, offset = read_number(text, offset)
        player.recovery, offset = read_number(text, offset)
        if is_number_start(text, _skip_spaces(text, offset)):
            player.capacity, offset = read_number(text, offset)
    elif tag == COUNTERS_TAG:
        offset = _read_counters(player, text, offset)
    return skip_past(text, offset, b")")


@kernel
def _read_counters(player: FramePlayer, text: Bytes, offset: int) -> int:
    counters = player.counters
    counters.kick, offset = read_integer(text, offset)
    counters.dash, offset = read_integer(text, offset)
    counters.turn, offset = read_integer(text, offset)
    counters.catch, offset = read_integer(text, offset)
    counters.move, offset = read_integer(text, offset)
    counters.turn_neck, offset = read_integer(text, offset)
    counters.change_view, offset = read_integer(text, offset)
    counters.say, offset = read_integer(text, offset)
    counters.tackle, offset = read_integer(text, offset)
    counters.pointto, offset = read_integer(text, offset)
    counters.attentionto, offset = read_integer(text, offset)
    if is_number_start(text, _skip_spaces(text, offset)):
        counters.change_focus, offset = read_integer(text, offset)
    return offset


@kernel
def _read_point(text: Bytes, offset: int) -> tuple[complex, int]:
    x, offset = read_number(text, offset)
    y, offset = read_number(text, offset)
    return complex(x, y), offset


@kernel
def _read_player_id(text: Bytes, offset: int) -> tuple[int, int]:
    """Read an id such as `l 7`. Return (player index or -1 if invalid, end offset)."""
    tag = peek_byte(text, offset)
    unum, offset = read_integer(text, offset)
    if tag not in (LEFT_TAG, RIGHT_TAG) or not 1 <= unum <= TEAM_SIZE:
        return -1, offset
    return unum - 1 + (TEAM_SIZE if tag == RIGHT_TAG else 0), offset


@kernel
def _read_status(text: Bytes, offset: int) -> tuple[int, int]:
    """Read a hexadecimal number, with or without 0x. Return (value, end offset)."""
    status = 0
    offset += 2 if peek_byte(text, offset + 1) == HEX_PREFIX else 0
    while ZERO <= peek_byte(text, offset) <= NINE or LETTER_A <= peek_byte(text, offset) <= LETTER_F:
        byte = peek_byte(text, offset)
        status = (status * 16 + (byte - ZERO if byte <= NINE else byte - LETTER_A + 10)) & 0xFFFFFFFF
        offset += 1
    return status, offset
