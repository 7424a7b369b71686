"""Formats real numbers as the official server does: quantized to a step, then with six significant digits."""

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Bytes
from soccerteam.protocol.ascii_io import DECIMAL_POINT, MINUS, SPACE, ZERO, write_integer, write_literal

SIGNIFICANT_DIGITS = 6
POWERS_OF_TEN = np.array([float(10**power) for power in range(64)])
MIN_MAGNITUDE, MAX_MAGNITUDE = 1e-50, 1e50  # magnitudes outside these are printed as 0 and as 1e+50
MAX_REAL_BYTES = 13  # the maximum output of `write_real`


@kernel
def quantize(value: float, step: float) -> float:
    """Return the multiple of `step` nearest to `value`, ties to even. A small negative value gives -0.0."""
    return float(np.rint(value / step) * step)


@kernel
def write_real(buffer: Bytes, offset: int, value: float) -> int:
    """Write a space and `value` to `buffer` at `offset`, as a C++ stream or "%g" does. Return the end offset."""
    buffer[offset], buffer[offset + 1] = SPACE, MINUS
    offset += 2 if np.signbit(value) else 1
    if not abs(value) >= MIN_MAGNITUDE:
        buffer[offset] = ZERO
        return offset + 1
    digits, exponent = _get_significant_digits(min(abs(value), MAX_MAGNITUDE))
    if -4 <= exponent < SIGNIFICANT_DIGITS:
        return _write_fixed_point(buffer, offset, digits, SIGNIFICANT_DIGITS - 1 - exponent)
    offset = write_literal(
        buffer, _write_fixed_point(buffer, offset, digits, SIGNIFICANT_DIGITS - 1), b"e-" if exponent < 0 else b"e+"
    )
    return write_integer(buffer, write_literal(buffer, offset, b"0" if abs(exponent) < 10 else b""), abs(exponent))


@kernel
def _get_significant_digits(magnitude: float) -> tuple[int, int]:
    """Return the six leading digits of the positive `magnitude`, and the decimal exponent of the first."""
    exponent = 0
    while magnitude >= POWERS_OF_TEN[exponent + 1]:
        exponent += 1
    while exponent <= 0 and magnitude * POWERS_OF_TEN[-exponent] < 1.0:
        exponent -= 1
    shift = SIGNIFICANT_DIGITS - 1 - exponent
    scaled = magnitude * POWERS_OF_TEN[shift] if shift >= 0 else magnitude / POWERS_OF_TEN[-shift]
    if shift > 0 and scaled - np.floor(scaled) == 0.5:  # a tie, unless the multiplication has rounded
        scaled += 0.25 * np.sign(_compute_product_error(magnitude, POWERS_OF_TEN[shift]))
    digits = int(np.rint(scaled))
    return (digits // 10, exponent + 1) if digits == 10**SIGNIFICANT_DIGITS else (digits, exponent)


@kernel
def _compute_product_error(a: float, b: float) -> float:
    """Return the rounding error of a * b, by Dekker's splitting of each factor into halves."""
    split = 2.0**27 + 1.0
    a_high, b_high = a * split - (a * split - a), b * split - (b * split - b)
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


@kernel
def _write_fixed_point(buffer: Bytes, offset: int, digits: int, decimals: int) -> int:
    """Write digits / 10 ** decimals without trailing zeros."""
    length = max(SIGNIFICANT_DIGITS, decimals + 1)
    while decimals > 0 and digits % 10 == 0:
        digits, decimals, length = digits // 10, decimals - 1, length - 1
    end = offset + length + (decimals > 0)
    point = end - 1 - decimals if decimals > 0 else end
    for i in range(end - 1, offset - 1, -1):
        if i == point:
            buffer[i] = DECIMAL_POINT
        else:
            buffer[i] = ZERO + digits % 10
            digits //= 10
    return end
