"""An agent's life cycle (section 5.2 of the CEVOP thesis)."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from enum import Enum, auto


class Phase(Enum):
    """A state of the agent's life cycle."""

    SLEEPING = auto()
    WAITING = auto()
    COMMUNICATING = auto()
    EVALUATING = auto()


class Life:
    """The state machine sleeping <-> waiting -> communicating -> evaluating -> waiting, one message at a time.

    The agent sleeps after `idle_seconds` without a message. `on_change` is called with each new phase, for example to
    persist the agent's knowledge on SLEEPING.
    """

    def __init__(self, idle_seconds: float = 60.0, on_change: Callable[[Phase], object] = lambda phase: None) -> None:
        self.phase = Phase.SLEEPING
        self._idle_seconds, self._on_change = idle_seconds, on_change
        self._lock = asyncio.Lock()
        self._idle_timer: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def handle_message(self) -> AsyncIterator[None]:
        """Hold the lock in COMMUNICATING for one message, then return to WAITING and restart the idle timer."""
        async with self._lock:
            if self._idle_timer:
                self._idle_timer.cancel()
            if self.phase is Phase.SLEEPING:
                self._set_phase(Phase.WAITING)
            self._set_phase(Phase.COMMUNICATING)
            try:
                yield
            finally:
                self._set_phase(Phase.WAITING)
                self._idle_timer = asyncio.get_running_loop().call_later(
                    self._idle_seconds, self._set_phase, Phase.SLEEPING
                )

    def begin_evaluation(self) -> None:
        """Enter EVALUATING. Call it inside `handle_message` if the message is a request."""
        self._set_phase(Phase.EVALUATING)

    def _set_phase(self, phase: Phase) -> None:
        self.phase = phase
        self._on_change(phase)
