"""Terminates child processes when their parent dies, even by SIGKILL.

The watchdog is a separate process, so it also stops a child that hangs while it holds the GIL. It runs this file as
a script with the standard library only, reads process ids from a pipe, and acts when the pipe reaches end of file.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

KILL_TIMEOUT = 2.0  # seconds from SIGTERM to SIGKILL
POLL_INTERVAL = 0.05  # seconds


class Watchdog:
    """The parent's handle to the watchdog process, which the constructor starts."""

    def __init__(self) -> None:
        command = [sys.executable, "-I", "-S", __file__]
        # The watchdog inherits this mask, so it survives a signal to the whole process group.
        previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
        try:
            self._process = subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
        assert self._process.stdin is not None
        self._pipe = self._process.stdin

    def register_current_process(self) -> None:
        """Call this in each forked child. It closes the inherited pipe, which would otherwise prevent end of file."""
        self._send_pid(os.getpid())
        self._pipe.close()

    def unregister_process(self, pid: int) -> None:
        """Call this in the parent after a child has exited, because `pid` may be reused."""
        self._send_pid(-pid)

    def close(self) -> None:
        """Stop the watchdog without signalling any registered process."""
        self._process.kill()
        self._process.wait()
        self._pipe.close()

    def _send_pid(self, signed_pid: int) -> None:
        with suppress(BrokenPipeError):  # the children can run without a watchdog
            self._pipe.write(b"%d\n" % signed_pid)


def _signal_processes(pids: Iterable[int], signal_number: int) -> set[int]:
    """Return the `pids` that still exist."""
    running_pids = set()
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, signal_number)
            running_pids.add(pid)
    return running_pids


def _run_watchdog() -> None:
    pids: set[int] = set()
    for signed_pid in map(int, sys.stdin):
        pids = pids | {signed_pid} if signed_pid > 0 else pids - {-signed_pid}
    deadline = time.monotonic() + KILL_TIMEOUT
    pids = _signal_processes(pids, signal.SIGTERM)
    while (pids := _signal_processes(pids, 0)) and time.monotonic() < deadline:
        time.sleep(POLL_INTERVAL)
    _signal_processes(pids, signal.SIGKILL)


if __name__ == "__main__":
    _run_watchdog()
