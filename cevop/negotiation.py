"""The outer loop of section 4.5 of the CEVOP thesis: plan, adapt and replan until all parties accept."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from cevop.agents import Agent, Plan, Solution
from cevop.checks import check_integer
from cevop.model import Link, Parameters
from cevop.planner import DEFAULT_PARAMETERS, Planner


class Party(Protocol):
    """A `Negotiator`, or a `cevop.agentcom.client.RemoteParty` for one in another process."""

    async def declare(self) -> Agent:
        """Return the agent's current declaration."""

    async def accepts(self, offer: Solution) -> bool:
        """Return whether the agent accepts `offer`."""

    async def adapt(self, offer: Solution) -> None:
        """Update the declaration after `offer` was refused."""

    async def apply(self, agreement: Solution) -> None:
        """Adopt the agent's plan in `agreement`."""


class Negotiator:
    """Negotiates for `agent`. Override `accepts` and `adapt` to customise its policy."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.agreed: Plan | None = None

    async def declare(self) -> Agent:
        """Return the declaration for the next round."""
        return self.agent

    async def accepts(self, offer: Solution) -> bool:
        """Return whether to accept `offer`: by default, if it meets all of the agent's criteria."""
        return offer.satisfies(self.agent.name)

    async def adapt(self, offer: Solution) -> None:
        """Update `agent` after any party has refused `offer`. By default the offered plan seeds the next run."""
        self.agent = replace(self.agent, plan=offer.plans[self.agent.name])

    async def apply(self, agreement: Solution) -> None:
        """Store the agent's plan from `agreement` in `agreed`."""
        self.agreed = agreement.plans[self.agent.name]


@dataclass(frozen=True)
class NegotiationResult:
    """Whether the parties agreed, on which solution, and after how many rounds."""

    agreed: bool
    solution: Solution  # the agreement, or else the last round's best offer
    rounds: int


async def negotiate(
    parties: Sequence[Party],
    links: Sequence[Link] = (),
    parameters: Parameters = DEFAULT_PARAMETERS,
    distances: int = 2,
    *,
    seed: int = 0,
    rounds: int = 20,
    alternatives: int = 1,
) -> NegotiationResult:
    """Run up to `rounds` rounds, each offering up to `alternatives` solutions in order.

    If `parties` accept none unanimously, all adapt to the best one. `links`, `parameters` and `distances` are passed
    to `Planner`.
    """
    check_integer("seed", seed, 0)
    check_integer("rounds", rounds, 1)
    check_integer("alternatives", alternatives, 1)
    links = list(links)  # every round reads them
    for round_number in range(1, rounds + 1):
        planner = Planner(await asyncio.gather(*(party.declare() for party in parties)), links, parameters, distances)
        offers = await asyncio.to_thread(planner.solve, seed * rounds + round_number, alternatives)
        for offer in offers:
            if all(await asyncio.gather(*(party.accepts(offer) for party in parties))):
                await asyncio.gather(*(party.apply(offer) for party in parties))
                return NegotiationResult(True, offer, round_number)
        await asyncio.gather(*(party.adapt(offers[0]) for party in parties))
    return NegotiationResult(False, offers[0], rounds)
