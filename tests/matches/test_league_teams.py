"""Teams in the league's layout: `start HOST BASEDIR NUM`, the default ports and a fixed name."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from soccerteam.agents.team import Team
from soccerteam.core import program_files
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.core.identity import find_changes
from soccerteam.matches.entrants import LeagueTeam, StartScript, read_entrant
from soccerteam.matches.runner import limit_workers, play_series
from soccerteam.matches.series import Series
from soccerteam.matches.udp import league_process, match, network

pytestmark = pytest.mark.filterwarnings("ignore::soccerteam.matches.flags.FlaggedMatchWarning")

SHORT_MATCH_OPTIONS = ("server::half_time=1", "server::kick_off_wait=3", "server::game_over_wait=1")
# One player, which only turns. It keeps waiting after a refusal.
STUB_AGENT = """
import socket, sys
host, base_directory, agent_number = sys.argv[1:]
print(agent_number, file=open(base_directory + "/calls.txt", "a"), flush=True)
if agent_number != "12":
    client = socket.socket(type=socket.SOCK_DGRAM)
    client.sendto(b"(init {name} (version 19))\\0", (host, 6000))
    while True:
        data, server = client.recvfrom(9000)
        if data.startswith(b"(think") and {sends_done}:
            client.sendto(b"(turn 1)(done)\\0", server)
