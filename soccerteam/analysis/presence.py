"""Player presence: which players were connected and sending commands, according to a game log."""

from dataclasses import dataclass

import numpy as np

from soccerteam.analysis.touches import Column
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.gamelog import GameLog
from soccerteam.protocol.rcg.builder import LogContent

BODY_COMMANDS = ("kick", "dash", "turn", "catch", "move", "tackle")
ATTEMPT_BITS = PlayerStatus.KICK | PlayerStatus.CATCH  # also set by a failed command, which increments no counter
FROZEN_BITS = PlayerStatus.TACKLE | PlayerStatus.TACKLE_FAULT | PlayerStatus.FOULED
MAX_INACTIVE_CYCLES = 100  # consecutive play_on cycles with no body or turn_neck command


@dataclass(frozen=True)
class PlayerPresence:
    """Arrays with one element per player. A player who was sent off counts as present and active."""

    is_present: Column  # at every step before the final whistle
    is_active: Column  # present, and never inactive for MAX_INACTIVE_CYCLES
    missed_cycles: Column  # play_on cycles with no body command


def measure_presence(log: GameLog) -> PlayerPresence:
    """Return the presence of the 22 players in `log`. Without command counters, no command counts as missed."""
    frames = as_numpy(log.frames)
    status, counters = np.ascontiguousarray(frames["players"]["status"]), frames["players"]["counters"]
    before_time_over = frames["mode"] != Mode.TIME_OVER
    present = (status[before_time_over] & (PlayerStatus.PRESENT | PlayerStatus.RED_CARD) != 0).all(axis=0)

    play_on = frames["mode"] == Mode.PLAY_ON
    cycles = np.flatnonzero(play_on[1:] & play_on[:-1])  # each spans one frame to the next
    missed = _find_missed_commands(log, cycles)
    inactive_counts = np.cumsum(missed & (np.diff(counters["turn_neck"], axis=0)[cycles] == 0), axis=0)
    timed_out = (
        inactive_counts[MAX_INACTIVE_CYCLES:] - inactive_counts[:-MAX_INACTIVE_CYCLES] == MAX_INACTIVE_CYCLES
    ).any(axis=0)
    return PlayerPresence(present, present & ~timed_out, missed.sum(axis=0))


def find_players_without_command(log: GameLog, cycle: int) -> Column:
    """Return a mask of the players who could act at `cycle`, and whose body command the server did not receive."""
    step = np.searchsorted(as_numpy(log.frames)["time"], cycle, side="right") - 1
    return _find_missed_commands(log, np.array([step])).ravel()


def _find_missed_commands(log: GameLog, steps: Column) -> Column:
    """Return a mask, indexed [step, player], of missing body commands between each of `steps` and the next frame."""
    if LogContent.COMMAND_COUNTERS in log.omitted:
        return np.zeros((len(steps), PLAYER_COUNT), bool)
    frames = as_numpy(log.frames)
    status, counters = np.ascontiguousarray(frames["players"]["status"]), frames["players"]["counters"]
    can_act = (status[steps + 1] & (PlayerStatus.PRESENT | ATTEMPT_BITS | FROZEN_BITS) == PlayerStatus.PRESENT) & (
        status[steps] & FROZEN_BITS == 0
    )
    missed: Column = can_act & (np.diff(sum(counters[name] for name in BODY_COMMANDS), axis=0)[steps] == 0)
    return missed
