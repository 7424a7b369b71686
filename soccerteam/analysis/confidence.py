"""95% confidence intervals by Student's t. A margin is half the width of the interval."""

import math

import numpy as np
import numpy.typing as npt

CONFIDENCE_LEVEL = 0.95
MIN_SAMPLE_COUNT = 2


def compute_t_critical_value(degrees_of_freedom: int) -> float:
    """Return the two-sided 95% critical value of Student's t.

    With t = sqrt(degrees_of_freedom) tan(a), the density of a is proportional to cos(a)^(degrees_of_freedom - 1).
    """
    if degrees_of_freedom < 1:
        raise ValueError(f"degrees_of_freedom is {degrees_of_freedom}, expected at least 1")
    scale = math.sqrt(degrees_of_freedom)
    edges = np.linspace(0.0, min(math.pi / 2, 10.0 / scale), 20_001)  # the density is negligible beyond 10 / scale
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (degrees_of_freedom - 1))
    return scale * math.tan(np.interp(CONFIDENCE_LEVEL * mass[-1], mass, edges[1:]))


def compute_margin(samples: npt.ArrayLike) -> float:
    """Return the margin of the mean of independent `samples`."""
    values = np.asarray(samples, float)
    if len(values) < MIN_SAMPLE_COUNT:
        raise ValueError(f"a confidence interval needs at least {MIN_SAMPLE_COUNT} samples, got {len(values)}")
    return compute_t_critical_value(len(values) - 1) * float(values.std(ddof=1)) / math.sqrt(len(values))


def compute_ratio_margin(numerators: npt.ArrayLike, denominators: npt.ArrayLike) -> float:
    """Return the margin of sum(numerators) / sum(denominators) over independent pairs, by the delta method."""
    x, y = np.asarray(denominators, float), np.asarray(numerators, float)
    return compute_margin(y - x * (y.sum() / x.sum())) / abs(float(x.mean()))


def compute_clustered_margin(samples: npt.ArrayLike, cluster_ids: npt.ArrayLike) -> float:
    """Return the margin of the mean of `samples`, where those with equal `cluster_ids` may be correlated.

    With one sample in each cluster it equals `compute_margin`.
    """
    _, indices, sizes = np.unique(cluster_ids, return_inverse=True, return_counts=True)
    return compute_ratio_margin(np.bincount(indices, np.asarray(samples, float)), sizes)
