"""Plane geometry. A point or vector is a complex number: `real` is x and `imag` is y, in metres.

Angles are in degrees, as in the protocol. y increases towards the bottom touchline, so they run clockwise on screen.
"""

import math

import numpy as np

from cevop.jit import kernel

RAD2DEG = 180.0 / math.pi  # degrees per radian
UNIT_VECTORS = np.exp(1j * np.radians(np.arange(361)))  # indexed by angle in degrees, 0 to 360


@kernel
def norm2(v: complex) -> float:
    """Return the squared length of `v`."""
    return v.real * v.real + v.imag * v.imag


@kernel
def norm(v: complex) -> float:
    """Return the length of `v`. Faster than abs(), which guards against overflow."""
    return math.sqrt(v.real * v.real + v.imag * v.imag)


@kernel
def dot(a: complex, b: complex) -> float:
    """Return the inner product of `a` and `b`."""
    return a.real * b.real + a.imag * b.imag


@kernel
def cross(a: complex, b: complex) -> float:
    """Return the outer product of `a` and `b`: positive if `b` is clockwise from `a` on screen."""
    return a.real * b.imag - a.imag * b.real


@kernel
def to_unit_vector(v: complex) -> complex:
    """Return `v` scaled to length 1. The zero vector gives the positive x axis."""
    length = norm(v)
    return v * (1.0 / length) if length > 1e-12 else 1.0 + 0.0j


@kernel
def limit_length(v: complex, max_length: float) -> complex:
    """Return `v`, scaled down to `max_length` if it is longer."""
    return v * (max_length / norm(v)) if norm2(v) > max_length * max_length else v


@kernel
def look_up_unit_vector(degrees: float) -> complex:
    """Return the unit vector at `degrees`, rounded to the visual sensor's 1 degree. Much faster than `from_polar`."""
    normalized_degrees = degrees - 360.0 * np.floor(degrees * (1 / 360))
    unit_vector: complex = UNIT_VECTORS[int(clamp(normalized_degrees + 0.5, 0.0, 360.0))]
    return unit_vector


@kernel
def from_polar(length: float, degrees: float) -> complex:
    """Return the vector of `length` at the angle `degrees`."""
    return complex(length * math.cos(degrees / RAD2DEG), length * math.sin(degrees / RAD2DEG))


@kernel
def get_angle(v: complex) -> float:
    """Return the direction of `v` in degrees, in [-180, 180]."""
    return math.atan2(v.imag, v.real) * RAD2DEG


@kernel
def normalize_angle(degrees: float) -> float:
    """Return the angle in [-180, 180] that is equivalent to `degrees`."""
    if -180.0 <= degrees <= 180.0:
        return degrees
    return degrees - 360.0 * math.floor((degrees + 180.0) / 360.0)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    """Limit `value` to [`low`, `high`]. NaN gives `low`, so an index computed from the result is within bounds."""
    return high if value > high else value if value >= low else low


@kernel
def ramp(value: float, zero_at: float, one_at: float) -> float:
    """Map `value` linearly to 0 at `zero_at` and 1 at `one_at`, clamped to [0, 1]."""
    return clamp((value - zero_at) / (one_at - zero_at), 0.0, 1.0)


@kernel
def project_onto_segment(point: complex, start: complex, end: complex) -> complex:
    """Return the point nearest to `point` on the segment from `start` to `end`."""
    segment = end - start
    return start + segment * clamp(dot(point - start, segment) / (norm2(segment) + 1e-12), 0.0, 1.0)
