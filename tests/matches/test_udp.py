"""Matches over UDP on the embedded server, with faulty teams."""

import json
import os
import signal
import socket
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from soccerteam.agents.agent import Player
from soccerteam.agents.team import Team
from soccerteam.cli.main import main
from soccerteam.core.executor import Executor
from soccerteam.matches.entrants import StartScript, read_entrant
from soccerteam.matches.runner import play_series
from soccerteam.matches.series import Series
from soccerteam.matches.summary_text import describe_conditions
from soccerteam.matches.udp import match
from soccerteam.matches.udp.network import reserve_ports
from soccerteam.protocol.gamelog import read_log

pytestmark = pytest.mark.filterwarnings("ignore::soccerteam.matches.flags.FlaggedMatchWarning")

SHORT_MATCH_OPTIONS = ("server::half_time=10", "server::kick_off_wait=5", "server::game_over_wait=2")
QUICK_START_OPTIONS = (*SHORT_MATCH_OPTIONS, "server::drop_ball_time=2")  # so that nearly every cycle is play_on
REAL_TIME_OPTIONS = (*QUICK_START_OPTIONS, "server::half_time=2")
FAULTY_HOOKS = """
import time
from soccerteam.agents.agent import Player
class SlowAndRaises(Player):
    def off_ball(self):
        time.sleep(0.2)
        return 1 / 0
"""
LAUNCH_FAULTY_TEAM = """
import os, sys
from soccerteam.agents.team import Team
from soccerteam.client.handshake import ServerEndpoint
from soccerteam.client.launcher import launch_team
os.chdir(sys.argv[1])
team = Team("Ours").copy_with_class("faulty:SlowAndRaises")
launch_team(team, ServerEndpoint("127.0.0.1", int(sys.argv[5])), range(1, 12))
"""
# Eleven players that only turn. The first argument selects the fault of the last player.
STUB_TEAM_SCRIPT = """
import selectors, socket, sys, time
fault, port, name = sys.argv[1], int(sys.argv[5]), sys.argv[9]
selector = selectors.DefaultSelector()
for number in range(1, 11 if fault == "absent" else 12):
    time.sleep(1.5 if (fault, number) == ("late", 11) else 0)
    client = socket.socket(type=socket.SOCK_DGRAM)
    client.sendto(f"(init {name} (version 19))\\0".encode(), ("127.0.0.1", port))
    selector.register(client, selectors.EVENT_READ, number)
cycle = 0
while True:
    for key, _ in selector.select():
        data, server = key.fileobj.recvfrom(9000)
        cycle = int(data.split()[1]) if data.startswith(b"(sense_body") else cycle
        is_fault_cycle = key.data == 11 and cycle == 50
        frozen = key.data == 11 and cycle >= 50 and fault == "freezes"
        if data.startswith(b"(think") and fault == "idles" and cycle % 2:
            key.fileobj.sendto(b"(done)\\0", server)
        elif data.startswith(b"(think") and not (frozen or (is_fault_cycle and fault == "stalls")):
            key.fileobj.sendto(b"(bye)\\0" if is_fault_cycle and fault == "leaves" else b"(turn 1)(done)\\0", server)
"""


def play_against_stub(fault):
    stub_team = StartScript("Stub", Path(sys.executable), ("-c", STUB_TEAM_SCRIPT, fault))
    return play_series(Series(read_entrant("baseline"), stub_team, options=SHORT_MATCH_OPTIONS)).results[0]


def test_the_kick_off_waits_for_a_late_player():
    result = play_against_stub("late")
    assert (result.flags, [team.players_acting for team in result.teams]) == ([], [11, 11])


@pytest.mark.parametrize(
    ("fault", "flag", "is_counted"),
    [
        ("leaves", "Stub: only 10 players took part throughout (not 11)", False),
        ("stalls", "a client stalled at cycle 50 (no command from Stub 11)", True),
    ],
)
def test_a_faulty_player_flags_the_match(fault, flag, is_counted):
    result = play_against_stub(fault)
    assert (result.flags, result.is_counted) == ([flag], is_counted)


def test_a_client_that_stalls_for_21_cycles_aborts_the_match(monkeypatch):
    short_timeout_server = (
        "from soccerteam.simulator.server import main_loop; main_loop.DONE_TIMEOUT = 0.1; import soccerteam.__main__"
    )
    build_command = match.UdpMatch._build_server_command
    monkeypatch.setattr(
        match.UdpMatch,
        "_build_server_command",
        lambda *args: [sys.executable, "-c", short_timeout_server, *build_command(*args)[4:]],
    )
    result = play_against_stub("freezes")
    assert not result.is_counted and result.score
    assert result.flags == [
        "aborted: the server gave up on a stalled client at cycle 70",
        "a client stalled at cycle 50 (no command from Stub 11)",
    ]


