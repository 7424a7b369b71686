"""The AgentCom server for a negotiator. docs/cevop.md specifies the protocol."""

import asyncio
import logging
from contextlib import closing, suppress
from dataclasses import replace

from cevop.agentcom.framing import MessageStream
from cevop.agentcom.language import MAX_MESSAGE_BYTES, AgentComError, AgentComMessage, MessageObject, Performative
from cevop.agentcom.lifecycle import Life
from cevop.agentcom.objects import NIL, decode_solution, encode_agent
from cevop.agents import Solution
from cevop.checks import check_integer
from cevop.negotiation import Negotiator


async def serve(
    negotiator: Negotiator, host: str = "127.0.0.1", port: int = 0, life: Life | None = None
) -> asyncio.Server:
    """Serve `negotiator` on `host`:`port` (0 for any free port), with the life cycle `life`.

    AgentCom has no authentication: any client that can connect can negotiate.
    """
    check_integer("port", port, 0, 65535)
    life_cycle = life or Life()

    async def handle_connection(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        handler = _SessionHandler(negotiator, life_cycle)
        with closing(MessageStream(reader, writer)) as stream, suppress(EOFError, ConnectionError):
            while True:
                try:
                    response = await handler.build_response(await stream.receive())
                except AgentComError as error:
                    response = AgentComMessage(Performative.RESPOND, error=str(error))
                if response:
                    await stream.send(response)

    return await asyncio.start_server(handle_connection, host, port, limit=MAX_MESSAGE_BYTES)


class _SessionHandler:
    def __init__(self, negotiator: Negotiator, life: Life) -> None:
        self._negotiator, self._life = negotiator, life
        self._begin_message: AgentComMessage | None = None  # the open session's SESSION_BEGIN

    async def build_response(self, message: AgentComMessage) -> AgentComMessage | None:
        response = AgentComMessage(Performative.RESPOND, session=message.session, number=message.number)
        async with self._life.handle_message():
            try:
                if not self._is_request(message):
                    return None
                self._life.begin_evaluation()
                return replace(response, objects=(await self._dispatch_request(message),))
            except AgentComError as error:
                return replace(response, error=str(error))
            except Exception:
                logging.getLogger(__name__).exception("%s failed", self._negotiator.agent.name)
                return replace(response, error="the agent failed: see its log")

    def _is_request(self, message: AgentComMessage) -> bool:
        """Return True for a request. Otherwise `message` begins or ends the session, which is applied here."""
        if message.act is Performative.SESSION_BEGIN and not self._begin_message:
            self._begin_message = message
        elif not self._begin_message or message.session != self._begin_message.session:
            raise AgentComError("no session with this SESSION_ID has begun")
        elif message.act is Performative.SESSION_END:
            self._begin_message = None
        else:
            return True
        return False

    async def _dispatch_request(self, message: AgentComMessage) -> MessageObject:
        negotiator = self._negotiator
        match message.act, message.objects:
            case Performative.GIVE, [MessageObject("Agent")]:
                return encode_agent(await negotiator.declare())
            case Performative.TAKE, [MessageObject("Offer") as offer]:
                decision = "accept" if await negotiator.accepts(self._decode_valid_solution(offer)) else "refuse"
                return MessageObject("Verdict", negotiator.agent.name, (decision,))
            case Performative.DELETE, [MessageObject("Offer") as offer]:
                await negotiator.adapt(self._decode_valid_solution(offer))
            case Performative.CREATE, [MessageObject("Agreement") as agreement]:
                await negotiator.apply(self._decode_valid_solution(agreement))
            case _:
                raise AgentComError("expected GIVE Agent, TAKE Offer, DELETE Offer, CREATE Agreement or SESSION_END")
        return MessageObject("Done", negotiator.agent.name, (NIL,))

    def _decode_valid_solution(self, payload: MessageObject) -> Solution:
        solution, agent = decode_solution(payload), self._negotiator.agent
        if agent.name not in solution.plans or not solution.scores.get(agent.name):
            raise AgentComError(f"the {payload.kind} needs a Plan and Scores for {agent.name}")
        try:
            replace(agent, plan=solution.plans[agent.name])
        except ValueError as error:
            raise AgentComError(str(error)[:200]) from error
        return solution
