import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from soccerteam.agents.config import load_config
from soccerteam.agents.team import Team
from soccerteam.analysis.sequential_test import evaluate_sprt
from soccerteam.cli.main import main
from soccerteam.formation.learned_offsets import read_offsets_or_zero
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.training.plans.checkpoint import open_checkpoint
from soccerteam.training.plans.experience import MatchExperience, PlanUse
from soccerteam.training.plans.revision import OPEN_PLAY_COVERAGE, assign_credit, prune_plans


def build_arguments(directory, *extra_arguments):
    (directory.parent / "quick.yaml").write_text("evolution: {generations: 4}")
    fast_options = (
        f"--matches 2 --constellations 15 --longest-test 2 --rounds 2 --config {directory.parent / 'quick.yaml'}"
    )
    return ["train", "server::half_time=15", *fast_options.split(), "--out", str(directory), *extra_arguments]


@pytest.fixture(scope="module")
def run_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("training") / "run"
    assert main(build_arguments(directory, "--workers", "1")) == 0
    return directory


def test_plans_are_generated_executed_and_credited(run_directory):
    first, second = json.loads((run_directory / "progress.json").read_text())["rounds"]
    assert (first["plans"], first["uncovered"]) == (0, 1.0)
    assert second["plans"] == first["challenger"] > 10 and second["uncovered"] < 1.0
    assert kb_file.load_kb(run_directory / "pupil-2.kb").plans["uses"].sum() > 0
    assert "Training" in (run_directory / "training.html").read_text()


def test_training_updates_the_offsets_and_writes_them_as_a_config(run_directory):
    learned_offsets = read_offsets_or_zero(kb_file.load_kb(run_directory / "pupil-2.kb"))
    assert 0 < abs(learned_offsets - Team().offsets).mean() < 0.5 * abs(Team().offsets).mean()
    assert np.array_equal(Team(config=load_config(run_directory / "offsets-2.yaml")).offsets, learned_offsets)


def test_an_error_in_a_hook_stops_training(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    source = "from soccerteam.agents.agent import Player\nclass Raises(Player):\n    def off_ball(self): 1 / 0"
    Path("training_hooks.py").write_text(source)
    assert main(build_arguments(tmp_path / "run", "--team", "no-plans+training_hooks:Raises")) == 1
    assert "hooks raised" in capsys.readouterr().err


def test_a_challenger_that_has_not_won_does_not_replace_the_champion(run_directory):
    assert len(kb_file.load_kb(run_directory / "best.kb").plans) == 0


def test_a_killed_run_resumes_to_the_same_result(run_directory, tmp_path):
    directory = tmp_path / "run"
    with subprocess.Popen(
        [sys.executable, "-m", "soccerteam", *build_arguments(directory)], stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not (directory / "round-2" / "play-1.json").exists():
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -9 and main(build_arguments(directory)) == 0
    for name in ("pupil-2.kb", "progress.json"):
        assert (directory / name).read_bytes() == (run_directory / name).read_bytes()


def test_a_full_disk_at_any_write_loses_nothing(run_directory, tmp_path, monkeypatch):
    """Each attempt allows one more write than the previous one before it fails with ENOSPC."""
    directory, writes = tmp_path / "run", []

    def fsync(descriptor):
        writes.append(descriptor)
        if len(writes) > max_writes:
            os.ftruncate(descriptor, 7)
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    for max_writes in itertools.count():  # noqa: B007 (fsync reads it)
        writes.clear()
        if main(build_arguments(directory)) == 0:
            break
        assert all(kb_file.load_kb(path) for path in directory.rglob("*.kb"))
    assert max_writes > 5
    for name in ("pupil-2.kb", "progress.json"):
        assert (directory / name).read_bytes() == (run_directory / name).read_bytes()


def test_a_checkpoint_of_version_1_opens(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "data" / "checkpoint-version1.tar.gz", tmp_path)
    with open_checkpoint(tmp_path, {"seed": "0"}, KnowledgeBase(), force=True) as checkpoint:
        (first,) = checkpoint.rounds
        assert (
            len(checkpoint.learner.plans) == first.challenger_plan_count > 0
            and read_offsets_or_zero(checkpoint.learner).any()
        )
        assert checkpoint.load_result("play-1", MatchExperience).samples


def test_an_unrelated_directory_is_rejected(run_directory, tmp_path, capsys):
    (tmp_path / "user_data").mkdir()
    (tmp_path / "user_data" / "best.kb").write_text("user_data")
    assert main(build_arguments(tmp_path / "user_data")) == main(build_arguments(run_directory, "--seed", "1")) == 1
    assert (
        "different seed" in capsys.readouterr().err and (tmp_path / "user_data" / "best.kb").read_text() == "user_data"
    )


def test_credit_is_relative_to_uses_in_the_same_situation(run_directory):
    base = kb_file.load_kb(run_directory / "pupil-2.kb")
    updated = assign_credit(base, [PlanUse(0, 1, 0.5), PlanUse(1, 1, 0.1), PlanUse(2, 7, 0.9)])
    assert (updated.plans["credit"] - base.plans["credit"])[:4] == pytest.approx([0.2, -0.2, 0, 0])


def test_pruning_keeps_the_highest_credit_among_plans_with_equal_coverage(run_directory):
    base = kb_file.load_kb(run_directory / "pupil-2.kb")
    plan = base.plans[base.plans["mode"] == 2][0]
    copies = build_knowledge_base([(plan, base.get_steps(plan))] * 30, {})
    copies.plans["credit"] = np.arange(30)
    assert prune_plans(copies, [plan], 100).plans["credit"].tolist() == list(range(30 - OPEN_PLAY_COVERAGE, 30))


@pytest.mark.parametrize(("true_gain", "expected_wins"), [(0.0, range(12)), (0.4, range(88, 101))])
def test_the_sequential_test_has_low_error_rates(true_gain, expected_wins):
    random, win_count = np.random.default_rng(0), 0
    for _ in range(100):
        goal_differences = []
        while (result := evaluate_sprt(goal_differences, 0.4)) is None:
            goal_differences += np.rint(random.normal(true_gain, 1.7, 30)).astype(int).tolist()
        win_count += result
    assert win_count in expected_wins
