"""Each entry point rejects an invalid value with an error that names the argument and the value."""

import asyncio
import math
from dataclasses import replace

import numpy as np
import pytest

from cevop.coevolution import Coevolution
from cevop.gp.evolution import Evolution, Individual
from cevop.gp.language import ACTION, NUMBER, VECTOR, Language
from cevop.gp.machine import assemble
from cevop.gp.selection import SELECTIONS
from cevop.model import Domain, Interaction, Link, Parameters, Population
from cevop.negotiation import Negotiator, negotiate
from cevop.planner import Planner
from cevop.random import seed_state
from cevop.remedies.archive import Archive
from cevop.remedies.hybrid import Hybrid
from cevop.remedies.novelty import Novelty
from cevop.remedies.optimistic import Optimistic
from cevop.rivalry import Rivalry
from cevop.steady import Steady, Trait
from walkers import WALK, create_walker, score_arrival

AGENT = create_walker("a", 3)
DOMAIN = Domain([Population(name, [(0,)]) for name in "ab"], [], {0: 5}, distances=1)
LANGUAGE = Language(NUMBER, {"x": NUMBER})
FITNESS = np.full((2, 4), 0.5)


def solve_with_score(score):
    return Planner([replace(AGENT, criteria=[lambda plans, goals: np.full(plans.shape[:2], score)])]).solve()


def start_run(loop=Coevolution, **arguments):
    return loop(DOMAIN, Parameters(4), seed_state(1), **arguments)


CASES = {
    "interaction.*'compete'": lambda: Link("a", "b", "compete", 1.0),
    "interaction.*not 0": lambda: Link("a", "b", 0),
    "weight.*nan": lambda: Link("a", "b", Interaction.COMPETES, math.nan),
    "criterion <lambda> holds 37": lambda: solve_with_score(37),
    "criterion <lambda> holds -5": lambda: solve_with_score(-5),
    "criterion <lambda>.*1j": lambda: solve_with_score(1j),
    "steps.*2.5": lambda: replace(AGENT, steps={WALK: 2.5}),
    "length.*not 3": lambda: replace(AGENT, length=3),
    "length.*1.5": lambda: replace(AGENT, length=(1.5, 4)),
    "criteria.*score_arrival": lambda: replace(AGENT, criteria=score_arrival),
    "goal.*inf": lambda: replace(AGENT, goal=[math.inf]),
    "plan.*0.5": lambda: replace(AGENT, plan=[(WALK, 0.5)]),
    "distances.*-1": lambda: Planner([AGENT], distances=-1),
    "links.*'a', 'b'": lambda: Planner([AGENT], [("a", "b")]),
    "alternatives.*0": lambda: Planner([AGENT]).solve(alternatives=0),
    "seed.*-1": lambda: Planner([AGENT]).solve(seed=-1),
    "rounds.*0": lambda: asyncio.run(negotiate([Negotiator(AGENT)], rounds=0)),
    "generations.*nan": lambda: Parameters(generations=math.nan),
    "population.*2.5": lambda: Parameters(population=2.5),
    "names.*'a', 'a'": lambda: replace(DOMAIN, populations=[DOMAIN.populations[0]] * 2),
    "contradicts": lambda: replace(DOMAIN, links=[Link("a", "b", each) for each in Interaction]),
    "initial gene .7, 0": lambda: replace(DOMAIN, populations=[Population("a", [(0,)], {0: (7, 0)})]),
    "state.*not 1": lambda: Coevolution(DOMAIN, Parameters(), 1),
    "pairing.*Novelty": lambda: start_run(pairing=Novelty()),
    "fitness holds 37": lambda: start_run().tell(FITNESS * 74),
    "behaviour.*nan": lambda: start_run().tell(FITNESS, np.full((4, 1), math.nan)),
    "without.*shape .3,": lambda: start_run().tell(FITNESS, without=np.zeros(3)),
    "past_champions.*-1": lambda: start_run(Rivalry, past_champions=-1),
    "fitness.*nan": lambda: start_run(Rivalry).tell(np.full((2, 16), math.nan)),
    "fitness.*shape .16, 2": lambda: start_run(Rivalry).tell(np.zeros((16, 2))),
    "partners.*-1": lambda: Optimistic(-1),
    "first_partners.*0": lambda: Archive(first_partners=0),
    "neighbours.*0": lambda: Novelty(0),
    "lifetime.*not 2": lambda: Hybrid(lifetime=2),
    "usual.*nan": lambda: Steady([Trait(math.nan, 1.0)]),
    "child.*inf": lambda: Steady([Trait(0.0, 1.0)]).tell([math.inf], 1.0),
    "gives.*'number'": lambda: Language("number", {"x": NUMBER}),
    "ACTION needs actions": lambda: Language(ACTION, {"x": NUMBER}),
    "VECTOR.*'x'": lambda: Language(VECTOR, {"x": NUMBER}),
    "constants.*0, 1": lambda: replace(LANGUAGE, constants=(0, 1)),
    "selection.*'nsga2'": lambda: Evolution([LANGUAGE], "nsga2"),
    "largest.*101": lambda: Evolution([LANGUAGE], SELECTIONS["nsga2"], largest=101),
    "deeds has 0": lambda: Evolution([LANGUAGE], SELECTIONS["nsga2"]).tell([Individual(("x",))], np.ones((1, 1)), []),
    "'y' is not a number": lambda: assemble([("+", "x", "y")], [LANGUAGE]),
    "takes 2 arguments": lambda: assemble([("+", "x", "x", "x")], [LANGUAGE]),
}


@pytest.mark.parametrize("expected", CASES)
def test_an_invalid_value_is_rejected_by_name(expected):
    with pytest.raises(ValueError, match=expected):
        CASES[expected]()


def test_a_criterion_is_not_checked_for_agents_that_do_not_use_it():
    goalless = replace(create_walker("b"), goal=(), criteria=[lambda plans, goals: np.ones(plans.shape[:2])])
    (solution,) = Planner([AGENT, goalless], distances=1).solve()
    assert solution.satisfies("a")
