"""The official server in synch mode, driven from one process: one socket per player, and a trainer."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from soccerteam.client import handshake
from soccerteam.core.errors import UserError
from soccerteam.core.records import Array, as_numpy
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.matches.series import find_official_server
from soccerteam.matches.udp.match import SYNCH_BASE_PORT
from soccerteam.matches.udp.network import LOOPBACK, isolate_network, reserve_ports
from soccerteam.protocol.command import Command, write_command
from soccerteam.protocol.global_view import parse_global_view
from soccerteam.protocol.messages import BUFFER_BYTES, PROTOCOL_VERSION, apply_referee_text, parse_s_expression
from soccerteam.protocol.percept import Percept
from soccerteam.protocol.sensor_parser import MessageKind, parse_sensor_message
from soccerteam.simulator.state import SimulatorState

TEAM_NAMES = "Left", "Right"
RESPONSE_TIMEOUT = 10.0  # seconds
SETTLE_SECONDS = 0.05  # for the server to flush its messages and block on the clients
SERVER_OPTIONS = (
    *("server::synch_mode=true", "server::half_time=1000000"),
    *("server::game_logging=false", "server::text_logging=false", "player::allow_mult_default_type=true"),
)


class RemotePlayer(NamedTuple):
    """A player's index in the simulator, and the percept and the command as arrays of one."""

    player_index: int
    percepts: Array[Percept]
    commands: Array[Command]


