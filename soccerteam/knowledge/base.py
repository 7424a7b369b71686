"""A knowledge base in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from soccerteam.core.records import Array, allocate, as_numpy
from soccerteam.knowledge.lookup import IndexCell, build_index
from soccerteam.knowledge.plan import Plan, Step


@dataclass(frozen=True)
class KnowledgeBase:
    """Plans, their steps, and the metadata needed to reproduce them."""

    plans: Array[Plan] = field(default_factory=lambda: allocate(Plan, 0))
    # the steps of all plans, concatenated
    steps: Array[Step] = field(default_factory=lambda: allocate(Step, 0))
    metadata: dict[str, Any] = field(default_factory=dict)  # seed and settings; stored as "origin"

    @cached_property
    def index(self) -> Array[IndexCell]:
        """The spatial index of `plans`, built on first use."""
        return build_index(self.plans)

    def get_steps(self, plan: Plan) -> Array[Step]:
        """Return a view of the steps of `plan`."""
        return self.steps[plan.first_step : plan.first_step + plan.step_count]


def build_knowledge_base(entries: Sequence[tuple[Plan, Array[Step]]], metadata: dict[str, Any]) -> KnowledgeBase:
    """Return a knowledge base with a copy of each (plan, steps) pair in `entries`."""
    step_counts = np.array([len(steps) for _, steps in entries], np.int64)
    base = KnowledgeBase(allocate(Plan, len(entries)), allocate(Step, int(step_counts.sum())), metadata)
    for index, ((plan, steps), end) in enumerate(zip(entries, step_counts.cumsum(), strict=True)):
        base.plans[index] = plan
        base.plans[index].first_step, base.plans[index].step_count = end - len(steps), len(steps)
        as_numpy(base.steps)[end - len(steps) : end] = as_numpy(steps)
    return base


def join_knowledge_bases(bases: Sequence[KnowledgeBase]) -> KnowledgeBase:
    """Return the plans of all `bases`, each with priority over the earlier ones. The metadata is the first one's."""
    entries = [(plan, base.get_steps(plan)) for base in bases for plan in base.plans]
    joined, end = build_knowledge_base(entries, bases[0].metadata), 0
    priorities = as_numpy(joined.plans)["priority"]
    for base in bases:
        start, end = end, end + len(base.plans)
        priorities[start:end] += priorities[:start].max(initial=-1) + 1
    return joined
