import asyncio
import random
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace

import pytest

from cevop.agentcom.client import connect
from cevop.agentcom.language import (
    MAX_MESSAGE_BYTES,
    PROPERTIES,
    AgentComError,
    AgentComMessage,
    MessageObject,
    Performative,
    read,
    write,
)
from cevop.agentcom.lifecycle import Life
from cevop.agentcom.objects import decode_agent, encode_agent
from cevop.agentcom.server import serve
from cevop.agents import Solution
from cevop.model import Parameters
from cevop.negotiation import Negotiator, negotiate
from walkers import JUMP, ConcedingNegotiator, create_walker, score_arrival

REQUEST = """(GIVE (ADDRESS 10.0.0.1 10.0.0.2) (SESSION_ID 13) (MESSAGE_ID 65) (NAME Clerk Library)
    (OBJECT Table loans (HAS (OBJECT == reader R7) (OBJECT Attribute due NIL))))"""
BEGIN_LINE = b"(SESSION_BEGIN (SESSION_ID 1))\n"
GIVE_LINE = b"(GIVE (SESSION_ID 1) (MESSAGE_ID 2) (OBJECT Agent NIL NIL))\n"
MALFORMED = [
    "",
    "GIVE",
    "(GIVE)",
    "(GIVE (SESSION_ID 1)",
    "(GIVE (SESSION_ID 1)))",
    "(GIVE (SESSION_ID 1)) (GIVE (SESSION_ID 1))",
    "(STEAL (SESSION_ID 1))",
    "(GIVE (SESSION_ID one))",
    f"(GIVE (SESSION_ID {'9' * 5000}))",
    "(GIVE (SESSION_ID 1) (SESSION_ID 2))",
    "(GIVE (NAME alone))",
    "(GIVE (DOMAIN (nested)))",
    "(GIVE (COLOUR red))",
    '(GIVE (ERROR "open))',
    "(GIVE (OBJECT Table loans))",
    "(GIVE (OBJECT Table loans (HAS)))",
    "(GIVE (OBJECT Table loans (OWNS (OBJECT a b c))))",
    "(GIVE (OBJECT Table loans (HAS word)))",
    "(GIVE " + "(OBJECT a b (HAS " * 2000 + "(OBJECT a b c)" + "))" * 2000 + ")",
]


def test_a_message_is_read_field_by_field():
    parts = MessageObject("==", "reader", ("R7",)), MessageObject("Attribute", "due", ("NIL",))
    loans = MessageObject("Table", "loans", parts=parts)
    assert read(REQUEST) == AgentComMessage(
        Performative.GIVE, (loans,), 13, 65, ("Clerk", "Library"), ("10.0.0.1", "10.0.0.2")
    )


@pytest.mark.parametrize(
    "word", ["plain", "", "two words", '(")\\', "line\nbreak", "Bora İ.", "\0", "OBJECT", "\ud800"]
)
def test_any_text_and_property_round_trips(word):
    objects = tuple(
        MessageObject(word, word, (), (MessageObject("a", "b", (word, word)),), relation) for relation in PROPERTIES
    )
    for act in Performative:
        message = AgentComMessage(act, objects, 0, 0, (word, word), (word, word), (word,), word)
        assert read(write(message).encode().decode()) == message
        assert len(write(message).splitlines()) == 1


@pytest.mark.parametrize(
    "message", [AgentComMessage(Performative.GIVE), AgentComMessage(Performative.GIVE, names=("alone",))]
)
def test_write_rejects_an_invalid_message(message):
    with pytest.raises(AgentComError):
        write(message)


def test_corrupt_text_parses_or_raises_agentcom_error():
    generator, parsed_count = random.Random(1), 0
    for _ in range(2000):
        offset = generator.randrange(len(REQUEST))
        with suppress(AgentComError):
            message = read(REQUEST[:offset] + generator.choice('() "\\x') + REQUEST[offset + generator.randrange(9) :])
            assert read(write(message)) == message
            parsed_count += 1
    assert 0 < parsed_count < 2000


@pytest.mark.parametrize("plan", [None, [], [(JUMP, -7)]])
def test_a_declaration_round_trips(plan):
    agent = replace(create_walker("the first", 0.1), plan=plan)
    assert (
        decode_agent(
            read(write(AgentComMessage(Performative.RESPOND, (encode_agent(agent),)))).objects[0], [score_arrival]
        )
        == agent
    )


