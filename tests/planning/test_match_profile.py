import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from recorded import RECORDINGS_DIRECTORY
from scene import decide_in_scene
from soccerteam.agents.config import load_config
from soccerteam.agents.team import Team
from soccerteam.cli.main import main
from soccerteam.core.records import new
from soccerteam.formation.learned_offsets import read_offsets_or_zero
from soccerteam.formation.offset_field import ATTACK_PHASE, DEFENCE_PHASE, create_zero_offsets
from soccerteam.game.modes import Mode
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.plan import NO_SLOT, Constellation, Strategy
from soccerteam.planning.match.context import create_context, update_home_positions
from soccerteam.planning.match.planner import MatchPlanner
from soccerteam.planning.metadata import build_metadata
from soccerteam.planning.remake import remake
from soccerteam.planning.runner import to_knowledge_base
from soccerteam.planning.settings import load_settings
from soccerteam.planning.validation import find_violations
from soccerteam.training.plans.start_selection import RoleAssigner, choose_starts

LOG_PATH = RECORDINGS_DIRECTORY / "match.rcg.gz"
ATTACKERS = [-45, -8 - 6j, -8 + 6j, -6 - 18j, -6 + 18j, 10 + 1j, 16 - 11j, 16 + 11j, 27 - 19j, 27 + 19j, 28]
DEFENDERS = [49, 30 + 5j, 30 - 5j, 30 + 15j, 30 - 15j, 22, 20 + 9j, 20 - 9j, 3 + 16j, 3 - 16j, 2]


def load_match_settings(tmp_path, text=""):
    (tmp_path / "settings.yaml").write_text(text)
    return load_settings("match", tmp_path / "settings.yaml")


def create_start(settings, players=ATTACKERS + DEFENDERS, holder=5):
    start = new(Constellation, ball=players[holder], players=players, holder=holder)
    return RoleAssigner(settings, load_config()).assign_roles(Mode.PLAY_ON, start)


@pytest.fixture(scope="module")
def kb_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("plans") / "log.kb"
    assert main(["plan", "12", "--from", str(LOG_PATH), "--seed", "4", "-o", str(path)]) == 0
    return path


def test_plans_from_a_log_are_legal_and_give_everyone_a_role(kb_path):
    base = kb_file.load_kb(kb_path)
    assert len(base.plans) > 20 and not list(find_violations(base))
    assert (base.plans["roles"] > 0).all() and (base.plans["start"]["ball"].imag >= 0).all()
    assert np.abs(Team(knowledge=base).offset_fields - Team().offset_fields).max() > 1


def test_a_knowledge_base_reproduces_its_plans(kb_path, tmp_path):
    assert main(["plan", "99", "--from", str(kb_path), "--seed", "4", "-o", str(tmp_path / "again.kb")]) == 0
    base = kb_file.load_kb(kb_path)
    assert np.array_equal(kb_file.load_kb(tmp_path / "again.kb").steps, base.steps)
    assert remake(base, 7).history.shape == (30, 2)


def test_released_plans_are_legal_and_reproducible():
    base = kb_file.load_kb(Path(__file__).parents[1] / "knowledge/data/released-plans.kb")
    assert not list(find_violations(base))
    assert all(remake(base, plan_index) for plan_index in range(0, len(base.plans), 10))


def test_roles_do_not_depend_on_player_order_or_mirroring(tmp_path):
    settings, permutation = load_match_settings(tmp_path), [0, 10, 3, 8, 1, 5, 2, 9, 4, 7, 6]
    shuffled = [np.conj(ATTACKERS[i]) for i in permutation] + [np.conj(DEFENDERS[i]) for i in permutation]
    assert create_start(settings, shuffled).start == create_start(settings).start
    assert create_start(settings).start.players.tolist() == ATTACKERS + DEFENDERS


def test_alternatives_begin_with_different_receivers(tmp_path):
    settings = load_match_settings(tmp_path)
    planner = MatchPlanner(settings, load_config().play)
    runs = [
        (alternative, planner.run(seed, create_start(settings), alternative))
        for alternative in range(3)
        for seed in range(4)
    ]
    assert {(alternative, run.steps[0].result.holder % 3) for alternative, run in runs if run.converged} == {
        (0, 0),
        (1, 1),
        (2, 2),
    }


def test_no_pass_goes_through_a_defender_or_to_a_player_who_is_offside(kb_path):
    base = kb_file.load_kb(kb_path)
    for plan in base.plans:
        step, ball = base.get_steps(plan)[0], plan.start.ball
        if step.moves[plan.start.holder].strategy == Strategy.PASS:
            lane = np.linspace(ball, step.result.ball, 60)[12:]
            assert np.abs(lane[:, None] - step.result.players[11:]).min() > 0.8
            offside_x = max(0, ball.real, np.sort(plan.start.players[11:].real)[-2])
            assert plan.mode != Mode.PLAY_ON or plan.start.players[step.result.holder].real <= offside_x


