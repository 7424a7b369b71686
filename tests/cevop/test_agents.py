"""Planning and negotiation for walkers on a line, each with a target position."""

import asyncio
from dataclasses import replace

import numba
import numpy as np
import pytest

from cevop.agents import NO_STEP, cooperating
from cevop.model import Interaction, Link, Parameters
from cevop.negotiation import Negotiator, negotiate
from cevop.planner import Planner
from walkers import JUMP, WALK, ConcedingNegotiator, create_walker, score_arrival

FAST_PARAMETERS = Parameters(generations=30, redraw=0.02)


def create_planner(agents, links=(), parameters=FAST_PARAMETERS):
    return Planner(agents, links, parameters, distances=1)


def get_end_position(plan):
    return sum(distance for _, distance in plan)


def score_brevity(plans, goals):
    return 1.0 - 0.1 * (plans[..., 0] != NO_STEP).sum(axis=2)


def get_group_sizes(agents, links):
    return [len(population.loci) // 4 for population in create_planner(agents, links).domain.populations]


def test_only_homogeneous_cooperating_agents_share_a_chromosome():
    a, b, c = (create_walker(name, goal) for goal, name in enumerate("abc"))
    jumper = replace(c, steps={JUMP: 9})
    assert get_group_sizes([a, b, c], cooperating([a, b, c])) == [3]
    assert get_group_sizes([a, b, c], []) == [1, 1, 1]
    assert get_group_sizes([a, b, jumper], cooperating([a, b, jumper])) == [2, 1]
    assert get_group_sizes(
        [a, b, c], [*cooperating([a, b]), *cooperating([b, c]), Link("a", "c", Interaction.COMPETES)]
    ) == [
        2,
        1,
    ]


def test_links_between_agents_become_their_mean():
    a, b, c = create_walker("a"), create_walker("b"), create_walker("c")
    links = [*cooperating([a, b]), Link("a", "c", Interaction.COMPETES, 1), Link("c", "b", Interaction.COMPETES, 3)]
    assert create_planner([a, b, c], links).domain.link_table.tolist() == [[0, -2], [-2, 0]]


def test_each_plan_uses_its_agents_steps_and_meets_its_goal():
    a = create_walker("a", 17)
    b = create_walker("b", -5)
    c = replace(create_walker("c", 4), steps={WALK: 1}, length=(4, 4))
    (solution,) = create_planner([a, c, b], cooperating([a, b, c]), Parameters(redraw=0.02)).solve(seed=1)
    assert {name: get_end_position(plan) for name, plan in solution.plans.items()} == {"a": 17, "b": -5, "c": 4}
    assert solution.plans["c"] == [(WALK, 1)] * 4
    assert all(map(solution.satisfies, "abc"))


@pytest.mark.parametrize(("goal", "steps"), [(0, 0), (8, 1), (17, 2)])
def test_a_length_criterion_gives_the_shortest_plan(goal, steps):
    (solution,) = create_planner(
        [replace(create_walker("a", goal), criteria=[score_arrival, score_arrival, score_arrival, score_brevity])]
    ).solve()
    assert (get_end_position(solution.plans["a"]), len(solution.plans["a"])) == (goal, steps)


def test_alternatives_are_distinct_and_reproducible():
    solutions = create_planner([create_walker("a", 7)]).solve(seed=3, alternatives=4)
    assert [get_end_position(solution.plans["a"]) for solution in solutions] == [7] * 4
    assert len({tuple(solution.plans["a"]) for solution in solutions}) == 4
    assert solutions == create_planner([create_walker("a", 7)]).solve(seed=3, alternatives=4)
    single_plan_agent = replace(create_walker("a", 1), steps={WALK: 1}, length=(1, 1))
    assert len(create_planner([single_plan_agent]).solve(alternatives=3)) == 1


@pytest.mark.parametrize("kind", [list, np.array])
def test_a_satisfying_initial_plan_is_kept(kind):
    initial_plan = [(WALK, -2), (JUMP, 9)]
    assert (
        create_planner([replace(create_walker("a", 7), plan=kind(initial_plan))]).solve()[0].plans["a"] == initial_plan
    )


def test_a_criterion_may_be_a_numba_function():
    @numba.njit
    def score_first_step(plans, goals):
        return 1.0 - np.abs(plans[:, :, 0, 1] - goals[0, 0]) / 20.0

    (solution,) = create_planner([replace(create_walker("a", 6), criteria=[score_first_step])]).solve()
    assert solution.plans["a"][0] == (JUMP, 6)


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda a: replace(a, length=(3, 2)), "length"),
        (lambda a: replace(a, steps={}), "step kinds"),
        (lambda a: replace(a, steps={WALK: 40_000}), "32767"),
        (lambda a: replace(a, plan=[(WALK, 3)]), "out of range"),
        (lambda a: replace(a, plan=[(WALK, 1)] * 5), "0 to 4 steps"),
        (lambda a: create_planner([replace(a, plan=[(WALK, 1, 1)])]), "1 distances"),
        (lambda a: create_planner([a, a]), "distinct names"),
        (lambda a: create_planner([a], [Link("a", "z", Interaction.COMPETES)]), "names z"),
        (lambda a: Link("a", "b", Interaction.COMPETES, -1), "weight"),
        (lambda a: Parameters(mutation=2), "from 0 to 1"),
        (lambda a: create_planner([replace(a, criteria=[])]), "one criterion"),
        (lambda a: create_planner([replace(a, criteria=[lambda plans, goals: np.ones(3)])]).solve(), "shape"),
        (
            lambda a: create_planner(
                [replace(a, criteria=[lambda *arguments: score_arrival(*arguments) * np.nan])]
            ).solve(),
            "not a number",
        ),
    ],
)
def test_invalid_declarations_are_rejected_with_their_cause(invalid_call, message):
    with pytest.raises(ValueError, match=message):
        invalid_call(create_walker("a"))


def test_negotiation_continues_until_the_goal_is_reachable():
    parties = [ConcedingNegotiator(create_walker("a", 56)), Negotiator(create_walker("b", 3))]  # four jumps cover 36
    result = asyncio.run(negotiate(parties, parameters=FAST_PARAMETERS, distances=1))
    assert (result.agreed, result.rounds) == (True, 3)
    assert [get_end_position(party.agreed) for party in parties] == [36, 3]


def test_no_plan_is_applied_if_one_party_refuses():
    parties = [Negotiator(create_walker("a", 56)), Negotiator(create_walker("b", 3))]
    result = asyncio.run(negotiate(parties, parameters=FAST_PARAMETERS, distances=1, rounds=2))
    assert (result.agreed, result.rounds, [party.agreed for party in parties]) == (False, 2, [None, None])


def test_a_later_alternative_is_accepted_in_the_same_round():
    class ThirdOfferNegotiator(Negotiator):
        offer_count = 0

        async def accepts(self, offer):
            self.offer_count += 1
            return self.offer_count == 3

    result = asyncio.run(
        negotiate(
            [ThirdOfferNegotiator(create_walker("a", 5))], parameters=FAST_PARAMETERS, distances=1, alternatives=3
        )
    )
    assert (result.agreed, result.rounds) == (True, 1)
