"""The coach's `see_global` message: all objects, without noise, in the server frame."""

import re
from typing import NamedTuple

TIME_PATTERN = re.compile(r"\(see_global (\d{1,9}) ")
NUMBER_PATTERN = r" ([-\d.e]+)"
BALL_PATTERN = re.compile(r"\(\(b\)" + 4 * NUMBER_PATTERN)
PLAYER_PATTERN = re.compile(r'\(\(p "([^"]*)" ([1-9]|1[01])( goalie)?\)' + 5 * NUMBER_PATTERN)


class GlobalViewPlayer(NamedTuple):
    """One player in a `GlobalView`: `pos` in metres, `vel` in m/cycle and `body` in degrees."""

    unum: int
    goalie: bool
    pos: complex
    vel: complex = 0j
    body: float = 0.0


class GlobalView(NamedTuple):
    """The ball and both teams at cycle `time`: `ball` in metres and `ball_vel` in m/cycle."""

    time: int
    ball: complex
    teammates: list[GlobalViewPlayer]
    opponents: list[GlobalViewPlayer]
    ball_vel: complex = 0j


def parse_global_view(text: str, team_name: str) -> GlobalView:
    """Parse the `see_global` message `text` for the team `team_name`. Raise ValueError if it has no time or ball."""
    time, ball = TIME_PATTERN.match(text), BALL_PATTERN.search(text)
    if time is None or ball is None:
        raise ValueError("see_global message has no time or no ball")
    x, y, vx, vy = map(float, ball.groups())
    global_view = GlobalView(int(time[1]), complex(x, y), [], [], complex(vx, vy))
    for team, unum, goalie, *values in PLAYER_PATTERN.findall(text):
        x, y, vx, vy, body = map(float, values)
        player = GlobalViewPlayer(int(unum), bool(goalie), complex(x, y), complex(vx, vy), body)
        (global_view.teammates if team == team_name else global_view.opponents).append(player)
    return global_view


GLOBAL_VIEW_INTERVAL = 10  # cycles between the global views that the coach processes