def measure_shape_errors(settings):
    """Return the mean distance in metres of the attackers' and the defenders' targets from their home positions."""
    config, errors = load_config(), []
    planner = MatchPlanner(settings, config.play)
    for start in choose_starts(settings, config, [LOG_PATH], 8, 1):
        step, context = planner.run(1, start, 0).steps[0], create_context(config.play, settings.match, start)
        update_home_positions(context, start.start.ball)
        is_run = (step.moves["strategy"] == Strategy.MOVE) & (step.moves["offset"] != 0)
        distances = abs(start.start.players + step.moves["offset"] - context.home_positions)
        errors.append([distances[team][is_run[team]] for team in (slice(1, 11), slice(12, 22))])
    return np.array([np.concatenate(team).mean() for team in zip(*errors, strict=True)])


def test_evolution_reduces_the_shape_error_of_both_teams(tmp_path):
    initial = measure_shape_errors(load_match_settings(tmp_path, "evolution: {generations: 1}"))
    assert (measure_shape_errors(load_match_settings(tmp_path)) < 0.6 * initial).all()


def test_evolution_raises_the_value_of_the_planned_kicks(tmp_path):
    """The defence keeps its shape, and the attack is scored by value alone."""

    def measure_value(text):
        settings = load_match_settings(tmp_path, f"{text}\nmatch: {{attack_shape: 0, defence_shape: 0.001}}")
        planner = MatchPlanner(settings, load_config().play)
        runs = [planner.run(1, start, 0) for start in choose_starts(settings, load_config(), [LOG_PATH], 8, 1)]
        return np.mean([run.history[-1][0] for run in runs])

    assert measure_value("") > measure_value("evolution: {generations: 1}") + 0.002


def test_every_stored_run_leads_to_its_stored_result(kb_path):
    base = kb_file.load_kb(kb_path)
    for plan in base.plans:
        before = plan.start
        for step in base.get_steps(plan):
            is_run = np.isin(step.moves["strategy"], (Strategy.MOVE, Strategy.MOVE_FREE))
            is_run[[0, 11, before.holder]] = False
            offsets, travelled = step.moves["offset"], step.result.players - before.players
            # A player may not reach the target within the step, but always moves straight towards it.
            assert (abs(travelled) + abs(offsets - travelled) - abs(offsets))[is_run].max() < 0.05
            if step.moves[before.holder].strategy == Strategy.PASS:
                assert offsets[step.result.holder] == pytest.approx(travelled[step.result.holder], abs=0.02)
            before = step.result


def test_plans_apply_the_learned_offsets_on_both_wings(tmp_path):
    settings, config, learned_offsets = load_match_settings(tmp_path), load_config(), create_zero_offsets()
    learned_offsets[DEFENCE_PHASE, ..., :3] = 7
    learned_offsets[ATTACK_PHASE, ..., 6] = 8j
    learned_offsets[ATTACK_PHASE, ..., 8] = -8j
    planner = MatchPlanner(settings, config.play, learned_offsets=learned_offsets)
    runs = [planner.run(seed, create_start(settings), 0) for seed in range(12)]
    base = to_knowledge_base(runs, build_metadata(0, settings, config.play, learned_offsets=learned_offsets))
    assert np.array_equal(read_offsets_or_zero(base), learned_offsets)

    def compute_position_change(ball, opponents=None):
        with_plans = decide_in_scene(5, ball, None, opponents, knowledge=base)
        without_plans = decide_in_scene(5, ball, None, opponents, config=replace(config, learned_offsets=False))
        return (
            with_plans.decision_states[0].scratch.home_positions
            - without_plans.decision_states[0].scratch.home_positions
        )

    # the back line moves forward
    assert compute_position_change(-10 - 1j, {6: -9.5 - 1j})[1:5] == pytest.approx(7, abs=2)
    assert Team(knowledge=base).offset_fields[0, ATTACK_PHASE, 6, 3, [6, 8]].imag == pytest.approx([8, -8], abs=2)


def test_the_absolute_objective_stores_only_plans_that_end_in_a_shot(tmp_path):
    absolute = Path(kb_file.PLANS_DIRECTORY, "absolute.yaml").read_text()
    settings = load_match_settings(tmp_path, absolute)
    run = MatchPlanner(settings, load_config().play).run(2, create_start(settings), 0)
    assert run.converged and len(run.steps) > 1 and run.steps[-1].result.holder == NO_SLOT


def test_set_plays_are_planned_without_logs(capsys):
    assert main(["plan", "3", "--profile", "match", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["converged"]) == 9


def test_the_thesis_profile_rejects_logs(capsys):
    assert main(["plan", "3", "--profile", "thesis", "--from", str(LOG_PATH)]) == 1
    assert "--profile match" in capsys.readouterr().err
