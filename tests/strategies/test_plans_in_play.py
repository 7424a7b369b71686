"""A hand-written plan changes a run, a mark, a pass and a set play."""

import pytest

from scene import decide_in_scene
from soccerteam.agents.team import load_plans
from soccerteam.game.modes import LEFT, Mode
from soccerteam.knowledge.plan import Strategy
from soccerteam.strategies.plans.execution import SELECTION_INTERVAL

MIDFIELD_PLAN = """
plans:
  - start:
      ball: [-9.5, 0]
      offence: {6: [-10, 0], 7: [-3, -11], 8: [-3, 11]}
    steps:
      - offence: {MOVES}
"""
MARKING_PLAN = """
plans:
  - start:
      ball: [25, 25]
      offence: {9: [25, 25], 10: [37, -4], 11: [37, 3]}
      defence: {3: [39, -5]}
    steps:
      - defence: {3: [cover_closest, 1, 0, 10]}
"""
CORNER_PLAN = """
plans:
  - mode: corner_kick
    start:
      ball: [51.5, -33]
      offence: {9: [51.5, -33], 7: [38, -30], 11: [44, -20]}
    steps:
      - offence: {9: [pass, -13, 3, 7]}
"""


@pytest.fixture
def load_plan_text(tmp_path):
    def load(text):
        (tmp_path / "plans.yaml").write_text(text)
        return load_plans(str(tmp_path / "plans.yaml"))

    return load


def test_a_plan_changes_a_run(load_plan_text):
    knowledge = load_plan_text(MIDFIELD_PLAN.replace("MOVES", "7: [move, 2, -1]"))
    assert abs(decide_in_scene(7, -9.5 + 0j).intents[0].target - (-1 - 12j)) > 3
    assert decide_in_scene(7, -9.5 + 0j, cycles=SELECTION_INTERVAL, knowledge=knowledge).intents[
        0
    ].target == pytest.approx(-1 - 12j)


def test_a_plan_applies_to_the_mirrored_constellation(load_plan_text):
    knowledge = load_plan_text(
        MIDFIELD_PLAN.replace("-9.5, 0", "-9.5, 8").replace("-10, 0", "-10, 8").replace("MOVES", "7: [move, 2, 3]")
    )
    batch = decide_in_scene(8, -9.5 - 8j, {6: -10 - 8j}, cycles=SELECTION_INTERVAL, knowledge=knowledge)
    assert batch.intents[0].target == pytest.approx(-1 + 8j)


def test_a_plan_changes_a_mark(load_plan_text):
    scene = (3, -25.5 - 25j, {3: -39 + 5j, 4: -28 - 22j}, {9: -25 - 25j, 10: -37 + 4j, 11: -37 - 3j})
    assert decide_in_scene(*scene).decision_states[0].scratch.move.subject == 21
    batch = decide_in_scene(*scene, cycles=SELECTION_INTERVAL, knowledge=load_plan_text(MARKING_PLAN))
    assert (batch.decision_states[0].scratch.move.strategy, batch.decision_states[0].scratch.move.subject) == (
        Strategy.COVER_CLOSEST,
        20,
    )
    assert batch.intents[0].target == pytest.approx(-38 + 4j)


@pytest.mark.parametrize(("move", "receiver"), [("7, -11, 7", 6), ("7, 11, 8", 7)])
def test_a_plan_changes_a_pass(load_plan_text, move, receiver):
    scene = (6, -9.5 + 0j, {11: 24 + 10j}, {6: -3})
    batch = decide_in_scene(
        *scene,
        cycles=SELECTION_INTERVAL,
        knowledge=load_plan_text(MIDFIELD_PLAN.replace("MOVES", f"6: [pass, {move}]")),
    )
    assert batch.intents[0].receiver == receiver
    assert abs(batch.intents[0].target - decide_in_scene(*scene).intents[0].target) > 4


def test_a_planned_pass_is_skipped_if_it_would_be_intercepted(load_plan_text):
    knowledge = load_plan_text(MIDFIELD_PLAN.replace("MOVES", "6: [pass, 7, -11, 7]"))
    assert decide_in_scene(6, -9.5 + 0j, theirs={6: -5 - 7j}, knowledge=knowledge).intents[0].receiver == 7  # mirrored
    batch = decide_in_scene(6, -9.5 + 0j, theirs={6: -5 - 7j, 7: -5 + 7j}, knowledge=knowledge)
    assert batch.decision_states[0].memory.active_plan.plan_index == 0
    assert not batch.decision_states[0].scratch.planned


def test_a_plan_changes_a_set_play(load_plan_text):
    scene = (9, 51.5 - 33j, {9: 51.9 - 33.45j, 7: 38 - 30j, 11: 44 - 20j}, None, Mode.CORNER_KICK, LEFT)
    assert decide_in_scene(*scene, cycles=30).intents[0].receiver == 10
    assert decide_in_scene(*scene, cycles=30, knowledge=load_plan_text(CORNER_PLAN)).intents[0].receiver == 6


def test_a_plan_for_another_part_of_the_pitch_is_not_selected(load_plan_text):
    knowledge = load_plan_text(MIDFIELD_PLAN.replace("MOVES", "7: [move, -4, -1]"))
    assert decide_in_scene(7, 14.5 + 0j, knowledge=knowledge).decision_states[0].memory.active_plan.plan_index == -1
