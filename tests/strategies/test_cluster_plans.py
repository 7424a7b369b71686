"""Cluster plans in a static scene: what one player selects, and where it then runs."""

import pytest
import yaml

from scene import decide_in_scene
from soccerteam.agents.team import join_plans, load_plans
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.protocol.clang import Advice, format_advice
from soccerteam.protocol.messages import parse_s_expression

BALL = -3 + 11j  # at player 8
CYCLES = 3


def write_plan(path, steps, team="offence", ball=(-3, 11), mode="play_on"):
    plan = {"mode": mode, "cluster": {"team": team, "radius": 10}, "distribution": [4, 3, 3], "start": {"ball": ball}}
    path.write_text(yaml.safe_dump({"plans": [{**plan, "steps": steps}]}))
    return str(path)


def get_home_shifts(source, ball=BALL, unum=8, **scene):
    """Return how far the plans of `source` move each home position, by unum."""
    homes = [
        decide_in_scene(unum, ball, cycles=CYCLES, knowledge=load_plans(plans), **scene).decision_states[0]
        for plans in (source, "none")
    ]
    shifts = homes[0].scratch.home_positions - homes[1].scratch.home_positions
    return {index + 1: complex(shift.round(6)) for index, shift in enumerate(shifts) if abs(shift) > 1e-6}


@pytest.fixture
def run_plan(tmp_path):
    return write_plan(tmp_path / "run.yaml", [{"offence": {5: ["move_free", 6, -2]}}])


def test_a_run_is_an_offset_from_the_home_position(run_plan):
    assert get_home_shifts(run_plan) == {5: 6 - 2j}


def test_the_mirrored_plan_moves_the_opposite_wing(run_plan):
    assert get_home_shifts(run_plan, BALL.conjugate(), unum=7) == {4: 6 + 2j}


def test_under_another_distribution_the_run_goes_to_the_same_end_of_the_line(tmp_path):
    plans = write_plan(tmp_path / "run.yaml", [{"offence": {10: ["move_free", -6, 0]}}])
    advice = parse_s_expression(format_advice("advice", [Advice(1, 4, 5)]))[1]
    assert get_home_shifts(plans, advice=advice) == {8: -6, 10: -6}


def test_a_plan_holds_only_within_its_radius_and_for_its_team(tmp_path, run_plan):
    assert get_home_shifts(run_plan, 12 + 19j, unum=10) == {}
    assert get_home_shifts(write_plan(tmp_path / "d.yaml", [{"defence": {5: ["move", 4, 0]}}], "defence")) == {}


def test_the_nearest_teammate_runs_to_the_planned_target_and_gets_the_pass(tmp_path):
    def decide(bonus):
        plans = write_plan(tmp_path / "kick.yaml", [{"target": [-14, 20], "bonus": bonus}])
        return decide_in_scene(8, BALL + 0.5, cycles=CYCLES, knowledge=load_plans(plans))

    state, intent = (batch := decide(0.5)).decision_states[0], batch.intents[0]
    assert abs(state.scratch.home_positions[4] - (-14 + 20j)) < 1
    assert intent.receiver == 4
    assert state.scratch.planned
    assert decide(0.0).intents[0].receiver != 4


@pytest.mark.parametrize(("cycles", "has_kicked"), [(38, False), (48, True)])
def test_the_taker_waits_for_the_set_up_and_then_for_the_runs(tmp_path, cycles, has_kicked):
    plans = load_plans(write_plan(tmp_path / "kick.yaml", [{"delay": 30}, {"delay": 10}], mode="free_kick"))
    batch = decide_in_scene(8, BALL + 0.6, mode=Mode.FREE_KICK, side=LEFT, cycles=cycles, knowledge=plans)
    assert batch.decision_states[0].memory.active_plan.step == 1
    assert (batch.intents[0].speed > 0) == has_kicked


def test_a_defending_plan_widens_the_marking_and_slows_the_runs(tmp_path):
    def decide(**step):
        plans = load_plans(write_plan(tmp_path / "mark.yaml", [step], "defence", (-18, 0), "free_kick"))
        scene = {"theirs": {6: 18.5 + 0j, 7: 5 - 25j}, "mode": Mode.FREE_KICK, "side": RIGHT, "cycles": 15}
        return decide_in_scene(7, 18 + 0j, knowledge=plans, **scene)

    default, planned = decide(), decide(extra_mark_range=30, extra_power=-20)
    assert default.decision_states[0].memory.mark_target < 0 <= planned.decision_states[0].memory.mark_target
    assert planned.intents[0].power == default.intents[0].power - 20


def test_the_plans_of_a_later_file_take_priority(tmp_path, run_plan):
    farther = write_plan(tmp_path / "far.yaml", [{"offence": {2: ["move_free", 3, 0]}}], ball=(3, 11))
    assert get_home_shifts(f"{run_plan}+{farther}") == {2: 3}
    assert get_home_shifts(f"{farther}+{run_plan}") == {5: 6 - 2j}


def test_a_written_plan_is_selected_over_the_shipped_ones(tmp_path):
    plan = {"start": {"ball": [-3, 11]}, "steps": [{"offence": {8: ["pass", -12, 6]}}]}
    plan["start"]["offence"] = {8: [-3, 11]}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"plans": [plan]}))
    joined = join_plans(["shipped", str(tmp_path / "own.yaml")])
    index = decide_in_scene(8, BALL, cycles=CYCLES, knowledge=joined).decision_states[0].memory.active_plan.plan_index
    assert index == len(joined.plans) - 1 != NO_PLAN
