"""Agent declarations, which are the planner's input, and solutions, which are its output."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cevop.checks import check_integer, to_finite_array
from cevop.model import Floats, Genes, Interaction, Link, check_ranges, is_valid_gene

NO_STEP = -1  # the step kind that pads a short plan
MAX_STEPS = 1000

Plan = Sequence[Sequence[int]]  # each step is its kind, then its distances

# Maps plans[candidate, agent, step, field] and goals[agent, component] to scores[candidate, agent]:
# 1 where the criterion is met, down to 0.
Criterion = Callable[[Genes, Floats], Floats]


@dataclass(frozen=True)
class Agent:
    """The declaration of one agent: its action space, plan length, criteria and goal."""

    name: str
    steps: Mapping[int, int]  # available step kind -> maximum absolute value of its distances
    length: tuple[int, int]  # minimum and maximum number of steps in a plan
    criteria: Sequence[Criterion]
    goal: Sequence[float] = ()  # per-agent values that are passed to the criteria
    plan: Plan | None = None  # preferred plan, which seeds the search

    def __post_init__(self) -> None:
        if not isinstance(self.steps, Mapping) or not self.steps:
            raise ValueError(f"{self.name}'s steps must map one or more step kinds to ranges, not {self.steps!r}")
        check_ranges(f"{self.name}'s steps", self.steps)
        if np.shape(self.length) != (2,):
            raise ValueError(f"{self.name}'s length must be (minimum, maximum), not {self.length!r}")
        min_length, max_length = self.length
        check_integer(f"{self.name}'s maximum length", max_length, 1, MAX_STEPS)
        check_integer(f"{self.name}'s minimum length", min_length, 0, max_length)
        if not isinstance(self.criteria, Collection) or not all(map(callable, self.criteria)):
            raise ValueError(f"{self.name}'s criteria must be a sequence of functions, not {self.criteria!r}")
        if np.ndim(self.goal) != 1:
            raise ValueError(f"{self.name}'s goal must be a sequence of numbers, not {self.goal!r}")
        to_finite_array(f"{self.name}'s goal", self.goal)
        if self.plan is None:
            return
        if not min_length <= len(self.plan) <= max_length:
            raise ValueError(f"{self.name}'s plan must have {min_length} to {max_length} steps, not {len(self.plan)}")
        for step in self.plan:
            if not is_valid_gene(step, self.steps):
                raise ValueError(
                    f"{self.name}'s plan has the step {tuple(step)}, of an unknown kind, fractional or out of range"
                )

    def is_homogeneous_with(self, other: "Agent") -> bool:
        """Return whether `other` has the same steps and criteria. The goals may differ."""
        return self.steps == other.steps and list(self.criteria) == list(other.criteria)


@dataclass(frozen=True)
class Solution:
    """Each agent's plan and its score for each of its criteria, both keyed by agent name."""

    plans: Mapping[str, Plan]
    scores: Mapping[str, Sequence[float]]

    def satisfies(self, name: str) -> bool:
        """Return whether all criteria of the agent `name` are met."""
        return all(score >= 1.0 for score in self.scores[name])


def cooperating(agents: Iterable[Agent], weight: float = 1.0) -> list[Link]:
    """Return a co-operation link of `weight` for every pair of `agents`."""
    return [Link(first.name, second.name, Interaction.COOPERATES, weight) for first, second in combinations(agents, 2)]
