"""Mutation fuzzer for the parsers, seeded with real input. The tests run a few iterations; for more, bounds-checked:

NUMBA_BOUNDSCHECK=1 python tests/fuzz.py player 1000000 [SEED]
"""

import faulthandler
import functools
import gzip
import hashlib
import itertools
import logging
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from log_formats import convert_to_server_12_text, convert_to_typed_json
from recorded import RECORDINGS_DIRECTORY, read_received_messages
from simulator.embedded import EmbeddedSession
from simulator.scripts import DETERMINISTIC_SCRIPTS
from simulator.stage import COMMON_OPTIONS, load_recording
from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.coach import Coach
from soccerteam.agents.team import Team, load_plans
from soccerteam.client.clients import CoachClient, PlayerClient
from soccerteam.client.handshake import Connection, InitReply
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import build_knowledge_base
from soccerteam.matches.statistics import match_statistics
from soccerteam.planning.validation import find_violations
from soccerteam.protocol.gamelog import read_log
from soccerteam.protocol.messages import BUFFER_BYTES, REFEREE_MESSAGES
from soccerteam.protocol.play_modes import PLAY_MODES_BY_NAME

TOKEN_PATTERN = re.compile(rb"[\w.+-]+")
EDGE_CASE_TOKENS = (
    b'( ) " { } [ ] : , - (()) 0 -1 12 255 0.0001 1e-999 1e999 -1e999 999999999 nan inf .inf null'.split()
)
EDGE_CASE_TOKENS += [b"", b"\0", b"\n", b"\xff", b"\xb2", b"9" * 30, b"(" * 60, b"x" * 300]
BATCH_TIMEOUT = 120  # seconds per 1,000 inputs, including compilation
PLAN_YAML = b"""origin: {seed: 1}
plans:
  - mode: corner_kick
    distribution: [4, 3, 3]
    start: {ball: [51.5, -33], holder: 7, offence: {9: [40, -10, 9]}, defence: {4: [44, -8]}}
    steps:
      - {offence: {7: [pass, -10, 21, 9]}, defence: {4: [cover_closest, 1, 0, 9]}}
"""


def mutate_input(rng, data):
    """Apply one to three mutations to `data`: usually an edge-case token, else a byte, deletion or repetition."""
    for _ in range(rng.choice((1, 1, 2, 3))):
        offset, selector = rng.randrange(len(data) + 1), rng.random()
        if selector < 0.6 and (token := TOKEN_PATTERN.search(data, offset)):
            data = data[: token.start()] + rng.choice(EDGE_CASE_TOKENS) + data[token.end() :]
        elif selector < 0.8:
            data = data[:offset] + rng.randbytes(1) + data[offset + rng.randrange(3) :]
        elif selector < 0.9:
            data = data[:offset] + data[offset + rng.choice((5, 50, 10**6)) :]
        else:
            data = (
                data[:offset] + data[max(0, offset - rng.randrange(400)) : offset] * rng.choice((1, 12)) + data[offset:]
            )
    return data


class FuzzSocket:
    """A mock socket that holds one pending datagram."""

    def __init__(self):
        self.pending, self.sent = None, b""

    def recv(self, size):
        data, self.pending = self.pending, None
        if data is None:
            raise BlockingIOError
        return data[:size]

    def recv_into(self, view):
        data = self.recv(BUFFER_BYTES)
        view[: len(data)] = data
        return len(data)

    def send(self, data):
        self.sent = bytes(data)


def _replay_mutated_messages(rng, client, messages):
    """Send `messages` to `client`, with a random fraction mutated. Every (think) must be answered."""
    client.request_stop, mutation_rate = lambda error=None: None, rng.choice((0.1, 0.5, 0.9))
    for message in messages:
        is_think = message == b"(think)\0"
        is_mutated = not is_think and rng.random() < mutation_rate
        client.udp_socket.pending, client.udp_socket.sent = mutate_input(rng, message) if is_mutated else message, b""
        try:
            client.drain_socket()
        except BlockingIOError:
            assert not is_think
        assert not client.error_count and (not is_think or client.udp_socket.sent.endswith(b"(done)\0"))
        if is_mutated:
            yield "accepted"


