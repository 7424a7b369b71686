"""Difference evaluation (Agogino and Tumer), for credit assignment.

A large team's fitness carries little information about one member. The member's marginal contribution is aligned with
the team's fitness, but insensitive to most actions of the other members.
"""

from cevop.model import Floats
from cevop.parts import FitnessReport, Ranking


class Difference(Ranking):
    """Ranks chromosomes by their marginal contribution to the fitness."""

    def rank(self, report: FitnessReport) -> Floats:
        """Return the local fitness in `report` minus the counterfactual fitness `without`."""
        if report.without is None:
            raise ValueError("Difference requires the without argument of tell, which is None")
        return report.local - report.without
