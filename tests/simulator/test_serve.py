"""`soccerteam serve` as a process, on real sockets."""

import contextlib
import json
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from soccerteam.matches.udp.match import SYNCH_BASE_PORT
from soccerteam.matches.udp.network import LOOPBACK, reserve_ports
from soccerteam.protocol.gamelog import read_decompressed, read_log


@pytest.fixture
def port():
    with reserve_ports(SYNCH_BASE_PORT) as first:
        yield first


@pytest.fixture
def start_server(port, tmp_path):
    """Yield a function that starts a server in an empty directory, and returns once it is ready."""
    with contextlib.ExitStack() as stack:

        def start_process(*options):
            command = [sys.executable, "-m", "soccerteam", "serve", "--port", str(port), *options]
            server = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
            stack.callback(server.kill)
            assert any(line.startswith("Ready") for line in server.stdout)
            return server

        yield start_process


class UdpTestClient(socket.socket):
    """A client socket that sends `init_message` to `port`, and connects to the port that replies."""

    def __init__(self, port, init_message):
        super().__init__(type=socket.SOCK_DGRAM)
        self.settimeout(30)
        self.sendto(f"{init_message}\0".encode(), (LOOPBACK, port))
        self.reply, source = self.recvfrom(9000)
        self.connect(source)

    def send_text(self, text):
        self.send(f"{text}\0".encode())

    def wait_for_message(self, *parts):
        while not all(part.encode() in data for data in [self.recv(9000)] for part in parts):
            pass


def test_server_listens_on_loopback_only(start_server, port):
    addresses = [tuple(connection.laddr) for connection in psutil.Process(start_server().pid).net_connections("udp")]
    assert sorted(addresses) == [(LOOPBACK, port + offset) for offset in range(3)]


def test_error_names_the_port_in_use(soccerteam, port, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as blocking_socket:
        blocking_socket.bind((LOOPBACK, port + 1))
        assert f"port {port + 1} (server::coach_port)" in soccerteam(f"serve --port {port}", status=1).err
    assert not list(tmp_path.iterdir())


def test_real_time_server_accepts_every_client_type_and_saves_logs_on_sigint(start_server, port, tmp_path):
    server = start_server(
        "server::coach_w_referee=true", "server::game_log_compression=1", "server::game_log_dated=false"
    )
    with (
        UdpTestClient(port, "(init Home (version 15))") as player,
        UdpTestClient(port + 2, "(init Home Boss (version 19))") as coach,
        UdpTestClient(port + 1, "(init (version 19))") as trainer,
        UdpTestClient(port, "(dispinit version 5)") as monitor,
    ):
        assert (player.reply, coach.reply) == (b"(init l 1 before_kick_off)\0", b"(init l ok)\0")
        assert player.getpeername()[1] != port
        player.send_text("(clang (ver 7 8))(move -0.5 0)")
        monitor.wait_for_message("(show 0 ", "((l 1) 0 0x1 -0.5 0 ")
        monitor.send_text("(dispstart)")
        player.wait_for_message("referee kick_off_l")
        coach.send_text('(say (freeform "go"))')
        player.wait_for_message('online_coach_left (freeform "go")')
        player.send_text("(kick 100 0)")
        player.wait_for_message("referee play_on")
        trainer.send_text("(move (ball) 52 0 0 2 0)")
        player.wait_for_message("referee goal_l_1")
        player.wait_for_message("(see ")
    server.send_signal(signal.SIGINT)
    assert "Score: 1 - 0" in server.communicate()[0] and server.returncode == 0
    assert read_log(tmp_path / "Home_Boss_1-vs-null.rcg.gz").frames[-1].left.goals == 1
    assert "Recv Home_1: (kick 100 0)" in next(tmp_path.glob("*-Home_Boss_1-vs-null.rcl")).read_text()


def test_full_match_runs_over_udp(soccerteam, tmp_path):
    arguments = "server::half_time=15 server::text_logging=true"
    report = json.loads(soccerteam(f"match --udp --json --out series {arguments}").out)
    assert not report["flagged"] and len(report["scores"]) == 1
    log = read_log(tmp_path / "series/match-001.rcg.gz")
    commands = read_decompressed(tmp_path / "series/match-001.rcl.gz")
    last_frame = log.frames[-1]
    assert last_frame.time == 300 and not log.cut_short
    assert all(player.counters.dash > 0 and player.counters.turn_neck > 0 for player in last_frame.players[1:11])
    assert sum(player.counters.kick for player in last_frame.players) > 10
    assert len({player.kind for player in last_frame.players[:11]}) == 11
    assert b"(referee half_time)" in commands and b"Recv SoccerTeam_Coach: (say (advice" in commands


def test_monitor_has_no_trainer_commands_without_coach_mode(start_server, port):
    start_server()
    with UdpTestClient(port, "(dispinit version 5)") as monitor:
        monitor.send_text("(change_mode play_on)")
        monitor.wait_for_message("(msg 0 1 ", "(error illegal_command_form)")
        monitor.wait_for_message("(show 0 (pm 1) ")
