"""A Kalman filter for quantised, noise-free measurements.

A quantised measurement bounds a quantity to an interval. Truncating the Gaussian to that interval and keeping its mean
and variance (assumed-density filtering) gains much information at an interval boundary and none from a repeated
measurement, whereas treating quantisation as independent noise would converge on a wrong value.
"""

import math
from statistics import NormalDist

import numpy as np

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, dot
from soccerteam.world.world_model import STATE_SIZE, Track

OUTLIER_SIGMAS = (
    3.5  # standard deviations between the estimate and an interval, above which the measurement is rejected
)
UNINFORMATIVE_SIGMAS = 2.8  # an interval that extends this far on both sides of the estimate changes nothing
UNIFORM_VARIANCE_DIVISOR = 12.0  # a uniform distribution's variance is its squared width divided by this
# The table's half range in standard deviations, and its entries per standard deviation.
NORMAL_TABLE_RANGE, NORMAL_TABLE_RESOLUTION = 6, 32
TABLE_END_OFFSET = 1.001  # entries; keeps both interpolation indices within the table
_NORMAL = NormalDist()
# The real part is the PDF, and the imaginary part the CDF.
NORMAL_TABLE = np.array(
    [
        complex(_NORMAL.pdf(x), _NORMAL.cdf(x))
        for x in np.arange(-NORMAL_TABLE_RANGE, NORMAL_TABLE_RANGE, 1 / NORMAL_TABLE_RESOLUTION)
    ]
)


@kernel
def _look_up_normal(x: float) -> tuple[float, float]:
    """Return the standard normal PDF and CDF at `x` from a table: erf would take a tenth of the perception time."""
    table_pos = clamp((x + NORMAL_TABLE_RANGE) * NORMAL_TABLE_RESOLUTION, 0.0, len(NORMAL_TABLE) - TABLE_END_OFFSET)
    index = int(table_pos)
    entry = NORMAL_TABLE[index] + (NORMAL_TABLE[index + 1] - NORMAL_TABLE[index]) * (table_pos - index)
    return entry.real, entry.imag


@kernel
def compute_truncation_gains(variance: float, low: float, high: float) -> tuple[float, float]:
    """Return (mean gain, covariance gain) for a quantity with mean 0 and `variance`, measured within [`low`, `high`].

    With c the covariance of the state and the quantity, add c * mean gain to the state, and subtract
    c * c' * covariance gain from its covariance.
    """
    margin = min(-low, high)
    if margin > 0.0 and margin * margin > UNINFORMATIVE_SIGMAS**2 * variance:
        return 0.0, 0.0
    sigma = math.sqrt(variance)
    inverse_sigma = 1.0 / sigma
    z_low, z_high = low * inverse_sigma, high * inverse_sigma
    # The density is nearly uniform within the interval, or the interval is in the tail.
    if z_high - z_low < 1.0 or z_low > OUTLIER_SIGMAS or z_high < -OUTLIER_SIGMAS:
        width = min(high - low, sigma)
        centre = low + 0.5 * width if z_low > 0.0 else high - 0.5 * width
        total_variance = variance + width * width / UNIFORM_VARIANCE_DIVISOR
        return centre / total_variance, 1.0 / total_variance
    (pdf_low, cdf_low), (pdf_high, cdf_high) = _look_up_normal(z_low), _look_up_normal(z_high)
    inverse_mass = 1.0 / (cdf_high - cdf_low)
    z_mean = (pdf_low - pdf_high) * inverse_mass
    return (
        z_mean * inverse_sigma,
        (z_mean * z_mean - (z_low * pdf_low - z_high * pdf_high) * inverse_mass) * inverse_sigma * inverse_sigma,
    )


@kernel
def is_outlier(variance: float, low: float, high: float) -> bool:
    """Return whether [`low`, `high`] contradicts mean 0 and `variance`. NaN always does, which resets the filter."""
    residual = max(low, -high)
    return math.isnan(residual + variance) or (
        residual > 0.0 and residual * residual > OUTLIER_SIGMAS * OUTLIER_SIGMAS * variance
    )


