"""In-process series, their results and their aggregates."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import psutil
import pytest

from soccerteam.agents.agent import Player
from soccerteam.agents.team import Team
from soccerteam.cli.main import main
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.matches.flags import FlaggedMatchWarning
from soccerteam.matches.results import RESULTS_FILE_NAME, read_results
from soccerteam.matches.runner import play_series
from soccerteam.matches.series import Series
from soccerteam.matches.single import play_in_process
from soccerteam.matches.summary import AmbiguousAggregateError, SeriesSummary
from soccerteam.matches.summary_text import describe_series
from soccerteam.protocol.gamelog import read_log
from watching import has_exited, wait_until

SHORT_HALF_OPTION = "server::half_time=3"
SERIES = Series(Team("Ours"), Team("Theirs", baseline=True), count=2, seed=5, options=[SHORT_HALF_OPTION])
VERSION_1_RESULTS = Path(__file__).parent / "data/series-version1.jsonl"
PLAY_WITH_HANGING_HOOK = """
import time
from soccerteam.agents.agent import Player
from soccerteam.agents.team import Team
from soccerteam.matches.runner import play_series
from soccerteam.matches.series import Series
class Hangs(Player):
    def off_ball(self):
        time.sleep(60 if self.view.me.number == 7 else 0)
        return super().off_ball()
