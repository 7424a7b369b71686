"""Wald's sequential probability ratio test (SPRT) of whether a challenger is the stronger team."""

import math
from collections.abc import Sequence
from statistics import variance

ERROR_RATE = 0.05  # probability of a type I error, and of a type II error
MIN_VARIANCE = 1.0  # goals squared; prevents a run of equal scores from giving zero variance


def evaluate_sprt(goal_differences: Sequence[float], effect_size: float) -> bool | None:
    """Return True if the mean of `goal_differences` is accepted as `effect_size` goals per match, False if as 0.

    None means that the test needs more matches.
    """
    if len(goal_differences) < 2:
        return None
    log_ratio = (
        effect_size
        * (sum(goal_differences) - 0.5 * effect_size * len(goal_differences))
        / max(variance(goal_differences), MIN_VARIANCE)
    )
    return None if abs(log_ratio) < math.log((1.0 - ERROR_RATE) / ERROR_RATE) else log_ratio > 0.0