@asynccontextmanager
async def start_server(negotiator, **options):
    with closing(await serve(negotiator, **options)) as server:
        yield server.sockets[0].getsockname()


def collect_responses(text, count, **options):
    async def run_client():
        async with start_server(Negotiator(create_walker("a")), **options) as address:
            reader, writer = await asyncio.open_connection(*address)
            with closing(writer):
                writer.write(text)
                received = [read((await asyncio.wait_for(reader.readline(), 20)).decode()) for _ in range(count)]
                await asyncio.sleep(0.05)
                return received

    return asyncio.run(run_client())


def test_each_invalid_message_gets_one_error_and_the_session_continues():
    offer = "(TAKE (SESSION_ID 1) (OBJECT Offer NIL (HAS (OBJECT Scores a 1) (OBJECT Plan {}))))"
    protocol_violations = [
        *(offer.format(plan) for plan in ("b NIL", "a (HAS (OBJECT Step 1 x))", "a (HAS (OBJECT Step 1 7 7))")),
        "(RESPOND (SESSION_ID 1))",
        "(GIVE (SESSION_ID 2) (OBJECT Agent NIL NIL))",
        "(SESSION_BEGIN (SESSION_ID 1))",
    ]
    invalid_lines = [
        *(text.encode() for text in MALFORMED + protocol_violations),
        b"\xff\xfe",
        b"x" * (3 * MAX_MESSAGE_BYTES),
    ]
    *errors, last_response = collect_responses(
        BEGIN_LINE + b"\n".join([*invalid_lines, GIVE_LINE]), len(invalid_lines) + 1
    )
    assert all(
        response.act is Performative.RESPOND and response.error and "failed" not in response.error
        for response in errors
    )
    assert "UTF-8" in errors[-2].error
    assert str(MAX_MESSAGE_BYTES) in errors[-1].error
    assert (last_response.error, last_response.session, last_response.number, last_response.objects[0].name) == (
        None,
        1,
        2,
        "a",
    )


def test_requests_are_accepted_only_within_a_session():
    received = collect_responses(
        GIVE_LINE + BEGIN_LINE + GIVE_LINE + b"(SESSION_END (SESSION_ID 1))\r\n" + GIVE_LINE, 3
    )
    assert [response.error is None for response in received] == [False, True, False]


def test_the_life_cycle_visits_its_phases_in_order():
    phases = []
    collect_responses(BEGIN_LINE + GIVE_LINE, 1, life=Life(0.02, lambda phase: phases.append(phase.name.lower())))
    assert " ".join(phases) == "waiting communicating waiting communicating evaluating waiting sleeping"


def test_a_remote_party_negotiates_as_a_local_one_does():
    def run_negotiation(party):
        return negotiate([party, Negotiator(create_walker("b", 3))], parameters=Parameters(generations=30), distances=1)

    async def negotiate_remotely():
        async with start_server(remote_negotiator) as address, connect(*address, [score_arrival]) as remote:
            assert address[0] == "127.0.0.1"
            return await run_negotiation(remote)

    local_negotiator = ConcedingNegotiator(create_walker("a", 50))
    remote_negotiator = ConcedingNegotiator(create_walker("a", 50))
    assert asyncio.run(negotiate_remotely()) == asyncio.run(run_negotiation(local_negotiator))
    assert remote_negotiator.agreed == local_negotiator.agreed
    assert sum(step[1] for step in remote_negotiator.agreed) == 30


def test_agent_failure_and_timeout_raise_errors():
    class FailingNegotiator(Negotiator):
        async def accepts(self, offer):
            raise KeyError("private")

        async def adapt(self, offer):
            await asyncio.sleep(60)

    async def run_client():
        async with (
            start_server(FailingNegotiator(create_walker("a"))) as address,
            connect(*address, [score_arrival], seconds=1) as remote,
        ):
            offer = Solution({"a": []}, {"a": [1.0]})
            with pytest.raises(AgentComError, match=r"^the agent failed: see its log$"):
                await remote.accepts(offer)
            with pytest.raises(TimeoutError):
                await remote.adapt(offer)

    asyncio.run(run_client())
