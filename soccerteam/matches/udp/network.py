"""Network resources of one match: three free ports, and a private network namespace."""

import contextlib
import ctypes
import fcntl
import os
import socket
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from soccerteam.core.errors import UserError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 6000  # for players; the trainer and the coaches have the next two
MAX_PORT = 32_000  # ephemeral ports start above it
CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


@contextlib.contextmanager
def reserve_ports(first_port: int) -> Iterator[int]:
    """Yield the lowest of three consecutive free UDP ports, searching from `first_port`.

    The TCP port of the same number stays bound as a lock against other runners.
    """
    for port in range(first_port, MAX_PORT, 3):
        with socket.socket() as lock_socket:
            try:
                lock_socket.bind((LOOPBACK, port))
                _probe_ports(port)
            except OSError:
                continue
            yield port
            return
    raise UserError(f"no three consecutive UDP ports are free from {first_port} to {MAX_PORT}")


@contextlib.contextmanager
def reserve_default_ports() -> Iterator[int]:
    """Wait until no other match of this user has the default ports, then yield the first. Raise UserError if in use."""
    with create_user_lock("default-ports"), socket.socket() as lock_socket:
        with contextlib.suppress(OSError):  # the lock of `reserve_ports`; an X server may listen on this TCP port
            lock_socket.bind((LOOPBACK, DEFAULT_PORT))
        try:
            _probe_ports(DEFAULT_PORT)
        except OSError as error:
            raise UserError(
                f"a league team needs UDP ports {DEFAULT_PORT} to {DEFAULT_PORT + 2}, but one is in use and this match "
                "has no network namespace: stop the program that uses it"
            ) from error
        yield DEFAULT_PORT


def create_user_lock(name: str) -> FileLock:
    """Return the lock `name`, which all processes of this user on this machine share."""
    return FileLock(Path(tempfile.gettempdir(), f"soccerteam-{os.getuid()}-{name}.lock"))


def _probe_ports(first_port: int) -> None:
    """Raise OSError unless the three UDP ports from `first_port` are free."""
    for port in range(first_port, first_port + 3):
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("", port))


def isolate_network(allow_user_namespace: bool = True) -> bool:
    """Move this process and its future children to a loopback-only network namespace. Return False if not permitted.

    Set `allow_user_namespace` to False if a child must switch user, which a user namespace would prevent.
    """
    if sys.platform != "linux":
        return False
    unshare, uid, gid = ctypes.CDLL(None).unshare, os.geteuid(), os.getegid()
    try:
        if unshare(CLONE_NEWNET) != 0:  # requires root, or a user namespace that maps the same IDs
            if not allow_user_namespace or unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0:
                return False
            for name, text in {
                "setgroups": "deny",
                "uid_map": f"{uid} {uid} 1",
                "gid_map": f"{gid} {gid} 1",
            }.items():
                Path("/proc/self", name).write_text(text)
        with socket.socket() as control_socket:
            fcntl.ioctl(control_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    except OSError:
        return False
    return True