@functools.cache
def _load_datagrams(name):
    return [text.encode() + b"\0" for text in read_received_messages(name)]


def fuzz_player(rng, temp_directory):
    team = Team(knowledge=load_plans(None))
    for name, unum in itertools.cycle((("player7.txt.gz", 7), ("keeper.txt.gz", 1))):
        client = PlayerClient(Connection(FuzzSocket(), InitReply(LEFT, unum), []), AgentBatch(team, LEFT, [unum], 1))
        client.handle_message("(server_param (synch_mode 1))")
        client._schedule_cycle = lambda: None
        yield from _replay_mutated_messages(rng, client, _load_datagrams(name))


def fuzz_coach(rng, temp_directory):
    rules = Team().config.coach.rules
    referee_messages = [f"(hear 9 referee {referee_message}_l_1)".encode() for referee_message in REFEREE_MESSAGES]
    while True:
        client = CoachClient(Connection(FuzzSocket(), InitReply(LEFT), []), Coach(rules, LEFT), "SoccerTeam")
        messages = _load_datagrams("coach.txt.gz")
        yield from _replay_mutated_messages(
            rng, client, [*messages[:60], *rng.sample(referee_messages, 3), *messages[60:]]
        )


def fuzz_server(rng, temp_directory):
    """Send mutated commands from the recordings to the embedded server, from every kind of client."""
    recorded_commands = {
        line.partition(": ")[2]
        for name in DETERMINISTIC_SCRIPTS
        for line in load_recording(name)["rcl"]
        if "\tRecv " in line
    }
    recorded_commands |= {"(dispfoul 80 -48 1)", "(dispplayer -1 2 160 32 45)", "(dispcard 1 2 yellow)", "(dispstart)"}
    recorded_commands |= {
        f"(change_mode {referee_message}{side})" for referee_message in REFEREE_MESSAGES for side in ("", "_l", "_r")
    }
    recorded_commands |= {f"(change_mode {name})" for name in PLAY_MODES_BY_NAME}
    commands = sorted(text.encode("latin-1") for text in recorded_commands if "bye" not in text)
    options = [
        *COMMON_OPTIONS.split(),
        "server::game_logging=false",
        "server::text_logging=false",
        "server::fullstate_l=true",
    ]
    while True:
        harness = EmbeddedSession(options, rng.randrange(1000))
        harness.connect_teams(3, 3)
        harness.connect_coach("l")
        harness.connect("m5", "(dispinit version 5)")
        for _ in range(300):
            for client in ("l1", "l2", "r1", "r3", "lc", "T", "m5", "stranger") * 8:
                command, is_mutated = rng.choice(commands), rng.random() < 0.7
                port = rng.randrange(3) if client == "stranger" else None
                harness.send_datagram(client, (mutate_input(rng, command) if is_mutated else command) + b"\0", port)
                if is_mutated:
                    yield "accepted"
            harness.step()
            context = harness.server.context
            assert np.isfinite([*context.players["motion"]["pos"], *as_numpy(context.states)["ball"]["pos"]]).all()


def _fuzz_file_reader(rng, path, samples, read, use, finalize=bytes):
    """Pass mutated `samples` to `read` through `path`. 5% of the accepted results are also passed to `use`."""
    while True:
        path.write_bytes(finalize(mutate_input(rng, rng.choice(samples))))
        try:
            content = read(path)
        except UserError as error:
            assert str(path) in str(error)
            yield "rejected"
        else:
            if rng.random() < 0.05:
                use(content)
            yield "accepted"


