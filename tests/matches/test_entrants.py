import shutil
from pathlib import Path

import pytest

from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.knowledge.kb_file import SHIPPED_PLANS_PATH
from soccerteam.matches import entrants
from soccerteam.matches.entrant_identity import describe_entrant
from soccerteam.matches.entrants import StartScript, make_names_unique, read_entrant

CONFIG = "play: {value: {goal: 0.5}}\n"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my+own.yaml").write_text(CONFIG)
    Path("my.yaml").write_text(CONFIG)
    Path("my.yaml").chmod(0o755)  # as on a Windows drive
    Path("striker.py").write_text("from soccerteam.agents.agent import Player\nclass Striker(Player): ...\n")


def test_team_specification_parts_are_combined():
    team = read_entrant("no-plans+my.yaml+striker:Striker")
    assert (team.name, team.player.__name__) == ("Striker", "Striker")
    assert (len(team.knowledge.plans), team.config.play.field_evaluator.goal_weight) == (0, 0.5)
    assert read_entrant("my+own.yaml").config == team.config
    assert read_entrant("baseline").baseline


def test_plans_load_from_a_knowledge_base_or_yaml():
    shutil.copy(SHIPPED_PLANS_PATH, "copy.bin")
    corner = (Path(__file__).parents[1] / "knowledge/data/corner.yaml").read_text()
    Path("corner.yaml").write_text(corner, encoding="utf-8-sig", newline="\r\n")
    assert len(read_entrant("copy.bin").knowledge.plans) == len(read_entrant("team").knowledge.plans) > 1
    assert len(read_entrant("corner.yaml").knowledge.plans) == 1


def test_name_without_a_file_selects_a_shipped_style(tmp_path, monkeypatch):
    monkeypatch.setattr(entrants, "STYLES_DIRECTORY", tmp_path)
    assert read_entrant("my").config.play.field_evaluator.goal_weight == 0.5


def test_script_keeps_its_arguments_and_is_named_after_its_directory(tmp_path):
    script = tmp_path / "Big Team/src/start.sh"
    script.parent.mkdir(parents=True)
    script.touch(0o755)
    assert read_entrant("Big Team/src/start.sh") == StartScript("Big_Team", script)
    assert read_entrant("'Big Team/src/start.sh' -f 'a b'").arguments == ("-f", "a b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("basline", "did you mean baseline"),
        ("", "is not a file"),
        ("it's" * 100, "is not a file"),
        ("striker.py", "striker:CLASS"),
        ("my.yaml+my.yaml", "one configuration"),
        ("nowhere:Striker", "no module named nowhere"),
    ],
)
def test_invalid_team_specification_raises_user_error(text, message):
    with pytest.raises(UserError, match=message):
        read_entrant(text)


@pytest.mark.parametrize("name", ["A", "FifteenLetters_", "ThirteenLette_2"])
def test_equal_team_names_are_made_unique(name):
    left, right = make_names_unique(Team(name), Team(name))
    assert left.name == name != right.name


def test_identity_depends_on_config_values_and_not_comments():
    before = describe_entrant("team", read_entrant("my.yaml"))
    Path("my.yaml").write_text(f"# a comment\n{CONFIG}")
    assert describe_entrant("team", read_entrant("my.yaml")) == before
    Path("my.yaml").write_text(CONFIG.replace("0.5", "0.4"))
    assert describe_entrant("team", read_entrant("my.yaml")) != before


def test_file_does_not_shadow_a_builtin_team_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "team").write_text("#!/bin/sh\n")
    (tmp_path / "team").chmod(0o755)
    assert read_entrant("team").name == "SoccerTeam"
    assert read_entrant("./team").path == tmp_path / "team"


def test_plan_files_are_joined_and_no_plans_joins_with_none():
    corner = Path(__file__).parents[1] / "knowledge/data/corner.yaml"
    priorities = read_entrant(f"team+shipped+{corner}").knowledge.plans["priority"]
    assert priorities.tolist() == [0] * len(read_entrant("team").knowledge.plans) + [1]
    with pytest.raises(UserError, match="is a second"):
        read_entrant(f"no-plans+{corner}")
