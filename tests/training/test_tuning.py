import itertools
import types

import numpy as np
import pytest

from soccerteam.agents.config import load_config, to_yaml
from soccerteam.agents.team import Team
from soccerteam.cli.main import main
from soccerteam.cli.tune import replace_config
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.matches.in_process import FULL_TIME_PARAMS, simulate_match
from soccerteam.training.drills.catalog import collect_samples
from soccerteam.training.tuning import spsa
from soccerteam.training.tuning.cma_es import EvaluationSuite, tune_by_cma_es
from soccerteam.training.tuning.tunables import find_tunables, scale_config


@pytest.mark.parametrize("coordinate", [-30.0, -1.0, 1.0, 30.0])
def test_any_point_gives_a_valid_config_that_round_trips_through_yaml(tmp_path, coordinate):
    tunables = find_tunables(["value", "risk", "defence", "stamina", "formation", "plans"])
    config = scale_config(load_config(), tunables, [coordinate] * len(tunables))
    (tmp_path / "tuned.yaml").write_text(to_yaml(config))
    assert load_config(tmp_path / "tuned.yaml") == config != load_config()


def test_keys_select_sections_or_scalar_parameters():
    assert [tunable.name for tunable in find_tunables(["keeper", "keeper.depth"])] == [
        "keeper.depth",
        "keeper.sweep_margin",
    ]
    with pytest.raises(UserError, match=r"play\.keep "):
        find_tunables(["keep"])


class KnownOptimumSuite(EvaluationSuite):
    """Noisy trials with an optimum at `keeper.depth` = 7 m. As in real episodes, the seed determines the noise."""

    def evaluate_team(self, team, seed):
        return [
            np.random.default_rng(seed).normal(-(np.log(team.config.play.goalie.goal_line_distance / 7) ** 2), 1, 5)
        ]


def test_paired_seeds_let_cma_es_find_a_noisy_optimum():
    search = tune_by_cma_es(
        Team(), find_tunables(["keeper.depth", "risk.sigma"]), KnownOptimumSuite([], 0, [], 0), 6, 1, Executor(1)
    )
    *_, last = itertools.islice(search, 10)
    assert last.config.play.goalie.goal_line_distance == pytest.approx(7, rel=0.15)


def test_the_result_does_not_depend_on_the_worker_count(tmp_path):
    command = "train --tune --pool deep-block --episodes 1 --trials 1 --population 4 --generations 1 --workers"
    for workers in "13":
        assert main([*command.split(), workers, "-o", str(tmp_path / f"{workers}.yaml")]) == 0
    assert load_config(tmp_path / "1.yaml") == load_config(tmp_path / "3.yaml") != load_config()


def test_an_existing_file_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "existing.yaml").write_text("user data")
    assert main(["train", "--tune", "-o", str(tmp_path / "existing.yaml")]) == 1
    assert (tmp_path / "existing.yaml").read_text() == "user data" and "--force" in capsys.readouterr().err


def test_spsa_moves_a_parameter_towards_the_optimum(monkeypatch):
    def compute_synthetic_advantage(left, right, seed, params):
        depths = [team.config.play.goalie.goal_line_distance for team in (left, right)]
        return 8 * np.diff(abs(np.log(np.divide(depths, 7))))[0] + np.random.default_rng(seed).normal()

    monkeypatch.setattr(
        spsa,
        "simulate_match",
        lambda *match: types.SimpleNamespace(log=compute_synthetic_advantage(*match), failures=(0, 0)),
    )
    monkeypatch.setattr(spsa, "compute_advantage", float)
    *_, last = itertools.islice(spsa.tune_by_spsa(Team(), find_tunables(["keeper.depth"]), 30, 1, Executor(1)), 3)
    assert last.play.goalie.goal_line_distance == pytest.approx(7, rel=0.2)


def test_the_stronger_team_has_the_advantage_on_either_side():
    short_match_params, baseline_team = {**FULL_TIME_PARAMS, "half_time": 30}, Team(baseline=True)
    assert (
        spsa.compute_advantage(simulate_match(Team(), baseline_team, 1, short_match_params).log)
        > 1
        > -1
        > spsa.compute_advantage(simulate_match(baseline_team, Team(), 1, short_match_params).log)
    )


FAILING_HOOKS = """
from soccerteam.agents.agent import Player

class Raises(Player):
    def on_ball(self):
        raise ValueError("hook failed")
"""
SMALL_SEARCH_COMMAND = "train --tune --episodes 1 --trials 1 --population 4 --generations 1 --workers 1"


@pytest.mark.parametrize("options", ["--team {}", "--pool {}", "--team {} --duels 1"])
def test_a_hook_error_stops_tuning_and_keeps_the_output_file(soccerteam, tmp_path, monkeypatch, options):
    (tmp_path / "tuning_hooks.py").write_text(FAILING_HOOKS)
    (tmp_path / "tuned.yaml").write_text("previous result")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(spsa, "FULL_TIME_PARAMS", {**FULL_TIME_PARAMS, "half_time": 5})
    output = soccerteam(f"{SMALL_SEARCH_COMMAND} --force {options.format('no-plans+tuning_hooks:Raises')}", status=1)
    assert "Raises: hooks raised" in output.err and "Generation" not in output.out
    assert (tmp_path / "tuned.yaml").read_text() == "previous result"


def test_a_single_parameter_can_be_tuned(soccerteam, tmp_path):
    soccerteam(f"{SMALL_SEARCH_COMMAND} --pool no-plans --keys value.loss")
    assert (
        load_config(tmp_path / "tuned.yaml").play.field_evaluator.loss_weight
        != load_config().play.field_evaluator.loss_weight
    )


def test_a_value_of_zero_is_rejected_as_the_only_key(soccerteam):
    error = soccerteam(f"{SMALL_SEARCH_COMMAND} --team deep-block --keys plans.attack", status=1).err
    assert "cannot tune plans.attack" in error


def test_the_suggested_match_changes_only_the_configuration(tmp_path):
    (config_path := tmp_path / "tuned.yaml").write_text(to_yaml(load_config()))
    player = "soccerteam.agents.agent:Player"
    assert replace_config(f"no-plans+wings+{player}", config_path) == f"no-plans+{player}+{config_path}"


def test_the_suite_signs_its_samples_so_that_higher_is_better():
    team = Team()
    episodes, errors = EvaluationSuite([team], 2, ["localise"], 2).evaluate_team(team, 1)
    assert episodes.tolist() == collect_samples("episodes", team, team, 1, 2).values.tolist()
    assert errors.tolist() == (-collect_samples("localise", team, team, 1, 2).values).tolist()
    assert episodes.all() and (errors < 0).all()
