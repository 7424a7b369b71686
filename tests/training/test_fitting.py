import numpy as np
import pytest

from soccerteam.agents.config import load_config
from soccerteam.agents.team import Team
from soccerteam.core.records import new
from soccerteam.matches.in_process import simulate_match
from soccerteam.protocol.gamelog import write_log
from soccerteam.training.datasets.touch_samples import SampleContext, evaluate_samples, predict_pass_success
from soccerteam.training.fitting.model_fit import build_datasets, fit_risk, fit_value
from soccerteam.training.tuning.tunables import find_tunables, scale_config

DEFAULT_CONFIG = load_config()


@pytest.fixture(scope="module")
def log():
    return simulate_match(
        Team("Reds"), Team("Blues"), 1, {"half_time": 200, "nr_extra_halfs": 0, "penalty_shoot_outs": 0}
    ).log


def create_context(config):
    return new(SampleContext, play_config=config.play)


def predict_probabilities(passes, config):
    predict_pass_success(passes, create_context(config), probabilities := np.empty(len(passes)))
    return probabilities


def test_failed_passes_have_a_lower_predicted_probability_on_both_sides(log):
    passes, _ = build_datasets([log], None)
    for side in (1, -1):
        side_passes = passes[passes["side"] == side]
        probabilities = predict_probabilities(side_passes, DEFAULT_CONFIG)
        assert probabilities[side_passes["kept_possession"]].mean() > max(
            0.85, probabilities[~side_passes["kept_possession"]].mean() + 0.1
        )


@pytest.mark.parametrize("seed", [1, 2])  # with one seed, a random walk can end near the true model
def test_fitting_recovers_the_true_pass_model(log, seed):
    true_config = scale_config(DEFAULT_CONFIG, find_tunables(["risk.sigma", "risk.reaction"]), [1.2, -0.5])
    passes = np.tile(build_datasets([log], None)[0], 10)
    passes["kept_possession"] = np.random.default_rng(1).random(len(passes)) < predict_probabilities(
        passes, true_config
    )
    errors = [
        abs(predict_probabilities(passes, config) - predict_probabilities(passes, true_config)).mean()
        for config in (DEFAULT_CONFIG, fit_risk(DEFAULT_CONFIG, passes, seed).config)
    ]
    assert errors[1] < 0.3 * errors[0]


def test_the_value_rises_for_a_team_whose_attacks_all_end_in_goals(log):
    dataset = build_datasets([log], None)[1]
    attacks = dataset.is_ours & (dataset.samples["ball"].real > 20)
    fit = fit_value(DEFAULT_CONFIG, dataset._replace(goal=attacks * 1), 1)
    values = np.empty((2, attacks.sum()))
    for row, config in zip(values, (DEFAULT_CONFIG, fit.config), strict=True):
        evaluate_samples(dataset.samples[attacks], dataset.is_ours[attacks], create_context(config), row)
    assert values[1].mean() > values[0].mean() + 0.2 and fit.final_loss < fit.initial_loss


def test_the_command_writes_a_config_and_reports_an_unknown_team(log, soccerteam, tmp_path):
    write_log(tmp_path / "a.rcg", log)
    error = soccerteam("train --fit a.rcg --of Greens", 1).err
    assert "a.rcg: not used; its teams are Reds and Blues" in error and "0 passes by a team called Greens" in error
    assert "does not exist" in soccerteam("train --fit a.rcg -o missing/fitted.yaml", 1).err
    soccerteam("train --fit a.rcg")
    fitted = load_config(tmp_path / "fitted.yaml").play
    assert (
        fitted.risk != DEFAULT_CONFIG.play.risk
        and fitted.field_evaluator != DEFAULT_CONFIG.play.field_evaluator
        and fitted.goalie == DEFAULT_CONFIG.play.goalie
    )
    assert "--force" in soccerteam("train --fit a.rcg", 1).err