"""


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(program_files, "OUTPUT_LISTS_DIRECTORY", tmp_path / ".state")
    monkeypatch.setattr(match, "COACH_START_SECONDS", 0.0)
    monkeypatch.setattr(match, "EXITED_TEAM_TIMEOUT", 0.3)
    monkeypatch.setattr(league_process, "SCAN_INTERVAL", 0.1)


def write_script(path, text):
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def create_stub_team(directory, name, sends_done=True):
    write_script(f"{directory}/start", f"#!{sys.executable} -IS{STUB_AGENT.format(name=name, sends_done=sends_done)}")
    return read_entrant(directory)


@pytest.mark.parametrize(
    ("body", "expected_type"),
    [
        ("HOST=$1\nNUM=$3\n./player -h $HOST -p 6000", LeagueTeam),
        ('[ "$3" = 12 ] && exec ./coach "$@"', LeagueTeam),
        ('exec ./team.sh "$@"', StartScript),
        ("./team --port $4", StartScript),
        ("case $1 in\n  -p|--port) port=$2; shift 2;;\nesac; echo $3", StartScript),
    ],
)
def test_a_start_file_is_classified_by_the_arguments_that_it_reads(body, expected_type):
    path = write_script("Reds/start", f"#!/bin/sh\n{body}\n")
    assert read_entrant("Reds/start") == expected_type("Reds", path)
    assert read_entrant("Reds") == LeagueTeam("Reds", path)


def test_our_own_start_file_is_a_league_team():
    assert isinstance(read_entrant(str(Path(__file__).parents[2] / "launch/start")), LeagueTeam)


def test_a_directory_is_searched_for_a_script_and_a_declared_name():
    Path("Reds").mkdir()
    with pytest.raises(UserError, match="needs an executable start"):
        read_entrant("Reds")
    path = write_script("Reds/bin/start", "#!/bin/sh\n")
    path.with_name("team.yml").write_text("name: SoccerTeam\n")
    assert read_entrant("Reds/") == LeagueTeam("SoccerTeam", path)
    assert Series(Team("SoccerTeam"), read_entrant("Reds")).names == ("SoccerTeam_2", "SoccerTeam")


def test_league_teams_play_under_their_own_names_and_resume_despite_their_logs():
    series = Series(create_stub_team("one", "Reds"), create_stub_team("two", "Blues"), 2, options=SHORT_MATCH_OPTIONS)
    Path("one/calls.txt").touch()
    summary = play_series(series, Path("out"), Executor(2))
    assert (summary.names, [result.flags for result in summary.results]) == (("Reds", "Blues"), [[], []])
    assert sorted(map(int, Path("one/calls.txt").read_text().split())) == sorted(2 * [*range(1, 13)])
    assert play_series(series, Path("out")).results == summary.results


def test_only_files_written_during_a_match_are_excluded_from_the_identity():
    team = create_stub_team("one", "Reds")
    for name in ("weights.txt", "statistics.txt"):
        Path("one", name).touch()
    stored_entries = team.describe_files()
    with program_files.track_outputs(team.path):
        os.utime("one/statistics.txt", ns=(0, 0))
        Path("one/received.conf").touch()
    for name in ("weights.txt", "statistics.txt"):
        Path("one", name).write_text("1")
    assert find_changes(stored_entries, team.describe_files()) == ["a different file weights.txt"]


def test_a_league_team_cannot_play_against_itself():
    with pytest.raises(UserError, match="cannot play against itself"):
        Series(create_stub_team("one", "Reds"), read_entrant("one/start"))


def test_two_league_teams_with_one_name_are_flagged(monkeypatch):
    monkeypatch.setattr(league_process, "REFUSAL_TIMEOUT", 0.3)
    [result] = play_series(Series(create_stub_team("one", "Reds"), create_stub_team("two", "Reds"))).results
    assert result.flags[0].startswith("one and two both play under the name Reds")


def test_our_team_is_renamed_if_a_league_team_has_its_name(monkeypatch):
    monkeypatch.setattr(league_process, "REFUSAL_TIMEOUT", 0.3)
    series = Series(read_entrant("baseline"), create_stub_team("one", "Baseline"), 2, options=SHORT_MATCH_OPTIONS)
    for result in play_series(series, crew=Executor(2)).results:
        assert (result.flags, [team.name for team in result.teams]) == ([], ["Baseline_2", "Baseline"])


def test_a_team_without_synch_mode_is_named_before_the_kick_off(monkeypatch):
    monkeypatch.setattr(match, "MAX_LEAGUE_STALLS", 1)
    [result] = play_series(Series(create_stub_team("one", "Reds", False), create_stub_team("two", "Blues"))).results
    [flag] = result.flags
    assert flag.startswith("one cannot play in synch mode") and "--real-time" in flag


def test_without_isolation_matches_run_alone_on_free_ports(monkeypatch):
    series = Series(Team(), create_stub_team("one", "Reds"), isolated=False)
    assert limit_workers(Executor(4), series).worker_count == 1
    with socket.socket(type=socket.SOCK_DGRAM) as occupying_socket:
        occupying_socket.bind((network.LOOPBACK, 0))
        monkeypatch.setattr(network, "DEFAULT_PORT", occupying_socket.getsockname()[1] - 2)
        with pytest.raises(UserError, match="one is in use"), network.reserve_default_ports():
            pass


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can switch user")
def test_root_runs_a_team_as_the_owner_of_its_directory():
    path = write_script("one/start", '#!/bin/sh\ncd $2 && touch "$HOME/file" && echo "$(id -u) $(id -G)"\n')
    os.chown(path.parent, 54321, 54322)
    process = league_process.LeagueProcess(read_entrant("one"), Path("output"))
    while not process.has_exited():
        pass
    process.close()
    assert Path("output").read_text() == "54321 54322\n"


@pytest.mark.parametrize(("script", "expected"), [("start", range(1, 13)), ("start.sh", ["-h"])])
def test_the_launch_script_that_docker_shares_calls_either_kind_of_script(script, expected):
    write_script(script, '#!/bin/sh\necho "${3:-$1}"\n')
    command = ["bash", Path(__file__).parents[2] / "docker/start_league_team.sh", network.LOOPBACK, script]
    output = subprocess.run(command, input="\n" * 11, capture_output=True, text=True, timeout=10, check=True).stdout
    assert sorted(output.split()) == sorted(map(str, expected))
