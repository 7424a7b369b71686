"""Attributing excluded matches to teams, and withdrawing teams that keep failing."""

import re
from collections import Counter

from soccerteam.agents.team import Team
from soccerteam.core.user_modules import OWN_PACKAGES
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.matches.entrants import Entrant
from soccerteam.matches.results import MatchResult
from soccerteam.matches.series import Series

MAX_CONSECUTIVE_FAULTS = 2  # excluded matches after which a team is withdrawn, or a series is stopped
# Patterns of flags. Each group is a team name.
START_FAILURE_PATTERN = re.compile(r"([\w-]+) (?:fielded \d+ of|cannot) ")
STALLED_TEAM_PATTERN = re.compile(r"(?:no command from|\d and) ([\w-]+) \d")
WORKER_FAILURE_PATTERN = re.compile(r"hung: stopped after|crashed with status|killed every worker")


class FaultTracker:
    """Decides from the results so far which teams have failed, and which series to stop."""

    def __init__(self) -> None:
        self.team_faults: dict[str, str] = {}  # by team, the last excluded match that it caused
        self.withdrawn: set[str] = set()
        self._working_teams: set[str] = set()  # teams with a counted match
        self._consecutive_faults: Counter[str | tuple[str, str]] = Counter()  # by team; by pair if unattributed
        self._unattributed: list[tuple[Series, MatchResult]] = []  # worker failures with two suspects

    def record_result(self, series: Series, result: MatchResult) -> None:
        """Update the faults with `result`, a match of `series`."""
        if result.is_counted:
            self._working_teams.update(series.names)
            for key in (*series.names, series.names):
                del self._consecutive_faults[key]
        elif len(suspects := find_suspects(series, result)) == 1:
            (name,) = suspects
            self._consecutive_faults[name] += 1
            is_slow = any(START_FAILURE_PATTERN.match(flag) or flag.startswith("hung") for flag in result.flags)
            max_faults = 1 if is_slow and name not in self._working_teams else MAX_CONSECUTIVE_FAULTS
            self._record_fault(name, series, result, withdraw=self._consecutive_faults[name] >= max_faults)
        else:
            self._consecutive_faults[series.names] += 1
            if suspects:
                self._unattributed.append((series, result))
        self._attribute_by_elimination()

    def get_stop_reason(self, series: Series) -> str | None:
        """Return why the remaining matches of `series` must not be played, or None if they may be."""
        for name in series.names:
            if name in self.withdrawn:
                return f"{name} was withdrawn"
        if self._consecutive_faults[series.names] >= MAX_CONSECUTIVE_FAULTS:
            return f"{MAX_CONSECUTIVE_FAULTS} consecutive matches of this series were left out"
        return None

    def _attribute_by_elimination(self) -> None:
        """Withdraw each team with no counted match that has failed repeatedly against opponents that have one."""
        fault_counts: Counter[str] = Counter()
        for series, result in self._unattributed:
            if len(suspects := set(series.names) - self._working_teams) == 1:
                (name,) = suspects
                fault_counts[name] += 1
                if fault_counts[name] >= MAX_CONSECUTIVE_FAULTS:
                    self._record_fault(name, series, result, withdraw=True)

    def _record_fault(self, name: str, series: Series, result: MatchResult, withdraw: bool) -> None:
        (opponent,) = set(series.names) - {name}
        self.team_faults[name] = f"match {result.number} against {opponent}: {'; '.join(result.flags)}"
        if withdraw:
            self.withdrawn.add(name)


def find_suspects(series: Series, result: MatchResult) -> set[str]:
    """Return the teams of `series` that may have caused `result` to be excluded: none for a fault of the server."""
    names = set(series.names)
    if failed_to_start := {match[1] for flag in result.flags if (match := START_FAILURE_PATTERN.match(flag))} & names:
        return failed_to_start
    if any(map(WORKER_FAILURE_PATTERN.match, result.flags)):
        return {entrant.name for entrant in (series.left, series.right) if _runs_user_code(entrant)}
    acting_counts = zip(series.names, (team.players_acting for team in result.teams), strict=False)
    if incomplete := {name for name, count in acting_counts if count is not None and count < TEAM_SIZE}:
        return incomplete
    return set(STALLED_TEAM_PATTERN.findall("; ".join(result.flags))) & names


def _runs_user_code(entrant: Entrant) -> bool:
    if not isinstance(entrant, Team):
        return True
    classes = filter(None, (*entrant.list_agent_classes(), entrant.coach))
    return any(agent_class.__module__.partition(".")[0] not in OWN_PACKAGES for agent_class in classes)
