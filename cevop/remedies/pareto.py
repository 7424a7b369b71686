"""Pareto selection among criteria, an extension that the CEVOP thesis proposes.

A weighted mean of criteria has its maximum on the convex hull of the trade-off, so it cannot reach a concave section.
Ranking by dominance needs no weights, and spreads a population along the whole front.
"""

import numpy as np

from cevop.checks import check_instance
from cevop.gp.selection import select_nsga2
from cevop.model import Floats
from cevop.parts import EvolutionContext, FitnessReport, Ranking


class Pareto(Ranking):
    """Ranks chromosomes as NSGA-II does: by Pareto rank of their shared criteria, then by crowding distance."""

    is_multi_objective = True

    def __init__(self, extra_objective: Ranking | None = None) -> None:
        """The scores of the ranking `extra_objective`, such as `Novelty` or `Difference`, are one more objective."""
        if extra_objective is not None:
            check_instance("extra_objective", extra_objective, Ranking)
        self._extra_objective = extra_objective

    def start(self, context: EvolutionContext) -> None:
        """Reset for a run or restart in `context`."""
        if self._extra_objective is not None:
            self._extra_objective.start(context)

    def rank(self, report: FitnessReport) -> Floats:
        """Return minus each chromosome's index in the NSGA-II order of its population in `report`."""
        objectives = report.shared_criteria
        if objectives is None:
            raise ValueError("Pareto requires the criteria argument of Coevolution.tell, which is None")
        if self._extra_objective is not None:
            objectives = np.dstack([objectives, self._extra_objective.rank(report)])
        return -np.argsort([select_nsga2(scores, len(scores)) for scores in objectives], axis=1).astype(float)
