"""The match class for drills, and the monitor that tracks scenes, hook errors and timeouts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.matches.in_process import Match

MAX_CYCLES_PER_TRIAL = 60_000  # ten matches: a drill that waits for an event that never occurs must not run forever


class DrillMonitor:
    """Tracks the matches of one drill, which plays them one after another."""

    def __init__(self, drill_name: str) -> None:
        self.scene_index = 0  # trials with the same index are not independent
        self.cycles_since_trial = 0
        self._drill_name = drill_name
        self._match: Match | None = None
        self._previous_error_counts = Counter[int]()

    def attach_match(self, match: Match) -> None:
        """Make `match` the current match, which starts a new scene."""
        self._previous_error_counts, self._match = self.count_hook_errors(), match
        self.scene_index += 1

    def count_hook_errors(self) -> Counter[int]:
        """Return the number of errors in all matches so far, by side."""
        runtimes = self._match.runtimes if self._match else ()
        return self._previous_error_counts + Counter({runtime.side: runtime.failures for runtime in runtimes})

    def record_cycle(self) -> None:
        """Count one cycle. Raise UserError after MAX_CYCLES_PER_TRIAL cycles without a trial."""
        self.cycles_since_trial += 1
        if self.cycles_since_trial > MAX_CYCLES_PER_TRIAL:
            raise UserError(
                f"drill {self._drill_name}: no trial in {MAX_CYCLES_PER_TRIAL} cycles; "
                "the event that it measures does not occur with these teams"
            )


_active_monitor = ContextVar[DrillMonitor | None]("active_monitor", default=None)


@contextmanager
def monitor_drill(drill_name: str) -> Iterator[DrillMonitor]:
    """Attach every `DrillMatch` that is created in this context to one monitor."""
    monitor = DrillMonitor(drill_name)
    token = _active_monitor.set(monitor)
    try:
        yield monitor
    finally:
        _active_monitor.reset(token)


class DrillMatch(Match):
    """A match that reports to the active monitor, if there is one."""

    def __init__(self, team: Team, opponent: Team, seed: int, params: Mapping[str, float] | None = None) -> None:
        super().__init__(team, opponent, seed, params)
        self._monitor = _active_monitor.get()
        if self._monitor:
            self._monitor.attach_match(self)

    def begin_scene(self) -> None:
        """Mark the following trials as independent of the previous ones."""
        if self._monitor:
            self._monitor.scene_index += 1

    def run_cycle(self) -> None:
        """Simulate one cycle, and count it towards the monitor's timeout."""
        if self._monitor:
            self._monitor.record_cycle()
        super().run_cycle()
