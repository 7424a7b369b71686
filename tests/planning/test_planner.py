import statistics
from pathlib import Path

import msgspec
import numpy as np
import pytest

from cevop.random import seed_state
from planning.checker import find_failed_checks
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.game.modes import Mode
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.limits import PLAN_MODES
from soccerteam.knowledge.plan import Strategy
from soccerteam.planning.constellations import sample_constellation
from soccerteam.planning.criteria import Criterion, criterion
from soccerteam.planning.metadata import build_metadata
from soccerteam.planning.planner import Planner
from soccerteam.planning.runner import run_thesis_planner, to_knowledge_base
from soccerteam.planning.settings import load_settings

EVERY_SCHEME_SETTINGS = load_settings(config=Path(__file__).with_name("every_scheme.yaml"))


def run_planner(planner, count, seed=1, worker_count=1):
    return list(run_thesis_planner(planner, count, seed, Executor(worker_count)))


def collect_converged_runs(tmp_path, config):
    (tmp_path / "config.yaml").write_text(config)
    converged_runs = [
        run for run in run_planner(Planner(load_settings(config=tmp_path / "config.yaml")), 12) if run.converged
    ]
    assert len(converged_runs) >= 10
    return converged_runs


def test_the_thesis_profile_converges_to_plans_that_meet_the_criteria(tmp_path):
    settings = load_settings()
    results = run_planner(Planner(settings), 1000, seed=810520, worker_count=2)
    converged = sum(run.converged for run in results)
    assert converged >= 990
    assert statistics.median(run.generations for run in results) <= 15

    kb_file.save_kb(to_knowledge_base(results, build_metadata(810520, settings, None)), tmp_path / "plans.kb")
    base = kb_file.load_kb(tmp_path / "plans.kb")
    assert len(base.plans) == converged == 1000 - len(base.metadata["unconverged"])
    assert [find_failed_checks(plan, base.get_steps(plan)) for plan in base.plans] == [set()] * converged

    near_goal = [run.converged for run in results if abs(52.5 - run.plan.start.ball) < 18]
    assert len(near_goal) > 50
    assert statistics.mean(near_goal) > 0.95


def test_the_checker_rejects_unevolved_plans(tmp_path):
    (tmp_path / "config.yaml").write_text("evolution: {generations: 1, population: 2}")
    results = run_planner(Planner(load_settings(config=tmp_path / "config.yaml")), 40)
    failed_checks = [find_failed_checks(run.plan, run.steps) for run in results]
    assert all(failed_checks)
    assert not any(run.converged for run in results)
    thesis_criteria = {"moveInField", "distanceTeamGoal", "densityAroundBall", "coverClosest", "focusBall"}
    assert set.union(*failed_checks) >= thesis_criteria | {"offside", "catch", "carry", "shoot area"}


def test_plans_for_every_scheme_are_valid_and_cover_the_modes_and_strategies():
    base = to_knowledge_base(run_planner(Planner(EVERY_SCHEME_SETTINGS), 200, 810520), {})
    assert not any(find_failed_checks(plan, base.get_steps(plan)) for plan in base.plans)
    assert {plan.mode for plan in base.plans} == set(PLAN_MODES) - {Mode.INDIRECT_FREE_KICK}
    assert set(base.steps["moves"]["strategy"].ravel()) >= set(Strategy) - {Strategy.CATCH_BALL}  # which is rare


def test_a_plan_starts_from_its_sampled_constellation():
    for index, run in enumerate(run_planner(Planner(EVERY_SCHEME_SETTINGS), 20)):
        assert (run.plan.mode, run.plan.start) == sample_constellation(
            EVERY_SCHEME_SETTINGS, index, seed_state(1, index)
        )
        assert run.history.shape == (run.generations, 4)
        assert (min(run.scores.values()) == 1) == run.converged


def test_set_play_constellations_are_legal():
    for index in range(200):
        mode, start = sample_constellation(EVERY_SCHEME_SETTINGS, index, seed_state(1, index))
        attackers, defenders = start.players[:11], start.players[11:]
        assert start.players[start.holder] == start.ball
        assert mode == Mode.PLAY_ON or mode == Mode.PENALTY_READY or min(abs(defenders - start.ball)) >= 9.15
        assert mode != Mode.KICK_OFF or max(attackers.real) <= 0 <= min(defenders.real)
        assert mode != Mode.KICK_IN or abs(start.ball.imag) == 34
        assert mode != Mode.GOAL_KICK or (start.holder == 0 and min(defenders.real) > -36)


