"""The remedies of `cevop` that apply to soccer plans. docs/planner.md says why the others do not."""

import numpy as np

from cevop.model import Floats
from cevop.parts import Pairing, Ranking
from cevop.remedies.archive import Archive
from cevop.remedies.novelty import Novelty
from cevop.remedies.optimistic import Optimistic
from soccerteam.planning.batch import Batch
from soccerteam.planning.settings import PlannerSettings

PAIRINGS: dict[str, type[Pairing]] = {"optimistic": Optimistic, "archive": Archive}


def create_pairing(settings: PlannerSettings) -> Pairing:
    """Return the pairing scheme for `settings.remedy`."""
    return PAIRINGS.get(settings.remedy, Pairing)()


def create_ranking(settings: PlannerSettings) -> Ranking:
    """Return the ranking scheme for `settings.remedy`."""
    return Novelty() if settings.remedy == "novelty" else Ranking()


def compute_behaviour(batch: Batch, step_count: int) -> Floats | None:
    """Return each candidate's behaviour descriptor for novelty search, or None with any other remedy.

    It is the ball position and both team centroids after each of the first `step_count` steps, in metres.
    """
    if batch.settings.remedy != "novelty":
        return None
    points = np.column_stack([batch.ball, batch.attackers.mean(axis=1), batch.defenders.mean(axis=1)])
    return points.view(np.float64).reshape(-1, batch.settings.steps * 6)[:, : step_count * 6]
