"""The commands that a player sends in one cycle, and their serialization."""

import math
from enum import IntEnum

from cevop.jit import kernel
from soccerteam.core.records import Array, Bytes, Record
from soccerteam.game.geometry import clamp
from soccerteam.game.senses import ViewWidth
from soccerteam.protocol.ascii_io import write_integer, write_literal, write_two_decimals
from soccerteam.protocol.say_encoding import write_say_message

KEEP_ATTENTION, ATTENTION_OFF = 0, -1


class BodyCommandType(IntEnum):
    """The type of a cycle's single body command."""

    NONE = 0
    DASH = 1
    TURN = 2
    KICK = 3
    TACKLE = 4
    CATCH = 5
    MOVE = 6


class Command(Record):
    """One cycle's commands. Angles are in degrees, relative to the body. A zero field omits its command."""

    action: int  # a BodyCommandType
    power: float  # of a kick, or of the left leg
    direction: float  # of a kick, tackle, catch or the left leg; the moment of a turn
    right_power: float  # of the right leg
    right_direction: float
    foul: bool
    move_pos: complex  # the target of a move, in metres in the team frame
    turn_neck: float
    view_width: int  # a ViewWidth
    focus_dist: float  # change in metres
    focus_dir: float  # change in degrees
    say_message: int  # encoded by `say_encoding.encode_say_message`
    attention: int  # a teammate's unum, ATTENTION_OFF or KEEP_ATTENTION


@kernel
def clear_command(command: Command) -> None:
    """Reset `command`, so that it sends nothing."""
    command.action = BodyCommandType.NONE
    command.power = command.direction = command.right_power = command.right_direction = 0.0
    command.turn_neck = command.focus_dist = command.focus_dir = 0.0
    command.view_width = command.say_message = command.attention = 0
    command.foul, command.move_pos = False, 0j


@kernel
def round_argument(value: float) -> float:
    """Return `value` as the server will parse it: finite, and with two decimals."""
    return 0.0 if math.isnan(value) else round(clamp(value, -999.0, 999.0) * 100.0) / 100.0


@kernel
def round_body_command(command: Command) -> None:
    """Apply `round_argument` to the arguments of the body command in `command`."""
    command.power, command.direction = round_argument(command.power), round_argument(command.direction)
    command.right_power, command.right_direction = (
        round_argument(command.right_power),
        round_argument(command.right_direction),
    )
    command.move_pos = complex(round_argument(command.move_pos.real), round_argument(command.move_pos.imag))


@kernel
def write_command(commands: Array[Command], buffer: Bytes, append_done: bool) -> int:
    """Write `commands[0]` to `buffer` and return the length. `append_done` ends the cycle in synch mode."""
    command = commands[0]
    offset = _write_body_command(command, buffer)
    if command.view_width != 0:
        offset = write_literal(
            buffer, write_view_width(buffer, write_literal(buffer, offset, b"(change_view "), command.view_width), b")"
        )
    if command.turn_neck != 0.0:
        offset = _write_unary_command(buffer, offset, b"(turn_neck", command.turn_neck)
    if command.focus_dist != 0.0 or command.focus_dir != 0.0:
        offset = _write_binary_command(buffer, offset, b"(change_focus", command.focus_dist, command.focus_dir)
    if command.say_message > 0:
        offset = write_literal(
            buffer, write_say_message(buffer, write_literal(buffer, offset, b'(say "'), command.say_message), b'")'
        )
    if command.attention == ATTENTION_OFF:
        offset = write_literal(buffer, offset, b"(attentionto off)")
    elif command.attention != KEEP_ATTENTION:
        offset = write_literal(
            buffer, write_integer(buffer, write_literal(buffer, offset, b"(attentionto our "), command.attention), b")"
        )
    return write_literal(buffer, offset, b"(done)\0" if append_done else b"\0")


@kernel
def write_view_width(buffer: Bytes, offset: int, view_width: int) -> int:
    """Write the name of `view_width` to `buffer` at `offset`, and return the end offset."""
    return write_literal(
        buffer,
        offset,
        b"narrow" if view_width == ViewWidth.NARROW else b"normal" if view_width == ViewWidth.NORMAL else b"wide",
    )


@kernel
def _write_body_command(command: Command, buffer: Bytes) -> int:
    action = command.action
    if action == BodyCommandType.DASH:
        if command.power == command.right_power and command.direction == command.right_direction:
            return _write_binary_command(buffer, 0, b"(dash", command.power, command.direction)
        offset = _write_binary_command(buffer, 0, b"(dash (l", command.power, command.direction)
        return write_literal(
            buffer, _write_binary_command(buffer, offset, b" (r", command.right_power, command.right_direction), b")"
        )
    if action == BodyCommandType.TURN:
        return _write_unary_command(buffer, 0, b"(turn", command.direction)
    if action == BodyCommandType.KICK:
        return _write_binary_command(buffer, 0, b"(kick", command.power, command.direction)
    if action == BodyCommandType.TACKLE:
        offset = write_two_decimals(buffer, write_literal(buffer, 0, b"(tackle"), command.direction)
        return write_literal(buffer, offset, b" on)" if command.foul else b")")
    if action == BodyCommandType.CATCH:
        return _write_unary_command(buffer, 0, b"(catch", command.direction)
    if action == BodyCommandType.MOVE:
        return _write_binary_command(buffer, 0, b"(move", command.move_pos.real, command.move_pos.imag)
    return 0


@kernel
def _write_unary_command(buffer: Bytes, offset: int, prefix: bytes, value: float) -> int:
    return write_literal(buffer, write_two_decimals(buffer, write_literal(buffer, offset, prefix), value), b")")


@kernel
def _write_binary_command(buffer: Bytes, offset: int, prefix: bytes, first: float, second: float) -> int:
    return _write_unary_command(
        buffer, write_two_decimals(buffer, write_literal(buffer, offset, prefix), first), b"", second
    )
