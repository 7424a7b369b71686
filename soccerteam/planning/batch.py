"""The rollouts of one generation's candidates: the input of a criterion."""

from typing import Any

import numpy as np
import numpy.typing as npt

from soccerteam.core.records import allocate, as_numpy
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.planning.problem import PlanningProblem, RolloutStep
from soccerteam.planning.settings import PlannerSettings

Points = npt.NDArray[np.complex128]


class Batch:
    """The rollouts of `candidate_count` candidates, with one row for each step of each candidate.

    `ball`, `holder`, `attackers` and `defenders` are views of each step's result, in metres in the plan's frame.
    """

    def __init__(self, problem: PlanningProblem, settings: PlannerSettings, candidate_count: int) -> None:
        self.problem = problem
        self.settings = settings
        self.rollout_steps = allocate(RolloutStep, candidate_count * settings.steps)
        results: npt.NDArray[Any] = as_numpy(self.rollout_steps)["step"]["result"]
        self.ball: Points = results["ball"]
        self.holder: npt.NDArray[np.int64] = results["holder"]
        self.attackers: Points = results["players"][:, 1:TEAM_SIZE]  # without the goalkeepers
        self.defenders: Points = results["players"][:, TEAM_SIZE + 1 :]
