"""The five criteria of the thesis's sample run (appendix L).

Each scores every row of `batch` from 0 to 1, and returns 1 only if its threshold is met. NaN means not applicable.
"""

import math

import numpy as np

from cevop.jit import kernel
from cevop.model import Floats
from soccerteam.core.records import Array
from soccerteam.game.geometry import norm, norm2
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL
from soccerteam.knowledge.plan import NO_SLOT, OFFENSIVE_KEEPER, Constellation
from soccerteam.planning.batch import Batch
from soccerteam.planning.problem import PlanningProblem, RolloutStep

PROGRESS_SCALE, FOCUS_SCALE = 60.0, 20.0  # metres of excess that halve the score
SUPPORTER_COUNT = TEAM_SIZE - 2  # outfield attackers other than the one nearest to the ball


def score_move_in_field(batch: Batch, slots: range) -> Floats:
    """Return the fraction of the moves of `slots` that are legal, feasible and on the pitch."""
    scores = np.empty(len(batch.rollout_steps))
    _score_valid_moves(batch.rollout_steps, slots.start, slots.stop, scores)
    return scores


def score_distance_team_goal(batch: Batch) -> Floats:
    """Require that the whole plan moves the ball `gain` metres nearer to the goal, or shoots. A penalty must shoot."""
    scores = np.empty(len(batch.rollout_steps))
    _score_progress(batch.rollout_steps, batch.problem, batch.settings.criteria.distance_team_goal.gain, scores)
    return scores


def score_density_around_ball(batch: Batch) -> Floats:
    """Bound the supporters' total ball distance: `near_radius` for `near_players`, the focus radius for the rest."""
    limits, scores = batch.settings.criteria.density_around_ball, np.empty(len(batch.rollout_steps))
    near_count = limits.near_players
    _score_density(
        batch.rollout_steps,
        near_count * limits.near_radius + (SUPPORTER_COUNT - near_count) * batch.settings.areas.focus_radius,
        scores,
    )
    return scores


def score_cover_closest(batch: Batch) -> Floats:
    """Bound the mean distance from an outfield defender to the nearest outfield attacker."""
    scores = np.empty(len(batch.rollout_steps))
    _score_cover(batch.rollout_steps, batch.settings.criteria.cover_closest.distance * (TEAM_SIZE - 1), scores)
    return scores


def score_focus_ball(batch: Batch, keeper_slot: int) -> Floats:
    """Bound the x and y offsets of `keeper_slot` from its goal by fractions of the ball's distance from that goal.

    It does not apply in a step that starts with that goalkeeper as the ball holder.
    """
    limits, scores = batch.settings.criteria.focus_ball, np.empty(len(batch.rollout_steps))
    _score_focus(batch.rollout_steps, keeper_slot, limits.along, limits.across, scores)
    return scores


@kernel
def _score_upper_bound(value: float, upper_bound: float, scale: float) -> float:
    """Return 1 up to `upper_bound`, and 0.5 at `scale` beyond it. Beyond the bound it is strictly decreasing."""
    return 1.0 if value <= upper_bound else scale / (scale + value - upper_bound)


@kernel
def _score_valid_moves(rollout_steps: Array[RolloutStep], first_slot: int, end_slot: int, scores: Floats) -> None:
    for index, rollout_step in enumerate(rollout_steps):
        count = 0
        for slot in range(first_slot, end_slot):
            count += rollout_step.valid[slot]
        scores[index] = count / (end_slot - first_slot)


@kernel
def _score_progress(
    rollout_steps: Array[RolloutStep], problem: PlanningProblem, required_progress: float, scores: Floats
) -> None:
    # If this is negative, only a shot satisfies the criterion.
    goal_distance = (
        -1.0 if problem.mode == Mode.PENALTY_READY else norm(THEIR_GOAL - problem.start.ball) - required_progress
    )
    for index, rollout_step in enumerate(rollout_steps):
        if (index + 1) % problem.step_count:
            scores[index] = math.nan
        elif rollout_step.ball_lost:
            scores[index] = 0.0
        elif rollout_step.step.result.holder == NO_SLOT:
            scores[index] = 1.0
        else:
            scores[index] = _score_upper_bound(
                norm(THEIR_GOAL - rollout_step.step.result.ball), goal_distance, PROGRESS_SCALE
            )


@kernel
def _score_density(rollout_steps: Array[RolloutStep], upper_bound: float, scores: Floats) -> None:
    for index, rollout_step in enumerate(rollout_steps):
        total, min_distance = 0.0, math.inf
        for slot in range(1, TEAM_SIZE):
            distance = norm(rollout_step.step.result.players[slot] - rollout_step.step.result.ball)
            total, min_distance = total + distance, min(min_distance, distance)
        scores[index] = _score_upper_bound(total - min_distance, upper_bound, upper_bound)


@kernel
def _score_cover(rollout_steps: Array[RolloutStep], upper_bound: float, scores: Floats) -> None:
    for index, rollout_step in enumerate(rollout_steps):
        total = 0.0
        for slot in range(TEAM_SIZE + 1, PLAYER_COUNT):
            total += _compute_nearest_attacker_distance(
                rollout_step.step.result, rollout_step.step.result.players[slot]
            )
        scores[index] = _score_upper_bound(total, upper_bound, upper_bound)


@kernel
def _compute_nearest_attacker_distance(constellation: Constellation, defender: complex) -> float:
    min_distance2 = math.inf
    for slot in range(1, TEAM_SIZE):
        min_distance2 = min(min_distance2, norm2(constellation.players[slot] - defender))
    return math.sqrt(min_distance2)


@kernel
def _score_focus(
    rollout_steps: Array[RolloutStep], keeper_slot: int, along: float, across: float, scores: Floats
) -> None:
    goal = -THEIR_GOAL if keeper_slot == OFFENSIVE_KEEPER else THEIR_GOAL
    for index, rollout_step in enumerate(rollout_steps):
        keeper_offset = rollout_step.step.result.players[keeper_slot] - goal
        distance = norm(rollout_step.step.result.ball - goal)
        excess = max(abs(keeper_offset.real) - along * distance, abs(keeper_offset.imag) - across * distance)
        scores[index] = math.nan if rollout_step.kicker == keeper_slot else _score_upper_bound(excess, 0.0, FOCUS_SCALE)
