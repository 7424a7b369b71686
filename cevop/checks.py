"""Argument validation. Each function raises ValueError with the argument's name and its value."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
import numpy.typing as npt

ROUNDING_TOLERANCE = 1e-9  # by which a score may lie outside [0, 1]


def check_integer(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> None:
    """Raise ValueError unless `value` is an integer in [`low`, `high`]."""
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise ValueError(f"{name} must be an integer{_describe_bounds(low, high)}, not {value!r}")


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> None:
    """Raise ValueError unless `value` is a finite real number in [`low`, `high`]."""
    if not (isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high):
        raise ValueError(f"{name} must be a finite number{_describe_bounds(low, high)}, not {value!r}")


def check_instance(name: str, value: object, expected: type) -> None:
    """Raise ValueError unless `value` is an instance of `expected`."""
    if not isinstance(value, expected):
        raise ValueError(f"{name} must be an instance of {expected.__name__}, not {value!r}")


def to_real_array(name: str, values: Any, shape: tuple[int, ...] | None = None) -> npt.NDArray[np.float64]:
    """Return `values` as contiguous floats, if they are real numbers of the given `shape`."""
    array = np.asarray(values)
    if shape is not None and array.shape != shape:
        raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.ravel()[:1].tolist()} of dtype {array.dtype}")
    return np.ascontiguousarray(array, np.float64)


def to_finite_array(name: str, values: Any, shape: tuple[int, ...] | None = None) -> npt.NDArray[np.float64]:
    """As `to_real_array`, and reject NaN and infinity."""
    array = to_real_array(name, values, shape)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, but holds {array[~np.isfinite(array)][0]}")
    return array


def to_score_array(name: str, values: Any, shape: tuple[int, ...]) -> npt.NDArray[np.float64]:
    """As `to_real_array`, and reject NaN and values outside [0, 1]."""
    array = to_real_array(name, values, shape)
    flat = array.ravel()
    for value in (flat[flat.argmin()], flat[flat.argmax()]):  # several times faster than min and max; both find NaN
        if not -ROUNDING_TOLERANCE <= value <= 1.0 + ROUNDING_TOLERANCE:
            raise ValueError(f"{name} holds {value}, which is not a number from 0 to 1")
    return array


def _describe_bounds(low: float, high: float) -> str:
    if high < math.inf:
        return f" from {low} to {high}"
    return f" of at least {low}" if low > -math.inf else ""