@kernel
def _project_cov_row(track: Track, row: int, pos_weight: complex, vel_weight: complex) -> float:
    cov = track.cov
    return dot(complex(cov[row, 0], cov[row, 1]), pos_weight) + dot(complex(cov[row, 2], cov[row, 3]), vel_weight)


@kernel
def update_track(track: Track, pos_weight: complex, vel_weight: complex, low: float, high: float, sigma: float) -> bool:
    """Apply the measurement `low` <= dot(pos_weight, pos) + dot(vel_weight, vel) <= `high`, with noise `sigma`.

    For an outlier, leave `track` unchanged and return False.
    """
    pos_cov = complex(
        _project_cov_row(track, 0, pos_weight, vel_weight), _project_cov_row(track, 1, pos_weight, vel_weight)
    )
    vel_cov = complex(
        _project_cov_row(track, 2, pos_weight, vel_weight), _project_cov_row(track, 3, pos_weight, vel_weight)
    )
    variance = max(0.0, dot(pos_cov, pos_weight) + dot(vel_cov, vel_weight)) + sigma * sigma
    expected = dot(pos_weight, track.pos) + dot(vel_weight, track.vel)
    if is_outlier(variance, low - expected, high - expected):
        return False
    mean_gain, cov_gain = compute_truncation_gains(variance, low - expected, high - expected)
    track.pos += pos_cov * mean_gain
    track.vel += vel_cov * mean_gain
    cov, cross_cov = track.cov, (pos_cov.real, pos_cov.imag, vel_cov.real, vel_cov.imag)
    for i in range(STATE_SIZE):
        for j in range(STATE_SIZE):
            cov[i, j] -= cross_cov[i] * cross_cov[j] * cov_gain
    return True


@kernel
def add_process_noise(track: Track, pos_variance: float, pos_vel_covariance: float, vel_variance: float) -> None:
    """Add `pos_variance`, `pos_vel_covariance` and `vel_variance` to `track.cov`, equally in x and y."""
    cov = track.cov
    for axis in range(2):
        cov[axis, axis] += pos_variance
        cov[axis, axis + 2] += pos_vel_covariance
        cov[axis + 2, axis] += pos_vel_covariance
        cov[axis + 2, axis + 2] += vel_variance


@kernel
def reset_track(track: Track, pos: complex, vel: complex, pos_sigma: float, vel_sigma: float) -> None:
    """Set `track` to `pos` and `vel`, with uncorrelated standard deviations `pos_sigma` and `vel_sigma`."""
    track.pos, track.vel = pos, vel
    cov = track.cov
    for i in range(STATE_SIZE):
        for j in range(STATE_SIZE):
            cov[i, j] = 0.0
    add_process_noise(track, pos_sigma * pos_sigma, 0.0, vel_sigma * vel_sigma)


@kernel
def predict_track(track: Track, decay_before: float, decay_after: float, accel_sigma: float) -> None:
    """Advance one cycle: scale `vel` by `decay_before`, add noise `accel_sigma`, move, and scale by `decay_after`."""
    decay, cov = decay_before * decay_after, track.cov
    track.pos += track.vel * decay_before
    track.vel *= decay
    for i in range(STATE_SIZE):
        for axis in range(2):
            cov[i, axis] += decay_before * cov[i, axis + 2]
            cov[i, axis + 2] *= decay
    for j in range(STATE_SIZE):
        for axis in range(2):
            cov[axis, j] += decay_before * cov[axis + 2, j]
            cov[axis + 2, j] *= decay
    accel_variance = accel_sigma * accel_sigma
    add_process_noise(track, accel_variance, accel_variance * decay_after, accel_variance * decay_after * decay_after)
    track.age += 1
    track.vel_age += 1
