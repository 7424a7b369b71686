"""A seeded random generator for kernels: SplitMix64 (Steele, Lea and Flood, 2014).

Its whole state is one word in an array that the caller owns, so a copy of the array replays the same numbers.
"""

import math

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel

RandomState = npt.NDArray[np.uint64]

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


def seed_state(seed: int, stream: int = 0) -> RandomState:
    """Return a new random state. The streams of one `seed` are independent: use one `stream` per run or worker."""
    return np.asarray(np.random.SeedSequence(seed, spawn_key=(stream,)).generate_state(1, np.uint64), np.uint64)


@kernel
def sample_uniform(state: RandomState) -> float:
    """Return a uniform sample from [0, 1), and advance `state`."""
    word = state[0] + _INCREMENT
    state[0] = word
    word = (word ^ (word >> np.uint64(30))) * _FIRST_MIX
    word = (word ^ (word >> np.uint64(27))) * _SECOND_MIX
    word ^= word >> np.uint64(31)
    return float(np.int64(word >> np.uint64(11))) * 2.0**-53


@kernel
def sample_index(state: RandomState, count: int) -> int:
    """Return a uniform integer from 0 to `count` - 1, and advance `state`."""
    return int(sample_uniform(state) * count)


@kernel
def sample_normal(state: RandomState) -> float:
    """Return a standard normal sample by the Box-Muller transform, and advance `state`."""
    radius = math.sqrt(-2.0 * math.log(1.0 - sample_uniform(state)))
    return radius * math.cos(2.0 * math.pi * sample_uniform(state))