def fuzz_logs(rng, temp_directory):
    """Mutate short logs, each with one header line and two or three steps."""
    samples = []
    for name, end in (("version4", b""), ("version5", b""), ("match", b""), ("json", b"]")):
        first_line, *lines = _decompress_log(name).splitlines(keepends=True)[:28]
        shows = [line for line in lines if b"show" in line[:9]][:2]
        samples += [first_line + line + b"".join(shows).rstrip(b",\n") + end for line in lines[:5] + lines[19:]]
    samples += [convert_to_server_12_text(sample) for sample in samples if sample.startswith(b"ULG4")]
    header, *entries = convert_to_typed_json(_decompress_log("json")).splitlines(keepends=True)[:28]
    show = next(entry for entry in entries if b'"show"' in entry).rstrip(b",\n")
    samples += [b"JSON\n" + header + entries[0] + entry + show + b"]" for entry in entries[1:5] + entries[19:]]
    return _fuzz_file_reader(rng, temp_directory / "game.rcg", samples, read_log, match_statistics)


def fuzz_binary_logs(rng, temp_directory):
    """Mutate the first records of logs of versions 1 to 3, and whole logs with fouls and with a shoot-out."""
    samples = [_decompress_log(f"version{version}")[:7000] for version in (1, 2, 3)]
    samples += [_decompress_log(f"binary/{name}.v2") for name in ("fouls", "shoot_out_won")]
    return _fuzz_file_reader(
        rng, temp_directory / "game.rcg", samples, read_log, match_statistics, lambda data: _overwrite_bytes(rng, data)
    )


def _overwrite_bytes(rng, data):
    """Set up to 20 bytes of `data` to extreme values. Unlike `mutate_input`, this keeps the records aligned."""
    content = bytearray(data)
    for _ in range(rng.randrange(20) if content else 0):
        content[rng.randrange(len(content))] = rng.choice((0, 1, 0x7F, 0x80, 0xFF))
    return content


def _decompress_log(name):
    return gzip.decompress((RECORDINGS_DIRECTORY / f"{name}.rcg.gz").read_bytes())


def _use_knowledge_base(knowledge_base):
    try:
        agent_batch = AgentBatch(Team(knowledge=knowledge_base), LEFT, [7], 1)
    except UserError:
        return
    agent_batch.think()
    assert not agent_batch.error_count and all(find_violations(knowledge_base))


def fuzz_knowledge_bases(rng, temp_directory):
    """Mutate knowledge bases and recompute the checksum, so that the table parser is reached."""

    def add_preamble(content):
        return kb_file.PREAMBLE.pack(kb_file.MAGIC, kb_file.VERSION, hashlib.sha256(content).digest()) + content

    shipped, samples = load_plans(None), []
    for plan in shipped.plans[::4]:
        kb_file.save_kb(
            build_knowledge_base([(plan, shipped.get_steps(plan))], {"seed": 1}), temp_directory / "plans.kb"
        )
        samples.append((temp_directory / "plans.kb").read_bytes()[kb_file.PREAMBLE.size :])
    return _fuzz_file_reader(
        rng, temp_directory / "plans.kb", samples, kb_file.load_kb, _use_knowledge_base, add_preamble
    )


def fuzz_written_plans(rng, temp_directory):
    return _fuzz_file_reader(
        rng, temp_directory / "plans.yaml", [PLAN_YAML], lambda path: load_plans(str(path)), _use_knowledge_base
    )


TARGETS = {
    target.__name__.removeprefix("fuzz_"): target
    for target in (
        fuzz_player,
        fuzz_coach,
        fuzz_server,
        fuzz_logs,
        fuzz_binary_logs,
        fuzz_knowledge_bases,
        fuzz_written_plans,
    )
}


def run_fuzzer(name, count, seed, temp_directory):
    """Run target `name` on `count` inputs, and count those accepted and rejected. Any other outcome raises."""
    return Counter(itertools.islice(TARGETS[name](random.Random(seed), temp_directory), count))


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as temp_directory:
        inputs, outcomes = TARGETS[sys.argv[1]](random.Random(" ".join(sys.argv[3:])), Path(temp_directory)), Counter()
        start_time, remaining_count = time.process_time(), int(sys.argv[2])
        while remaining_count > 0:
            faulthandler.dump_traceback_later(BATCH_TIMEOUT, exit=True)
            outcomes.update(itertools.islice(inputs, min(remaining_count, 1000)))
            remaining_count -= 1000
    print(f"{sys.argv[1]}: {dict(outcomes)} in {time.process_time() - start_time:.0f} s")
