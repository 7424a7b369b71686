from pathlib import Path

import numpy as np
import pytest

from formation_samples import TEXTS, create_formation, get_positions
from scene import decide_in_scene
from soccerteam.agents.config import load_config, to_yaml
from soccerteam.core.errors import UserError
from soccerteam.formation.formation_file import load_formation, save_formation
from soccerteam.formation.formation_table import compute_positions
from soccerteam.formation.home_position import get_line_index, get_mirrored_role
from soccerteam.formation.player_formation import Formation, Sample
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.matches.entrants import read_team
from soccerteam.protocol.clang import Advice, format_advice
from soccerteam.protocol.messages import parse_s_expression

OUR_BALL, THEIR_BALL = -9.5 + 0j, 17.5 + 0j
SCENES = {
    "ours": {"ball": OUR_BALL},
    "theirs": {"ball": THEIR_BALL},
    "contested": {"ball": 0j, "ours": {6: -0.5}, "theirs": {6: 0.5}},
    "line_up": {"ball": 0j, "mode": Mode.BEFORE_KICK_OFF},
    "our_corner": {"ball": 51.5 + 33j, "mode": Mode.CORNER_KICK, "side": LEFT},
    "their_corner": {"ball": -51.5 + 33j, "mode": Mode.CORNER_KICK, "side": RIGHT},
    "their_goal_kick": {"ball": 47 + 9j, "mode": Mode.GOAL_KICK, "side": RIGHT},
    "our_foul": {"ball": 10j, "mode": Mode.FOUL_CHARGE, "side": LEFT},
    "their_foul_in_their_area": {"ball": 45 + 0j, "mode": Mode.FOUL_CHARGE, "side": RIGHT},
}
PARKING_ADVICE = parse_s_expression(format_advice("advice", [Advice(6, 3, 1)]))[1]


@pytest.fixture(autouse=True)
def write_formations(soccerteam):
    """`N.conf` is the sample formation, moved by N metres."""
    for shift in range(7):
        save_formation(create_formation(shift), f"{shift}.conf")


def read_config(text):
    Path("my.yaml").write_text(text)
    return load_config(Path("my.yaml"))


def decide(config, scene="ours", unum=5, **arguments):
    return decide_in_scene(unum, **SCENES[scene], config=config, **arguments)


def find_shift(config, scene="ours", **arguments):
    """Return N if the home positions are exactly those of `N.conf`, or else None."""
    batch = decide(config, scene, **arguments)
    expected = get_positions(batch.worlds[0].intercept_table.next_touch_pos)
    shifts = (batch.decision_states[0].scratch.home_positions - expected)[1:]
    return round(shifts[0].real) if np.allclose(shifts, round(shifts[0].real)) else None


def test_one_file_is_played_as_drawn_in_every_situation_and_under_any_advice():
    team = read_team("team+3.conf")
    assert {find_shift(team.config, scene) for scene in SCENES} == {3}
    assert find_shift(team.config, advice=PARKING_ADVICE) == 3
    assert decide(team.config, "line_up").intents[0].target == pytest.approx(-20)


def test_the_most_specific_key_applies():
    config = read_config(
        "formations: {normal: 0.conf, attack: 1.conf, defence: 2.conf, their_set_play: 3.conf, "
        "their_corner_kick: 4.conf, our_indirect_free_kick: 5.conf, before_kick_off: 6.conf, their_goal_kick: lines}"
    )
    assert [find_shift(config, scene) for scene in SCENES] == [1, 2, 0, 6, 1, 4, None, 3, 5]


def test_situations_without_a_file_keep_the_lines():
    config = read_config("formations: {our_corner_kick: 1.conf}")
    assert find_shift(config, "our_corner") == 1
    with_file, default = (
        decide(config).decision_states[0].scratch.home_positions for config in (config, load_config())
    )
    assert np.array_equal(with_file, default)