play_series(Series(Team("Ours", player=Hangs), Team("Theirs"), time_limit=2))
"""


def test_same_seed_gives_the_same_logs_for_any_worker_count(tmp_path):
    for worker_count in (1, 2):
        play_series(SERIES, tmp_path / str(worker_count), Executor(worker_count))
    serial_logs, parallel_logs = (
        [log.read_bytes() for log in sorted((tmp_path / name).glob("*.rcg.gz"))] for name in "12"
    )
    assert serial_logs == parallel_logs
    assert serial_logs[0] != serial_logs[1]
    assert read_log(tmp_path / "1/match-002.rcg.gz").names == ("Theirs", "Ours")


def test_long_series_keeps_only_results_and_leaks_no_process_or_descriptor(tmp_path):
    before = psutil.Process().children(), psutil.Process().num_fds()
    summary = play_series(replace(SERIES, count=20, options=["server::half_time=1"]), tmp_path)
    assert (len(summary.counted), read_results(tmp_path)) == (20, summary.results)
    assert sorted(path.name for path in tmp_path.iterdir()) == [RESULTS_FILE_NAME, "series.html"]
    assert (psutil.Process().children(), psutil.Process().num_fds()) == before


def test_series_resumes_after_a_truncated_result_line(tmp_path):
    expected = play_series(SERIES, tmp_path, Executor(1))
    (tmp_path / RESULTS_FILE_NAME).write_bytes((tmp_path / RESULTS_FILE_NAME).read_bytes()[:-30])
    (tmp_path / "match-001.html").unlink()
    assert play_series(SERIES, tmp_path) == expected
    assert read_results(tmp_path) == expected.results
    assert not (tmp_path / "match-001.html").exists()


@pytest.mark.parametrize("length", [5, 60])
def test_series_restarts_after_a_truncated_header(tmp_path, length):
    (tmp_path / RESULTS_FILE_NAME).write_bytes(VERSION_1_RESULTS.read_bytes()[:length])
    assert play_series(replace(SERIES, count=1), tmp_path).results == read_results(tmp_path)


def test_directory_with_other_content_is_rejected_and_unchanged(tmp_path):
    play_series(replace(SERIES, count=1), tmp_path)
    before = (tmp_path / RESULTS_FILE_NAME).read_bytes()
    for change, identity_key in [
        ({"seed": 6}, "seed"),
        ({"right": Team("Theirs")}, "right team"),
        ({"options": []}, "set of"),
    ]:
        with pytest.raises(UserError, match=f"a different {identity_key}"):
            play_series(replace(SERIES, **change), tmp_path)
    assert (tmp_path / RESULTS_FILE_NAME).read_bytes() == before
    (tmp_path / RESULTS_FILE_NAME).write_text("my notes")
    with pytest.raises(UserError, match="not the results of a series"):
        play_series(SERIES, tmp_path)
    (tmp_path / RESULTS_FILE_NAME).unlink()
    with pytest.raises(UserError, match="is not part of a series"):
        play_series(SERIES, tmp_path)


class RaisesOnLeft(Player):
    def off_ball(self):
        return 1 / 0 if self.view.world.frame_sign == 1 else super().off_ball()


class CrashesOnLeft(Player):
    def off_ball(self):
        return os._exit(9) if self.view.world.frame_sign == 1 else super().off_ball()


def test_a_match_with_hook_errors_is_flagged_counted_and_not_replayed(tmp_path):
    series = replace(SERIES, left=Team("Ours", player=RaisesOnLeft))
    for _ in range(2):
        with pytest.warns(FlaggedMatchWarning, match="Match 1: .*Ours: hooks raised"):
            summary = play_series(series, tmp_path)
    assert ([result.number for result in summary.flagged], sum(summary.record)) == ([1], 2)
    assert len((tmp_path / RESULTS_FILE_NAME).read_text().splitlines()) == 3


def test_play_in_process_warns_of_hook_errors():
    with pytest.warns(FlaggedMatchWarning, match=r"Ours: hooks raised \d+ errors"):
        play_in_process(replace(SERIES, left=Team("Ours", player=RaisesOnLeft)), 1)


def test_a_hook_that_hangs_in_process_is_named_with_its_player():
    command = [sys.executable, "-c", PLAY_WITH_HANGING_HOOK]
    errors = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "player 7 was stopped in Hangs.off_ball" in errors
    assert "Traceback" not in errors


def test_crashed_match_is_excluded_and_both_aggregates_are_reported(tmp_path):
    with pytest.warns(FlaggedMatchWarning, match="(?s)crashed.*Without the.*With them.*No score.*match 1"):
        summary = play_series(replace(SERIES, left=Team("Ours", player=CrashesOnLeft)), tmp_path)
    assert [result.number for result in summary.excluded] == [1]
    assert "With them, at the score they had" in (tmp_path / "series.html").read_text()


def test_excluded_match_makes_a_single_aggregate_ambiguous(tmp_path):
    shutil.copy(VERSION_1_RESULTS, tmp_path / RESULTS_FILE_NAME)
    *counted, last = read_results(tmp_path)
    summary = SeriesSummary(("SoccerTeam", "Baseline"), [*counted, msgspec.structs.replace(last, flags=["aborted"])])
    for name in ("record", "goal_difference", "margin"):
        with pytest.raises(AmbiguousAggregateError, match=f"without_excluded.{name}.*with_excluded.{name}"):
            getattr(summary, name)
    report = summary.to_dict()
    assert (report["wins"], report["excluded"], report["with_excluded"]["wins"]) == (2, [3], 3)
    assert describe_series(summary)[2:4] == [
        "Without the matches left out: 2 won, 0 drawn, 0 lost; goals 12 : 0, a difference a match of +6.00 ± 0.00"
        " (95% interval)",
        "With them, at the score they had: 3 won, 0 drawn, 0 lost; goals 19 : 0, a difference a match of +6.33 ± 1.43"
        " (95% interval)",
    ]


def test_any_flag_makes_the_exit_status_nonzero(soccerteam, monkeypatch):
    monkeypatch.setattr("soccerteam.matches.entrants.read_entrant", lambda name: Team(name, player=RaisesOnLeft))
    assert "Flagged and counted: match 1, 2" in soccerteam(f"match -n 2 {SHORT_HALF_OPTION}", status=1).out


def test_force_resumes_a_changed_series_and_every_report_states_it(soccerteam):
    command = f"match --left baseline --out out {SHORT_HALF_OPTION}"
    soccerteam(command)
    soccerteam(f"{command} -n 2 --seed 1", status=1)
    assert "forced change" in soccerteam(f"{command} -n 2 --seed 1 --force").out
    [change] = json.loads(soccerteam(f"{command} -n 2 --seed 1 --json").out)["forced_changes"]
    assert "seed" in change
    assert "forced change" in Path("out/series.html").read_text()


def test_version_1_results_load_with_the_expected_aggregates(tmp_path):
    shutil.copy(VERSION_1_RESULTS, tmp_path / RESULTS_FILE_NAME)
    summary = SeriesSummary(("SoccerTeam", "Baseline"), read_results(tmp_path))
    assert (summary.scores, summary.record) == ([[6, 0], [6, 0], [7, 0]], (3, 0, 0))
    assert (summary.goal_difference, summary.margin) == pytest.approx((6.333, 1.434), abs=0.001)


def test_results_of_a_later_version_are_rejected(tmp_path):
    (tmp_path / RESULTS_FILE_NAME).write_text(VERSION_1_RESULTS.read_text().replace('"version":1', '"version":2'))
    with pytest.raises(UserError, match="version 2"):
        read_results(tmp_path)


def test_command_prints_the_score_and_output_paths(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", (opened := []).append)
    assert main(["match", "--watch", "--trace", SHORT_HALF_OPTION]) == 0
    score, log, page = capsys.readouterr().out.splitlines()
    assert re.fullmatch(r"SoccerTeam \d : \d Baseline", score)
    assert read_log(Path(log.removeprefix("Log: "))).frames[-1].time == 60
    assert opened == [Path(page.removeprefix("Page: ")).resolve().as_uri()]
    assert len(list(tmp_path.glob("results/*/match-001.trace.npz"))) == 1


def test_json_keeps_the_order_of_the_teams_when_sides_swap(tmp_path, capsys):
    main(
        [
            "match",
            "--left",
            "baseline",
            "--right",
            "team",
            "-n",
            "2",
            "--json",
            "--out",
            str(tmp_path),
            "server::half_time=50",
        ]
    )
    report = json.loads(capsys.readouterr().out)
    end = read_log(Path(report["logs"][1])).frames[-1]
    assert report["scores"][1] == [end.right.goals, end.left.goals] != [end.left.goals, end.right.goals]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["half_time=3"], "not of the form"),
        (["server::half_time=long"], "half_time"),
        (["server::port=7000"], "set by the runner"),
        (["server::fullstate_l=true"], "--udp"),
        (["--server", "rcssserver"], "RCSSSERVER"),
    ],
)
def test_invalid_input_prints_one_error_line_and_creates_no_directory(
    arguments, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RCSSSERVER", "nowhere")
    assert main(["match", *arguments]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_series_stops_its_workers_and_prints_the_resume_command(tmp_path, signal_number):
    command = [sys.executable, "-m", "soccerteam", "match", "-n", "1000", "--out", str(tmp_path), SHORT_HALF_OPTION]
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore_sigint) as runner:
        assert any(line.startswith("Match ") for line in runner.stderr)
        workers = wait_until(psutil.Process(runner.pid).children)
        with pytest.raises(UserError, match="another series is being played"):
            play_series(SERIES, tmp_path)
        runner.send_signal(signal_number)
        assert runner.stderr.read().endswith(f"--out {tmp_path}\n")
    assert runner.returncode == 128 + signal_number
    assert all(has_exited(worker.pid) for worker in workers)
    assert read_results(tmp_path)
