"""Handshakes and play over an unreliable network, against mock servers."""

import asyncio
import math
import re
import select
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from recorded import read_received_messages
from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.coach import Coach
from soccerteam.agents.team import Team
from soccerteam.client import connection, handshake
from soccerteam.client.clients import CoachClient, PlayerClient
from soccerteam.client.handshake import (
    Connection,
    InitReply,
    ServerEndpoint,
    connect_coach,
    connect_player,
    reconnect_player,
)
from soccerteam.game.modes import LEFT, RIGHT, Mode

RECORDING = read_received_messages("player7.txt.gz")
SENSE_BODY_MESSAGE = next(text for text in RECORDING if text.startswith("(sense_body 0 "))


@pytest.fixture
def create_socket():
    sockets = []

    def create_bound_socket(port=0):
        sockets.append(socket.socket(type=socket.SOCK_DGRAM))
        sockets[-1].bind(("127.0.0.1", port))
        sockets[-1].settimeout(10)
        return sockets[-1]

    yield create_bound_socket
    for udp_socket in sockets:
        udp_socket.close()


@pytest.fixture
def start_handshake(monkeypatch):
    """Return a function that runs a handshake in a thread, while the test acts as the server."""
    monkeypatch.setattr(handshake, "RETRY_INTERVAL_SECONDS", 0.05)
    with ThreadPoolExecutor() as pool:
        yield lambda connect, port, *arguments: pool.submit(
            connect, ServerEndpoint("127.0.0.1", port, port, 10), "Us", *arguments
        )


def get_port(udp_socket):
    return udp_socket.getsockname()[1]


def get_init_reply(future):
    with future.result().udp_socket:
        return future.result().init_reply


def test_handshake_waits_for_a_late_server(create_socket, start_handshake):
    with create_socket() as unresponsive_socket:
        port = get_port(unresponsive_socket)
        future = start_handshake(connect_player, port, False)
        first_request = unresponsive_socket.recvfrom(100)
    with pytest.raises(TimeoutError):
        future.result(0.15)
    # from the same port, or the client would get a second unum
    assert create_socket(port).recvfrom(100) == first_request
    create_socket().sendto(b"(init l 4 before_kick_off)\0", first_request[1])
    assert get_init_reply(future) == InitReply(LEFT, 4, "before_kick_off")


def test_lost_init_reply_is_inferred_from_see(create_socket, start_handshake):
    recorded_messages = read_received_messages("bench.txt.gz")
    assert len(recorded_messages) == 44
    for reply, see_message in zip(recorded_messages[::2], recorded_messages[1::2], strict=True):
        init_socket, player_socket = create_socket(), create_socket()
        future = start_handshake(connect_player, get_port(init_socket), False)
        client_address = init_socket.recvfrom(100)[1]
        player_socket.sendto(b"(error only_init_allowed_on_init_port)\0", client_address)
        for text in (RECORDING[0], see_message):
            player_socket.sendto(text.encode(), client_address)
        init_reply = get_init_reply(future)
        assert f"(init {'l' if init_reply.side == LEFT else 'r'} {init_reply.unum} {init_reply.mode})" == reply
        assert future.result().early_messages == RECORDING[:1]  # the parameters


def test_coach_queries_its_side_after_a_lost_reply(create_socket, start_handshake):
    init_socket, coach_socket = create_socket(), create_socket()
    future = start_handshake(connect_coach, get_port(init_socket))
    client_address = init_socket.recvfrom(100)[1]
    init_socket.sendto(b"(error no_such_team)\0", client_address)
    coach_socket.sendto(b"(server_param (goal_width 14.02))\0", client_address)
    assert coach_socket.recv(100) == b"(team_names)\0"
    coach_socket.sendto(b"(ok team_names (team l Them) (team r Us))\0", client_address)
    assert get_init_reply(future) == InitReply(RIGHT)


@pytest.mark.parametrize(
    ("connect", "error_reason", "reply"),
    [
        ((connect_player, False), "no_more_player_or_goalie_or_illegal_client_version", "(init l 4 play_on)"),
        ((connect_coach,), "illegal_client_version", "(init l ok)"),
    ],
)
def test_handshake_falls_back_to_version_18(create_socket, start_handshake, connect, error_reason, reply):
    init_socket = create_socket()
    future = start_handshake(connect[0], get_port(init_socket), *connect[1:])
    while b"(version 19)" in (request := init_socket.recvfrom(100))[0]:
        init_socket.sendto(f"(error {error_reason})\0".encode(), request[1])
    assert b"(version 18)" in request[0]
    create_socket().sendto(reply.encode(), request[1])
    assert get_init_reply(future).version == 18


