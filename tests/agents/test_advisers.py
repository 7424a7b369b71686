"""The team's use of online evolution: scouting, routes and plan repair."""

import msgspec
import pytest

from scene import OUR_POSITIONS, THEIR_POSITIONS, decide_in_scene
from soccerteam.agents.config import load_config
from soccerteam.agents.recorder import rerun
from soccerteam.agents.team import Team, load_plans
from soccerteam.agents.trace import load_traces, save_traces
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.matches.in_process import FULL_TIME_PARAMS, simulate_match
from soccerteam.protocol.clang import Advice, format_advice, parse_advice, parse_mark_targets
from soccerteam.protocol.global_view import GlobalView, GlobalViewPlayer, parse_global_view
from soccerteam.protocol.messages import parse_s_expression
from soccerteam.skills.intent import IntentType
from soccerteam.strategies.hints import HintKind


def create_live_config(**overrides):
    defaults = load_config()
    return msgspec.structs.replace(defaults, live=msgspec.structs.replace(defaults.live, **overrides))


def test_see_global_parsing_includes_velocities_and_body_directions():
    text = '(see_global 7 ((g r) 52.5 0) ((b) 1 2 0.5 -1e-05) ((p "A" 1 goalie) -50 0 0.1 0.2 90 0)'
    text += ' ((p "B" 9) 3 4 0 0 -45 10 k))'
    ours, theirs = [GlobalViewPlayer(1, True, -50, 0.1 + 0.2j, 90)], [GlobalViewPlayer(9, False, 3 + 4j, 0, -45)]
    assert parse_global_view(text, "A") == GlobalView(7, 1 + 2j, ours, theirs, 0.5 - 1e-05j)


@pytest.mark.parametrize("side", [LEFT, RIGHT])
def test_scouting_coach_assigns_nearby_markers_and_reserves_one_message(side):
    coach = Team(config=create_live_config(scouting=True)).create_coach(side)
    forwards = {9: -24 - 19j, 10: -24 + 19j, 11: -26 - 4j}
    coach.announced.mode = Mode.PLAY_ON
    ours = [GlobalViewPlayer(unum, unum == 1, side * pos) for unum, pos in enumerate(OUR_POSITIONS, 1)]
    theirs = [
        GlobalViewPlayer(unum, unum == 1, side * forwards.get(unum, pos)) for unum, pos in enumerate(THEIR_POSITIONS, 1)
    ]
    global_views = [GlobalView(time, side * (-25.5 - 4j), ours, theirs) for time in range(10, 900, 10)]
    messages = [
        (global_view.time // 300, parse_s_expression(command)[1])
        for global_view in global_views
        for command in coach.build_commands(global_view)
    ]
    assert parse_advice(messages[-1][1]) and parse_mark_targets(messages[-1][1]).items() >= {2: 11, 4: 9, 5: 10}.items()
    assert len({window for window, _ in messages}) == len(messages)


def test_coach_mark_selects_between_two_markers():
    scene = {"ball": 5j, "ours": {2: -20 - 3j, 3: -20 + 3j}, "theirs": {9: -15 + 0j, 6: 0.5 + 5j}}
    for marker_unum in (2, 6):
        advice = parse_s_expression(format_advice("advice", [Advice(4, 3, 3)], {marker_unum: 9}))[1]
        batches = {
            unum: decide_in_scene(unum, advice=advice, config=create_live_config(mark_bonus=20.0), **scene)
            for unum in (2, 6)
        }
        assert [unum for unum, batch in batches.items() if batch.decision_states[0].memory.mark_target == 11 + 8] == [
            marker_unum
        ]


@pytest.mark.parametrize("open_side", [1, -1])
def test_dribble_follows_the_route_around_opponents(open_side):
    opponents = {unum: complex(12, open_side * (2 - 3 * k)) for k, unum in enumerate(range(2, 9))}
    batch = decide_in_scene(
        11, 0.6 + 0j, {11: 0j}, opponents, cycles=300, config=create_live_config(routes=True, route_bonus=1.0)
    )
    state = batch.decision_states[0]
    assert state.hints.count == 1 and state.hints.entries[0].target.imag * open_side > 0
    assert state.memory.last_action.receiver == 10 and state.memory.last_action.target.imag * open_side > 0


@pytest.mark.parametrize("y", [8, -8])
@pytest.mark.parametrize("plans", ["none", None])
def test_distant_plan_is_repaired_and_executed(y, plans):
    scene = {"ball": complex(0.6, y), "ours": {6: complex(0, y)}, "cycles": 12, "knowledge": load_plans(plans)}
    batch = decide_in_scene(6, config=create_live_config(repair=True, repair_misfit=0.0, repair_bonus=1.0), **scene)
    state = batch.decision_states[0]
    assert state.hints.count == 1 and batch.intents[0].intent_type != IntentType.HOLD
    assert state.memory.last_action.expected_value > 0.9 and (state.hints.entries[0].kind == HintKind.PASS) == (
        state.memory.last_action.receiver != 5
    )


def test_matching_plan_is_not_repaired():
    batch = decide_in_scene(
        6, 0.6 + 0j, {6: 0j}, knowledge=load_plans(None), config=create_live_config(repair=True, repair_misfit=50.0)
    )
    assert batch.decision_states[0].hints.count == 0


def test_match_with_all_live_options_is_deterministic_and_has_no_errors():
    team = Team(config=create_live_config(scouting=True, routes=True, repair=True), knowledge=load_plans(None))
    first, second = (simulate_match(team, team, 1, {**FULL_TIME_PARAMS, "half_time": 20}) for _ in range(2))
    assert first.failures == (0, 0)
    assert (first.log.frames["ball_pos"] == second.log.frames["ball_pos"]).all()


def test_rerun_reproduces_marks_and_targets(tmp_path):
    team = Team(
        config=create_live_config(scouting=True, routes=True, repair=True, mark_bonus=20.0), knowledge=load_plans(None)
    )
    save_traces(
        tmp_path / "t.npz", simulate_match(team, team, 2, {**FULL_TIME_PARAMS, "half_time": 40}, trace=True).traces
    )
    trace = next(trace for trace in load_traces(tmp_path / "t.npz") if trace.number == 6 and any(trace.marks))
    batches = (batch for batch in rerun(trace, team) if batch.worlds[0].mode != Mode.BEFORE_KICK_OFF)
    targets, mark_counts = zip(
        *((batch.intents[0].target, batch.decision_states[0].hints.mark_count) for batch in batches), strict=True
    )
    assert any(mark_counts) and list(targets) == trace.notes["intent"]["target"][:-1].tolist()
