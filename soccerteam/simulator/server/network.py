"""The server's sockets. As on the official server, each client is served from a dedicated port."""

import contextlib
import functools
import selectors
import socket
from collections.abc import Hashable

from soccerteam.core.errors import UserError
from soccerteam.protocol.parameters import ParameterValues
from soccerteam.simulator.server.client import ClientConnection
from soccerteam.simulator.server.listener import ConnectionListener, ListeningPort

MAX_DATAGRAM_BYTES = 8192
PORT_OPTIONS = {ListeningPort.PLAYER: "port", ListeningPort.TRAINER: "coach_port", ListeningPort.COACH: "olcoach_port"}


class ServerNetwork:
    """The UDP transport. The three listening ports are bound on construction; set `listener` before polling."""

    listener: ConnectionListener

    def __init__(self, host: str, options: ParameterValues) -> None:
        self.host, self.selector = host, selectors.DefaultSelector()
        for port, option in PORT_OPTIONS.items():
            try:
                listening_socket = self.bind_socket(options[option])
            except (OSError, UnicodeError, TypeError) as error:
                self.close()
                cause = getattr(error, "strerror", None) or "not a host name"
                raise UserError(
                    f"cannot listen on {host}, port {options[option]} (server::{option}): {cause}"
                ) from error
            self.selector.register(
                listening_socket,
                selectors.EVENT_READ,
                functools.partial(self._read_listening_socket, port, listening_socket),
            )

    def bind_socket(self, port: int) -> socket.socket:
        """Return a non-blocking UDP socket bound to `port` on `host`; 0 selects a free port."""
        with contextlib.ExitStack() as on_failure:
            udp_socket = on_failure.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            udp_socket.setblocking(False)
            udp_socket.bind((self.host, port))
            on_failure.pop_all()
        return udp_socket

    def poll_sockets(self, timeout: float) -> None:
        """Wait up to `timeout` seconds, and dispatch one datagram from each readable socket."""
        for key, _ in self.selector.select(timeout):
            key.data()

    def _read_listening_socket(self, port: ListeningPort, listening_socket: socket.socket) -> None:
        try:
            data, address = listening_socket.recvfrom(MAX_DATAGRAM_BYTES)
        except OSError:
            return
        self.listener.receive(port, data, _UdpConnectionRequest(self, listening_socket, address))

    def close(self) -> None:
        """Close all sockets and the selector."""
        for key in list(self.selector.get_map().values()):
            key.fileobj.close()  # type: ignore[union-attr]
        self.selector.close()


class _UdpConnectionRequest:
    def __init__(self, network: ServerNetwork, listening_socket: socket.socket, address: tuple[str, int]) -> None:
        self.address: Hashable = address
        self._network, self._listening_socket, self._peer = network, listening_socket, address

    def reply(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            self._listening_socket.sendto(data, self._peer)

    def connect(self, client: ClientConnection) -> "_UdpChannel":
        udp_socket = self._network.bind_socket(0)
        udp_socket.connect(self._peer)
        return _UdpChannel(self._network.selector, udp_socket, client)


class _UdpChannel:
    def __init__(self, selector: selectors.BaseSelector, udp_socket: socket.socket, client: ClientConnection) -> None:
        self._selector, self._socket, self._client, self.send = selector, udp_socket, client, udp_socket.send
        selector.register(udp_socket, selectors.EVENT_READ, self._read_datagram)

    def _read_datagram(self) -> None:
        try:
            data = self._socket.recv(MAX_DATAGRAM_BYTES)
        except BlockingIOError:
            return
        except OSError:  # the client's port is closed
            self._client.disconnect()
            return
        if data:
            self._client.receive(data)

    def close(self) -> None:
        self._selector.unregister(self._socket)
        self._socket.close()
