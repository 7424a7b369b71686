"""Aggregated forecast errors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cevop.model import Floats, Integers
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL
from soccerteam.scouting.observation import HORIZON_COUNT

HORIZONS = [GLOBAL_VIEW_INTERVAL * (k + 1) for k in range(HORIZON_COUNT)]  # cycles
GHOST_METHOD, *REFERENCE_METHODS = METHODS = ("ghosts", "standing still", "decaying velocity", "regression on the ball")
SUMMARY_KEYS = ("forecast_error", "reference_error")


class ErrorTotals(NamedTuple):
    """The summed forecast errors of one team in one match."""

    error_sums: Floats  # [method, horizon], in metres
    forecast_counts: Integers  # [horizon]


def compute_mean_errors(error_totals: Sequence[ErrorTotals]) -> dict[str, list[float]]:
    """Return each method's mean error in metres at each horizon, or {} if `error_totals` has no play_on forecasts."""
    error_sums, forecast_counts = (np.sum(column, axis=0) for column in zip(*error_totals, strict=True))
    return (
        dict(zip(METHODS, (error_sums / forecast_counts).round(4).tolist(), strict=True))
        if forecast_counts.all()
        else {}
    )


def summarise_errors(error_totals: Sequence[ErrorTotals]) -> dict[str, float | None]:
    """Return the mean error of the ghosts and of the best reference method at the first horizon, in metres."""
    if not (errors := compute_mean_errors(error_totals)):
        return dict.fromkeys(SUMMARY_KEYS)
    return dict(
        zip(SUMMARY_KEYS, (errors[GHOST_METHOD][0], min(errors[name][0] for name in REFERENCE_METHODS)), strict=True)
    )
