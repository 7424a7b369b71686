"""Formats a frame as a `show` message, with the official server's precision.

Monitor version 4 adds the stamina capacity to version 3, and version 5 the focus. Log version N has the ball and
players of monitor version N - 1.
"""

from collections.abc import Sequence

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Bytes
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.ascii_io import SPACE, write_integer, write_literal
from soccerteam.protocol.decimals import quantize, write_real
from soccerteam.protocol.frame import NO_PLAYER, Frame, FramePlayer
from soccerteam.protocol.play_modes import get_play_mode_id

LENGTH_STEP, ANGLE_STEP = 0.0001, 0.001  # quantization steps, in metres and degrees
MAX_SHOW_BYTES = 16384  # an upper bound for any frame
HEX_DIGITS = b"0123456789abcdef"
NULL_TEAM_NAME = "null"


def format_monitor_show(frames: Array[Frame], index: int, team_names: Sequence[str], version: int = 5) -> bytes:
    """Return `frames[index]` as a message for a monitor of `version` 3 to 5, without the terminating NUL."""
    frame = frames[index]
    play_mode_id = get_play_mode_id(frame.mode, frame.side)
    header = f"(show {frame.time} (pm {play_mode_id}) (tm {format_team_fields(frame, team_names)})"
    return b"%b%b)" % (header.encode(), format_objects(frames, index, version))


def format_team_fields(frame: Frame, team_names: Sequence[str]) -> str:
    """Return `team_names` and the score in `frame`, including the shoot-out score once that has begun."""
    left, right = frame.left, frame.right
    shootout = [left.shootout_goals, left.shootout_misses, right.shootout_goals, right.shootout_misses]
    fields = [
        *(name or NULL_TEAM_NAME for name in team_names),
        left.goals,
        right.goals,
        *(shootout if any(shootout) else []),
    ]
    return " ".join(map(str, fields))


def format_objects(frames: Array[Frame], index: int, version: int) -> bytes:
    """Return the ball and the 22 players of `frames[index]` for monitor `version`, each preceded by a space."""
    buffer = np.empty(MAX_SHOW_BYTES, np.uint8)
    return buffer[: _write_objects(buffer, frames, index, version)].tobytes()


@kernel
def _write_objects(buffer: Bytes, frames: Array[Frame], index: int, version: int) -> int:
    frame = frames[index]
    offset = _write_point(buffer, write_literal(buffer, 0, b" ((b)"), frame.ball_pos)
    offset = write_literal(buffer, _write_point(buffer, offset, frame.ball_vel), b")")
    for i in range(PLAYER_COUNT):
        player = frame.players[i]
        offset = _write_count(buffer, _write_player_id(buffer, write_literal(buffer, offset, b" (("), i), player.kind)
        offset = _write_view_and_stamina(buffer, _write_body(buffer, offset, player), player, version)
        offset = _write_counters(buffer, offset, player, version)
    return offset


@kernel
def _write_body(buffer: Bytes, offset: int, player: FramePlayer) -> int:
    offset = _write_status(buffer, offset, player.status)
    offset = _write_point(buffer, _write_point(buffer, offset, player.pos), player.vel)
    offset = write_real(buffer, offset, quantize(player.body, ANGLE_STEP))
    offset = write_real(buffer, offset, quantize(player.neck, ANGLE_STEP))
    return _write_point(buffer, offset, player.pointed_at) if player.pointing else offset


@kernel
def _write_view_and_stamina(buffer: Bytes, offset: int, player: FramePlayer, version: int) -> int:
    offset = write_real(buffer, write_literal(buffer, offset, b" (v h"), quantize(player.view_angle, ANGLE_STEP))
    if version >= 5:
        offset = _write_point(
            buffer, write_literal(buffer, offset, b") (fp"), complex(player.focus_dist, player.focus_dir)
        )
    offset = write_real(buffer, write_literal(buffer, offset, b") (s"), player.stamina)
    offset = write_real(buffer, write_real(buffer, offset, player.effort), player.recovery)
    if version >= 4:
        offset = write_real(buffer, offset, player.capacity)
    offset = write_literal(buffer, offset, b")")
    return (
        offset
        if player.attention == NO_PLAYER
        else _write_player_id(buffer, write_literal(buffer, offset, b" (f "), player.attention)
    )


@kernel
def _write_counters(buffer: Bytes, offset: int, player: FramePlayer, version: int) -> int:
    counters = player.counters
    offset = write_literal(buffer, offset, b" (c")
    for count in (
        counters.kick,
        counters.dash,
        counters.turn,
        counters.catch,
        counters.move,
        counters.turn_neck,
        counters.change_view,
    ):
        offset = _write_count(buffer, offset, count)
    for count in (counters.say, counters.tackle, counters.pointto, counters.attentionto):
        offset = _write_count(buffer, offset, count)
    return write_literal(buffer, _write_count(buffer, offset, counters.change_focus) if version >= 5 else offset, b"))")


@kernel
def _write_point(buffer: Bytes, offset: int, point: complex) -> int:
    return write_real(
        buffer, write_real(buffer, offset, quantize(point.real, LENGTH_STEP)), quantize(point.imag, LENGTH_STEP)
    )


@kernel
def _write_count(buffer: Bytes, offset: int, count: int) -> int:
    buffer[offset] = SPACE
    return write_integer(buffer, offset + 1, count)


@kernel
def _write_player_id(buffer: Bytes, offset: int, index: int) -> int:
    """Write the side and unum of player `index`, such as `l 7)`."""
    offset = write_literal(buffer, offset, b"l" if index < TEAM_SIZE else b"r")
    return write_literal(buffer, _write_count(buffer, offset, index % TEAM_SIZE + 1), b")")


@kernel
def _write_status(buffer: Bytes, offset: int, status: int) -> int:
    offset = write_literal(buffer, offset, b" 0x" if status else b" 0")
    for shift in range(28, -1, -4):
        if status >> shift:
            buffer[offset] = HEX_DIGITS[status >> shift & 15]
            offset += 1
    return offset