class TrainerSession:
    """Joins `players`, in increasing order of index, to `server`, and starts play_on. `exit_stack` owns the sockets."""

    def __init__(
        self,
        players: Sequence[RemotePlayer],
        server: handshake.ServerEndpoint,
        server_pid: int,
        exit_stack: contextlib.ExitStack,
        has_referee: bool,
    ) -> None:
        self.server_pid, self._has_referee = server_pid, has_referee
        self._buffer, self._global_view_text = np.zeros(BUFFER_BYTES, np.uint8), ""
        self._trainer = exit_stack.enter_context(_join_trainer(server))
        self._players = [(player, _join_player(server, player.player_index, exit_stack)) for player in players]
        for player in players:
            name = TEAM_NAMES[player.player_index // TEAM_SIZE].encode()
            as_numpy(player.percepts)["team_name"][0, : len(name) + 1] = [*name, 0]
        self.send_trainer_commands("(eye on)", "(change_mode play_on)")
        for _ in range(3):  # synchronises clients that joined in different cycles
            time.sleep(SETTLE_SECONDS)
            for sock in (self._trainer, *(sock for _, sock in self._players)):
                _drain_socket(sock)
            self.exchange_messages()

    def send_trainer_commands(self, *commands: str) -> None:
        """Send each of `commands` as the trainer."""
        for command in commands:
            self._trainer.send(command.encode() + b"\0")

    def move_ball(self, pos: complex, vel: complex) -> None:
        """Set the ball's `pos` (m) and `vel` (m/cycle), in the server's frame."""
        self.send_trainer_commands(f"(move (ball) {pos.real:.4f} {pos.imag:.4f} 0 {vel.real:.4f} {vel.imag:.4f})")

    def move_player(self, index: int, pos: complex, body: float) -> None:
        """Set the player at `index` at rest at `pos`, with the angle `body`, in the server's frame."""
        object_name = f"(player {TEAM_NAMES[index // TEAM_SIZE]} {index % TEAM_SIZE + 1})"
        self.send_trainer_commands(f"(move {object_name} {pos.real:.4f} {pos.imag:.4f} {body:.2f} 0 0)")

    def exchange_messages(self) -> None:
        """Send the players' commands, and receive their next percepts."""
        for player, sock in self._players:
            sock.send(self._buffer[: write_command(player.commands, self._buffer, True)].data)
        self.send_trainer_commands("(done)")
        for player, sock in self._players:
            self._receive_percept(player.percepts, sock)
        while not (text := self._trainer.recv(BUFFER_BYTES).decode("latin-1")).startswith("(think)"):
            if text.startswith("(see_global "):
                self._global_view_text = text

    def copy_true_positions(self, state: SimulatorState) -> None:
        """Write the positions that the trainer last saw to the ball and the players of `state`."""
        global_view = parse_global_view(self._global_view_text, TEAM_NAMES[0])
        state.ball.pos = global_view.ball
        for first_index, team in ((0, global_view.teammates), (TEAM_SIZE, global_view.opponents)):
            for player in team:
                state.players[first_index + player.unum - 1].motion.pos = player.pos

    def _receive_percept(self, percepts: Array[Percept], sock: socket.socket) -> None:
        while True:
            length = sock.recv_into(self._buffer.data)
            message_type = parse_sensor_message(percepts, self._buffer, length)
            if message_type == MessageKind.THINK:
                return
            if message_type == MessageKind.UNPARSED and self._has_referee:
                match parse_s_expression(self._buffer[:length].tobytes().decode("latin-1")):
                    case ["hear", _, "referee", str(referee_message)]:
                        apply_referee_text(percepts[0].announced, referee_message)


@contextlib.contextmanager
def open_trainer_session(
    players: Sequence[RemotePlayer], has_referee: bool, options: Sequence[str] = ()
) -> Iterator[TrainerSession]:
    """Start an official server with `options`. Call it in a worker process: it enters a private network namespace."""
    isolate_network()
    with (
        reserve_ports(SYNCH_BASE_PORT) as port,
        tempfile.TemporaryDirectory() as temp_dir,
        contextlib.ExitStack() as stack,
    ):
        ports = (f"server::{name}={port + k}" for k, name in enumerate(("port", "coach_port", "olcoach_port")))
        trainer_option = "server::coach_w_referee=true" if has_referee else "server::coach=true"
        server = subprocess.Popen(
            [find_official_server(), *ports, trainer_option, *options, *SERVER_OPTIONS],
            cwd=temp_dir,
            env=os.environ | {"RCSS_CONF_DIR": temp_dir},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        stack.enter_context(server)
        stack.callback(server.kill)
        try:
            yield TrainerSession(players, handshake.ServerEndpoint(LOOPBACK, port), server.pid, stack, has_referee)
        except (TimeoutError, ConnectionError) as error:
            raise UserError("the server stopped in the middle of the trials") from error


def _join_trainer(server: handshake.ServerEndpoint) -> socket.socket:
    def parse_reply(text: str) -> handshake.InitReply | None:
        return handshake.InitReply(0) if text.startswith("(init ok)") else None

    sock = handshake.perform_handshake(
        server, server.port + 1, f"(init (version {PROTOCOL_VERSION}))", parse_reply
    ).udp_socket
    sock.settimeout(RESPONSE_TIMEOUT)
    return sock


def _join_player(server: handshake.ServerEndpoint, index: int, exit_stack: contextlib.ExitStack) -> socket.socket:
    """Connect the player at `index`. Unums are assigned in join order, so placeholders take unused ones and leave.

    A placeholder's socket stays open: the official server crashes in synch mode if it closes just after the join.
    """
    while True:
        connection = handshake.connect_player(server, TEAM_NAMES[index // TEAM_SIZE], goalie=index % TEAM_SIZE == 0)
        exit_stack.enter_context(connection.udp_socket)
        if connection.init_reply.unum > index % TEAM_SIZE:
            connection.udp_socket.settimeout(RESPONSE_TIMEOUT)
            return connection.udp_socket
        connection.udp_socket.send(b"(bye)\0")


def _drain_socket(sock: socket.socket) -> None:
    sock.setblocking(False)
    with contextlib.suppress(BlockingIOError):
        while True:
            sock.recv(BUFFER_BYTES)
    sock.settimeout(RESPONSE_TIMEOUT)
