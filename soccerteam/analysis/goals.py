"""The goals of a match, and their scorers."""

import numpy as np

from soccerteam.analysis.touches import Touches
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.gamelog import GameLog


def list_goals(log: GameLog, touches: Touches) -> list[dict[str, int]]:
    """Return each goal's step, team (0 or 1) and scorer's unum, which is 0 for an own goal."""
    frames = as_numpy(log.frames)
    goals = []
    for team, scores in enumerate((frames["left"], frames["right"])):
        for step in np.flatnonzero(np.diff(scores["goals"]) > 0) + 1:
            last_touch = np.searchsorted(touches.step, step, side="right") - 1
            is_own_goal = last_touch < 0 or touches.side[last_touch] != (-LEFT if team else LEFT)
            goals.append(
                {"step": int(step), "team": team, "unum": 0 if is_own_goal else _to_unum(touches.player[last_touch])}
            )
    return sorted(goals, key=lambda goal: goal["step"])


def _to_unum(player_index: int) -> int:
    return int(player_index) % TEAM_SIZE + 1
