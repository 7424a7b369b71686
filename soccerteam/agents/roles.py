"""Roles and lines, and the filter that restricts a user's class to some of them."""

import functools
import inspect
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple, TypeVar, get_args

import numpy as np

from soccerteam.core.records import get_dtype, new
from soccerteam.formation.distribution import DistributionRule
from soccerteam.formation.home_position import BACK_LINE, FRONT_LINE, MIDDLE_LINE, get_line_index
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.world.world_model import WorldModel, get_role

T = TypeVar("T")
LineName = Literal["goalie", "back", "middle", "front"]
LINE_NAMES: dict[int, LineName] = {BACK_LINE: "back", MIDDLE_LINE: "middle", FRONT_LINE: "front"}


class RoleFilter(NamedTuple):
    """The players that a class applies to: those whose unum, role and line are all listed."""

    unums: tuple[int, ...] = tuple(range(1, TEAM_SIZE + 1))
    roles: tuple[int, ...] = tuple(range(TEAM_SIZE))
    lines: tuple[LineName, ...] = get_args(LineName)


ALL_PLAYERS = RoleFilter()


def parse_filter_values(label: str, values: Iterable[T], valid_values: Collection[T]) -> tuple[T, ...]:
    """Return `values` in the order of `valid_values`. `label` names them in the error for an invalid one."""
    listed_values = list(values) if isinstance(values, Iterable) else []
    if not listed_values or any(value not in valid_values for value in listed_values):
        raise ValueError(f"{label} must be a list of one or more of {list(valid_values)}, got {values!r}")
    return tuple(value for value in valid_values if value in listed_values)


@functools.cache
def compute_role_and_line(index: int, goalie_index: int, rule_bytes: bytes) -> tuple[int, LineName]:
    """Return the role and the line of the teammate at `index`, under the `DistributionRule` in `rule_bytes`.

    The kernels run as plain Python, because a first call from Python would compile them during the match.
    """
    role = int(inspect.unwrap(get_role)(new(WorldModel, our_goalie_index=goalie_index), index))
    rule = np.frombuffer(rule_bytes, get_dtype(DistributionRule))[0]
    return role, LINE_NAMES[inspect.unwrap(get_line_index)(rule, role)] if role else "goalie"