def test_player_reconnects_at_the_next_stoppage(create_socket, start_handshake):
    init_socket = create_socket()
    future = start_handshake(reconnect_player, get_port(init_socket), InitReply(RIGHT, 7))
    for _ in range(3):
        request, client_address = init_socket.recvfrom(100)
        assert request == b"(reconnect Us 7)\0"
        init_socket.sendto(b"(error cannot_reconnect_while_playon)\0", client_address)
    create_socket().sendto(b"(reconnect r kick_in_l)\0", client_address)
    assert get_init_reply(future) == InitReply(RIGHT, 7, "kick_in_l")


def test_connected_socket_receives_only_from_the_server(create_socket, start_handshake):
    init_socket, player_socket = create_socket(), create_socket()
    future = start_handshake(connect_player, get_port(init_socket), False)
    client_address = init_socket.recvfrom(100)[1]
    player_socket.sendto(b"(init l 2 play_on)\0", client_address)
    with future.result().udp_socket as client_socket:
        create_socket().sendto(b"(hear 9 referee time_over)\0", client_address)
        player_socket.sendto(b"(think)\0", client_address)
        client_socket.settimeout(10)
        assert client_socket.recv(100) == b"(think)\0"


class PlayerHarness:
    """A player client in synch mode, and the server's end of its socket pair."""

    def __init__(self, client_socket, server_socket, version=19):
        client_socket.setblocking(False)
        agent_connection = Connection(client_socket, InitReply(LEFT, 7, version=version), [])
        self.udp_socket, self.client = server_socket, PlayerClient(agent_connection, AgentBatch(Team(), LEFT, [7], 0))
        self.percept = self.client.batch.percepts[0]
        self.client.handle_message('(server_param (synch_mode 1)(drill 1)(drill_dir "a b/(c)")(drop_ball_time 40))')

    def send_messages(self, *messages):
        """Send `messages` to the client. An integer stands for the sense_body of that cycle."""
        for message in messages:
            text = SENSE_BODY_MESSAGE.replace("0", str(message), 1) if isinstance(message, int) else message
            self.udp_socket.send(text.encode() + b"\0")

    def run_cycle(self, *messages):
        """Send `messages` and (think), and return the client's reply."""
        self.send_messages(*messages, "(think)")
        self.client.drain_socket()
        return self.udp_socket.recv(300).decode()


@pytest.fixture
def harness():
    client_socket, server_socket = socket.socketpair(type=socket.SOCK_DGRAM)
    with client_socket, server_socket:
        yield PlayerHarness(client_socket, server_socket)


def test_malformed_messages_do_not_prevent_the_next_command(harness):
    harness.run_cycle(5, '(hear 5 30 opp "a(b")', "(see 5 ((f c) 10 0) ((b", "(hear x referee play_on)", ")(")
    assert "(turn_neck" in harness.run_cycle(6)


def replay_recording(version=19, extra=(), before_cycle=lambda harness, cycle: None):
    """Return (replies, agent batch) for the recording, with the `extra` messages inserted before each (think)."""
    client_socket, server_socket = socket.socketpair(type=socket.SOCK_DGRAM)
    with client_socket, server_socket:
        harness, sent = PlayerHarness(client_socket, server_socket, version), []
        harness.client.request_stop = lambda: None
        for text in RECORDING:
            if text == "(think)":
                before_cycle(harness, len(sent))
                sent.append(harness.run_cycle(*extra))
            else:
                harness.send_messages(text)
                harness.client.drain_socket()
    return sent, harness.client.batch


@pytest.mark.parametrize(
    "extra",
    [
        '(hear 50 30 opp "abcdefghij")',
        "(hear 50 opp)",
        "(fullstate 50 (pmode play_on) (vmode high normal) (score 0 0) ((b) 40 20 1 1) ((p l 7 0) 0 0 0 0 0 0))",
        "(hear 9999 referee video_review_l)",
        "(weather (wind 3))",
    ],
)
def test_opponent_say_fullstate_and_unknown_messages_are_ignored(extra):
    (expected_replies, expected_batch) = replay_recording()
    (actual_replies, actual_batch) = replay_recording(extra=[extra])
    assert actual_replies == expected_replies and expected_batch.worlds.tobytes() == actual_batch.worlds.tobytes()


def test_version_18_gets_no_two_leg_dash_and_no_focus_distance():
    version_19_commands, version_18_commands = ("".join(replay_recording(version)[0]) for version in (19, 18))
    assert "(dash (l" in version_19_commands and "(change_focus 12" in version_19_commands
    assert (
        version_18_commands.count("(dash") > 30
        and "(dash (l" not in version_18_commands
        and not re.search(r"change_focus \d", version_18_commands)
    )


