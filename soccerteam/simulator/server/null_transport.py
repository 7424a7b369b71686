"""A transport without a socket, for connections that the server makes to itself."""

from collections.abc import Hashable

from soccerteam.simulator.server.client import ClientConnection


class NullTransport:
    """A `ConnectionRequest` and `ClientChannel` that discards all output. `client` is the accepted connection."""

    def __init__(self) -> None:
        self.address: Hashable = object()
        self.client: ClientConnection | None = None

    def connect(self, client: ClientConnection) -> "NullTransport":
        """Store `client`, and return this object as its channel."""
        self.client = client
        return self

    def send(self, data: bytes | memoryview, /) -> None:
        """Discard `data`."""

    def reply(self, data: bytes) -> None:
        """Discard `data`."""

    def close(self) -> None:
        """Do nothing: there is no port to release."""
