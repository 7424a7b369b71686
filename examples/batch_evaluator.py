"""A field evaluator in numpy:  soccerteam match --left examples.batch_evaluator:Spacious"""

import numpy as np
import numpy.typing as npt

from soccerteam.agents.agent import Player
from soccerteam.agents.evaluator import CandidateBatch
from soccerteam.strategies.state import ActionKind

SPACE_VALUE = 0.004  # goals per metre between the receiver and the nearest opponent, up to 10 m


class Spacious(Player):
    """Prefers passes into space."""

    def evaluate_candidates(self, candidates: CandidateBatch) -> npt.NDArray[np.float64]:
        distances = abs(candidates.target[:, None] - self.view.opponent_arrays.pos)  # candidates x opponents
        space = np.minimum(distances.min(axis=1), 10)
        bonus = np.where(candidates.kind == ActionKind.PASS, SPACE_VALUE * space, 0.0)
        return candidates.state_value + bonus
