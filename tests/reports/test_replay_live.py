import contextlib
import re
import socket
import subprocess
import sys

import pytest

from soccerteam.knowledge import kb_file
from soccerteam.matches.udp.join_monitor import JoinMonitor
from soccerteam.matches.udp.network import LOOPBACK, reserve_ports
from soccerteam.reports.plan_replay import PlanReplay
from soccerteam.reports.plan_replay_live import ReplaySession


@contextlib.contextmanager
def run_server(*options):
    with reserve_ports(21_000) as port:
        command = [sys.executable, "-m", "soccerteam", "serve", "--port", str(port), *options]
        with (
            subprocess.Popen(command, stdout=subprocess.DEVNULL) as server,
            contextlib.closing(JoinMonitor(port)) as monitor,
        ):
            try:
                while not monitor.poll_frame():
                    assert server.poll() is None
                yield port
            finally:
                server.terminate()


def read_player_positions(port):
    """Return the 22 player positions in the next monitor frame of the server on `port`."""
    with socket.socket(type=socket.SOCK_DGRAM) as monitor:
        monitor.settimeout(30)
        monitor.sendto(b"(dispinit version 4)\0", (LOOPBACK, port))
        while not (message := monitor.recv(65536).decode()).startswith("(show "):
            pass
    return [complex(float(x), float(y)) for x, y in re.findall(r"\(\([lr] \d+\) \S+ \S+ (\S+) (\S+)", message)]


def test_missing_server_option_is_reported(soccerteam):
    with run_server() as port:
        error_output = soccerteam(
            f"replay {kb_file.SHIPPED_PLANS_PATH} --plan 0 --server {LOOPBACK}:{port}", status=1
        ).err
    assert "server::coach_w_referee=true" in error_output


def test_second_replay_moves_all_22_players_to_their_positions(soccerteam):
    replay = PlanReplay(kb_file.load_kb(kb_file.SHIPPED_PLANS_PATH), 1, single_step=1)
    with run_server("server::coach_w_referee=true") as port:
        soccerteam(f"replay {kb_file.SHIPPED_PLANS_PATH} --plan 0 --server {LOOPBACK}:{port} --seconds 1")
        with ReplaySession(LOOPBACK, port) as session:
            session.connect()
            session.play_frames(replay.build_frames(), seconds=0.3)
            positions = read_player_positions(port)
    assert positions == pytest.approx(replay.constellations[1].players, abs=0.7)  # collisions separate players
