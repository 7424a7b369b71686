"""Fitting the pass model (`risk`) and the field evaluator (`value`) to the outcomes in game logs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from cmaes import CMA

from cevop.model import Floats
from soccerteam.agents.config import TeamConfig
from soccerteam.analysis.touches import Column
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy, new
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.protocol.gamelog import GameLog
from soccerteam.training.datasets.touch_samples import (
    SampleContext,
    evaluate_samples,
    extract_touch_samples,
    predict_pass_success,
)
from soccerteam.training.tuning.tunables import find_tunables, scale_config

# Keys that a log cannot identify are omitted: position error, a receiver's start time, and the cost of a cycle.
RISK_KEYS = ("reaction", "reach", "sigma", "sigma_travel")
VALUE_KEYS = ("possession", "progress", "goal", "goal_range", "danger", "loss", "room", "run", "shot")
TD_HORIZON = 50  # steps after a touch at which the TD target bootstraps from the value estimate
SAMPLE_STRIDE = 4  # every nth touch is used, since consecutive touches are highly correlated
GENERATION_COUNT = 60
# L2 penalty for scaling a parameter by e. One sample's loss is about 1, so few logs change little.
REGULARISATION_WEIGHT = 2.0
MIN_PASS_COUNT = 100


class FitResult(NamedTuple):
    """The fitted config, and the mean loss per sample before and after fitting."""

    config: TeamConfig
    sample_count: int
    initial_loss: float
    final_loss: float


class ValueDataset(NamedTuple):
    """Both teams' touches from one team's point of view, concatenated over logs."""

    samples: Column
    is_ours: Column
    goal: Column  # 1 or -1 if that team or its opponent scored within the horizon, otherwise 0
    baseline: Column  # goal difference over the horizon that is expected from team strength alone
    next_samples: Column  # the sample at the horizon
    next_is_ours: Column


def build_datasets(logs: Iterable[GameLog], team_name: str | None) -> tuple[Column, ValueDataset]:
    """Return the pass samples and the value dataset in `logs` for `team_name`, or for both teams if it is None."""
    passes, parts = [], []
    for log in logs:
        samples = as_numpy(extract_touch_samples(log))
        for side in (
            side for side, side_name in zip((LEFT, RIGHT), log.names, strict=True) if team_name in (None, side_name)
        ):
            passes.append(samples[samples["is_pass"] & (samples["side"] == side)])
            parts.append(_build_value_dataset(log, samples, side))
    if (pass_count := sum(map(len, passes))) < MIN_PASS_COUNT:
        team_suffix = f" by a team called {team_name}" if team_name else ""
        raise UserError(f"the logs contain {pass_count} passes{team_suffix}, and a fit needs {MIN_PASS_COUNT}")
    return np.concatenate(passes), ValueDataset(*map(np.concatenate, zip(*parts, strict=True)))


def _build_value_dataset(log: GameLog, samples: Column, side: int) -> ValueDataset:
    frames, steps = as_numpy(log.frames), samples["step"]
    goal_difference = (frames["left"]["goals"] - frames["right"]["goals"]) * side
    indices = np.arange(0, np.searchsorted(steps, steps.max(initial=0) - TD_HORIZON, side="right"), SAMPLE_STRIDE)
    next_indices = np.searchsorted(steps, steps[indices] + TD_HORIZON)
    goal = np.sign(goal_difference[steps[next_indices]] - goal_difference[steps[indices] - 1])
    baseline = np.full(len(indices), (goal_difference[-1] - goal_difference[0]) * TD_HORIZON / len(frames))
    is_ours = samples["side"] == side
    return ValueDataset(
        samples[indices], is_ours[indices], goal, baseline, samples[next_indices], is_ours[next_indices]
    )


def fit_risk(config: TeamConfig, passes: Any, seed: int) -> FitResult:
    """Fit the RISK_KEYS of `config` to `passes` by maximum likelihood. The loss is the negative log-likelihood."""

    def compute_losses(candidate: TeamConfig) -> Floats:
        probabilities = np.empty(len(passes))
        predict_pass_success(passes, _create_context(candidate), probabilities)
        return np.asarray(-np.log(np.where(passes["kept_possession"], probabilities, 1.0 - probabilities)))

    return _minimise_loss(config, [f"risk.{key}" for key in RISK_KEYS], lambda _: compute_losses, 1.0, seed)


def fit_value(config: TeamConfig, dataset: ValueDataset, seed: int) -> FitResult:
    """Fit the VALUE_KEYS of `config` to `dataset` by temporal differences. The loss is the squared TD error."""

    def compute_values(candidate: TeamConfig, samples: Any, is_ours: Any) -> Floats:
        values = np.empty(len(samples))
        evaluate_samples(samples, is_ours, _create_context(candidate), values)
        return values

    def create_loss(centre: TeamConfig) -> Callable[[TeamConfig], Floats]:
        next_values = compute_values(centre, dataset.next_samples, dataset.next_is_ours)
        targets = np.where(dataset.goal != 0, dataset.goal, next_values) - dataset.baseline
        return lambda candidate: (compute_values(candidate, dataset.samples, dataset.is_ours) - targets) ** 2

    return _minimise_loss(
        config, [f"value.{key}" for key in VALUE_KEYS], create_loss, create_loss(config)(config).mean(), seed
    )


def _minimise_loss(
    config: TeamConfig,
    keys: Sequence[str],
    create_loss: Callable[[TeamConfig], Callable[[TeamConfig], Floats]],
    loss_scale: float,
    seed: int,
) -> FitResult:
    """Run CMA-ES on `keys`. `create_loss` maps the search centre to a function from a config to per-sample losses."""
    tunables, centre = find_tunables(keys), config
    optimiser = CMA(np.zeros(len(tunables)), 0.3, seed=seed % 2**32)
    for _ in range(GENERATION_COUNT):
        compute_losses, points = create_loss(centre), [optimiser.ask() for _ in range(optimiser.population_size)]
        totals = [compute_losses(scale_config(config, tunables, point.tolist())).sum() / loss_scale for point in points]
        optimiser.tell(
            [
                (point, total + REGULARISATION_WEIGHT * point @ point)
                for point, total in zip(points, totals, strict=True)
            ]
        )
        centre = scale_config(config, tunables, optimiser.mean.tolist())
    initial_losses, final_losses = map(create_loss(centre), (config, centre))
    return FitResult(centre, len(final_losses), float(initial_losses.mean()), float(final_losses.mean()))


def _create_context(config: TeamConfig) -> SampleContext:
    return new(SampleContext, play_config=config.play)
