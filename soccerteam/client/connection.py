"""The asyncio receive loop of one agent, which runs until the match ends or the server stops."""

import asyncio
import contextlib
from collections.abc import Callable

from soccerteam.client.handshake import Connection

SERVER_TIMEOUT_SECONDS = 6  # without a datagram, after which the server counts as stopped


class ServerDisconnectedError(Exception):
    """The server stopped before the final whistle."""


class AgentClient:
    """Base class of the player and coach clients."""

    setup_command: str  # sent once per second until the subclass sets `is_setup_acknowledged`

    def __init__(self, connection: Connection) -> None:
        self.udp_socket, self._early_messages = connection.udp_socket, connection.early_messages
        self.is_setup_acknowledged = False
        self._idle_seconds = 0
        self._completion: asyncio.Future[None]

    @property
    def error_count(self) -> int:
        """The number of errors while deciding, most likely in a user's class."""
        raise NotImplementedError

    def drain_socket(self) -> None:
        """Handle the queued datagrams."""
        raise NotImplementedError

    def handle_message(self, text: str) -> None:
        """Handle the infrequent message `text`, which no kernel parses."""
        raise NotImplementedError

    def send_command(self, text: str) -> None:
        """Send `text` as one null-terminated datagram."""
        self.udp_socket.send(text.encode() + b"\0")

    def request_stop(self, error: Exception | None = None) -> None:
        """Make `run` return, or raise `error`. Only the first call has an effect."""
        if not self._completion.done():
            self._completion.set_exception(error) if error else self._completion.set_result(None)

    def run_callback(self, callback: Callable[[], None]) -> None:
        """Run an event loop `callback` so that an exception stops the client instead of only being logged."""
        try:
            callback()
        except BlockingIOError:
            pass
        except ConnectionError:
            self.request_stop(ServerDisconnectedError())
        except Exception as error:
            self.request_stop(error)

    async def run(self) -> None:
        """Handle messages until `request_stop` or a server timeout, then send (bye) and close the socket."""
        loop = asyncio.get_running_loop()
        self._completion = loop.create_future()
        loop.add_reader(self.udp_socket, self._on_datagram)
        try:
            for text in self._early_messages:
                self.handle_message(text)
            while self._idle_seconds < SERVER_TIMEOUT_SECONDS and not self._completion.done():
                self._idle_seconds += 1
                if not self.is_setup_acknowledged:
                    self.run_callback(lambda: self.send_command(self.setup_command))
                await asyncio.wait([self._completion], timeout=1.0)
            self.request_stop(ServerDisconnectedError())
            await self._completion
        finally:
            loop.remove_reader(self.udp_socket)
            with self.udp_socket, contextlib.suppress(OSError):
                self.send_command("(bye)")

    def _on_datagram(self) -> None:
        self._idle_seconds = 0
        self.run_callback(self.drain_socket)
