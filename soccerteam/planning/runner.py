"""Running the planner in parallel, with results that do not depend on the number of workers."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from soccerteam.core.executor import Executor
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.knowledge.plan import Plan
from soccerteam.planning.match.planner import MatchPlanner
from soccerteam.planning.planner import Planner
from soccerteam.planning.result import PlannerRun


def run_thesis_planner(planner: Planner, count: int, seed: int, executor: Executor) -> Iterator[PlannerRun]:
    """Yield the runs for constellations 0 to `count` - 1 of `seed`, in order."""
    chunk_size = min(max(50, count // 40), 250)  # a fork costs as much as four plans
    return executor.map_ordered(partial(planner.run, seed), count, partial(planner.run, seed, 0), chunk_size)


def run_match_planner(
    planner: MatchPlanner, starts: Sequence[Plan], seed: int, executor: Executor
) -> Iterator[PlannerRun]:
    """Yield a run for each alternative of each constellation in `starts`, in order."""
    alternative_count = planner.alternative_count

    def run_alternative(index: int) -> PlannerRun:
        return planner.run(seed, starts[index // alternative_count], index % alternative_count)

    return executor.map_ordered(
        run_alternative, alternative_count * len(starts), partial(run_alternative, 0), chunk_size=15
    )


def to_knowledge_base(runs: Sequence[PlannerRun], metadata: dict[str, Any]) -> KnowledgeBase:
    """Return the converged plans of `runs`. The run count and the unconverged indices are added to `metadata`."""
    unconverged = [index for index, result in enumerate(runs) if not result.converged]
    entries = [(result.plan, result.steps) for result in runs if result.converged]
    return build_knowledge_base(entries, {**metadata, "runs": len(runs), "unconverged": unconverged})
