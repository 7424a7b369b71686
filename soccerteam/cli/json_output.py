"""Reserves standard output for a command's JSON report."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO, cast

STDOUT_FD, STDERR_FD = 1, 2


class _StdoutRouter:
    """Replaces `sys.stdout`. Text that a module of this package writes goes to `report`, any other to `sys.stderr`."""

    def __init__(self) -> None:
        self.report = io.StringIO()

    def write(self, text: str) -> int:
        caller_package = sys._getframe(1).f_globals.get("__package__")  # `print` has no frame of its own
        return (self.report if caller_package == __package__ else sys.stderr).write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)


@contextmanager
def reserve_stdout(until_exit: bool) -> Iterator[None]:
    """Redirect to standard error all output but the command's, including that of C code and child processes.

    With `until_exit`, the redirection outlasts the block, for exit handlers, threads and buffered C streams.
    """
    stdout, router = sys.stdout, _StdoutRouter()
    stdout.flush()
    saved_fd = os.dup(STDOUT_FD)
    os.dup2(STDERR_FD, STDOUT_FD)
    try:
        with redirect_stdout(cast(TextIO, router)):
            yield
    finally:
        stdout.flush()  # text written through `sys.__stdout__`
        os.dup2(saved_fd, STDOUT_FD)
        os.close(saved_fd)
        print(router.report.getvalue(), end="", file=stdout, flush=True)
        if until_exit:
            os.dup2(STDERR_FD, STDOUT_FD)
