"""Message framing on a stream: one message per line, in UTF-8."""

import asyncio

from cevop.agentcom.language import MAX_MESSAGE_BYTES, AgentComError, AgentComMessage, read, write


class MessageStream:
    """A bidirectional stream of AgentCom messages."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """The buffer limit of `reader` must be MAX_MESSAGE_BYTES."""
        self._reader, self._writer = reader, writer
        self._is_discarding = False  # whether the reader is inside a line that exceeded the size limit

    async def send(self, message: AgentComMessage) -> None:
        """Write `message` and drain the writer."""
        self._writer.write(f"{write(message)}\n".encode())
        await self._writer.drain()

    async def receive(self) -> AgentComMessage:
        """Return the next message, or raise EOFError if the peer has closed. An AgentComError is recoverable."""
        try:
            return read((await self._read_line()).decode())
        except UnicodeDecodeError as error:
            raise AgentComError("a message must be UTF-8") from error

    def close(self) -> None:
        """Close the underlying writer."""
        self._writer.close()

    async def _read_line(self) -> bytes:
        while True:
            was_discarding = self._is_discarding
            try:
                line = await self._reader.readuntil()
            except asyncio.LimitOverrunError as error:
                await self._reader.readexactly(error.consumed)
                self._is_discarding = True
                if not was_discarding:
                    raise AgentComError(f"a message may have at most {MAX_MESSAGE_BYTES} bytes") from error
            else:
                self._is_discarding = False
                if not was_discarding:
                    return line
