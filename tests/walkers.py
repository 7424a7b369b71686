"""A toy domain for cevop: agents on a line, each with a target position as its goal."""

from dataclasses import replace

from cevop.agents import Agent
from cevop.negotiation import Negotiator

WALK, JUMP = 0, 1


def score_arrival(plans, goals):
    """Return 1 for each of `plans` that ends at its entry in `goals`, minus 0.01 per unit of distance."""
    return 1.0 - abs(plans[..., 1].sum(axis=2) - goals[:, 0]) / 100.0


def create_walker(name, goal=0):
    """Return an agent called `name` whose target position is `goal`."""
    return Agent(name, {WALK: 2, JUMP: 9}, (0, 4), [score_arrival], [goal])


class ConcedingNegotiator(Negotiator):
    """A negotiator that reduces its goal by 10 whenever it adapts to an offer."""

    async def adapt(self, offer):
        await super().adapt(offer)
        self.agent = replace(self.agent, goal=[self.agent.goal[0] - 10])
