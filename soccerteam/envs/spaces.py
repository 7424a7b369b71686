"""The Gymnasium spaces of a layout, and the validation of actions."""

from typing import Any

import numpy as np
import numpy.typing as npt
from gymnasium import spaces

from soccerteam.models.policy.features import MAX_FEATURE
from soccerteam.models.policy.network import Layout


def create_feature_space(*shape: int) -> spaces.Box:
    """Return the space of observations or global states with `shape`."""
    return spaces.Box(-MAX_FEATURE, MAX_FEATURE, shape, np.float32)


def create_action_space(layout: Layout, learner_shape: tuple[int, ...] = ()) -> spaces.Space[Any]:
    """Return the space of one learner's action, or of an array of actions with `learner_shape`."""
    size = len(layout.action_names)
    if layout.actions == "commands":
        return spaces.Box(-1.0, 1.0, (*learner_shape, size), np.float32)
    return spaces.MultiDiscrete(np.full(learner_shape, size)) if learner_shape else spaces.Discrete(size)


def check_actions(layout: Layout, actions: Any, shape: tuple[int, ...] | None, name: str) -> npt.NDArray[Any]:
    """Return `actions` as an array. Raise ValueError, with `name`, unless it has `shape` and valid values."""
    try:
        array = np.asarray(actions)
    except ValueError as error:
        raise ValueError(f"{name} must be an array of shape {shape}: {error}") from error
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, expected {shape}")
    if array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be numeric, got dtype {array.dtype}")
    _check_elements(array, np.isfinite(array), name, "a finite number, not NaN or infinity")
    if layout.actions == "skills":
        size = len(layout.action_names)
        _check_elements(
            array, (array >= 0) & (array < size) & (array % 1 == 0), name, f"an integer from 0 to {size - 1}"
        )
    return array


def _check_elements(array: npt.NDArray[Any], is_valid: npt.NDArray[np.bool_], name: str, expected: str) -> None:
    if not is_valid.all():
        index = np.argwhere(~is_valid)[0].tolist()
        raise ValueError(f"{name}{index or ''} is {array[tuple(index)]}, expected {expected}")
