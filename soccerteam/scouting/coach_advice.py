"""The coach's use of the ghost forecasts: predicted opponent positions, and marking assignments."""

from collections.abc import Sequence

import numpy as np

from soccerteam.game.pitch import OUR_GOAL, PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.global_view import GlobalView, GlobalViewPlayer
from soccerteam.scouting.forecaster import TeamForecaster

ATTACK_POSITION_DECAY = 0.97  # per snapshot, of the mean positions during the opponents' attacks
MAX_MARKED_OPPONENTS = 5
MARKING_RANGE = 10.0  # metres between the mean positions of a marker and its target
MARK_HYSTERESIS = 2.0  # metres by which a new marker must be nearer than the current one


class ScoutingAdviser:
    """Forecasts and marks for the coach of `side`. Unum n has index n - 1, and points are in the server's frame."""

    def __init__(self, side: int) -> None:
        self.forecaster, self._side = TeamForecaster(), side
        self.marks: dict[int, int] = {}  # our marker's unum -> the opponent's unum
        # Means over the opponents' attacks: their forecast positions, then our observed ones.
        self._mean_attack_positions = np.zeros(PLAYER_COUNT, complex)
        self._total_weight = 0.0

    def forecast_overview(self, overview: GlobalView, live: bool, lead: int) -> GlobalView:
        """Update from `overview`, and return it with the opponents and the ball as forecast 20 cycles ahead.

        `live` is whether the mode is play_on, and `lead` is our goals minus the opponents'.
        """
        snapshot, frame_sign = self.forecaster.next_snapshot, -self._side
        snapshot["time"], snapshot["live"], snapshot["lead"] = overview.time, live, -lead
        snapshot["ball"], snapshot["ball_vel"] = overview.ball * frame_sign, overview.ball_vel * frame_sign
        players = snapshot["players"][0]
        players["present"] = False
        for start_index, team in ((0, overview.opponents), (TEAM_SIZE, overview.teammates)):
            rows = [start_index + player.unum - 1 for player in team]
            players["present"][rows] = True
            players["pos"][rows] = [player.pos * frame_sign for player in team]
            players["vel"][rows] = [player.vel * frame_sign for player in team]
            players["heading"][rows] = np.exp(1j * np.radians([player.body for player in team])) * frame_sign
        self.forecaster.update_forecast()
        forecast, last_snapshot = self.forecaster.forecast[-1] * frame_sign, self.forecaster.last_snapshot
        if live and last_snapshot.attacking and last_snapshot.ball.real > 0.0:
            self._update_attack_positions(np.concatenate([forecast, players["pos"][TEAM_SIZE:] * frame_sign]))
            self._assign_marks(overview.teammates, overview.opponents)
        theirs = [player._replace(pos=complex(forecast[player.unum - 1])) for player in overview.opponents]
        return overview._replace(ball=complex(last_snapshot.path[-1]) * frame_sign, opponents=theirs)

    def _update_attack_positions(self, positions: np.ndarray) -> None:
        self._total_weight = ATTACK_POSITION_DECAY * self._total_weight + 1.0
        self._mean_attack_positions += (positions - self._mean_attack_positions) / self._total_weight

    def _assign_marks(self, ours: Sequence[GlobalViewPlayer], theirs: Sequence[GlobalViewPlayer]) -> None:
        """Assign each opponent to the nearest unassigned teammate, starting with the opponent nearest to our goal."""
        positions, goal, marks = self._mean_attack_positions.tolist(), OUR_GOAL * self._side, {}
        unassigned = {player.unum: positions[TEAM_SIZE + player.unum - 1] for player in ours if not player.goalie}
        for opponent_unum in sorted(
            (player.unum for player in theirs), key=lambda unum: abs(positions[unum - 1] - goal)
        )[:MAX_MARKED_OPPONENTS]:
            distances = {
                unum: abs(pos - positions[opponent_unum - 1])
                - MARK_HYSTERESIS * (self.marks.get(unum) == opponent_unum)
                for unum, pos in unassigned.items()
            }
            if distances and min(distances.values()) < MARKING_RANGE:
                marker = min(distances, key=distances.__getitem__)
                marks[marker] = opponent_unum
                del unassigned[marker]
        self.marks = marks
