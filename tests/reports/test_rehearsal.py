import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from soccerteam.agents.team import Team
from soccerteam.analysis.plan_usage import measure_plan_usage
from soccerteam.game.modes import LEFT, Mode
from soccerteam.knowledge.yaml_reader import load_plans
from soccerteam.protocol.gamelog import read_log
from soccerteam.reports.rehearsal import Rehearsal

ROOT = Path(__file__).parents[2]
WRITTEN_PLAN, CLUSTER_PLAN = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/plans.md").read_text(), re.S)


@pytest.fixture(autouse=True)
def plans(tmp_path):
    (tmp_path / "corner.yaml").write_text(WRITTEN_PLAN)
    (tmp_path / "cluster.yaml").write_text(CLUSTER_PLAN)
    shutil.copy(ROOT / "tests/knowledge/data/corner.yaml", tmp_path / "marked.yaml")


def test_a_rehearsal_counts_the_steps_and_names_why_the_plan_was_dropped(soccerteam):
    played, marked = (
        json.loads(soccerteam(f"rehearse {name}.yaml -n 10 --against no-plans --json").out)
        for name in ("corner", "marked")
    )
    assert played["began"] == marked["began"] == 10
    assert played["reached"][1] >= 8 > marked["reached"][1]
    assert marked["finished"] + sum(marked["dropped"].values()) == 10
    assert any("planned kick" in cause or "receiver" in cause for cause in marked["dropped"])
    assert "Offence" in Path("rehearsal.html").read_text()


def test_a_set_up_does_not_count_as_a_step_of_the_usage(tmp_path):
    rehearsal = Rehearsal(load_plans(tmp_path / "cluster.yaml"), Team(), Team(), seed=0)
    trials = [rehearsal.play_trial(number) for number in range(6)]
    for trial in trials:
        assert measure_plan_usage(trial.log, trial.traces, LEFT).second_steps[0] == (trial.team_steps.max() >= 2)
    assert any(trial.team_steps.max() >= 2 for trial in trials)
    assert (rehearsal.play_trial(2).log.frames["ball_pos"] == trials[2].log.frames["ball_pos"]).all()


def test_improving_changes_only_the_distances_of_the_own_team(soccerteam):
    report = json.loads(soccerteam("rehearse corner.yaml -n 4 --improve better.yaml --generations 1 --json").out)
    before, after = (load_plans(Path(name)).steps["moves"] for name in ("corner.yaml", "better.yaml"))
    assert (before["strategy"] == after["strategy"]).all()
    assert (before["offset"][:, :11] != after["offset"][:, :11]).sum() == 3
    assert (before["offset"][:, 11:] == after["offset"][:, 11:]).all()
    assert report["margin"] > 0


def test_the_replay_of_a_cluster_plan_is_a_real_rollout(soccerteam):
    soccerteam("replay cluster.yaml --plan 0 -o plan.rcg")
    frames = read_log(Path("plan.rcg")).frames
    assert frames["mode"][0] == Mode.FREE_KICK
    assert Mode.PLAY_ON in frames["mode"]
    assert frames["players"]["counters"]["kick"][-1].sum() > 0
    assert abs(np.diff(frames["players"]["pos"][5:, :11], axis=0)).max() < 1.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--plan 1", "there is no plan 1"),
        ("--page marked.yaml", "was not made by this command"),
        ("--improve marked.yaml", "exists"),
        ("--improve better.kb", "must end in .yaml"),
    ],
)
def test_bad_arguments_are_refused(soccerteam, arguments, message):
    assert message in soccerteam(f"rehearse corner.yaml {arguments}", status=1).err
