"""The learned offsets belong to the formation, so a team without plans has them too."""

from pathlib import Path

import numpy as np
import pytest

from scene import decide_in_scene
from soccerteam.agents.config import load_config, to_yaml
from soccerteam.agents.team import Team, load_plans
from soccerteam.core.errors import UserError
from soccerteam.formation.learned_offsets import SHIPPED_OFFSETS_PATH, flatten_offsets, save_offsets
from soccerteam.formation.offset_field import ATTACK_PHASE, create_zero_offsets
from soccerteam.game.modes import Mode
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.kb_file import SHIPPED_PLANS_PATH
from soccerteam.matches.environment import Environment


def write_config(directory, text):
    (directory / "config.yaml").write_text(text)
    return load_config(directory / "config.yaml")


def get_home_positions(**team):
    return decide_in_scene(5, -9.5 + 0j, **team).decision_states[0].scratch.home_positions


def create_uniform_offsets(metres):
    offsets = create_zero_offsets()
    offsets[ATTACK_PHASE] = metres
    return offsets


def test_the_team_without_plans_has_the_offsets_of_the_shipped_team():
    assert np.array_equal(Team().offsets, Team(knowledge=load_plans(None)).offsets)
    assert abs(Team().offsets).mean() > 2


def test_the_shipped_plans_do_not_add_their_offsets_a_second_time():
    team = Team(knowledge=load_plans(None))
    assert np.vdot(team.offsets, team.offset_fields[0]).real / np.vdot(
        team.offsets, team.offsets
    ).real == pytest.approx(1, abs=0.3)


def test_a_config_disables_the_offsets_or_names_a_file(tmp_path):
    without_offsets = get_home_positions(config=write_config(tmp_path, "learned_offsets: false"))
    assert abs(get_home_positions() - without_offsets).max() > 2
    save_offsets(create_uniform_offsets(4), tmp_path / "mine.yaml")
    for config in (write_config(tmp_path, "learned_offsets: mine.yaml"), load_config(tmp_path / "mine.yaml")):
        assert (get_home_positions(config=config) - without_offsets)[1:] == pytest.approx(
            4 * config.play.plans.attack_offset_gain
        )
        assert write_config(tmp_path, to_yaml(config)) == config


def test_a_knowledge_base_gives_its_offsets_unless_the_config_has_its_own(tmp_path):
    base = KnowledgeBase(metadata={"lessons": flatten_offsets(create_uniform_offsets(3))})
    assert np.array_equal(Team(knowledge=base).offset_fields[0], create_uniform_offsets(3))
    assert not Team(config=write_config(tmp_path, "learned_offsets: off"), knowledge=base).offset_fields.any()


def test_a_corrupt_table_is_rejected_with_its_line_number(tmp_path):
    save_offsets(create_uniform_offsets(4), tmp_path / "mine.yaml")
    (tmp_path / "mine.yaml").write_text((tmp_path / "mine.yaml").read_text().replace("4.0, ", "", 1))
    with pytest.raises(UserError, match=r"mine\.yaml:7: .*length"):
        write_config(tmp_path, "learned_offsets: mine.yaml")


def test_a_team_without_plans_receives_possession_signals():
    environment = Environment("no-plans", "no-plans")
    environment.reset(1, ball=0j)
    worlds, heard = environment.match.left.agents.worlds, []
    for _ in range(200):
        environment.step()
        if environment.match.mode == Mode.PLAY_ON:
            heard.append((worlds["heard_plan_signal"]["age"] < 3).mean())
    assert np.mean(heard) > 0.4


def test_the_shipped_offsets_file_is_written_by_the_offsets_command(soccerteam):
    soccerteam(f"plans offsets {SHIPPED_PLANS_PATH} -o written.yaml")
    assert Path("written.yaml").read_text() == SHIPPED_OFFSETS_PATH.read_text()
