"""Helpers for waiting on other processes."""

import time

import psutil


def wait_until(condition, timeout=60):
    """Poll `condition` for up to `timeout` seconds, and return its first true value or its last false one."""
    deadline = time.monotonic() + timeout
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


def has_exited(pid):
    """Return whether process `pid` no longer exists or is a zombie."""
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
