"""Each operator against a reference implementation with the same random numbers, or against its distribution."""

import numpy as np
import pytest

from cevop.operators import cross_over, find_fittest, mutate_genes, randomise_genes, select_parents, share_fitness
from cevop.random import sample_index, sample_uniform, seed_state

RANGES = np.array([0, 3, 9])


@pytest.fixture
def genes():
    genes = np.zeros((200, 2, 3), np.int16)
    randomise_genes(genes, np.array([[2, 0], [0, 1]]), np.array([1, 2]), RANGES, 1.0, seed_state(1))
    return genes


def test_random_genes_cover_their_kinds_and_ranges(genes):
    assert (set(genes[:, 0, 0]), set(genes[:, 1, 0])) == ({2}, {0, 1})
    for kind, limit in enumerate(RANGES):
        assert set(genes[genes[:, :, 0] == kind][:, 1:].ravel()) == set(range(-limit, limit + 1))


def test_tournament_selection_matches_the_reference():
    fitness, selected, reference_state = np.random.default_rng(1).random(30), np.zeros(50, np.int64), seed_state(2)
    select_parents(fitness, 4, selected, seed_state(2))
    assert selected.tolist() == [
        max((sample_index(reference_state, 30) for _ in range(4)), key=fitness.__getitem__) for _ in range(50)
    ]


def test_the_fittest_is_the_first_with_the_greatest_total():
    fitness = np.random.default_rng(1).integers(3, size=(2, 40)) / 2.0
    assert find_fittest(fitness) == (fitness.sum(axis=0).argmax(), 2.0)


def test_crossover_matches_the_reference(genes):
    parents = np.random.default_rng(1).integers(200, size=400)
    children = np.zeros_like(genes)
    reference_state = seed_state(2)
    cross_over(genes, parents, 0.3, children, seed_state(2))
    for child, (first, second) in zip(children.tolist(), genes[parents.reshape(-1, 2)].tolist(), strict=True):
        assert child == [
            other if sample_uniform(reference_state) < 0.3 else own for own, other in zip(first, second, strict=True)
        ]


def test_resampling_changes_the_expected_fraction_of_genes(genes):
    randomise_genes(genes, np.array([[1], [2]]), np.array([1, 1]), RANGES, 0.25, seed_state(2))
    assert (genes[:, :, 0] == [1, 2]).mean() == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize(("rate", "stride", "step"), [(0.0, 1.0, 9), (0.2, 1.0, 9), (1.0, 1.0, 9), (1.0, 0.2, 2)])
def test_mutation_has_the_expected_distribution(rate, stride, step):
    genes, limit = np.tile(np.int16([2, 0, 8]), (4000, 3, 1)), RANGES[2]
    mutate_genes(genes, RANGES, rate, stride, seed_state(2))
    for field, before in enumerate([0, 8], 1):
        shifted = np.clip(before + np.arange(-step, step + 1), -limit, limit)
        for value in range(-limit, limit + 1):
            expected = rate * (shifted == value).mean() + (1 - rate) * (value == before)
            assert (genes[:, :, field] == value).mean(axis=0) == pytest.approx([expected] * 3, abs=0.025)
    assert (genes[:, :, 0] == 2).all()


def test_sharing_follows_the_formula():
    local = own, partner, competitor, unlinked = np.random.default_rng(1).random((4, 5))
    links = np.array([[0, 1, -3, 0], [1, 0, 0, 0], [-3, 0, 0, 0], [0, 0, 0, 0]], float)
    shared = np.zeros_like(local)
    share_fitness(local, links, shared)
    expected = [
        (own + (partner + 3 * (1 - competitor)) / 2) / 3,
        (partner + own) / 2,
        (competitor + 3 * (1 - own)) / 4,
        unlinked,
    ]
    assert shared == pytest.approx(np.array(expected))
