"""Fitness is what happens: the goals of a rollout, plus the value of the state in which it ends.

That sum is the sum of its changes from cycle to cycle. So several plans can be scored in one rollout: each gets the
changes while it is active, and a fading share of the later ones (an eligibility trace).
"""

from dataclasses import dataclass

import numpy as np

from cevop.model import Floats, Integers
from soccerteam.core.records import as_numpy, get_dtype
from soccerteam.game.modes import Mode
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.matches.rollout import RolloutRunner
from soccerteam.protocol.frame import Frame
from soccerteam.training.rollouts.state_value import compute_features

SAMPLE_INTERVAL = 3  # cycles between the states that are valued
TRACE_DECAY = float(np.exp(-SAMPLE_INTERVAL / 20.0))  # per sample, after a plan has ended


@dataclass(frozen=True)
class RolloutRecord:
    """One rollout, sampled every SAMPLE_INTERVAL cycles and at its end. Team 0 is the left one."""

    gains: Floats  # [sample, team]: goals so far, plus the value of the team's possession
    plan_indices: Integers  # [sample, team, player]: the active plan, or NO_PLAN
    is_open_play: np.ndarray  # [sample]


def record_rollout(
    runner: RolloutRunner, bases: tuple[KnowledgeBase, KnowledgeBase], seed: int, cycle_count: int, weights: Floats
) -> RolloutRecord:
    """Play the scene of `runner` with each team's plans in `bases`, and value its states with `weights`."""
    frame_bytes, frames, plan_indices = as_numpy(runner.match.frames).view(np.uint8).data, bytearray(), []
    active_plans = [
        as_numpy(runtime.agents.decision_states)["memory"]["active_plan"]["plan_index"]
        for runtime in runner.match.runtimes
    ]
    for cycle, _ in enumerate(runner.play_cycles(*bases, seed, cycle_count)):
        if cycle % SAMPLE_INTERVAL == 0:
            frames += frame_bytes
            plan_indices.append(np.array(active_plans))
    samples = np.frombuffer(frames + frame_bytes, get_dtype(Frame))
    goals = np.column_stack([samples["left"]["goals"], samples["right"]["goals"]])
    return RolloutRecord(
        compute_features(samples) @ weights + goals,
        np.array([*plan_indices, plan_indices[-1]]),
        samples["mode"] == Mode.PLAY_ON,
    )


def compute_plan_scores(record: RolloutRecord, team: int, plan_count: int) -> Floats:
    """Return, for each plan of `team`, (its exposure in samples, the team's gain, the opponents' gain), in goals."""
    activity = (record.plan_indices[:-1, team, 1:, None] == np.arange(plan_count)).mean(axis=1)
    for sample in range(1, len(activity)):
        activity[sample] = np.maximum(activity[sample], TRACE_DECAY * activity[sample - 1])
    changes = np.diff(record.gains, axis=0)
    columns = np.column_stack([record.is_open_play[1:], changes[:, team], changes[:, 1 - team]])
    return np.asarray(np.einsum("sp,sc->pc", activity, columns))
