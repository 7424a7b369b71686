"""The result of one planner run, in either profile."""

from collections.abc import Sequence
from dataclasses import dataclass

from cevop.model import Floats
from soccerteam.core.records import Array
from soccerteam.knowledge.plan import Plan, Step
from soccerteam.planning.genome import POPULATIONS


@dataclass(frozen=True)
class PlannerRun:
    """The champion of a run. Unless `converged`, it violates a criterion and must not be stored."""

    plan: Plan
    steps: Array[Step]
    converged: bool
    history: Floats  # [generation, population]: the champion's local fitness
    scores: dict[tuple[str, str], float]  # the champion's, by population and criterion
    populations: Sequence[str] = POPULATIONS  # the column names of `history`

    @property
    def generations(self) -> int:
        """The number of generations that were evaluated."""
        return len(self.history)
