"""Scouting a game log: the ghosts' forecasts of each team, and three reference predictors. All use only past data."""

from typing import Any, NamedTuple

import numpy as np

from cevop.model import Floats
from soccerteam.core.records import Array, allocate, as_numpy
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.gamelog import GameLog
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL
from soccerteam.reports.forecast_errors import HORIZONS, ErrorTotals
from soccerteam.scouting.forecaster import TeamForecaster
from soccerteam.scouting.ghosts import Ghost
from soccerteam.scouting.observation import HORIZON_COUNT, PLAYER_DECAY, ScoutingSnapshot
from soccerteam.scouting.stream import Points

DECAY_CANDIDATES = np.linspace(0.0, 1.0, 51)  # per-cycle speed decay; the one with the lowest error so far is used


class ScoutingResult(NamedTuple):
    """The observations and forecasts of one team, in that team's frame."""

    observations: Array[ScoutingSnapshot]
    forecasts: Points  # [observation, horizon, player]
    errors: Floats  # [method, observation, horizon, player], in metres; NaN unless play_on throughout
    ghosts: Array[Ghost]  # each player's fittest ghost at the end of the log

    @property
    def error_totals(self) -> ErrorTotals:
        """The summed errors and the number of forecasts."""
        return ErrorTotals(np.nansum(self.errors, axis=(1, 3)), np.isfinite(self.errors[0]).sum(axis=(0, 2)))


def scout_log(log: GameLog) -> tuple[ScoutingResult, ScoutingResult]:
    """Return the scouting results of the left and the right team in `log`."""
    return scout_team(log, LEFT), scout_team(log, RIGHT)


def scout_team(log: GameLog, side: int) -> ScoutingResult:
    """Forecast the team on `side` from each observation of `log`, and measure every method's errors."""
    observations, forecaster = _extract_observations(log, side), TeamForecaster()
    forecasts = np.zeros((len(observations), HORIZON_COUNT, TEAM_SIZE), complex)
    for index in range(len(observations)):
        forecaster.next_snapshot[:] = observations[index : index + 1]
        forecaster.update_forecast()
        forecasts[index] = forecaster.forecast
    pos, truth = observations["players"]["pos"][:, None, :TEAM_SIZE], _get_future_positions(observations)
    predictions = (
        forecasts,
        pos,
        _predict_decaying_velocity(observations, truth),
        _predict_by_regression(observations, truth),
    )
    return ScoutingResult(
        observations,
        forecasts,
        np.array([abs(prediction - truth) for prediction in predictions]),
        forecaster.fittest_ghosts,
    )


def _extract_observations(log: GameLog, side: int) -> Any:
    """Return every tenth step of `log` as a coach's observation, in the frame of the team on `side`."""
    frames = as_numpy(log.frames)[::GLOBAL_VIEW_INTERVAL]
    logged_players = frames["players"][:, np.roll(np.arange(PLAYER_COUNT), 0 if side == LEFT else TEAM_SIZE)]
    observations = as_numpy(allocate(ScoutingSnapshot, len(frames)))
    observations["time"], observations["live"] = frames["time"], frames["mode"] == Mode.PLAY_ON
    observations["lead"] = (frames["left"]["goals"] - frames["right"]["goals"]) * side
    observations["ball"], observations["ball_vel"] = frames["ball_pos"] * side, frames["ball_vel"] * side
    players = observations["players"]
    players["present"] = logged_players["status"] & PlayerStatus.PRESENT != 0
    players["pos"], players["vel"] = logged_players["pos"] * side, logged_players["vel"] * side
    players["heading"] = np.exp(1j * np.radians(logged_players["body"])) * side
    return observations


def _get_future_positions(observations: Any) -> Points:
    players = observations["players"][:, :TEAM_SIZE]
    truth = np.full((len(observations), HORIZON_COUNT, TEAM_SIZE), np.nan, complex)
    is_playing = uninterrupted = players["present"] & observations["live"][:, None]
    for horizon in range(1, HORIZON_COUNT + 1):
        is_contiguous = (
            observations["time"][horizon:] - observations["time"][:-horizon] == horizon * GLOBAL_VIEW_INTERVAL
        )
        uninterrupted = uninterrupted[:-1] & is_playing[horizon:] & is_contiguous[:, None]
        truth[:-horizon, horizon - 1] = np.where(uninterrupted, players["pos"][horizon:], np.nan)
    return truth


def _accumulate_past(values: Any) -> Any:
    """Return cumulative sums of `values` [observation, horizon, ...] over the outcomes known at each observation."""
    sums, known = np.nan_to_num(values).cumsum(axis=0), np.zeros_like(values)
    for horizon in range(1, HORIZON_COUNT + 1):
        known[horizon:, horizon - 1] = sums[:-horizon, horizon - 1]
    return known


def _predict_decaying_velocity(observations: Any, truth: Points) -> Points:
    players = observations["players"][:, None, :TEAM_SIZE]
    travel_factors = np.array(
        [(DECAY_CANDIDATES[:, None] ** np.arange(1, cycles + 1)).sum(axis=1) for cycles in HORIZONS]
    )
    step_displacement, displacement = players["vel"] / PLAYER_DECAY, truth - players["pos"]
    errors = np.stack(
        [
            np.nansum(abs(step_displacement * travel_factor[:, None] - displacement), axis=2)
            for travel_factor in travel_factors.T
        ],
        axis=-1,
    )
    prediction: Points = (
        players["pos"]
        + step_displacement
        * travel_factors[np.arange(HORIZON_COUNT), _accumulate_past(errors).argmin(axis=-1)][..., None]
    )
    return prediction


def _predict_by_regression(observations: Any, truth: Points) -> Points:
    """Predict each player's future position from the ball's x and y, by least squares over the match so far."""
    features = np.stack([np.ones(len(observations)), observations["ball"].real, observations["ball"].imag], axis=-1)[
        :, None, None
    ]
    valid_features = features * ~np.isnan(truth)[..., None]
    # The ridge term keeps the first, underdetermined fits solvable.
    gram_matrices = _accumulate_past(valid_features[..., None] * valid_features[..., None, :]) + np.diag(
        [1e-6, 100.0, 100.0]
    )
    weights = np.linalg.solve(gram_matrices, _accumulate_past(valid_features * truth[..., None])[..., None])[..., 0]
    prediction: Points = (features * weights).sum(axis=-1)
    return prediction
