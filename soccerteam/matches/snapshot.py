"""Saving and restoring a whole in-process match: the simulator, the 22 agents' memories and the coaches."""

import copy
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from soccerteam.core.records import Array, Bytes, as_numpy
from soccerteam.matches.in_process import Match

MUTABLE_CONTAINERS = (list, dict, set, deque)


class MatchSnapshot:
    """The state of `match` between two cycles. After `restore_match`, equal decisions give equal cycles.

    Scouting, routes, plan repair and users' classes may keep state of any kind, so a team that has them is refused.
    `copy.deepcopy(match)` covers those, but takes far longer.
    """

    def __init__(self, match: Match) -> None:
        _check_teams(match)
        self.match = match
        self._buffers = [(buffer, buffer.copy()) for buffer in _list_buffers(match)]
        self._attributes = [(owner, _copy_attributes(vars(owner))) for owner in _list_python_objects(match)]

    def restore_match(self) -> None:
        """Put the match back into the saved state, in place, so that its views stay valid. It may be called again."""
        for buffer, saved in self._buffers:
            buffer[:] = saved
        for owner, attributes in self._attributes:
            vars(owner).update(_copy_attributes(attributes))


def _list_buffers(match: Match) -> Iterator[Bytes]:
    """Yield each record array that a cycle writes to, as bytes, which numpy copies far faster than records."""
    arrays: list[Array[Any]] = [match.states, match.frames, match.referee_announcements]
    for runtime in match.runtimes:
        arrays += runtime.agents.list_mutable_arrays()
    return (as_numpy(array).view(np.uint8) for array in arrays)


def _list_python_objects(match: Match) -> Iterator[object]:
    """Yield the objects whose attributes a cycle changes. Each attribute is immutable, a flat container or a view."""
    yield match
    for runtime in match.runtimes:
        yield from (runtime.roster, runtime.coach_queue)
        if runtime.coach:
            yield runtime.coach


def _copy_attributes(attributes: dict[str, Any]) -> dict[str, Any]:
    return {
        name: copy.copy(value) if isinstance(value, MUTABLE_CONTAINERS) else value for name, value in attributes.items()
    }


def _check_teams(match: Match) -> None:
    for runtime in match.runtimes:
        team = runtime.agents.team
        unsupported = [f"live.{name}" for name in ("scouting", "routes", "repair") if getattr(team.config.live, name)]
        classes = (*team.list_agent_classes(), team.coach)
        unsupported += [cls.__name__ for cls in classes if cls and not cls.__module__.startswith("soccerteam.")]
        if unsupported:
            raise ValueError(f"a snapshot cannot save the state of {unsupported[0]} in {team.name}; use copy.deepcopy")
