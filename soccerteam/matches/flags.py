"""Match flags (faults) derived from a game log, and the warning that reports them to a Python caller."""

from collections.abc import Container, Iterable, Sequence

import numpy as np

from soccerteam.analysis.presence import find_players_without_command, measure_presence
from soccerteam.analysis.touches import Column
from soccerteam.client.clients import MAX_MISSED_FRACTION
from soccerteam.core.records import as_numpy
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.matches.statistics import MatchStatistics
from soccerteam.protocol.gamelog import GameLog


class FlaggedMatchWarning(UserWarning):
    """A match had a fault, such as an error in a hook, so its result may not reflect the teams' strength."""


def is_complete(statistics: MatchStatistics) -> bool:
    """Return whether the match of `statistics` reached full time with 22 active players."""
    key = "players_present" if "players_acting" in statistics.unavailable else "players_acting"
    return not statistics.cut_short and statistics.get_total(key) == 2 * TEAM_SIZE


def count_player_cycles(statistics: MatchStatistics) -> int:
    """Return one team's player-cycles of play_on, the denominator of its `missed_cycles`."""
    return statistics.play_on_cycles * TEAM_SIZE


def describe_missed_cycles(missed_count: int, cycle_count: int) -> str:
    """Format `missed_count` out of `cycle_count` player-cycles, with the percentage."""
    return f"{missed_count} of {cycle_count} player-cycles ({missed_count / max(1, cycle_count):.1%})"


def flag_missed_cycles(statistics: MatchStatistics, team_names: Container[str]) -> list[str]:
    """Return a flag for each team in `team_names` that missed too many cycles.

    `team_names` are the teams known to send a body command in every cycle; others may omit one deliberately.
    """
    cycle_count = count_player_cycles(statistics)
    return [
        f"{team.name}: missed {describe_missed_cycles(team.missed_cycles, cycle_count)}"
        for team in (statistics.left, statistics.right)
        if team.name in team_names and team.missed_cycles and team.missed_cycles > MAX_MISSED_FRACTION * cycle_count
    ]


def flag_absences(log: GameLog) -> list[str]:
    """Return flags for a truncated `log`, or for each team with fewer than eleven active players."""
    if log.cut_short:
        return [f"the server stopped at cycle {log.frames[-1].time}, before the final whistle"]
    active_masks = measure_presence(log).is_active.reshape(2, TEAM_SIZE)
    return [
        f"{name}: only {is_active.sum()} players took part throughout (not {_format_unums(~is_active)})"
        for name, is_active in zip(log.names, active_masks, strict=True)
        if not is_active.all()
    ]


def flag_stalls(stall_cycles: Sequence[int], log: GameLog) -> list[str]:
    """Return a flag for the first of `stall_cycles` between kick-off and full time, naming the stalled players."""
    times = as_numpy(log.frames)["time"]
    cycles_in_play = [cycle for cycle in stall_cycles if 0 < cycle < times[-1]]
    if not cycles_in_play:
        return []
    missing_mask = np.logical_and.reduce(
        [find_players_without_command(log, cycle) for cycle in _take_first_run(cycles_in_play)]
    )
    stalled_players = [
        f"{name} {_format_unums(is_missing)}"
        for name, is_missing in zip(log.names, missing_mask.reshape(2, TEAM_SIZE), strict=True)
        if is_missing.any()
    ]
    detail = f"no command from {' and '.join(stalled_players)}" if stalled_players else "every player sent a command"
    return [f"a client stalled at cycle {cycles_in_play[0]} ({detail})"]


def _take_first_run(cycles: Sequence[int]) -> list[int]:
    """Return the leading consecutive elements of the ascending `cycles`."""
    return [cycle for offset, cycle in enumerate(sorted(set(cycles))) if cycle == cycles[0] + offset]


def _format_unums(mask: Column) -> str:
    return ", ".join(str(index + 1) for index in np.flatnonzero(mask))


def format_hook_flags(team_names: Iterable[str], error_counts: Iterable[int]) -> list[str]:
    """Return one flag for each of `team_names` whose entry in `error_counts` is not zero."""
    return [
        f"{name}: hooks raised {count} errors" for name, count in zip(team_names, error_counts, strict=True) if count
    ]
