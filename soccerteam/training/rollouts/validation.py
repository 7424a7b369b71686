"""Validation on fresh seeds: each plan against playing on without it, all plans in the same rollouts."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from cevop.model import Floats, Genes
from cevop.remedies.hall_of_fame import NO_TEAM
from soccerteam.analysis.confidence import compute_margin
from soccerteam.core.executor import Executor
from soccerteam.knowledge.metadata import StoredMargin
from soccerteam.training.rollouts.genome import TEAMS
from soccerteam.training.rollouts.rollout_setup import RolloutSetup

VALIDATION_STREAM = 10**9  # separates these seeds from those of the generations
SPARRING_PERIOD = 5  # one block in this many has a sparring team
MIN_USES = 2  # with and without the plan, for an interval


def _draw_switches(setup: RolloutSetup, seed: Sequence[int], rollout_count: int) -> np.ndarray:
    return np.random.default_rng(seed).random((rollout_count, len(setup.library.plans))) < 0.5


def _play_block(setup: RolloutSetup, centres: Sequence[Genes], size: int, seed: Sequence[int], block: int) -> Floats:
    is_on, candidates = _draw_switches(setup, [*seed, block, 1], size), []
    for index, (genome, centre) in enumerate(zip(setup.library.genomes, centres, strict=True)):
        team_sizes = genome.domain.parts[2].start, len(centre) - genome.domain.parts[2].start
        is_locus_on = np.repeat(is_on[:, len(TEAMS) * index : len(TEAMS) * (index + 1)], team_sizes, axis=1)
        candidates.append(np.where(is_locus_on[..., None], centre, genome.create_empty_candidate()))
    sparring_side = block // SPARRING_PERIOD % len(TEAMS) if block % SPARRING_PERIOD == SPARRING_PERIOD - 1 else None
    scores = setup.play_candidates(candidates, NO_TEAM, sparring_side, np.random.default_rng([*seed, block]))
    return np.dstack([scores, is_on]).astype(np.float32)


def play_validation_round(
    setup: RolloutSetup,
    centres: Sequence[Genes],
    block_size: int,
    block_count: int,
    seed: Sequence[int],
    executor: Executor,
) -> Floats:
    """Play rollouts in which each plan of `centres` is replaced by an empty one with probability 1/2.

    Return [rollout, plan, column]: the columns of `compute_plan_scores`, and whether the plan was played.
    """
    task = partial(_play_block, setup, centres, block_size, [VALIDATION_STREAM, *seed])
    return np.concatenate(list(executor.map_ordered(task, block_count, setup.warm_up)))


def compute_plan_margin(scores: Floats) -> StoredMargin | None:
    """Return the margin of the plan whose `scores` are [rollout, column], or None if it was hardly ever reached."""
    exposure, own_gain, opponent_gain, is_on = scores.astype(np.float64).T
    arms = [(exposure > 0.0) & (is_on == value) for value in (1.0, 0.0)]
    if min(arm.sum() for arm in arms) < MIN_USES:
        return None
    scoring, risk = (gain[arms[0]].mean() - gain[arms[1]].mean() for gain in (own_gain, opponent_gain))
    interval = math.hypot(*(compute_margin((own_gain - opponent_gain)[arm].tolist()) for arm in arms))
    gain, interval, scoring, risk = np.round([scoring - risk, interval, scoring, risk], 5).tolist()
    return StoredMargin(int(arms[0].sum()), gain, interval, scoring, risk)
