import numpy as np
import pytest

from cevop.random import sample_index, sample_normal, sample_uniform, seed_state


def draw_samples(function, *arguments, count=20_000, seed=1, stream=0):
    state = seed_state(seed, stream)
    return np.array([function(state, *arguments) for _ in range(count)])


def test_the_generator_matches_splitmix64():
    word, state = 1234567, np.array([1234567], np.uint64)
    for _ in range(5):
        word = mixed = (word + 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        assert sample_uniform(state) == ((mixed ^ mixed >> 31) >> 11) / 2**53


def test_a_seed_is_reproducible_and_its_streams_are_uncorrelated():
    assert (draw_samples(sample_uniform) == draw_samples(sample_uniform)).all()
    assert abs(np.corrcoef(draw_samples(sample_uniform), draw_samples(sample_uniform, stream=1))[0, 1]) < 0.03


def test_samples_have_the_expected_distributions():
    assert np.bincount(draw_samples(sample_index, 4)) == pytest.approx([5000] * 4, rel=0.05)
    assert (draw_samples(sample_normal).mean(), draw_samples(sample_normal).std()) == pytest.approx((0, 1), abs=0.03)
