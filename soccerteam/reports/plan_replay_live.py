"""Replay of a plan on a running server, for its monitors: a trainer moves 22 idle players.

The play mode is set to time_over, the only one in which the referee neither moves players nor changes the mode.
"""

import contextlib
import itertools
import socket
import time
from collections.abc import Iterator

from soccerteam.core.errors import UserError
from soccerteam.core.records import Array
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.messages import BUFFER_BYTES, PROTOCOL_VERSION, SExpression, parse_s_expression
from soccerteam.protocol.rcg.show import NULL_TEAM_NAME
from soccerteam.reports.plan_replay import REPLAY_TEAM_NAMES

RESPONSE_TIMEOUT = 3.0  # seconds
CYCLE_SECONDS = 0.1
MIN_BALL_DISTANCE = 0.4  # metres from a player's centre; any closer, the server resolves a collision


class ReplaySession(contextlib.ExitStack):
    """The trainer and player clients on the server at `host`:`port`. Exiting the context disconnects them."""

    def __init__(self, host: str, port: int) -> None:
        super().__init__()
        self._description, self._host, self._port = f"the server at {host}:{port}", host, port
        self._sockets: list[socket.socket] = []  # the trainer's is the first

    def connect(self) -> None:
        """Connect the trainer and 22 players, and set the play mode to time_over."""
        trainer, response = self._send_request(self._check_server(), f"(init (version {PROTOCOL_VERSION}))")
        if response != ["init", "ok"]:
            raise UserError(f"{self._description} refused the trainer; is another one connected?")
        self._sockets.append(trainer)
        # A trainer has no bye command. With eye on, the server disconnects it when a datagram is undeliverable.
        _send_message(trainer, "(eye on)")
        for name, unum in itertools.product(REPLAY_TEAM_NAMES, range(1, TEAM_SIZE + 1)):
            self._connect_player(name, unum)
        _send_message(trainer, "(change_mode time_over)")

    def play_frames(self, frames: Array[Frame], seconds: float) -> None:
        """Show `frames` in a loop for `seconds`."""
        start_time = last_receive_time = time.monotonic()
        for frame in itertools.cycle(frames):
            try:
                for command in generate_move_commands(frame):
                    _send_message(self._sockets[0], command)
                last_receive_time = time.monotonic() if sum(map(_drain_socket, self._sockets)) else last_receive_time
            except ConnectionError as error:
                raise UserError(f"{self._description} has stopped") from error
            if time.monotonic() > last_receive_time + RESPONSE_TIMEOUT:
                raise UserError(f"{self._description} is not responding")
            if time.monotonic() > start_time + seconds:
                return
            time.sleep(CYCLE_SECONDS)

    def _check_server(self) -> int:
        """Check the server through a monitor connection, which leaves it unchanged, and return the trainer's port."""
        monitor, message = self._send_request(self._port, "(dispinit version 5)")
        options = {pair[0]: pair[1] for pair in message[1:] if isinstance(pair, list) and len(pair) == 2}
        try:
            deadline = time.monotonic() + RESPONSE_TIMEOUT
            while message[:1] != ["show"] and time.monotonic() < deadline:
                message = parse_s_expression(monitor.recv(BUFFER_BYTES).decode("latin-1"))
            _send_message(monitor, "(dispbye)")
        except OSError as error:
            raise UserError(f"{self._description} is not responding") from error
        teams: SExpression = next((group[1:3] for group in message if group[:1] == ["tm"]), [])
        if "1" not in (options.get("coach"), options.get("coach_w_referee")):
            raise UserError(f"{self._description} takes no trainer; start it with server::coach_w_referee=true")
        if options.get("auto_mode") == "1":
            raise UserError(f"{self._description} would exit once play stops; start it with server::auto_mode=false")
        if any(team not in (NULL_TEAM_NAME, name) for team, name in zip(teams, REPLAY_TEAM_NAMES, strict=False)):
            raise UserError(f"{self._description} already has a team on the pitch; a replay needs one with none")
        return int(options.get("coach_port", self._port + 1))

    def _connect_player(self, name: str, unum: int) -> None:
        """Connect player `unum` of team `name`. The server never frees a unum, so try to reconnect first."""
        client_socket, response = self._send_request(self._port, f"(reconnect {name} {unum})")
        if response[:1] != ["reconnect"]:
            client_socket, response = self._send_request(
                self._port, f"(init {name} (version {PROTOCOL_VERSION}){' (goalie)' * (unum == 1)})"
            )
        if response[:1] not in (["init"], ["reconnect"]):
            raise UserError(f"{self._description} refused player {unum} of {name}: {' '.join(map(str, response[1:]))}")
        self._sockets.append(client_socket)
        self.callback(_send_bye, client_socket)

    def _send_request(self, port: int, request: str) -> tuple[socket.socket, SExpression]:
        """Send `request` to `port`, and return (a socket connected to the responding port, the parsed response)."""
        client_socket = self.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        client_socket.settimeout(RESPONSE_TIMEOUT)
        for open_socket in self._sockets:
            _drain_socket(open_socket)
        try:
            client_socket.sendto(request.encode() + b"\0", (self._host, port))
            response, source = client_socket.recvfrom(BUFFER_BYTES)
        except (socket.gaierror, UnicodeError) as error:
            raise UserError(f"cannot find the host {self._host!r}") from error
        except TimeoutError as error:
            raise UserError(f"no server answered at {self._host}:{port} within {RESPONSE_TIMEOUT:g} s") from error
        client_socket.connect(source)
        return client_socket, parse_s_expression(response.decode("latin-1"))


def generate_move_commands(frame: Frame) -> Iterator[str]:
    """Yield the trainer's move commands that reproduce `frame`."""
    ball = complex(frame.ball_pos)
    for index, player in enumerate(frame.players):
        object_name = f"(player {REPLAY_TEAM_NAMES[index // TEAM_SIZE]} {index % TEAM_SIZE + 1})"
        yield f"(move {object_name} {player.pos.real:.2f} {player.pos.imag:.2f} {player.body:.1f} 0 0)"
        if abs(ball - player.pos) < MIN_BALL_DISTANCE:
            ball = player.pos + MIN_BALL_DISTANCE
    yield f"(move (ball) {ball.real:.2f} {ball.imag:.2f})"


def _send_message(client_socket: socket.socket, text: str) -> None:
    client_socket.send(text.encode() + b"\0")


def _drain_socket(client_socket: socket.socket) -> int:
    """Discard pending messages, answer (think) with (done) for synch mode, and return the message count."""
    client_socket.setblocking(False)
    messages = []
    with contextlib.suppress(BlockingIOError):
        while True:
            messages.append(client_socket.recv(BUFFER_BYTES))
    if b"(think)\0" in messages:
        _send_message(client_socket, "(done)")
    return len(messages)


def _send_bye(client_socket: socket.socket) -> None:
    with contextlib.suppress(OSError):
        _send_message(client_socket, "(bye)")
