"""The team strategies of the thesis's appendix G as numpy criteria. Each requires a minimum number of players."""

import numpy as np
import numpy.typing as npt

from cevop.model import Floats
from soccerteam.game.pitch import HALF_LENGTH, THEIR_GOAL, THIRD_X
from soccerteam.planning.batch import Batch, Points

SHORTFALL_SCALE = 20.0  # metres of mean shortfall that halve the score


def score_pass_distance(batch: Batch) -> Floats:
    """Require `players` attackers other than the holder within `near_radius` of the ball."""
    criteria = batch.settings.criteria
    shortfalls = np.abs(batch.attackers - batch.ball[:, None]) - criteria.density_around_ball.near_radius
    return _score_shortfalls(shortfalls, criteria.pass_distance.players + 1, applies=batch.holder >= 0)


def score_ball_goal_located(batch: Batch) -> Floats:
    """Require `players` attackers one grid unit nearer to the goal than the ball, until it is in the shoot area."""
    shortfalls = abs(THEIR_GOAL - batch.attackers) - abs(THEIR_GOAL - batch.ball)[:, None] + batch.settings.grid
    applies = _compute_defence_area_distance(batch, batch.ball) > 0
    return _score_shortfalls(shortfalls, batch.settings.criteria.ball_goal_located.players, applies)


def score_cover_goal(batch: Batch) -> Floats:
    """Require `players` defenders in the defence area while the ball is in their back field."""
    shortfalls = _compute_defence_area_distance(batch, batch.defenders)
    return _score_shortfalls(shortfalls, batch.settings.criteria.cover_goal.players, applies=batch.ball.real >= THIRD_X)


def score_cover_back_field(batch: Batch) -> Floats:
    """Require `players` defenders in their back field while the ball is in the middle field."""
    shortfalls = THIRD_X - batch.defenders.real
    return _score_shortfalls(
        shortfalls, batch.settings.criteria.cover_back_field.players, applies=abs(batch.ball.real) < THIRD_X
    )


def _compute_defence_area_distance(batch: Batch, points: Points) -> Floats:
    areas = batch.settings.areas
    return np.maximum(HALF_LENGTH - areas.shoot_depth - points.real, abs(points.imag) - areas.shoot_half_width)


def _score_shortfalls(shortfalls: Floats, player_count: int, applies: npt.NDArray[np.bool_]) -> Floats:
    """Score each row of `shortfalls` [row, player] by its `player_count` smallest: 1 if none of them is positive."""
    mean_shortfall = np.sort(shortfalls, axis=1)[:, :player_count].clip(min=0.0).mean(axis=1)
    return np.where(applies, SHORTFALL_SCALE / (SHORTFALL_SCALE + mean_shortfall), np.nan)
