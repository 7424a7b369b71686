"""The visual sensor model: view widths, landmarks and the server's quantization of distances."""

import math
from enum import IntEnum

import numpy as np

from cevop.jit import kernel


class ViewWidth(IntEnum):
    """The value is both the view angle in multiples of 60 degrees and the cycles between two `see` messages."""

    NARROW = 1
    NORMAL = 2
    WIDE = 3


def _build_landmarks() -> dict[str, complex]:
    """Return the 55 landmarks' positions in the server frame, with the names and order of a `see` message."""
    x, y = {"l": -1.0, "c": 0.0, "r": 1.0}, {"t": -1j, "c": 0j, "b": 1j}
    landmarks = {"f c": 0j, "f c t": -34j, "f c b": 34j}
    landmarks |= {f"f {side} {end}": 52.5 * x[side] + 34 * y[end] for side in "rl" for end in "tb"}
    for side in "rl":
        goal = complex(52.5 * x[side])
        landmarks |= {f"f g {side} b": goal + 7.01j, f"g {side}": goal, f"f g {side} t": goal - 7.01j}
    landmarks |= {f"f p {side} {end}": 36 * x[side] + 20.16 * y[end] for side in "rl" for end in "bct"}
    for end in "tb":
        landmarks[f"f {end} 0"] = 39 * y[end]
        landmarks |= {f"f {end} {side} {n}": n * x[side] + 39 * y[end] for side in "rl" for n in range(10, 60, 10)}
    for side in "rl":
        landmarks[f"f {side} 0"] = complex(57.5 * x[side])
        landmarks |= {f"f {side} {end} {n}": 57.5 * x[side] + n * y[end] for end in "tb" for n in (10, 20, 30)}
    return landmarks


LANDMARK_NAMES = tuple(_build_landmarks())
LANDMARKS = np.array(list(_build_landmarks().values()))
LINE_NAMES = "lrtb"


@kernel
def get_half_view_angle(view_width: int) -> float:
    """Return half the view angle of `view_width`, in degrees."""
    return 30.0 * view_width


@kernel
def quantize_linear(value: float, step: float) -> float:
    """Return the multiple of `step` nearest to `value`."""
    return float(step * np.rint(value / step))


@kernel
def quantize_distance(distance: float, step: float) -> float:
    """Return `distance` with its logarithm rounded to a multiple of `step`."""
    return math.exp(quantize_linear(math.log(distance + 1e-10), step))


@kernel
def compute_distance_bounds(seen_distance: float, step: float) -> tuple[float, float]:
    """Return the (min, max) true distance that `quantize_distance`, then rounding to 0.1 m, maps to `seen_distance`."""
    max_level = math.floor(math.log(seen_distance + 0.05 + 1e-9) / step)
    if seen_distance < 0.06:
        return 0.0, math.exp((max_level + 0.5) * step)
    min_level = math.ceil(math.log(seen_distance - 0.05 - 1e-9) / step)
    return math.exp((min(min_level, max_level) - 0.5) * step), math.exp((max(min_level, max_level) + 0.5) * step)
