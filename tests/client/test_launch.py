"""The `team` command over a real socket, against a mock server that replays rcssserver's datagrams."""

import contextlib
import multiprocessing
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from recorded import read_received_messages
from soccerteam.agents.team import Team, load_plans
from soccerteam.client import launcher
from soccerteam.client.launcher import warm_up_kernels

HOOKS_SOURCE = """
import ctypes, os, sys
from soccerteam.agents.agent import GoalKeeper
from soccerteam.agents.coach import Coach

class Exits(GoalKeeper):
    def set_play(self):
        sys.exit()

class ExitsProcess(GoalKeeper):
    def set_play(self):
        os._exit(0)

class Hangs(GoalKeeper):
    def set_play(self):
        print("hanging", file=sys.stderr, flush=True)
        while True:
            ctypes.PyDLL(None).sleep(60)  # holds the GIL

class ExitingCoach(Coach):
    def __init__(self, rules, side):
        sys.exit()
"""


@pytest.fixture
def hooks_module(tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text(HOOKS_SOURCE)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server():
    # fill the kernel cache, so that the command prints no compilation messages
    warm_up_kernels(Team(knowledge=load_plans(None)))
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp_socket:
        udp_socket.bind(("127.0.0.1", 0))
        udp_socket.settimeout(30)
        yield udp_socket


def start_launcher(server, *arguments):
    command = [sys.executable, "-m", "soccerteam", "team", "-p", str(server.getsockname()[1]), "-n", "1", "-C"]
    return subprocess.Popen([*command, *arguments], stderr=subprocess.PIPE, text=True)


def accept_goalie(server):
    request, address = server.recvfrom(100)
    assert request == b"(init SoccerTeam (version 19) (goalie))\0"
    server.connect(address)
    server.send(b"(init r 1 before_kick_off)\0")
    assert server.recv(100).startswith(b"(clang")


def get_agent_process(launcher_process):
    parent = psutil.Process(launcher_process.pid)
    return next(child for child in parent.children() if child.cmdline() == parent.cmdline())


def send_first_cycles(server, cycle_count=3):
    for text in read_received_messages("keeper.txt.gz"):
        server.send(text.encode() + b"\0")
        cycle_count -= text == "(think)"
        if cycle_count == 0:
            return


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("is_synch_mode", [True, False])
def test_each_cycle_gets_one_command_and_the_agent_exits_at_time_over(server, is_synch_mode):
    launcher_process, replies, is_command_pending = start_launcher(server), [], False
    accept_goalie(server)
    for text in read_received_messages("keeper.txt.gz"):
        if text != "(think)" or is_synch_mode:
            server.send(text.replace("(synch_mode 1)", f"(synch_mode {is_synch_mode:d})").encode() + b"\0")
        is_command_pending = is_command_pending or text.startswith("(sense_body")
        if text == "(think)" and (is_command_pending or is_synch_mode):
            replies.append(server.recv(300))
            is_command_pending = False
    assert server.recv(100) == b"(bye)\0"
    assert (launcher_process.communicate(timeout=30)[1], launcher_process.returncode) == ("", 0)
    assert len(replies) > 500
    assert all(reply.endswith(b"(done)\0") == is_synch_mode and b"(turn_neck" in reply for reply in replies[1:])


def test_agent_exits_when_the_server_stops(server):
    launcher_process = start_launcher(server)
    accept_goalie(server)
    server.send(b"(think)\0")
    server.close()
    assert launcher_process.communicate(timeout=30)[1] == "soccerteam: the server stopped before the final whistle\n"


def test_stopping_the_launcher_stops_its_agents(server):
    launcher_process = start_launcher(server)
    accept_goalie(server)
    launcher_process.terminate()
    assert server.recv(100) == b"(bye)\0"
    assert (launcher_process.communicate(timeout=30)[1], launcher_process.returncode) == ("", 143)


def test_agent_sends_bye_when_the_launcher_is_killed(server):
    with start_launcher(server) as launcher_process:
        accept_goalie(server)
        launcher_process.kill()
        deadline = time.monotonic() + 3
        while server.recv(100) != b"(bye)\0":
            pass
        assert time.monotonic() < deadline


def test_hung_agent_exits_within_three_seconds_of_a_killed_launcher(server, hooks_module):
    with start_launcher(server, "--team", "faulty:Hangs") as launcher_process:
        accept_goalie(server)
        send_first_cycles(server)
        assert launcher_process.stderr.readline() == "hanging\n"
        children = psutil.Process(launcher_process.pid).children()
        launcher_process.kill()
        deadline = time.monotonic() + 3
        while (running := list(filter(is_running, children))) and time.monotonic() < deadline:
            time.sleep(0.05)
        for child in running:
            child.kill()
        assert not running


def test_a_hung_agent_is_named_and_killed_after_the_others_have_exited(monkeypatch, caplog):
    def create_agent(name, target):
        process = multiprocessing.get_context("fork").Process(target=target)
        process.start()
        return SimpleNamespace(name=name, process=process, poll_or_restart=process.is_alive)

    def block_and_ignore_sigterm():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(20)

    monkeypatch.setattr(launcher, "HANG_TIMEOUT", 0.5)
    monkeypatch.setattr(launcher, "STOP_TIMEOUT_SECONDS", 0.1)
    agents = [create_agent("Reds 1", block_and_ignore_sigterm)]
    agents += [create_agent(f"Reds {unum}", lambda: sys.exit(launcher.AgentExitStatus.COMPLETED)) for unum in (2, 3)]
    launcher._supervise_agents(agents)
    launcher._stop_agents(agents)
    assert agents[0].process.exitcode == -signal.SIGKILL
    assert "Reds 1 is hung" in caplog.text


def test_sys_exit_in_a_hook_is_an_error_and_the_agent_continues(server, hooks_module):
    launcher_process = start_launcher(server, "--team", "faulty:Exits")
    accept_goalie(server)
    send_first_cycles(server)
    server.send(b"(hear 6000 referee time_over)\0")
    replies = list(iter(lambda: server.recv(300), b"(bye)\0"))
    stderr = launcher_process.communicate(timeout=30)[1]
    assert sum(b"(done)" in reply for reply in replies) == 3
    assert (stderr.count("SystemExit"), launcher_process.returncode) == (1, 1)


def test_os_exit_in_a_hook_is_a_crash(server, hooks_module):
    launcher_process = start_launcher(server, "--team", "faulty:ExitsProcess")
    accept_goalie(server)
    address = server.getsockname()
    send_first_cycles(server, 2)
    server.close()
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(address)
        listener.settimeout(30)
        while not (request := listener.recvfrom(300))[0].startswith(b"(reconnect"):
            pass
        listener.sendto(b"(reconnect r kick_in_l)\0", request[1])
        listener.sendto(b"(hear 6000 referee time_over)\0", request[1])
        assert launcher_process.communicate(timeout=30)[1].endswith(
            "soccerteam: SoccerTeam 1 crashed during the match\n"
        )
    assert launcher_process.returncode == 1


def test_sys_exit_in_the_coach_constructor_is_an_error_and_the_default_coach_runs(server, hooks_module):
    launcher_process = start_launcher(
        server, "--agent", "12", "-P", str(server.getsockname()[1]), "--team", "faulty:ExitingCoach"
    )
    server.connect(server.recvfrom(100)[1])
    server.send(b"(init l ok)\0")
    assert server.recv(100) == b"(eye on)\0"
    server.send(b"(hear 6000 referee time_over)\0")
    assert ("SystemExit" in launcher_process.communicate(timeout=30)[1], launcher_process.returncode) == (True, 1)


def test_killed_agent_is_restarted_and_reconnects_with_its_unum(server):
    launcher_process = start_launcher(server)
    accept_goalie(server)
    server_address = server.getsockname()
    server.close()
    get_agent_process(launcher_process).kill()
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(server_address)
        listener.settimeout(30)
        request, address = listener.recvfrom(100)
        assert request == b"(reconnect SoccerTeam 1)\0"
        listener.sendto(b"(reconnect r kick_in_l)\0", address)
        listener.sendto(b"(hear 6000 referee time_over)\0", address)
        assert launcher_process.communicate(timeout=30)[1] == "SoccerTeam 1 ended with status -9: restarting\n"
    assert launcher_process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "reply", "message"),
    [
        (["--wait", "1"], None, "no server answered"),
        ([], b"(error no_more_player_or_goalie_or_illegal_client_version)\0", "the team is full"),
        (["-t", "my team"], None, "must be 1 to 15 letters"),
        (["--plans", __file__], None, "knowledge base"),
        (["--config", "missing.yaml"], None, "missing.yaml: No such file"),
    ],
)
def test_invalid_input_gives_a_one_line_error(server, arguments, reply, message):
    launcher_process = start_launcher(server, *arguments)
    for _ in range(2 if reply else 0):  # the client retries with the previous protocol version
        server.sendto(reply, server.recvfrom(100)[1])
    stderr = launcher_process.communicate(timeout=30)[1]
    assert message in stderr
    assert (stderr.count("\n"), launcher_process.returncode) == (1, 1)


def test_other_launchers_wait_until_the_goalie_has_connected(tmp_path, monkeypatch):
    def connect_outfield_player():
        with launcher._warm_up_and_order_connections(None, [2]):
            connected.set()

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(launcher, "warm_up_kernels", lambda _: None)
    monkeypatch.setattr("gc.freeze", lambda: None)
    connected, thread = threading.Event(), threading.Thread(target=connect_outfield_player)
    with launcher._warm_up_and_order_connections(None, [launcher.GOALIE_AGENT_NUMBER]):
        thread.start()
        assert not connected.wait(0.5)
    assert connected.wait(10)
    thread.join()


def test_unwritable_temporary_directory_gives_only_a_warning(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "file"))
    with launcher._hold_goalie_lock():
        assert "cannot lock" in caplog.text