def is_in_shoot_area(point):
    return point.real >= 32.5 and abs(point.imag) <= 20


TEAM_CRITERIA = {
    "pass_distance": lambda ball, attackers, defenders: ball.real == 52.5 or sum(abs(attackers - ball) <= 20) >= 3,
    "ball_goal_located": lambda ball, attackers, defenders: (
        is_in_shoot_area(ball) or sum(abs(52.5 - attackers) < abs(52.5 - ball)) >= 2
    ),
    "cover_goal": lambda ball, attackers, defenders: ball.real < 17.5 or sum(map(is_in_shoot_area, defenders)) >= 4,
    "cover_back_field": lambda ball, attackers, defenders: abs(ball.real) >= 17.5 or sum(defenders.real >= 17.5) >= 3,
}


@pytest.mark.parametrize("name", TEAM_CRITERIA)
@pytest.mark.parametrize("enabled", [True, False])
def test_a_team_criterion_holds_only_when_enabled(tmp_path, name, enabled):
    converged_runs = collect_converged_runs(tmp_path, f"criteria: {{{name}: {{enabled: {enabled}}}}}")
    results = [step.result for run in converged_runs for step in run.steps]
    assert (
        all(TEAM_CRITERIA[name](result.ball, result.players[1:11], result.players[12:]) for result in results)
        == enabled
    )


def test_steps_grid_and_links_are_settings(tmp_path):
    for run in collect_converged_runs(tmp_path, "{steps: 4, grid: 2, share_with_rivals: true}"):
        assert len(run.steps) == 4
        assert not (run.steps["moves"]["offset"].real % 2).any()


def test_a_custom_numpy_criterion_is_satisfied():
    def width(batch):
        return np.ptp(batch.attackers.imag, axis=1) / 55

    for run in run_planner(Planner(load_settings(), [Criterion("width", "offensive_players", width)]), 5):
        assert run.scores["offensive_players", "width"] == 1
        assert np.ptp(run.steps["result"]["players"][:, 1:11].imag, axis=1).min() >= 55


@pytest.mark.parametrize("remedy", ["optimistic", "archive", "novelty"])
def test_a_remedy_finds_other_plans_that_meet_the_criteria(tmp_path, remedy):
    (tmp_path / "config.yaml").write_text(f"remedy: {remedy}\nevolution: {{population: 40}}")
    settings = load_settings(config=tmp_path / "config.yaml")
    run, baseline_run = (Planner(msgspec.structs.replace(settings, remedy=name)).run(1, 0) for name in (remedy, "none"))
    assert run.converged
    assert find_failed_checks(run.plan, run.steps) == set()
    assert run.history.tolist() != baseline_run.history.tolist()


def test_the_match_profile_rejects_a_cooperative_remedy(tmp_path):
    (tmp_path / "config.yaml").write_text("remedy: archive")
    with pytest.raises(UserError, match="only competing"):
        load_settings("match", tmp_path / "config.yaml")


@pytest.mark.parametrize(("value", "expected"), [(-5, "-5"), (np.inf, "inf"), (1j, "1j"), (None, "None")])
def test_an_invalid_score_is_rejected_with_its_criterion_and_value(value, expected):
    @criterion("offensive_players")
    def constant(batch):
        return np.full(len(batch.ball), value)

    with pytest.raises(UserError, match=f"criterion constant .*{expected}"):
        Planner(load_settings(), [constant]).run(1, 0)


@pytest.mark.parametrize("value", [37, np.nan, True])
def test_a_score_above_one_is_met_and_nan_does_not_apply(value):
    constant = criterion("offensive_players")(lambda batch: np.full(len(batch.ball), value))
    assert Planner(load_settings(), [constant]).run(1, 0).converged


def test_invalid_arguments_are_named():
    with pytest.raises(UserError, match="not 'attackers'"):
        criterion("attackers")
    with pytest.raises(ValueError, match=r"extra_criteria.*in_shoot_area"):
        Planner(load_settings(), [is_in_shoot_area])
    with pytest.raises(ValueError, match=r"seed.*-1"):
        Planner(load_settings()).run(-1, 0)
