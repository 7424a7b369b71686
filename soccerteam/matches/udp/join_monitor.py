"""A monitor client that detects which players have joined a match, and whether they stall the server."""

import contextlib
import re
import socket
import time

from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.matches.udp.network import LOOPBACK
from soccerteam.protocol.messages import BUFFER_BYTES, SIDES_BY_LETTER

RECEIVE_TIMEOUT = 0.25  # seconds
STALL_INTERVAL = 1.0  # seconds between frames; in synch mode a server waits 1.25 s for a missing (done)
TEAM_NAMES_PATTERN = re.compile(r"\(tm (\S+) (\S+) ")
# Matches a player whose state has its lowest bit set.
ENABLED_PLAYER_PATTERN = re.compile(r"\(\(([lr]) \d+\) -?\d+ (?:0x)?[0-9a-f]*[13579bdf] ")


class JoinMonitor:
    """A monitor of the server on loopback `port`. Close it after the kick-off, because a monitor slows synch mode.

    Do not close it earlier, while coaches assign player types: rcssserver 19 crashes if a monitor disconnects in the
    cycle of a change.
    """

    def __init__(self, port: int) -> None:
        self.player_sides: list[int] = []  # of each player in the last frame
        self.team_names: dict[int, str] = {}  # by side; "null" until a team has joined
        self.has_kicked_off = False
        self.stall_count = 0  # consecutive frames, up to the last, that came after `STALL_INTERVAL` or more
        self._frame_time: float | None = None
        self._address, self._is_connected = (LOOPBACK, port), False
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind((LOOPBACK, 0))
        self._socket.settimeout(RECEIVE_TIMEOUT)

    def poll_frame(self) -> bool:
        """Receive the next frame, and return whether one arrived before the timeout."""
        if not self._is_connected:
            self._socket.sendto(b"(dispinit version 4)\0", self._address)
        with contextlib.suppress(TimeoutError, ConnectionError):
            while True:
                data, source = self._socket.recvfrom(BUFFER_BYTES)
                if not self._is_connected:
                    self._socket.connect(source)
                    self._is_connected = True
                if data.startswith(b"(show "):
                    self._read_frame(data.decode("latin-1"))
                    return True
        return False

    def _read_frame(self, text: str) -> None:
        self.player_sides = [SIDES_BY_LETTER[letter] for letter in ENABLED_PLAYER_PATTERN.findall(text)]
        if names := TEAM_NAMES_PATTERN.search(text):
            self.team_names = {LEFT: names[1], RIGHT: names[2]}
        self.has_kicked_off = not text.startswith("(show 0 ")
        previous_time, self._frame_time = self._frame_time, time.monotonic()
        is_stalled = previous_time is not None and self._frame_time - previous_time >= STALL_INTERVAL
        self.stall_count = self.stall_count + 1 if is_stalled else 0

    def close(self) -> None:
        """Disconnect from the server and close the socket."""
        with self._socket, contextlib.suppress(OSError):
            self._socket.send(b"(dispbye)\0")
