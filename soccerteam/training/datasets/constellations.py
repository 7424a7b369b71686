"""Extracting constellations from any team's game log."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from soccerteam.analysis.touches import find_touches
from soccerteam.core.records import as_numpy, new
from soccerteam.game.modes import LEFT, NEUTRAL, Mode, is_restart
from soccerteam.game.pitch import TEAM_SIZE, clamp_to_pitch
from soccerteam.knowledge.plan import Constellation
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.gamelog import GameLog

LOOKUP_LEAD_CYCLES = 6  # cycles before a touch at which the players look up a plan for it
MIN_DRIBBLE_INTERVAL = 8  # cycles between two constellations of one dribble


class ObservedConstellation(NamedTuple):
    """A constellation from a game log, with its play mode."""

    mode: Mode
    start: Constellation  # in the frame of the team that has the ball
    side: int  # the side of that team
    step: int  # index into the log's frames


def extract_constellations(log: GameLog) -> Iterator[ObservedConstellation]:
    """Yield a constellation for each touch in `log` with all 22 players on the pitch.

    The ball position is that of the touch, and the player positions are from shortly before it.
    """
    frames, touches = as_numpy(log.frames), find_touches(log)
    last_step, last_player = -MIN_DRIBBLE_INTERVAL, -1
    for step, player, side, ball in zip(touches.step, touches.player, touches.side, touches.start_pos, strict=True):
        mode = Mode(frames["mode"][step - 1])
        is_distinct = step >= last_step + MIN_DRIBBLE_INTERVAL or player != last_player
        if side != NEUTRAL and is_distinct and (mode == Mode.PLAY_ON or is_restart(mode)) and step > LOOKUP_LEAD_CYCLES:
            last_step, last_player = step, player
            players = frames["players"][step - (LOOKUP_LEAD_CYCLES if mode == Mode.PLAY_ON else 1)]
            if (players["status"] != 0).all() and not (players["status"] & PlayerStatus.RED_CARD).any():
                order = _order_players(players["status"], side)
                positions = np.round([clamp_to_pitch(position * side, 0.0) for position in players["pos"][order]], 2)
                ball_pos, holder = np.round(clamp_to_pitch(ball * side, 0.0), 2), order.index(player)
                yield ObservedConstellation(
                    mode, new(Constellation, ball=ball_pos, players=positions, holder=holder), side, step
                )


def _order_players(status: np.ndarray, attacking_side: int) -> list[int]:
    """Return the player indices in slot order: `attacking_side` first, and each goalkeeper first in its team."""
    teams = range(TEAM_SIZE), range(TEAM_SIZE, 2 * TEAM_SIZE)
    ordered_teams = teams if attacking_side == LEFT else teams[::-1]
    return [
        index for team in ordered_teams for index in sorted(team, key=lambda i: not status[i] & PlayerStatus.GOALIE)
    ]
