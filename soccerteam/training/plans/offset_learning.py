"""Learning offsets from the home positions, by an evolution strategy within each match.

In each noise period every channel (left, centre or right of a line) gets a random offset. The noise, weighted by the
return that followed, estimates the gradient at the nodes near the ball. The planner targets the learned offsets.
"""

from collections.abc import Sequence

import numpy as np

from soccerteam.analysis.touches import Column
from soccerteam.formation.offset_field import (
    ATTACK_PHASE,
    CHANNELS_PER_LINE,
    DEFENCE_PHASE,
    LINE_COUNT,
    NODE_POSITIONS,
    OffsetField,
    mirror_offsets,
)
from soccerteam.strategies.plans.blending import FIELD_PERIOD

NOISE_PERIOD_COUNT = 64  # enough for a standard match; a longer one wraps around
# Standard deviations of the noise, in metres along x and y.
LINE_NOISE_SIGMA = 3.0, 2.0
CHANNEL_NOISE_SIGMA = 2.5, 2.5
PHASE_SCALE = np.reshape([1.25, 0.8], (2, 1, 1, 1))  # (attack, defence): the return is less sensitive in attack
BACK_LINE_NOISE_SCALE = 0.4  # on x, since the cost of an uneven back line would dominate the gradient
KERNEL_BANDWIDTH = 13.0, 16.0  # metres in x and y; the Gaussian kernel from a step's ball position to the nodes
LEARNING_RATE = 0.2  # metres per standard error of the gradient, times the square root of the match count
WEIGHT_DECAY = 0.0005  # per match; bounds the random walk of offsets that have no effect
MAX_OFFSET = 15.0  # metres on either axis


def sample_offset_noise(random: np.random.Generator) -> OffsetField:
    """Return exploration noise in metres, shaped [period, phase, 1, 1, channel]: constant over ball positions."""
    line_noise = random.normal(0.0, LINE_NOISE_SIGMA, (NOISE_PERIOD_COUNT, 2, LINE_COUNT, 1, 2))
    channel_noise = random.normal(0.0, CHANNEL_NOISE_SIGMA, (NOISE_PERIOD_COUNT, 2, LINE_COUNT, CHANNELS_PER_LINE, 2))
    channel_noise[:, :, 0, :, 0] *= BACK_LINE_NOISE_SCALE
    return np.asarray(
        (line_noise + channel_noise).view(np.complex128).reshape(NOISE_PERIOD_COUNT, 2, 1, 1, -1) * PHASE_SCALE
    )


def estimate_gradient(
    offset_noise: OffsetField, time: Column, ball: Column, attacking: Column, returns: Column
) -> OffsetField:
    """Return one match's estimate of the gradient of the return with respect to the offset field.

    `time`, `ball` (in the team's frame), `attacking` and `returns` (in goals) have one entry per step.
    """
    from_nodes = ball[:, None, None] - NODE_POSITIONS
    weights = np.exp(
        -0.5 * ((from_nodes.real / KERNEL_BANDWIDTH[0]) ** 2 + (from_nodes.imag / KERNEL_BANDWIDTH[1]) ** 2)
    )
    step_noise = offset_noise[time // FIELD_PERIOD % len(offset_noise), :, 0, 0]
    phases = (ATTACK_PHASE, attacking), (DEFENCE_PHASE, ~attacking)
    gradient = np.array(
        [
            np.einsum("txy,tp->xyp", weights, step_noise[:, phase] * (returns * is_active)[:, None])
            for phase, is_active in phases
        ]
    )
    return np.asarray(gradient + mirror_offsets(gradient))


def update_offsets(learned_offsets: OffsetField, match_gradients: Sequence[OffsetField]) -> OffsetField:
    """Return `learned_offsets` after one step along `match_gradients`.

    Each node's gradient is divided by its standard error, so that rarely visited nodes are updated too.
    """
    gradients = np.array(match_gradients)
    standard_error = np.sqrt((abs(gradients) ** 2).mean(axis=-1, keepdims=True).sum(axis=0))
    step = (
        LEARNING_RATE
        * len(gradients) ** 0.5
        * PHASE_SCALE
        * gradients.sum(axis=0)
        / (standard_error + 0.1 * standard_error.mean() + 1e-9)
    )
    updated: OffsetField = learned_offsets * (1.0 - WEIGHT_DECAY * len(gradients)) + step
    return updated.view(np.float64).clip(-MAX_OFFSET, MAX_OFFSET).round(1).view(np.complex128)


def average_offsets(offset_history: Sequence[OffsetField]) -> OffsetField:
    """Return the mean of `offset_history` without its first quarter. Single iterates vary by metres."""
    return np.asarray(np.mean(offset_history[len(offset_history) // 4 :], axis=0).round(1))
