"""The AgentCom client: a proxy for a negotiation party in another process."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing

from cevop.agentcom.framing import MessageStream
from cevop.agentcom.language import MAX_MESSAGE_BYTES, AgentComError, AgentComMessage, MessageObject, Performative
from cevop.agentcom.objects import NIL, decode_agent, encode_solution
from cevop.agents import Agent, Criterion, Solution
from cevop.checks import check_integer, check_number


class RemoteParty:
    """A `Party` that forwards each call over `stream`, and waits up to `timeout` seconds for the response."""

    def __init__(self, stream: MessageStream, session_id: int, criteria: Sequence[Criterion], timeout: float) -> None:
        self._stream, self._session_id, self._criteria, self._timeout = stream, session_id, criteria, timeout
        self._request_count = 0

    async def declare(self) -> Agent:
        """Request the agent's declaration (GIVE), and attach the local criteria."""
        return decode_agent(
            await self._send_request(Performative.GIVE, MessageObject("Agent", NIL, (NIL,))), self._criteria
        )

    async def accepts(self, offer: Solution) -> bool:
        """Return whether the agent accepts `offer` (TAKE)."""
        return (await self._send_request(Performative.TAKE, encode_solution("Offer", offer))).values == ("accept",)

    async def adapt(self, offer: Solution) -> None:
        """Tell the agent to adapt to the refused `offer` (DELETE)."""
        await self._send_request(Performative.DELETE, encode_solution("Offer", offer))

    async def apply(self, agreement: Solution) -> None:
        """Tell the agent to adopt `agreement` (CREATE)."""
        await self._send_request(Performative.CREATE, encode_solution("Agreement", agreement))

    async def _send_request(self, performative: Performative, payload: MessageObject) -> MessageObject:
        self._request_count += 1
        async with asyncio.timeout(self._timeout):
            await self._stream.send(AgentComMessage(performative, (payload,), self._session_id, self._request_count))
            try:
                response = await self._stream.receive()
            except EOFError as error:
                raise ConnectionError("the remote agent closed the connection") from error
        if response.error is not None:
            raise AgentComError(response.error)
        if (response.act, response.number, len(response.objects)) != (Performative.RESPOND, self._request_count, 1):
            raise AgentComError(f"expected a RESPOND to message {self._request_count}, with one OBJECT")
        return response.objects[0]


@asynccontextmanager
async def connect(
    host: str, port: int, criteria: Sequence[Criterion], seconds: float = 30.0
) -> AsyncIterator[RemoteParty]:
    """Open a session with the agent at `host`:`port`, whose plans are evaluated locally by `criteria`.

    `seconds` is the timeout for connecting and for each request; exceeding it raises TimeoutError.
    """
    check_integer("port", port, 1, 65535)
    check_number("seconds", seconds, 0)
    session = os.getpid()
    streams = await asyncio.wait_for(asyncio.open_connection(host, port, limit=MAX_MESSAGE_BYTES), seconds)
    with closing(MessageStream(*streams)) as stream:
        await stream.send(AgentComMessage(Performative.SESSION_BEGIN, session=session))
        yield RemoteParty(stream, session, criteria, seconds)
        await stream.send(AgentComMessage(Performative.SESSION_END, session=session))
