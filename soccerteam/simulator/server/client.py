"""The base class of client connections, and the transport interfaces that the server needs."""

from collections.abc import Hashable
from typing import Protocol

from soccerteam.game.modes import NEUTRAL
from soccerteam.protocol.clang_grammar import ClangMessage
from soccerteam.simulator.server import versions

ILLEGAL_FORM_REPLY = "(error illegal_command_form)"
NO_COMPRESSION_REPLY = "(warning compression_unsupported)"


class ClientChannel(Protocol):
    """The transport to one client, from a dedicated port."""

    def send(self, data: bytes | memoryview, /) -> object:
        """Send `data` as one datagram."""

    def close(self) -> None:
        """Release the port."""


class ConnectionRequest(Protocol):
    """The sender of a datagram to one of the three listening ports."""

    address: Hashable

    def reply(self, data: bytes) -> None:
        """Send `data` from the listening port."""

    def connect(self, client: "ClientConnection") -> ClientChannel:
        """Open a dedicated channel, whose incoming datagrams go to `client.receive`."""


def encode_datagram(text: str) -> bytes:
    """Encode `text` as NUL-terminated Latin-1."""
    return f"{text}\0".encode("latin-1", "replace")


class ClientConnection:
    """The server's end of a connection.

    The `notify_` methods are called for every client, and each subclass forwards the events that apply to it.
    """

    side = NEUTRAL
    is_synchronised = False  # whether synch mode waits for its (done)

    def __init__(self, request: ConnectionRequest, version: int) -> None:
        self.address, self.version = request.address, version
        self.is_done = False
        self.is_connected = True
        self._channel = request.connect(self)

    def send(self, data: bytes | memoryview) -> None:
        """Send `data` as one datagram, and disconnect if the client's port is closed."""
        try:
            self._channel.send(data)
        except BlockingIOError:
            pass  # dropped, as any datagram may be
        except OSError:  # the client's port is closed
            self.disconnect()

    def send_text(self, text: str) -> None:
        """Send `text` as one NUL-terminated datagram."""
        self.send(encode_datagram(text))

    def receive(self, data: bytes) -> None:
        """Decode the datagram `data` and execute its commands."""
        if not data.endswith(b"\0"):
            self.warn_of_missing_nul()
        self.handle_message(data.partition(b"\0")[0].decode("latin-1"))

    def warn_of_missing_nul(self) -> None:
        """Report that a datagram was not NUL-terminated."""
        if self.version >= versions.DEDICATED_PORT_VERSION:
            self.send_text("(warning message_not_null_terminated)")

    def quote_audio(self, text: str) -> str:
        """Return `text` as it appears in a `hear` message of this client's version."""
        return f'"{text}"' if self.version >= versions.QUOTED_AUDIO_VERSION else text

    def handle_message(self, text: str) -> None:
        """Execute the commands in `text`."""
        raise NotImplementedError

    def disconnect(self) -> None:
        """Close the channel and unregister the client. Repeated calls have no effect."""
        if self.is_connected:
            self.is_connected = self.is_synchronised = False
            self._channel.close()
            self.unregister_client()

    def unregister_client(self) -> None:
        """Remove the client from the server, after its channel is closed."""
        raise NotImplementedError

    def notify_referee_message(self, time: int, text: str) -> None:
        """Forward the referee message `text` of cycle `time`."""
        self.send_text(f"(hear {time} referee {text})")

    def notify_say(self, speaker: int, text: str) -> None:
        """Forward `text` from the player at index `speaker` at once. `AudioChannel` also queues it for players."""

    def notify_trainer_message(self, text: str) -> None:
        """Forward the trainer's `text`."""
        pass

    def notify_coach_message(self, side: int, message: ClangMessage) -> None:
        """Forward `message` from the online coach of `side`."""
        pass

    def notify_coach_text(self, side: int, text: str) -> None:
        """Forward the plain `text` of the online coach of `side`, which both teams' players hear."""

    def notify_substitution(self, side: int, unum: int, type_id: int) -> None:
        """Report the substitution of `unum` of `side`. Only that side receives `type_id`."""
        if self.version >= versions.SUBSTITUTION_VERSION:
            self.send_text(
                f"(change_player_type {unum} {type_id})" if side == self.side else f"(change_player_type {unum})"
            )

    def notify_goalie_change(self, text: str) -> None:
        """Forward the goalie change `text`."""
        if self.version >= versions.GOALIE_CHANGE_VERSION:
            self.send_text(text)
