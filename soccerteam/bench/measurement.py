"""The result type of benchmarks."""

from typing import NamedTuple


class Measurement(NamedTuple):
    """One measured `value` in `unit`, with its optional target. The field names are JSON keys."""

    what: str  # description
    value: float
    unit: str
    at_most: float | None = None  # target upper bound
    at_least: float | None = None  # target lower bound

    @property
    def misses_target(self) -> bool:
        """Whether `value` is outside the target bounds."""
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)
