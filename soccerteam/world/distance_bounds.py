"""Inverse quantisation: the interval of true distances that is consistent with a seen distance.

The server's error is half the quantisation error of the distance itself, plus half that of the distance from the
focus point. Near the focus point the second term vanishes, and the first can be inverted.
"""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, look_up_unit_vector, norm
from soccerteam.game.senses import compute_distance_bounds, quantize_distance
from soccerteam.world.world_model import SelfState

# Bounds on the error of the seen position: from the direction, per metre, and from the distance, per metre and step.
DIR_ERROR_PER_METRE, DIST_ERROR_PER_STEP = 0.01, 0.3
DIST_ROUNDING_ERROR = 0.05  # metres: distances are sent to 0.1 m
FOCUS_ERROR_PER_STEP = 0.257  # per metre from the focus point: half of a half step, with a margin


@kernel
def _invert_quantised_mean(mean_dist: float, step: float, half_step_factor: float) -> float:
    """Return the distance whose mean with its own quantised value is nearest to `mean_dist`."""
    if mean_dist <= 0.0:
        return 0.0
    quantised = quantize_distance(mean_dist, step)
    return clamp(2.0 * mean_dist - quantised, quantised / half_step_factor, quantised * half_step_factor)


@kernel
def compute_true_distance_range(me: SelfState, seen_dist: float, seen_dir: float, step: float) -> tuple[float, float]:
    """Return the minimum and maximum true distance, in metres, for `seen_dist` at `seen_dir` degrees from the face.

    `step` is the server's logarithmic quantisation step.
    """
    if me.focus_point == 0j:
        return compute_distance_bounds(seen_dist, step)
    focus_dist = norm(seen_dist * look_up_unit_vector(seen_dir) - me.focus_point)
    # An upper bound, since `seen_dist` has an error itself.
    focus_dist += DIR_ERROR_PER_METRE * seen_dist + DIST_ERROR_PER_STEP * step * (seen_dist + focus_dist)
    error, half_step_factor = DIST_ROUNDING_ERROR + FOCUS_ERROR_PER_STEP * step * focus_dist, math.exp(0.5 * step)
    return _invert_quantised_mean(seen_dist - error, step, half_step_factor), _invert_quantised_mean(
        seen_dist + error, step, half_step_factor
    )
