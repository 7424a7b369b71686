"""Reproducing the run of a stored plan, for its scores and its convergence history."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from soccerteam.core.records import as_numpy
from soccerteam.formation.learned_offsets import read_offsets_or_zero
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.metadata import MetadataError, read_metadata
from soccerteam.planning.criteria import Criterion
from soccerteam.planning.match.planner import MatchPlanner
from soccerteam.planning.planner import Planner
from soccerteam.planning.result import PlannerRun
from soccerteam.planning.settings import PlannerSettings
from soccerteam.strategies.config import PlayConfig


def remake(base: KnowledgeBase, number: int, criteria: Sequence[Criterion] = ()) -> PlannerRun | None:
    """Reproduce the run of the plan at index `number` in `base`, with the user-defined `criteria`.

    Return None if the metadata does not reproduce that plan.
    """
    stored_positions = as_numpy(base.get_steps(base.plans[number]))["result"]["players"]
    with suppress(MetadataError):
        for run in _generate_candidate_runs(base, number, criteria):
            reproduced_positions = as_numpy(run.steps)["result"]["players"]
            if reproduced_positions.shape == stored_positions.shape and np.allclose(
                reproduced_positions, stored_positions, atol=0.01
            ):
                return run
    return None


def _generate_candidate_runs(base: KnowledgeBase, index: int, criteria: Sequence[Criterion]) -> Iterator[PlannerRun]:
    seed, settings = read_metadata(base, "seed", int), read_metadata(base, "settings", PlannerSettings)
    if seed is None or settings is None:
        return
    if settings.match is None:
        for unconverged_index in sorted(read_metadata(base, "unconverged", list[int]) or []):
            index += unconverged_index <= index
        yield Planner(settings, criteria).run(seed % 2**63, index)
    elif play_config := read_metadata(base, "play", PlayConfig):
        planner = MatchPlanner(settings, play_config, criteria, read_offsets_or_zero(base))
        yield from (
            planner.run(seed % 2**63, base.plans[index], alternative)
            for alternative in range(planner.alternative_count)
        )
