"""Fuzzy criteria, an extension that the CEVOP thesis proposes. It gives no formulas, so these are the standard ones.

A membership function maps a measurement to a degree from 0 to 1. A `FuzzyCriterion` passes its arguments through
unchanged, so it fits any criterion signature. NaN means "not applicable": a membership function preserves it, and a
combination skips such an operand, and is NaN only where all operands are.
"""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np
import numpy.typing as npt

from cevop.checks import check_instance, check_number, to_real_array, to_score_array
from cevop.model import Floats

Membership = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Ramp:
    """A membership function that is linear from 0 at `zero_at` to 1 at `one_at`, and constant beyond them."""

    zero_at: float
    one_at: float  # less than `zero_at` for a decreasing function

    def __post_init__(self) -> None:
        check_number("zero_at", self.zero_at)
        check_number("one_at", self.one_at)
        if self.zero_at == self.one_at:
            raise ValueError(f"zero_at and one_at must differ, but both are {self.one_at!r}")

    def __call__(self, values: npt.ArrayLike) -> Floats:
        """Return the degree of each of `values`."""
        return np.clip((to_real_array("values", values) - self.zero_at) / (self.one_at - self.zero_at), 0.0, 1.0)


@dataclass(frozen=True)
class Trapezoid:
    """A membership function that is 1 from `core_low` to `core_high`, and falls linearly to 0 at `low` and `high`.

    It is triangular if `core_low` equals `core_high`.
    """

    low: float
    core_low: float
    core_high: float
    high: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_number(name, value)
        if not self.low < self.core_low <= self.core_high < self.high:
            raise ValueError(f"Trapezoid requires low < core_low <= core_high < high, not {astuple(self)}")

    def __call__(self, values: npt.ArrayLike) -> Floats:
        """Return the degree of each of `values`."""
        return np.minimum(Ramp(self.low, self.core_low)(values), Ramp(self.high, self.core_high)(values))


@dataclass(frozen=True)
class Gaussian:
    """A membership function that is 1 at `centre`, with standard deviation `sigma`. It has a slope everywhere else."""

    centre: float
    sigma: float

    def __post_init__(self) -> None:
        check_number("centre", self.centre)
        _check_positive("sigma", self.sigma)

    def __call__(self, values: npt.ArrayLike) -> Floats:
        """Return the degree of each of `values`."""
        return np.exp(-0.5 * ((to_real_array("values", values) - self.centre) / self.sigma) ** 2)


class FuzzyCriterion:
    """The criterion `membership(measure(*arguments))`. Its `name` defaults to that of `measure`.

    `a & b` is the minimum, `a | b` the maximum and `~a` the complement. `a ** 2` is the hedge "very".
    """

    def __init__(self, measure: Callable[..., npt.ArrayLike], membership: Membership, name: str | None = None) -> None:
        for parameter, function in (("measure", measure), ("membership", membership)):
            if not callable(function):
                raise ValueError(f"{parameter} must be callable, not {function!r}")
        self._measure, self._membership = measure, membership
        self.__name__: str = name or str(getattr(measure, "__name__", type(measure).__name__))

    def __call__(self, *arguments: Any) -> Floats:
        """Return the degrees for `arguments`, in the shape that `measure` returns."""
        values = to_real_array(f"the measurement of {self.__name__}", self._measure(*arguments))
        name = f"the degree of {self.__name__}"
        degrees = to_real_array(name, self._membership(values))
        if (applicable := degrees[~np.isnan(degrees)]).size:
            to_score_array(name, applicable, applicable.shape)
        return np.clip(degrees, 0.0, 1.0)

    def __and__(self, other: "FuzzyCriterion") -> "FuzzyCriterion":
        return _combine_criteria("and", np.fmin.reduce, (self, other))

    def __or__(self, other: "FuzzyCriterion") -> "FuzzyCriterion":
        return _combine_criteria("or", np.fmax.reduce, (self, other))

    def __invert__(self) -> "FuzzyCriterion":
        return FuzzyCriterion(self, Ramp(1.0, 0.0), f"not({self.__name__})")

    def __pow__(self, exponent: float) -> "FuzzyCriterion":
        _check_positive("exponent", exponent)
        return FuzzyCriterion(self, partial(_compute_power, exponent), f"power({self.__name__}, {exponent})")

    def __bool__(self) -> NoReturn:
        raise ValueError(f"{self.__name__} has no truth value: use &, | and ~ instead of and, or and not")


def multiply_criteria(*criteria: FuzzyCriterion) -> FuzzyCriterion:
    """Return the product of `criteria`: a conjunction that, unlike `&`, responds to a change in any operand."""
    return _combine_criteria("product", _compute_product, criteria)


def average_criteria(*criteria: FuzzyCriterion, weights: Sequence[float] | None = None) -> FuzzyCriterion:
    """Return the mean of `criteria`, with one positive weight each in `weights` (default: equal)."""
    weight_array = to_real_array("weights", np.ones(len(criteria)) if weights is None else weights, (len(criteria),))
    for weight in weight_array.tolist():
        _check_positive("each of weights", weight)
    return _combine_criteria("mean", partial(_compute_weighted_mean, weight_array), criteria)


def _combine_criteria(
    operator_name: str, reduce_degrees: Callable[[Floats], Floats], criteria: Sequence[FuzzyCriterion]
) -> FuzzyCriterion:
    """`reduce_degrees` reduces the first axis of degrees[operand, ...]."""
    if not criteria:
        raise ValueError(f"the {operator_name} of criteria needs at least one operand, not 0")
    for criterion in criteria:
        check_instance(f"each operand of '{operator_name}'", criterion, FuzzyCriterion)
    name = f"{operator_name}({', '.join(criterion.__name__ for criterion in criteria)})"
    return FuzzyCriterion(partial(_evaluate_operands, criteria), reduce_degrees, name)


def _evaluate_operands(criteria: Sequence[FuzzyCriterion], *arguments: Any) -> Floats:
    degrees = [criterion(*arguments) for criterion in criteria]
    if len({array.shape for array in degrees}) > 1:
        shapes = [(criterion.__name__, array.shape) for criterion, array in zip(criteria, degrees, strict=True)]
        raise ValueError(f"the operands of a fuzzy operator must return the same shape, not {shapes}")
    return np.array(degrees)


def _compute_power(exponent: float, degrees: Floats) -> Floats:
    return np.power(degrees, exponent)


def _compute_product(degrees: Floats) -> Floats:
    return np.where(np.isnan(degrees).all(axis=0), np.nan, np.nanprod(degrees, axis=0))


def _compute_weighted_mean(weights: Floats, degrees: Floats) -> Floats:
    operand_weights = np.where(np.isnan(degrees), 0.0, weights.reshape(-1, *[1] * (degrees.ndim - 1)))
    with np.errstate(invalid="ignore"):  # 0 / 0 where no operand applies
        means: Floats = np.nansum(operand_weights * degrees, axis=0) / operand_weights.sum(axis=0)
    return means


def _check_positive(name: str, value: float) -> None:
    check_number(name, value)
    if value <= 0.0:
        raise ValueError(f"{name} must be above 0, not {value!r}")
