"""`soccerteam tournament`: playing, resuming, and teams that fail."""

import json
from pathlib import Path

import pytest

from soccerteam.agents.team import Team
from soccerteam.core.executor import Executor
from soccerteam.matches.results import RESULTS_FILE_NAME, read_results
from soccerteam.matches.udp.match import UdpMatch
from soccerteam.tournaments.runner import play_tournament
from soccerteam.tournaments.schedule import create_schedule

SHORT_HALF_OPTION = "server::half_time=1"
FLAGS = f"--out cup --workers 1 {SHORT_HALF_OPTION}"
CRASHING_PLAYER_SOURCE = """
import os
from soccerteam.agents.agent import Player
class Crashes(Player):
    def set_play(self):
        os._exit(3)
"""


def read_results_files():
    return {path.parent.name: path.read_bytes() for path in Path("cup").glob(f"*/{RESULTS_FILE_NAME}")}


def test_tournament_is_extended_by_a_team_and_a_round_and_refuses_other_changes(soccerteam):
    assert "Baseline_2" in soccerteam(f"tournament baseline baseline {FLAGS}").out
    stored = read_results_files()["Baseline.vs.Baseline_2"]

    command = f"tournament no-plans baseline -n 2 baseline --json {FLAGS}"
    report = json.loads(soccerteam(command).out)
    assert {row["name"]: row["played"] for row in report["standings"]} == {"Baseline": 4, "Baseline_2": 4, "NoPlans": 4}
    assert (report["excluded"], report["with_excluded"], report["failed"]) == (0, None, [])
    assert all(Path(path).exists() for series in report["series"] for path in (series["page"], *series["logs"]))
    assert [result.swapped for result in read_results(Path("cup/Baseline.vs.NoPlans"))] == [False, True]
    extended = read_results_files()
    assert extended["Baseline.vs.Baseline_2"].startswith(stored)
    assert [data.count(b"\n") for data in extended.values()] == [3, 3, 3]

    assert "a different seed" in soccerteam(f"{command} --seed 1", status=1).err
    assert read_results_files() == extended
    assert json.loads(soccerteam(f"{command} --seed 1 --force").out)["series"][0]["forced_changes"]


def test_matches_of_all_pairs_are_submitted_to_the_executor_together(tmp_path):
    batch_sizes = []

    class RecordingExecutor(Executor):
        def map_unordered(self, task, task_ids, *arguments):
            batch_sizes.append(len(task_ids))
            return super().map_unordered(task, task_ids, *arguments)

    schedule = create_schedule([Team(name, baseline=True) for name in "ABC"], options=[SHORT_HALF_OPTION])
    play_tournament(schedule, tmp_path, RecordingExecutor(2))
    assert batch_sizes == [3]


def test_crashing_team_is_withdrawn_and_changes_no_other_result(soccerteam):
    Path("crashing_player.py").write_text(CRASHING_PLAYER_SOURCE)
    output = soccerteam(f"tournament baseline no-plans crashing_player:Crashes -n 2 --json {FLAGS}", status=1)
    report = json.loads(output.out)
    assert [(team["name"], team["withdrawn"]) for team in report["failed"]] == [("Crashes", True)]
    assert (output.err.count("crashed with status 3"), report["excluded"]) == (2, 4)
    expected = json.loads(soccerteam(f"tournament baseline no-plans -n 2 --json {FLAGS}").out)["standings"]
    assert report["standings"][:2] == [row | {"excluded": 2} for row in expected]
    assert (report["standings"][2]["played"], report["standings"][2]["rating"]) == (0, None)

    soccerteam(f"tournament baseline no-plans crashing_player:Crashes -n 2 {FLAGS}", status=1)
    assert [result.number for result in read_results(Path("cup/Baseline.vs.Crashes"))] == [1, 2]


@pytest.mark.parametrize(
    ("source", "reason"), [("#!/bin/sh\nexit 7\n", "fielded 0 of 11 players"), ("exit\n", "cannot be started")]
)
def test_script_that_fails_to_start_is_tried_once(soccerteam, monkeypatch, source, reason):
    def skip_server(match, port, monitor):
        match._server = match._start_process("server", ["sleep", "60"], Path.cwd(), {})

    monkeypatch.setattr(UdpMatch, "_start_server", skip_server)
    monkeypatch.setattr("soccerteam.matches.udp.match.EXITED_TEAM_TIMEOUT", 0.0)
    Path("Absent.sh").write_text(source)
    Path("Absent.sh").chmod(0o755)
    output = soccerteam(f"tournament baseline baseline ./Absent.sh {FLAGS}", status=1)
    assert f"Absent failed and was withdrawn: match 1 against Baseline: Absent {reason}" in output.out
    assert "Standings without the matches left out (2 of 3)" in output.out
    assert output.err.count(reason) == 1


def test_unknown_flag_and_foreign_page_are_refused_before_any_match(soccerteam):
    with pytest.raises(SystemExit):
        soccerteam("tournament baseline baseline --left team")
    Path("cup").mkdir()
    Path("cup/tournament.html").write_text("notes")
    assert "was not made by this command" in soccerteam(f"tournament baseline baseline {FLAGS}", status=1).err
    assert not read_results_files()
