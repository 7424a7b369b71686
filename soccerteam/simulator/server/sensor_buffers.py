"""The buffers that all players' `sense_body` and `see` are written into, by one kernel call each."""

import functools

import numpy as np

from soccerteam.core.records import Bytes, allocate, as_numpy
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.simulator.server.context import ServerContext
from soccerteam.simulator.server.sensor_messages import (
    MAX_MESSAGE_BYTES,
    SensorReport,
    encode_names,
    write_see_messages,
    write_sense_body_messages,
)


@functools.lru_cache(maxsize=1)
def _encode_team_names(*names: str) -> Bytes:
    return encode_names(names)


class SensorBuffers:
    """Each `format_` method returns one datagram for each player index, valid until the next call."""

    def __init__(self, context: ServerContext) -> None:
        self._context, self._reports = context, allocate(SensorReport, PLAYER_COUNT)
        self._buffers = np.zeros((PLAYER_COUNT, MAX_MESSAGE_BYTES), np.uint8)
        self._rows = [row.data for row in self._buffers]
        self._lengths = {name: as_numpy(self._reports)[name] for name in ("body_length", "sight_length")}  # views

    def set_version(self, index: int, version: int) -> None:
        """Set the protocol `version` of the messages for the player at `index`."""
        self._reports[index].version = version

    def format_sense_body_messages(self) -> list[memoryview]:
        """Return every player's `sense_body` message."""
        write_sense_body_messages(self._context.states, self._reports, self._buffers)
        return self._slice_buffers("body_length")

    def format_see_messages(self, synchronised: bool) -> list[memoryview]:
        """Return every player's `see` message; empty if not due, or if the sensor does not match `synchronised`."""
        teams = self._context.teams
        team_names = _encode_team_names(*[team.get_visible_name(side) for side in teams for team in teams.values()])
        write_see_messages(self._context.states, synchronised, team_names, self._reports, self._buffers)
        return self._slice_buffers("sight_length")

    def _slice_buffers(self, length_field: str) -> list[memoryview]:
        return [row[:length] for row, length in zip(self._rows, self._lengths[length_field].tolist(), strict=True)]
