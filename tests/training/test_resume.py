"""Resuming a training run: changed options, `--force`, and a best.kb that the user replaced."""

import json
import shutil
from pathlib import Path

import pytest

from soccerteam.core import run_directory
from soccerteam.core.errors import UserError
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.training.plans.checkpoint import RoundResult, open_checkpoint
from soccerteam.training.plans.loop import TrainingLoop

WON_ROUND = RoundResult(0, 0.0, 0.0, 0.0, 0, [1], True)


@pytest.fixture(autouse=True)
def skip_rounds(monkeypatch):
    monkeypatch.setattr(TrainingLoop, "run_rounds", lambda *_: iter(()))


@pytest.mark.parametrize("option", ["--matches 7", "--server rcssserver", "--constellations 7", "--longest-test 7"])
def test_a_changed_option_is_rejected_unless_forced(soccerteam, option):
    soccerteam("train")
    name, value = option.split()
    error = soccerteam(f"train {option}", status=1).err
    assert f"a different {name}" in error and f"now {value})" in error
    assert name in soccerteam(f"train {option} --force").out
    assert name in soccerteam(f"train {option} --rounds 30 --patience 9").out
    assert len(json.loads(Path("training/progress.json").read_text())["forced_changes"]) == 1


def test_a_released_run_resumes_only_with_force(soccerteam):
    shutil.unpack_archive(Path(__file__).parent / "data/checkpoint-version1.tar.gz", "training")
    assert "earlier version of SoccerTeam" in soccerteam("train", status=1).err
    output = soccerteam("train --force").out
    assert "from round 2" in output and "was replaced" not in output


def test_a_replaced_best_file_is_kept(soccerteam):
    soccerteam("train")
    Path("training/best.kb").write_text("user data")
    assert "best-0.kb" in soccerteam("train").out
    assert Path("training/best.kb").read_text() == "user data"


def test_a_new_champion_overwrites_only_the_previous_champion(tmp_path):
    with open_checkpoint(tmp_path, {}, KnowledgeBase()) as checkpoint:
        checkpoint.commit_round(KnowledgeBase(metadata={"seed": 1}), WON_ROUND)
        assert kb_file.load_kb(tmp_path / "best.kb").metadata == {"seed": 1}
        (tmp_path / "best.kb").write_text("user data")
        checkpoint.commit_round(KnowledgeBase(metadata={"seed": 2}), WON_ROUND)
        assert (tmp_path / "best.kb").read_text() == "user data" and checkpoint.champion.metadata == {"seed": 2}


def test_a_locked_directory_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(run_directory, "LOCK_TIMEOUT_SECONDS", 0.0)
    first, second = (open_checkpoint(tmp_path, {}, KnowledgeBase()) for _ in range(2))
    with first, pytest.raises(UserError, match="another run is training"), second:
        pass
