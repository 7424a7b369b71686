import math

import numpy as np
import pytest

from cevop.steady import Steady, Trait

TRAITS = [Trait(0.0, 1.0), Trait(0.0, 1.0, -1.0, 1.0)]


def run_steps(steady, optimum, steps, decay=0.0):
    for _ in range(steps):
        steady.fitness -= decay
        child = steady.ask()
        steady.tell(child, -np.linalg.norm(child - optimum))


def test_evolution_finds_and_tracks_an_optimum_within_the_bounds():
    steady = Steady(TRAITS)
    run_steps(steady, (2.0, 0.5), 1500)
    assert steady.best == pytest.approx([2.0, 0.5], abs=0.02)
    run_steps(steady, (-2.0, 3.0), 3000, decay=0.01)
    assert steady.best == pytest.approx([-2.0, 1.0], abs=0.5)
    assert steady.genes[:, 1].max() <= 1.0


def test_a_child_replaces_the_least_fit_member_only_if_fitter():
    steady = Steady(TRAITS, size=3)
    for fitness in (3.0, 1.0, 2.0, 0.5, 2.5):
        steady.tell(np.full(2, fitness), fitness)
    assert steady.fitness.tolist() == steady.genes[:, 0].tolist() == [3.0, 2.5, 2.0]


def test_invalid_arguments_are_rejected():
    for invalid_call in (
        lambda: Steady([]),
        lambda: Steady([Trait(0.0, 1.0, 2.0, 1.0)]),
        lambda: Steady(TRAITS).best,
        lambda: Steady(TRAITS).tell(np.zeros(3), 1.0),
        lambda: Steady(TRAITS).tell(np.zeros(2), math.nan),
    ):
        with pytest.raises(ValueError):
            invalid_call()


def test_fitter_members_have_more_children():
    steady = Steady([Trait(0.0, 1.0)], size=20)
    for value in range(20):
        steady.tell(np.array([value]), value)
    assert np.mean([steady.ask() for _ in range(200)]) > 12.5  # 9.5 with uniformly drawn parents