def test_the_coachs_distribution_selects_a_file():
    config = read_config("formations: {normal: 0.conf, our_corner_kick: 1.conf, distributions: {6-3-1: 2.conf}}")
    assert find_shift(config) == 0
    assert [find_shift(config, scene, advice=PARKING_ADVICE) for scene in ("ours", "our_corner")] == [2, 1]


def test_offsets_are_added_on_request():
    positions = [
        decide(read_config(f"formations: {{normal: 0.conf, offsets: {value}}}"))
        .decision_states[0]
        .scratch.home_positions
        for value in ("true", "false")
    ]
    assert 1 < abs(positions[0] - positions[1]).max() < 10


def test_roles_give_the_lines_the_distribution_and_the_mirror_images():
    state = decide(read_config("formations: 0.conf")).decision_states[0]
    rule = state.scratch.distribution_rule
    assert (rule.back, rule.middle, rule.front) == (3, 5, 2)

    assert [get_line_index(rule, role) for role in range(1, 11)] == [0, 0, 2, 0, 1, 1, 1, 1, 1, 2]
    assert [get_mirrored_role(state.config.formation, rule, role) for role in (1, 3, 4, 5)] == [2, 10, 4, 6]


def test_a_defender_marks_from_its_home_position_in_the_file():
    batches = [
        decide(config, "theirs", unum=2, theirs={9: -15 - 9j})
        for config in (read_config("formations: 0.conf"), load_config())
    ]
    assert [batch.decision_states[0].memory.mark_target == 11 + 8 for batch in batches] == [True, False]


def test_a_goalie_with_another_number_swaps_with_number_1():
    formation, order = create_formation(), [4, 1, 2, 3, 0, *range(5, 11)]
    samples = [Sample(sample.ball, [sample.players[i] for i in order]) for sample in formation.samples]
    save_formation(Formation([formation.roles[i] for i in order], samples), "swapped.conf")
    assert find_shift(read_config("formations: swapped.conf")) == 0


def test_directory_uses_the_names_of_helios_base_and_survives_the_config_of_a_pack():
    Path("dt").mkdir()
    for shift, name in enumerate(["offense-formation", "defense-formation", "kickin-our-formation", "goal-kick-opp"]):
        Path(f"{shift}.conf").rename(f"dt/F_{name}.conf")
    packed_text = to_yaml(read_config("formations: {directory: dt, prefix: F_, defence: 5.conf}"))
    Path("dt").rename("moved")
    config = read_config(packed_text)
    assert [find_shift(config, scene) for scene in ("ours", "theirs", "our_corner", "their_goal_kick")] == [0, 5, 2, 3]
    assert find_shift(read_team("my.yaml+6.conf").config, "theirs") == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("formations:\n  offense: 0.conf", "my.yaml:2: unknown key `offense`"),
        ("formations:\n  distributions: {4-4-4: 0.conf}", "my.yaml:1: .*adds up to 10, got '4-4-4'"),
        ("formations: .", "no file has a name of helios-base's, such as offense-formation.conf"),
        ("formations: {attack: my.yaml}", "my.yaml:1: expected `{`"),
    ],
)
def test_invalid_config_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        read_config(text)


def test_exported_formation_gives_the_default_home_positions(soccerteam):
    soccerteam("formation export no-plans -o dt")
    for scene in ("ours", "theirs", "line_up"):
        exported, default = (decide(read_team(text).config, scene) for text in ("no-plans+dt", "no-plans"))
        assert exported.decision_states[0].scratch.distribution_rule.by_player
        assert exported.intents[0].target == pytest.approx(default.intents[0].target, abs=0.5)
    assert "use --force" in soccerteam("formation export -o dt", status=1).err
    assert "name a directory" in soccerteam("formation export -o one.conf", status=1).err


def test_export_converts_an_old_file(soccerteam):
    Path("old.conf").write_text(TEXTS["version2"])
    Path("old.conf").chmod(0o755)  # as on a memory stick
    soccerteam("formation export old.conf -o new.conf")
    assert Path("new.conf").read_text().startswith("{")
    assert compute_positions(load_formation("new.conf"), [8j])[0] == pytest.approx(get_positions(8j))
