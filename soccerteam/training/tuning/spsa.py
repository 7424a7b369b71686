"""SPSA (Spall, 1992): tuning by full matches between two copies of a team with opposite perturbations.

Each match estimates the gradient of every parameter, in attack and defence, so dozens cost little more than one.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from cevop.model import Floats
from soccerteam.agents.config import TeamConfig
from soccerteam.agents.team import Team
from soccerteam.analysis.touches import find_touches
from soccerteam.core.executor import Executor
from soccerteam.game.modes import NEUTRAL
from soccerteam.game.pitch import THEIR_GOAL
from soccerteam.matches.flags import format_hook_flags
from soccerteam.matches.in_process import FULL_TIME_PARAMS, compile_match_kernels, simulate_match
from soccerteam.protocol.gamelog import GameLog
from soccerteam.training.hooks import abort_if_flagged, prepare_hooks
from soccerteam.training.tuning.cma_es import INITIAL_SIGMA
from soccerteam.training.tuning.tunables import Tunable, scale_config

LEARNING_RATE = 0.012  # fraction of the perturbation applied per goal of advantage
CLOSE_GOAL_PROBABILITY = 0.65  # goal probability within CLOSE_DISTANCE of the goal
CLOSE_DISTANCE, DECAY_DISTANCE = 9.0, 7.0  # metres; farther out, it decays by e per DECAY_DISTANCE
GOAL_WEIGHT = 0.4  # weight of actual goals; the rest is expected goals, which are less noisy but can be inflated


def compute_advantage(log: GameLog) -> float:
    """Return the left team's advantage in `log`: a weighted sum of its actual and expected goal differences.

    A possession's expected goals are those of its best touch.
    """
    touches, last_frame = find_touches(log), log.frames[-1]
    uncontested = touches.side != NEUTRAL
    side, to_goal = touches.side[uncontested], THEIR_GOAL - (touches.start_pos * touches.side)[uncontested]
    excess_distance = (
        np.maximum(0.0, np.hypot(to_goal.real, 1.2 * to_goal.imag) - CLOSE_DISTANCE) * ~touches.scored[uncontested]
    )
    possession_starts = np.flatnonzero(np.diff(side, prepend=NEUTRAL))
    expected_goals = (
        np.maximum.reduceat(CLOSE_GOAL_PROBABILITY * np.exp(-excess_distance / DECAY_DISTANCE), possession_starts)
        @ side[possession_starts]
    )
    return float(GOAL_WEIGHT * (last_frame.left.goals - last_frame.right.goals) + (1.0 - GOAL_WEIGHT) * expected_goals)


def tune_by_spsa(
    team: Team, tunables: Sequence[Tunable], match_count: int, seed: int, executor: Executor
) -> Iterator[TeamConfig]:
    """Yield configs indefinitely, updating the `tunables` of `team` after every `match_count` matches."""
    random, centre = np.random.default_rng(seed), np.zeros(len(tunables))
    while True:
        perturbations = random.choice([-INITIAL_SIGMA, INITIAL_SIGMA], (match_count, len(centre)))
        play_pair = partial(
            _play_perturbed_match,
            team,
            tunables,
            centre,
            perturbations,
            random.integers(2**62, size=match_count).tolist(),
        )
        advantages = np.array(
            list(executor.map_ordered(play_pair, match_count, partial(compile_match_kernels, team, team)))
        )
        centre = centre + LEARNING_RATE * advantages @ perturbations
        yield scale_config(team.config, tunables, centre.tolist())


def _play_perturbed_match(
    team: Team, tunables: Sequence[Tunable], centre: Floats, perturbations: Floats, seeds: list[int], index: int
) -> float:
    points = centre + perturbations[index], centre - perturbations[index]
    left, right = (
        dataclasses.replace(team, config=scale_config(team.config, tunables, point.tolist())) for point in points
    )
    with prepare_hooks(seeds[index]):
        record = simulate_match(left, right, seeds[index], FULL_TIME_PARAMS)
    abort_if_flagged(format_hook_flags([team.name], [sum(record.failures)]), "a duel")
    return compute_advantage(record.log)