def test_world_model_recovers_from_nan():
    def inject_nan(harness, cycle):
        if cycle == 100:
            world = harness.client.batch.worlds[0]
            world.me.pose.pos = world.me.pose.body = world.ball.pos = world.players["pos"] = math.nan

    expected, recovered = replay_recording()[1].worlds[0], replay_recording(before_cycle=inject_nan)[1].worlds[0]
    assert recovered.me.pose.pos == pytest.approx(expected.me.pose.pos, abs=0.2)
    assert np.isfinite([recovered.ball.pos, *recovered.players["pos"]]).all()


def test_decision_error_skips_one_cycle_and_is_logged(harness, monkeypatch, caplog):
    harness.run_cycle(5)
    with monkeypatch.context() as patch:
        patch.setattr("soccerteam.agents.batch.decide_intents", lambda *arguments: 1 / 0)
        assert harness.run_cycle(6) == "(done)\0"
    assert "Cycle 6" in caplog.text and "ZeroDivisionError" in caplog.text
    assert "(turn_neck" in harness.run_cycle(7)


@pytest.mark.parametrize("value", ["nan", "1e999", "-1e30"])
def test_out_of_range_parameters_are_logged_and_not_applied(harness, caplog, value):
    harness.run_cycle(f"(server_param (ball_size 0.5)(ball_decay {value})(ball_rand 0.5))")
    params = harness.client.batch.worlds[0].game.params
    assert (params.ball_size, params.ball_decay, params.ball_rand) == (0.085, 0.94, 0.05)
    assert "cannot parse" in caplog.text


def test_server_error_is_logged_with_the_last_command(harness, caplog):
    sent = harness.run_cycle(5)
    harness.run_cycle("(error illegal_command_form)")
    assert caplog.messages == [f"SoccerTeam 7: (error illegal_command_form) after {sent[:-1]}"]


def test_lost_late_and_duplicated_cycles_are_counted_once_each(harness):
    harness.run_cycle(1)
    harness.run_cycle(2, 2)
    harness.run_cycle(4, 3)
    assert harness.run_cycle(3) == "(done)\0"
    assert (harness.percept.time, harness.percept.cycle) == (4, 4)


def test_out_of_order_referee_message_is_ignored(harness):
    harness.run_cycle("(hear 9 referee play_on)", 9, "(hear 7 referee kick_in_l)")
    assert harness.percept.announced.mode == Mode.PLAY_ON


@pytest.mark.parametrize(
    ("referee_message", "stopped_time", "resumed_time"), [("kick_in_r", 50, 60), ("goal_l_1", 10, 20)]
)
def test_play_on_is_assumed_when_its_message_is_lost(harness, referee_message, stopped_time, resumed_time):
    harness.run_cycle(f"(hear 10 referee {referee_message})", stopped_time)
    assert harness.percept.announced.mode != Mode.PLAY_ON
    harness.run_cycle(resumed_time)
    assert harness.percept.announced.mode == Mode.PLAY_ON


def test_only_the_newest_queued_cycle_gets_a_command_in_real_time(harness):
    harness.client.handle_message("(server_param (synch_mode 0))")
    for time in (5, 6):
        harness.send_messages(time, f"(see {time} ((f c) 10 0))")
    harness.client.drain_socket()
    assert b"(turn_neck" in harness.udp_socket.recv(300)
    assert (harness.percept.time, select.select([harness.udp_socket], [], [], 0)[0]) == (6, [])


def test_client_sends_bye_after_a_server_timeout(harness, monkeypatch):
    monkeypatch.setattr(connection, "SERVER_TIMEOUT_SECONDS", 1)
    with pytest.raises(connection.ServerDisconnectedError):
        asyncio.run(harness.client.run())
    assert [harness.udp_socket.recv(100)[:5] for _ in range(2)] == [b"(clan", b"(bye)"]


def test_server_error_is_logged_with_the_last_coach_command(harness, caplog):
    coach_client = CoachClient(
        Connection(harness.client.udp_socket, InitReply(RIGHT), []),
        Coach(Team().config.coach.rules, RIGHT),
        "SoccerTeam",
    )
    for text in read_received_messages("coach.txt.gz"):
        coach_client.handle_message(text)
    sent_commands = []
    while select.select([harness.udp_socket], [], [], 0)[0]:
        sent_commands.append(harness.udp_socket.recv(9000)[:-1].decode())
    coach_client.handle_message("(error could_not_parse_say)")
    assert caplog.messages == [f"SoccerTeam coach: (error could_not_parse_say) after {sent_commands[-1]}"]