def test_four_concurrent_matches_are_independent(tmp_path):
    stub_team = StartScript("Stub", Path(sys.executable), ("-c", STUB_TEAM_SCRIPT, "none"))
    series = Series(stub_team, stub_team, count=4, options=(*SHORT_MATCH_OPTIONS, "server::half_time=1"))
    results = play_series(series, tmp_path, Executor(4)).results
    logs = [read_log(tmp_path / result.log) for result in results]
    assert not any(result.flags for result in results)
    assert len({log.game.types.tobytes() for log in logs}) == 4  # each match had a different seed


def test_match_is_aborted_if_a_team_has_too_few_players(monkeypatch):
    monkeypatch.setattr(match, "JOIN_TIMEOUT", 1.5)
    assert play_against_stub("absent").flags == ["Stub fielded 10 of 11 players"]


def create_series(player=Player, fault="none", **settings):
    stub_team = StartScript("Stub", Path(sys.executable), ("-c", STUB_TEAM_SCRIPT, fault))
    return Series(Team("Ours", player=player), stub_team, **{"options": QUICK_START_OPTIONS, **settings})


def test_a_hook_error_names_its_player_and_the_match_counts():
    class Raises(Player):
        def off_ball(self):
            return 1 / 0 if self.view.me.number == 3 else super().off_ball()

    [result] = play_series(create_series(Raises)).results
    assert result.is_counted, result.flags
    [flag] = result.flags
    assert flag.startswith("Ours: hooks raised errors, first in Ours 3 at cycle")


def test_hook_errors_and_missed_cycles_are_flagged_behind_a_start_script(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY_HOOKS)
    script = StartScript("Ours", Path(sys.executable), ("-c", LAUNCH_FAULTY_TEAM, str(tmp_path)))
    [result] = play_series(replace(create_series(real_time=True, options=REAL_TIME_OPTIONS), left=script)).results
    assert result.is_counted, result.flags
    assert result.flags[0].startswith("Ours: hooks raised errors, first in Ours ")
    assert result.flags[1].startswith("Ours: missed ")


def test_a_slow_hook_in_real_time_is_flagged_for_missed_cycles():
    class Slow(Player):
        def off_ball(self):
            time.sleep(0.2)
            return super().off_ball()

    summary = play_series(create_series(Slow, real_time=True, options=REAL_TIME_OPTIONS))
    [result], (missed, _) = summary.counted, summary.missed_cycles
    assert missed.missed > 0.2 * missed.player_cycles
    assert result.flags[0].startswith(f"Ours: missed {missed.missed} of {missed.player_cycles} player-cycles")
    assert describe_conditions(summary)[0].startswith(f"Missed cycles: Ours {missed.missed} of")


def test_a_third_party_team_may_omit_commands():
    summary = play_series(create_series(fault="idles"))
    [result] = summary.results
    assert result.teams[1].missed_cycles > 500
    assert (result.flags, summary.missed_cycles[0].missed, summary.missed_cycles[1]) == ([], 0, None)


def test_a_server_that_dies_gives_one_flag_and_no_traceback(capfd):
    class KillsServer(Player):
        def off_ball(self):
            if self.view.time >= 60 and self.view.me.number == 3:
                worker = psutil.Process(os.getsid(0))
                [server] = [child for child in worker.children() if "serve" in child.cmdline()]
                server.send_signal(signal.SIGKILL)
            return super().off_ball()

    [result] = play_series(create_series(KillsServer)).excluded
    assert result.flags == ["the server died with status -9"]
    assert "trace" not in capfd.readouterr().err.lower()


def test_an_opponent_that_fails_to_start_gives_its_status_and_no_traceback(tmp_path, capfd):
    script = tmp_path / "broken.sh"
    script.write_text("#!/bin/sh\nexit 3\n")
    script.chmod(0o755)
    assert main(["match", "--left", "baseline", "--right", str(script), "--json", "--out", str(tmp_path / "out")]) == 1
    output = capfd.readouterr()
    [flagged] = json.loads(output.out)["flagged"]
    assert flagged["flags"][0].endswith("fielded 0 of 11 players: its start script exited with status 3")
    assert (flagged["score"], output.err) == ([], "")


def test_ports_are_reserved_in_free_triples_by_one_runner_at_a_time():
    base_port = match.SYNCH_BASE_PORT + 3000  # avoids the ports of concurrent tests
    with reserve_ports(base_port) as first, reserve_ports(base_port) as second:
        assert abs(second - first) >= 3
    with socket.socket(type=socket.SOCK_DGRAM) as occupying_socket:
        occupying_socket.bind(("127.0.0.1", first + 1))
        with reserve_ports(first) as port:
            assert port >= first + 3
