from pathlib import Path

import pytest

from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.knowledge import kb_file, yaml_reader
from soccerteam.knowledge.base import build_knowledge_base
from soccerteam.knowledge.plan import NO_SLOT, Strategy
from soccerteam.knowledge.yaml_writer import to_yaml

CORNER_PATH = Path(__file__).parent / "data" / "corner.yaml"


def test_omitted_fields_of_a_yaml_plan_are_computed():
    base = yaml_reader.load_yaml_plans(CORNER_PATH)
    plan, (corner, shot) = base.plans[0], base.steps
    assert (plan.mode, plan.start.holder) == (Mode.CORNER_KICK, 6)
    assert corner.moves[2].item() == (Strategy.MOVE, 0, NO_SLOT)
    assert corner.result.players[2] == plan.start.players[2]
    assert (corner.result.holder, corner.result.ball, corner.result.players[8]) == (8, 41.5 - 12j, 41.5 - 12j)
    assert corner.result.players[14] == 42.5 - 12j  # the marker follows the receiver
    assert (shot.result.holder, shot.result.ball) == (NO_SLOT, 52.5 + 5j)


def test_yaml_round_trip_is_lossless(tmp_path):
    released, corner = (
        kb_file.load_kb(CORNER_PATH.with_name("released-plans.kb")),
        yaml_reader.load_yaml_plans(CORNER_PATH),
    )
    corner.plans[0].uses, corner.plans[0].credit = 7, -0.1
    corner.steps[1].result.players[3] += 1  # differs from the result of the moves
    entries = [(plan, released.get_steps(plan)) for plan in released.plans[:20]] + [(corner.plans[0], corner.steps)]
    base = build_knowledge_base(entries, released.metadata)
    (path := tmp_path / "plans.yaml").write_text(to_yaml(base))
    reloaded = yaml_reader.load_yaml_plans(path)
    assert (as_numpy(reloaded.plans) == as_numpy(base.plans)).all()
    assert (as_numpy(reloaded.steps) == as_numpy(base.steps)).all()
    assert reloaded.metadata == base.metadata
    # Only one step's result can be derived from its moves.
    assert path.read_text().count("result:") == len(base.steps) - 1


@pytest.mark.parametrize(
    ("original", "replacement", "message"),
    [
        ("mode:", "mod:", ":2: unknown key `mod`"),
        ("corner_kick", "goal", ":2: .*'goal'"),
        ("move_free", "sprint", "'sprint'"),
        ("11:", "12:", "<= 11"),
        ("[44, -8]", "[44, .nan]", "float"),
        ("9: [shoot", "8: [shoot", "plan 0: step 2: only attacker 9 can kick"),
        ("move_free", "cover_closest", "for the defence"),
        ("[shoot_goal, 0, 5]", "[shoot_goal, 0, 5]\n      - {}", "step 3 follows a shot"),
        ("    start:", "    distribution: [4, 4, 4]\n    start:", "add up to 10"),
    ],
)
def test_invalid_yaml_is_rejected_with_a_specific_message(tmp_path, original, replacement, message):
    (path := tmp_path / "plans.yaml").write_text(CORNER_PATH.read_text().replace(original, replacement))
    with pytest.raises(UserError, match=message):
        yaml_reader.load_yaml_plans(path)
