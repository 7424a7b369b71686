from dataclasses import replace

import numpy as np
import pytest

from cevop.agents import Agent
from cevop.coevolution import Coevolution
from cevop.front import FrontArchive
from cevop.model import Domain, Interaction, Link, Parameters, Population
from cevop.parts import Breeding, FitnessReport, Pairing, Ranking
from cevop.planner import Planner
from cevop.random import seed_state
from cevop.remedies.archive import Archive
from cevop.remedies.difference import Difference
from cevop.remedies.hybrid import Hybrid
from cevop.remedies.hyperneat import HyperNeat
from cevop.remedies.novelty import Novelty
from cevop.remedies.optimistic import Optimistic
from cevop.remedies.pareto import Pareto
from examples.remedies.tradeoff import compute_hypervolume, optimise_tradeoff
from examples.rovers.world import RoverWorld

DOMAIN = Domain([Population(name, [(0,)]) for name in "ab"], [], {0: 1000}, distances=1)
# [population, candidate, criterion]. The front of a is candidates 0 to 2, of which 1 is in a concave section.
CRITERIA = np.array([[[0.9, 0], [0.2, 0.2], [0, 0.8], [0.1, 0.1]], [[0.1, 0.1], [0.2, 0.2], [0.3, 0.3], [0.4, 0.4]]])


class RecordingPareto(Pareto):
    def rank(self, report):
        self.report, self.selection_scores = report, super().rank(report)
        return self.selection_scores


def start_run(domain=DOMAIN, **arguments):
    return Coevolution(domain, Parameters(4), seed_state(1), **arguments)


def test_chromosomes_are_ranked_by_dominance_then_crowding():
    ranking = RecordingPareto()
    start_run(ranking=ranking).tell(criteria=CRITERIA)
    assert ranking.selection_scores.tolist() == [[0, -2, -1, -3], [-3, -2, -1, 0]]


@pytest.mark.parametrize(
    ("interaction", "linked_scores"), [(Interaction.COOPERATES, CRITERIA), (Interaction.COMPETES, 1 - CRITERIA)]
)
def test_each_criterion_is_shared_separately(interaction, linked_scores):
    ranking = RecordingPareto()
    start_run(replace(DOMAIN, links=[Link("a", "b", interaction, 3)]), ranking=ranking).tell(criteria=CRITERIA)
    np.testing.assert_allclose(ranking.report.shared_criteria, (CRITERIA + 3 * linked_scores[::-1]) / 4)
    assert ranking.selection_scores[0, 3] == (-1 if interaction == Interaction.COOPERATES else -3)


def test_an_extra_objective_promotes_a_dominated_chromosome():
    fitness = CRITERIA.mean(axis=2)
    report = FitnessReport(fitness, fitness, without=np.tile([0, 0.2, 0.2, 0.9], (2, 1)), shared_criteria=CRITERIA)
    assert Pareto().rank(report)[1].argmax() == 3
    assert Pareto(Difference()).rank(report)[1].argmax() == 0


def test_fronts_include_the_final_generation():
    run = Coevolution(DOMAIN, Parameters(4, generations=1), seed_state(1))
    candidates = run.ask().copy()
    run.tell(criteria=CRITERIA)
    for population, rows in ((0, [0, 1, 2]), (1, [3]), (None, [0, 1, 3, 2])):
        assert run.get_front(population).candidates.tolist() == candidates[rows].tolist()
        assert run.get_front(population).criteria.tolist() == CRITERIA[:, rows].tolist()


def test_a_full_front_keeps_its_extremes():
    run = start_run(max_front_size=2)
    run.tell(criteria=CRITERIA)
    assert run.get_front(0).criteria[0].tolist() == [[0.9, 0], [0, 0.8]]


def test_repeated_evaluations_are_averaged_also_outside_the_front():
    archive, candidates = FrontArchive(1, 10), np.int16([[[0, 1]], [[0, 2]]])
    for first_score, expected in ((0.9, 1), (0.0, 2), (0.55, 2)):
        archive.add_generation(candidates, np.array([[[first_score], [0.5]]]))
        assert archive.get_front(0).candidates[:, 0, 1].tolist() == [expected]
    assert archive.get_front(0).evaluation_counts == [3]


@pytest.mark.parametrize(("ranking", "expected_restarts"), [(Ranking(), 1), (Pareto(), 0)])
def test_a_growing_front_prevents_a_restart(ranking, expected_restarts):
    run = Coevolution(DOMAIN, Parameters(8, mutation=1, patience=2), seed_state(1), ranking=ranking)
    for _ in range(4):
        scores = 0.5 + run.ask()[:, 0, 1] / 2048
        run.tell(criteria=np.tile(np.column_stack([scores, 1 - scores]), (2, 1, 1)))
    assert run.restarts == expected_restarts


