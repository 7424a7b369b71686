"""The server's part of keepaway: the automatic start, the message that ends an episode, and the log (.kwy)."""

import time
from pathlib import Path

from soccerteam.game.modes import NEUTRAL, Mode
from soccerteam.simulator.frames import fill_frame
from soccerteam.simulator.referee.mode_changes import change_mode
from soccerteam.simulator.server.context import ServerContext
from soccerteam.simulator.server.logs import ServerLogFile

EPISODE_END_MESSAGE = "training Keepaway 1"
LOG_HEADER = """\
# Keepers: {keeper_count}
# Takers:  {taker_count}
# Region:  {length:g} x {width:g}
#
# Columns: episode, start cycle, end cycle, duration in cycles, and o (out of the region) or t (taken)
#
"""


class KeepawaySession:
    """Reports the episodes of the keepaway referee to the clients and the keepaway log."""

    def __init__(self, context: ServerContext) -> None:
        self._context, self._options = context, context.options.server
        self._log: ServerLogFile | None = None
        if self._options["keepaway_logging"]:
            self._log = ServerLogFile({**self._options, "keepaway_log_compression": 0}, "keepaway", ".kwy")
        self._start_time = time.monotonic()
        self._episode, self._episode_start_cycle = 0, 0

    def update_episode(self) -> None:
        """Call this after each step, before its frame is sent."""
        self._start_if_due()
        context, keepaway = self._context, self._context.state.referee.keepaway
        if self._episode == 0 and keepaway.episode > 0:
            self._episode = 1
            self._write_log(
                LOG_HEADER.format(
                    keeper_count=keepaway.keeper_count,
                    taker_count=keepaway.taker_count,
                    length=self._options["keepaway_length"],
                    width=self._options["keepaway_width"],
                )
            )
        if keepaway.episode > self._episode:
            start, end, outcome = self._episode_start_cycle, context.time, "t" if keepaway.was_taken else "o"
            self._write_log(f"{self._episode}\t{start}\t{end}\t{end - start}\t{outcome}\n")
            self._episode, self._episode_start_cycle = self._episode + 1, end
            context.logs.add_command_line(end, context.state.stoppage, f"(referee {EPISODE_END_MESSAGE})")
            for client in context.clients:
                client.notify_referee_message(end, EPISODE_END_MESSAGE)

    def _start_if_due(self) -> None:
        """From `keepaway_start` seconds on, change any mode except time_over to play_on."""
        context, state = self._context, self._context.state
        is_due = 0 <= self._options["keepaway_start"] <= time.monotonic() - self._start_time
        if is_due and state.refereed and state.mode not in (Mode.PLAY_ON, Mode.TIME_OVER):
            change_mode(state, int(Mode.PLAY_ON), NEUTRAL)
            fill_frame(state, context.frames[0])
            context.broadcast_announcements()

    def _write_log(self, text: str) -> None:
        if self._log:
            self._log.file.write(text.encode())
            self._log.file.flush()

    def close(self, result: str) -> list[Path]:
        """Close the log, name it after `result`, and return its path if there is one."""
        date = time.strftime(self._options["log_date_format"], self._context.logs.start_time)
        return [self._log.close(date, result)] if self._log else []
