"""ASCII parsing and formatting in kernels. A read never goes past the end of `text`, for any content.

Each `write_*` function writes to `buffer` at `offset`, and returns the offset after its output.
"""

import math

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Bytes

OPEN_PAREN, CLOSE_PAREN, QUOTE, SPACE, MINUS, PLUS, DECIMAL_POINT, ZERO, NINE, EXPONENT = b'()" -+.09e'


@kernel
def peek_byte(text: Bytes, offset: int) -> int:
    """Return the byte of `text` at `offset`, or 0 past the end."""
    return int(np.int64(text[offset])) if offset < len(text) else 0


@kernel
def starts_with(text: Bytes, offset: int, literal: bytes) -> bool:
    """Return whether `text` contains `literal` at `offset`."""
    if offset + len(literal) > len(text):
        return False
    for i in range(len(literal)):
        if text[offset + i] != literal[i]:
            return False
    return True


@kernel
def skip_past(text: Bytes, offset: int, literal: bytes) -> int:
    """Return the offset after the first `literal` at or after `offset`, or `len(text) + 1` if there is none."""
    for i in range(offset, len(text)):
        if text[i] == literal[0] and starts_with(text, i, literal):
            return i + len(literal)
    return len(text) + 1


@kernel
def is_number_start(text: Bytes, offset: int) -> bool:
    """Return whether the byte of `text` at `offset` is a digit or a minus sign."""
    byte = peek_byte(text, offset)
    return ZERO <= byte <= NINE or byte == MINUS


@kernel
def _read_digits(text: Bytes, offset: int, value: float) -> tuple[float, float, int]:
    """Append the digits at `offset` to `value`. Return (new value, 10 ** digit count, offset after the digits)."""
    scale = 1.0
    while ZERO <= peek_byte(text, offset) <= NINE:
        if value < 1e15 and scale < 1e15:
            value, scale = value * 10.0 + (text[offset] - ZERO), scale * 10.0
        offset += 1
    return value, scale, offset


@kernel
def read_number(text: Bytes, offset: int) -> tuple[float, int]:
    """Return (first number at or after `offset`, offset after it), or (0, `len(text) + 1`) if there is none."""
    while offset < len(text) and not is_number_start(text, offset):
        offset += 1
    if offset >= len(text):
        return 0.0, len(text) + 1
    is_negative = text[offset] == MINUS
    value, _, offset = _read_digits(text, offset + 1 if is_negative else offset, 0.0)
    if peek_byte(text, offset) == DECIMAL_POINT:
        value, scale, offset = _read_digits(text, offset + 1, value)
        value /= scale
    if peek_byte(text, offset) == EXPONENT:
        sign = peek_byte(text, offset + 1)
        exponent, _, offset = _read_digits(text, offset + 2 if sign in (MINUS, PLUS) else offset + 1, 0.0)
        value *= math.pow(10.0, -exponent if sign == MINUS else min(exponent, 9.0))
    value = min(value, 1e9)
    return -value if is_negative else value, offset


@kernel
def read_integer(text: Bytes, offset: int) -> tuple[int, int]:
    """Return the result of `read_number`, with the value truncated to an integer."""
    value, offset = read_number(text, offset)
    return int(value), offset


@kernel
def write_literal(buffer: Bytes, offset: int, literal: bytes) -> int:
    """Write the bytes of `literal`."""
    for i in range(len(literal)):
        buffer[offset + i] = literal[i]
    return offset + len(literal)


@kernel
def write_integer(buffer: Bytes, offset: int, value: int) -> int:
    """Write `value`, which must not be negative."""
    end, quotient = offset + 1, value // 10
    while quotient > 0:
        end, quotient = end + 1, quotient // 10
    for i in range(end - 1, offset - 1, -1):
        buffer[i] = ZERO + value % 10
        value //= 10
    return end


@kernel
def write_two_decimals(buffer: Bytes, offset: int, value: float) -> int:
    """Write a space and `value` with two decimals."""
    hundredths = round(abs(value) * 100.0)
    offset = write_integer(buffer, write_literal(buffer, offset, b" -" if value < 0.0 else b" "), hundredths // 100)
    buffer[offset] = DECIMAL_POINT
    buffer[offset + 1] = ZERO + hundredths // 10 % 10
    buffer[offset + 2] = ZERO + hundredths % 10
    return offset + 3
