from pathlib import Path

import pytest

from scene import decide_in_scene
from soccerteam.agents.config import load_config, to_yaml
from soccerteam.core.errors import UserError
from soccerteam.models.gp.controller import load_controller
from soccerteam.protocol.command import BodyCommandType
from soccerteam.skills.intent import IntentType

KEEPAWAY_PATH = Path(__file__).with_name("data") / "keepaway-version1.tree"
GOALKEEPER_TEXT = "; comment\n(goalkeeper 1\n  (act (if catchable (catch ball) (dash (* 0.5 (square ahead))))))\n"


@pytest.fixture
def config(tmp_path):
    (tmp_path / "custom.tree").write_text(GOALKEEPER_TEXT)
    (tmp_path / "custom.yaml").write_text(f"controllers: {{goalkeeper: custom.tree, keepaway: {KEEPAWAY_PATH}}}")
    return load_config(tmp_path / "custom.yaml")


def test_the_controller_overrides_the_goalkeeper_while_the_opponents_ball_is_near(config):
    command = decide_in_scene(1, -40 + 0j, theirs={11: -39.5}, config=config).commands[0]
    assert (command.action, command.power, command.direction) == (BodyCommandType.DASH, 50, 90)
    assert decide_in_scene(1, -48.9 + 0j, vel=-1 + 0j, config=config).commands[0].action == BodyCommandType.CATCH
    assert decide_in_scene(1, -20 + 0j, theirs={11: -19.5}, config=config).intents[0].intent_type == IntentType.SHUFFLE


def test_the_three_nearest_play_keepaway_and_the_rest_do_not(config):
    def get_target(unum, **options):
        return decide_in_scene(unum, -9.5 + 0j, cycles=2, **options).intents[0].target

    assert abs(get_target(7, config=config).imag) <= 8 < abs(get_target(7).imag)
    assert get_target(10, config=config) == get_target(10)


def test_a_saved_config_embeds_its_controllers(config, tmp_path):
    (tmp_path / "custom.tree").unlink()
    (tmp_path / "saved.yaml").write_text(to_yaml(config))
    assert load_config(tmp_path / "saved.yaml") == config != load_config()


@pytest.mark.parametrize(
    "saved", ["\ufeff" + GOALKEEPER_TEXT, GOALKEEPER_TEXT.replace("\n", "\r\n"), GOALKEEPER_TEXT.replace("\n", "\r")]
)
def test_parsing_ignores_bom_line_endings_and_whitespace(saved, config, tmp_path):
    (tmp_path / "custom.tree").write_bytes(saved.replace("  ", "\t\xa0").encode())
    assert load_config(tmp_path / "custom.yaml") == config


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", ":1: a goalkeeper controller begins with"),
        (KEEPAWAY_PATH.read_bytes(), "not '.keepaway'"),
        (b"(goalkeeper 2)", "newer"),
        (b"(goalkeeper 1)", "act is missing"),
        (b"(goalkeeper 1 (act (dash ball))\n(act (dash ball)))", ":2: expected .NAME TREE., once"),
        (GOALKEEPER_TEXT.replace("ahead", "ahaed").encode(), ":3: 'ahaed' is not a vector"),
        (GOALKEEPER_TEXT.encode() * 2, "unexpected text after"),
        (GOALKEEPER_TEXT.encode("utf-16"), "UTF-8"),
        (b" " * 200_000, "limit"),
    ],
    ids=range(9),
)
def test_an_invalid_file_is_rejected_with_its_cause(data, cause, tmp_path):
    (tmp_path / "bad.tree").write_bytes(data)
    with pytest.raises(UserError, match=cause):
        load_controller(tmp_path / "bad.tree", "goalkeeper")
