import numpy as np
import pytest

from soccerteam.core.errors import UserError
from soccerteam.formation.learned_offsets import read_offsets_or_zero
from soccerteam.formation.offset_field import ATTACK_PHASE, DEFENCE_PHASE, create_zero_offsets, mirror_offsets
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.strategies.plans.blending import FIELD_PERIOD
from soccerteam.training.plans.offset_learning import estimate_gradient, sample_offset_noise, update_offsets

STRIKER_CHANNEL = 7  # the centre of the front line


def simulate_match_gradient(learned_offsets, random):
    """Return the gradient of a synthetic match: the return peaks at a striker offset of 6 m, in attack at x > 0."""
    offset_noise, time = sample_offset_noise(random), np.arange(0, 6000, 15)
    ball = random.uniform(-50, 50, len(time)) + 1j * random.uniform(-30, 30, len(time))
    attacking = random.random(len(time)) < 0.5
    striker_offset = (
        learned_offsets[ATTACK_PHASE, 8, 3, STRIKER_CHANNEL]
        + offset_noise[time // FIELD_PERIOD, ATTACK_PHASE, 0, 0, STRIKER_CHANNEL]
    )
    returns = -0.002 * abs(striker_offset - 6) ** 2 * attacking * (ball.real > 0) + random.normal(0, 0.05, len(time))
    return estimate_gradient(offset_noise, time, ball, attacking, returns)


def test_offsets_converge_to_the_optimum_and_are_symmetric():
    learned_offsets, random = create_zero_offsets(), np.random.default_rng(0)
    for _ in range(10):
        learned_offsets = update_offsets(
            learned_offsets, [simulate_match_gradient(learned_offsets, random) for _ in range(10)]
        )
    assert learned_offsets[ATTACK_PHASE, 8, 3, STRIKER_CHANNEL] == pytest.approx(6, abs=1.5)
    assert abs(learned_offsets[DEFENCE_PHASE]).mean() < 2 and abs(learned_offsets[ATTACK_PHASE, 1]).mean() < 2.5
    assert learned_offsets == pytest.approx(mirror_offsets(learned_offsets))


@pytest.mark.parametrize("learned_offsets", [[1.0, 2.0], "high", [1e9] * 2772])
def test_invalid_learned_offsets_are_rejected(learned_offsets):
    with pytest.raises(UserError, match="lessons"):
        read_offsets_or_zero(KnowledgeBase(metadata={"lessons": learned_offsets}))
