"""Graceful shutdown on signals."""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

TERMINATION_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


@contextmanager
def exit_on_signals() -> Iterator[None]:
    """Make SIGTERM and SIGHUP unwind the stack as SIGINT does. Also undoes `block_signals` in a forked child."""
    # nohup ignores SIGHUP
    handled_signals = [
        signal_number for signal_number in TERMINATION_SIGNALS if signal.getsignal(signal_number) != signal.SIG_IGN
    ]
    previous_handlers = {
        signal_number: signal.signal(signal_number, _raise_system_exit) for signal_number in handled_signals
    }
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, (*TERMINATION_SIGNALS, signal.SIGINT))
        yield
    finally:
        for signal_number, handler in previous_handlers.items():
            signal.signal(signal_number, handler)


@contextmanager
def block_signals() -> Iterator[None]:
    """Defer SIGINT, SIGTERM and SIGHUP, so that starting or stopping a process is not interrupted."""
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, (*TERMINATION_SIGNALS, signal.SIGINT))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def is_signal_exit(error: BaseException) -> bool:
    """Return whether `error` is a SystemExit from a signal handler, as opposed to a `sys.exit()` in user code."""
    if not isinstance(error, SystemExit):
        return False
    handlers = [_raise_system_exit, *map(signal.getsignal, (*TERMINATION_SIGNALS, signal.SIGINT, signal.SIGALRM))]
    handler_codes = [getattr(handler, "__code__", None) for handler in handlers]
    return any(frame.f_code in handler_codes for frame, _ in traceback.walk_tb(error.__traceback__))


def _raise_system_exit(signal_number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + signal_number)
