"""One team's players as an agent estimates them: as arrays, or as one object each."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from soccerteam.agents.field_selection import Column, select_fields
from soccerteam.core.copying import copy_with_views, get_state_with_views, set_state_with_views
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.world.world_model import NEVER_SEEN_AGE, PRUNED_STEP, Track

TRACK_FIELDS = select_fields(
    Track,
    lambda track: [
        *(track[name] for name in ("pos", "vel", "body", "age")),
        track["cov"][:, 0, 0],
        track["cov"][:, 1, 1],
    ],
)


@dataclass(slots=True, unsafe_hash=True)  # a frozen dataclass takes five times as long to create
class PlayerView:
    """The estimated state of another player. `number` may be wrong for a player seen from a distance."""

    number: int  # unum
    goalie: bool
    pos: complex
    vel: complex  # the last displacement, in metres per cycle
    body: float  # the last observed body direction, in degrees
    age: int  # cycles since the player was seen or heard of
    doubt: float  # position error: the standard deviation of `pos`, in metres
    cycles_to_ball: float  # intercept step; infinite if a player of the same team is clearly faster


class PlayerArrays:
    """The fields of `PlayerView` for all 11 players of one team, indexed by unum - 1. Each read returns a new copy."""

    __deepcopy__, __getstate__, __setstate__ = copy_with_views, get_state_with_views, set_state_with_views

    def __init__(self, world: Column, first_index: int, goalie_index: Column) -> None:
        """`world` is a 0-d `WorldModel` array, and `goalie_index` its field for the team at `first_index`."""
        indices = slice(first_index, first_index + TEAM_SIZE)
        self._first_index, self._goalie_index = first_index, goalie_index
        self._tracks = world["players"][indices]
        self._positions, self._rows = self._tracks["pos"], self._tracks.view(TRACK_FIELDS)
        self._reach_steps = world["intercept_table"]["reach_models"]["reach_step"][indices]

    @property
    def is_known(self) -> npt.NDArray[np.bool_]:
        """Whether each player has been seen or heard of. The `pos` of any other is only a guess."""
        return self.age < NEVER_SEEN_AGE

    @property
    def goalie(self) -> npt.NDArray[np.bool_]:
        """Whether each player is the goalie."""
        return np.arange(TEAM_SIZE) == int(self._goalie_index) - self._first_index  # type: ignore[no-any-return]

    @property
    def pos(self) -> npt.NDArray[np.complex128]:
        """The positions, in metres."""
        return self._positions.copy()

    @property
    def vel(self) -> npt.NDArray[np.complex128]:
        """The last displacements, in metres per cycle."""
        return self._tracks["vel"].copy()

    @property
    def body(self) -> npt.NDArray[np.float64]:
        """The last observed body directions, in degrees."""
        return self._tracks["body"].copy()

    @property
    def age(self) -> npt.NDArray[np.int64]:
        """The cycles since each player was seen or heard of."""
        return self._tracks["age"].copy()

    @property
    def doubt(self) -> npt.NDArray[np.float64]:
        """The position errors: standard deviations, in metres."""
        cov = self._tracks["cov"]
        return np.sqrt(cov[:, 0, 0] + cov[:, 1, 1])  # type: ignore[no-any-return]

    @property
    def cycles_to_ball(self) -> npt.NDArray[np.float64]:
        """The intercept steps; infinite where a player of the same team is clearly faster."""
        return np.where(self._reach_steps < PRUNED_STEP, self._reach_steps, math.inf)

    def list_known_players(self, excluded_unum: int = 0) -> list[PlayerView]:
        """Return an object for each player that has been seen or heard of, except `excluded_unum`."""
        goalie_unum = self._goalie_index.item() - self._first_index + 1
        return [
            player
            for unum, row, step in zip(
                range(1, TEAM_SIZE + 1), self._rows.tolist(), self._reach_steps.tolist(), strict=True
            )
            if unum != excluded_unum and (player := _create_player(unum, goalie_unum, row, step))
        ]

    def get_player(self, unum: int) -> PlayerView | None:
        """Return an object for the player with `unum` alone, or None if that player has not been seen or heard of."""
        if unum not in range(1, TEAM_SIZE + 1):
            raise ValueError(f"unum must be from 1 to {TEAM_SIZE}, got {unum!r}")
        goalie_unum = self._goalie_index.item() - self._first_index + 1
        return _create_player(unum, goalie_unum, self._rows.item(unum - 1), self._reach_steps.item(unum - 1))


def _create_player(unum: int, goalie_unum: int, row: tuple[Any, ...], reach_step: int) -> PlayerView | None:
    pos, vel, body, age, x_variance, y_variance = row
    if age >= NEVER_SEEN_AGE:
        return None
    pos_error = math.sqrt(x_variance + y_variance)
    return PlayerView(unum, unum == goalie_unum, pos, vel, body, age, pos_error, to_reach_cycles(reach_step))


def to_reach_cycles(intercept_step: int) -> float:
    """Return `intercept_step`, or infinity if its search was pruned."""
    return float(intercept_step) if intercept_step < PRUNED_STEP else math.inf