def test_the_front_survives_a_restart():
    run = Coevolution(DOMAIN, Parameters(4, patience=1), seed_state(1), ranking=Pareto())
    first_candidate = run.ask()[0].tolist()
    run.tell(criteria=np.full((2, 4, 2), 0.9))
    run.tell(criteria=np.full((2, 4, 2), 0.9))
    run.tell(criteria=np.full((2, 4, 2), 0.1))
    assert run.restarts == 1
    assert run.get_front().candidates.tolist() == [first_candidate]


@pytest.mark.parametrize("pairing", [Pairing, Optimistic, Archive])
@pytest.mark.parametrize("breeding", [Breeding, Hybrid, HyperNeat])
def test_pareto_runs_reproducibly_with_all_components(pairing, breeding):
    world, fronts = RoverWorld(2, 1), []
    components = {
        "pairing": pairing(),
        "ranking": Pareto(Novelty()),
        "breeding": breeding(*world.build_substrate() * (breeding is HyperNeat)),
    }
    for seed in (1, 1, 2):
        run = Coevolution(world.domain, Parameters(6, generations=3), seed_state(seed), **components)
        while not run.finished:
            fitness, behaviour, without = world.evaluate(run.ask())
            run.tell(behaviour=behaviour, criteria=np.dstack([fitness, 1 - without]))
        front = run.get_front()
        np.testing.assert_allclose(front.criteria[..., 0], world.evaluate(front.candidates)[0])
        fronts.append(front.candidates.tolist())
    assert fronts[0] == fronts[1] != fronts[2]


def score_right(plans, goals):
    return (0.5 + plans[..., 1].sum(axis=2) / 8) ** 2


def score_left(plans, goals):
    return score_right(-plans, goals)


def test_the_planner_finds_a_whole_concave_front():
    agent = Agent("a", {0: 2}, (2, 2), [score_right, score_left])
    solutions = Planner([agent], parameters=Parameters(16, mutation=0.3, generations=30), distances=1).solve_front()
    assert [np.sum(solution.plans["a"]) for solution in solutions] == list(range(4, -5, -1))


def test_the_planner_fills_a_missing_criterion_with_the_mean():
    agents = [Agent("a", {0: 2}, (2, 2), [score_right, score_left]), Agent("b", {0: 2}, (2, 2), [score_left])]
    planner = Planner(agents, distances=1)
    candidates = start_run(planner.domain).ask()
    scores = planner.score_criteria(candidates)
    np.testing.assert_allclose(scores.mean(axis=2), planner.fitness(candidates))
    assert scores[1, :, 0].tolist() == scores[1, :, 1].tolist()


def test_hypervolume_ignores_dominated_points():
    assert compute_hypervolume(np.array([[1, 3], [1, 1], [2, 1]])) == 4


def test_both_extensions_reach_the_concave_section():
    mean, fuzzy, pareto = (optimise_tradeoff(method, 100, 32, 0.0) for method in ("mean", "fuzzy", "pareto"))
    assert pareto.hypervolume > mean.hypervolume + 20
    assert fuzzy.compromise > mean.compromise + 20


def change_criterion_count():
    run = start_run()
    run.tell(criteria=CRITERIA)
    run.tell(criteria=CRITERIA[..., :1])


INVALID_CASES = {
    "fitness or criteria": lambda: start_run().tell(),
    "Pareto requires the criteria": lambda: start_run(ranking=Pareto()).tell(CRITERIA[..., 0]),
    "dimensions of criteria.*not 2": lambda: start_run().tell(criteria=CRITERIA[0]),
    "number of criteria.*not 0": lambda: start_run().tell(criteria=CRITERIA[..., :0]),
    "criteria holds nan": lambda: start_run().tell(criteria=CRITERIA * np.nan),
    "criteria has the shape .2, 4, 1": change_criterion_count,
    "get_front requires": lambda: start_run().get_front(),
    "population.*not 2": lambda: start_run().get_front(2),
    "max_front_size.*0": lambda: start_run(max_front_size=0),
    "extra_objective.*Hybrid": lambda: Pareto(Hybrid()),
}


@pytest.mark.parametrize("expected", INVALID_CASES)
def test_an_invalid_value_is_rejected_by_name(expected):
    with pytest.raises(ValueError, match=expected):
        INVALID_CASES[expected]()
