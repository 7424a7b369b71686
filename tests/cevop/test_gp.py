import cmath
from random import Random

import numpy as np
import pytest
from deap import base, tools

from cevop.gp import text
from cevop.gp.breeding import cross_trees, grow_tree, mutate_tree
from cevop.gp.evolution import Evolution, Individual
from cevop.gp.language import ACTION, NUMBER, TEST, VECTOR, Language, count_nodes
from cevop.gp.machine import assemble, run
from cevop.gp.selection import SELECTIONS, compute_pareto_ranks, select_nsga2, select_spea2, select_weighted_sum

INPUTS = {"v": VECTOR, "w": VECTOR, "x": NUMBER, "yes": TEST}
LANGUAGE = Language(ACTION, INPUTS, {"wait": None, "go": VECTOR, "say": NUMBER})
NUMBER_LANGUAGE = Language(NUMBER, {"x": NUMBER})
REFERENCE_FUNCTIONS = {
    "if": lambda test, then, otherwise: then if test else otherwise,
    "<": lambda a, b: a < b,
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b if abs(b) > 1e-9 else 0,
    "min": min,
    "length": abs,
    "dot": lambda a, b: (a * b.conjugate()).real,
    "unit": lambda a: a / abs(a) if abs(a) ** 2 > 1e-9 else 0j,
    "square": lambda a: a * 1j,
    "across": lambda a, b: 1j * b * (a / b).imag if abs(b) ** 2 > 1e-9 else a,
    "go": lambda a: (1, a),
    "say": lambda a: (2, a),
}


def evaluate_reference(tree, values):
    if isinstance(tree, tuple):
        return REFERENCE_FUNCTIONS[tree[0]](*(evaluate_reference(argument, values) for argument in tree[1:]))
    return values.get(tree, tree)


def generate_trees(count):
    random, trees = Random(1), []
    for _ in range(count):
        recipient, donor = grow_tree(LANGUAGE, random), grow_tree(LANGUAGE, random)
        trees += [recipient, cross_trees(LANGUAGE, recipient, donor, random), mutate_tree(LANGUAGE, recipient, random)]
    return trees


def test_the_interpreter_matches_the_reference_evaluation():
    for k, tree in enumerate(generate_trees(200)):
        values = {"v": 1.3 - 2.1j, "w": -0.7 + 0.4j, "x": 0.37 * k - 9.01, "yes": k % 2 == 0}
        action, argument = run(assemble([tree], [LANGUAGE])[0], tuple(map(complex, values.values())))
        expected_action, expected_argument = evaluate_reference(tree, values | {"wait": (0, argument)})
        assert (action, argument) == (expected_action, pytest.approx(expected_argument, abs=1e-6)), tree


def test_generated_trees_round_trip_through_text():
    assert all(text.read(text.write(tree), LANGUAGE) == tree for tree in generate_trees(200))


def test_values_stay_finite():
    tree = text.read("(* 1e99 (* 1e99 (* 1e99 (* 1e99 (+ x (/ x 0))))))", NUMBER_LANGUAGE)
    assert cmath.isfinite(run(assemble([tree], [NUMBER_LANGUAGE])[0], (2 + 0j,))[1])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("(go v", "never closed"),
        ("(go v))", "unmatched"),
        ("(go\n x)", "line 2: 'x' is not a vector"),
        ("(go v w)", "go takes a vector"),
        ("(say nan)", "'nan' is not a number"),
        ("(say __import__)", "is not a number"),
        ("(say ())", "is not a number"),
        ("wait wait", "exactly one"),
        ("(" * 10_000, "nested deeper"),
        ("(say " + "(+ 1 " * 60 + "1" + ")" * 61, "limit of 100 words"),
    ],
)
def test_invalid_text_is_rejected_with_its_cause(source, cause):
    with pytest.raises(text.TreeSyntaxError, match=cause):
        text.read(source, LANGUAGE)


class DeapFitness(base.Fitness):
    weights = (1.0, 1.0, 1.0)


class DeapIndividual(int):
    pass


def select_with_deap(select, scores, count):
    individuals = [DeapIndividual(row) for row in range(len(scores))]
    for individual in individuals:
        individual.fitness = DeapFitness(tuple(scores[individual]))
    return set(select(individuals, count))


@pytest.mark.parametrize("seed", range(5))
def test_pareto_selection_agrees_with_deap(seed):
    scores = np.random.default_rng(seed).random((80, 3))
    front = np.flatnonzero(compute_pareto_ranks(scores) == 0)
    for count in (
        np.cumsum(np.bincount(compute_pareto_ranks(scores)))[:3] - 2
    ):  # cuts that split no tie between extremes
        assert set(select_nsga2(scores, count)) == select_with_deap(tools.selNSGA2, scores, count)
    for count in (len(front) // 2, len(front)):  # beyond the front, DEAP's density is not the paper's
        assert set(select_spea2(scores, count)) == select_with_deap(tools.selSPEA2, scores, count)


def test_spea2_orders_dominated_rows_by_raw_fitness():
    scores = np.array([[1, 1], [4, 0.5], [5, 0.6], [2, 2], [3, 3], [0, 0]])
    assert select_spea2(scores, 5).tolist()[2:] == [1, 3, 0]
    assert select_weighted_sum(scores, 2).tolist() == [4, 2]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_evolution_finds_a_formula(selection):
    evolution, random, survivors = Evolution([NUMBER_LANGUAGE], SELECTIONS[selection], 40), Random(1), []
    for _ in range(15):
        individuals = evolution.ask(survivors, random)
        programs = [assemble(member.genome, [NUMBER_LANGUAGE])[0] for member in individuals]
        errors = np.array([[abs(run(program, (x + 0j,))[1] - x * x - x) for x in (-2, 1, 3)] for program in programs])
        scores = np.column_stack([-errors.sum(axis=1), [-0.01 * count_nodes(member.genome) for member in individuals]])
        survivors = evolution.tell(individuals, scores, [row.tobytes() for row in errors])
    programs = [assemble(member.genome, [NUMBER_LANGUAGE])[0] for member in survivors]
    assert min(sum(abs(run(program, (x + 0j,))[1] - x * x - x) for x in (-2, 1, 3)) for program in programs) < 0.2


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_better_survivors_have_more_children(selection):
    survivors = [Individual((float(1000**rank),)) for rank in range(2)]  # a mutated constant stays near its parent's
    individuals = Evolution([NUMBER_LANGUAGE], SELECTIONS[selection], 200, crossover=0.0).ask(survivors, Random(1))
    constants = [member.genome[0] for member in individuals]
    assert sum(constant < 30 for constant in constants) > 1.5 * sum(constant > 30 for constant in constants)


def test_duplicates_merge_into_the_smallest_genome_with_the_most_evaluations():
    evolution = Evolution([NUMBER_LANGUAGE], SELECTIONS["weighted"])
    individuals = [Individual((("+", "x", 0.0),), (1.0,), 3), Individual(("x",)), Individual((2.0,))]
    survivors = evolution.tell(individuals, np.array([[5.0], [5.0], [0.0]]), ["same", "same", "other"])
    assert survivors == [Individual(("x",), (2.0,), 4), Individual((2.0,), (0.0,), 1)]
    with pytest.raises(ValueError, match="finite"):
        evolution.tell(individuals, np.full((3, 1), np.nan))
