"""The robots as negotiating agents. Each starts with its unobstructed arrival time as deadline, and relaxes it."""

import asyncio
import math
import multiprocessing
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from multiprocessing.connection import Connection

import numpy as np

from cevop.agentcom.client import connect
from cevop.agentcom.server import serve
from cevop.agents import Agent, Solution, cooperating
from cevop.model import Genes, Parameters
from cevop.negotiation import NegotiationResult, Negotiator, Party, negotiate
from examples.warehouse.floor import CART, FORKLIFT, Floor, TransportJob
from examples.warehouse.traffic import DEADLINE, DETOUR, DISTANCE_COUNT, HORIZON_TICKS, WAIT, TrafficSimulator

TYPE_NAMES = {CART: "cart", FORKLIFT: "forklift"}
STEP_RANGES = {CART: {WAIT: 12, DETOUR: 6}, FORKLIFT: {WAIT: 16, DETOUR: 4}}
MAX_PLAN_LENGTH = 5  # steps
CONFLICT_CONCESSION_TICKS = 3


class Robot(Negotiator):
    """A negotiator that relaxes its deadline after each refused offer."""

    async def adapt(self, offer: Solution) -> None:
        """Concede half of the delay in `offer`. On a conflict, concede more and allow a longer plan.

        At the maximum plan length, propose to wait in the start bay until the aisles are empty.
        """
        await super().adapt(offer)
        agent, (conflict_score, deadline_score) = self.agent, offer.scores[self.agent.name]
        concession, max_length = math.ceil((1.0 - deadline_score) * HORIZON_TICKS / 2), agent.length[1]
        if conflict_score < 1.0:
            concession += CONFLICT_CONCESSION_TICKS
            wait_plan = [(WAIT, 0, agent.steps[WAIT], 0)] * (MAX_PLAN_LENGTH - 1)
            agent = (
                replace(agent, length=(0, max_length + 1))
                if max_length < MAX_PLAN_LENGTH
                else replace(agent, plan=wait_plan)
            )
        deadline = min(agent.goal[DEADLINE] + concession, HORIZON_TICKS)  # later conflicts are not simulated
        self.agent = replace(agent, goal=(*agent.goal[:DEADLINE], deadline))


class Fleet:
    """One agent for each of `jobs` on `floor`."""

    def __init__(self, floor: Floor, jobs: Sequence[TransportJob]) -> None:
        self._traffic = TrafficSimulator(floor)
        self.agents = [
            Agent(
                f"{TYPE_NAMES[job.ticks_per_cell]}{index}",
                STEP_RANGES[job.ticks_per_cell],
                (0, 2),
                self._traffic.criteria,
                (*job, floor.get_unobstructed_ticks(job)),
                plan=[],
            )
            for index, job in enumerate(jobs, 1)
        ]

    def negotiate_in_process(self, seed: int) -> NegotiationResult:
        """Negotiate with `seed`, with all robots in this process."""
        return asyncio.run(self._negotiate([Robot(agent) for agent in self.agents], seed))

    def negotiate_over_agentcom(self, seed: int) -> NegotiationResult:
        """Negotiate with `seed`, with one process per robot."""
        context = multiprocessing.get_context("fork")
        receiver, sender = context.Pipe(duplex=False)
        processes, ports = [], []
        try:
            for agent in self.agents:
                processes.append(context.Process(target=lambda agent=agent: asyncio.run(_serve_robot(agent, sender))))
                processes[-1].start()
                ports.append(receiver.recv())
            return asyncio.run(self._negotiate_remotely(ports, seed))
        finally:
            for process in processes:
                process.terminate()
                process.join()

    def simulate_solution(self, solution: Solution) -> tuple[Genes, list[int]]:
        """Return each robot's occupied cells per tick, and its arrival tick, under `solution`."""
        # padded with zero-length waits
        plans = np.zeros((1, len(self.agents), MAX_PLAN_LENGTH, 1 + DISTANCE_COUNT), np.int16)
        for steps, plan in zip(plans[0], solution.plans.values(), strict=True):
            steps[: len(plan)] = np.reshape(plan, (-1, 1 + DISTANCE_COUNT))
        occupancy, arrivals = self._traffic.simulate_plans(plans, np.array([agent.goal for agent in self.agents]))
        return occupancy[0], arrivals[0].tolist()

    async def _negotiate_remotely(self, ports: list[int], seed: int) -> NegotiationResult:
        async with AsyncExitStack() as stack:
            sessions = [connect("127.0.0.1", port, self._traffic.criteria) for port in ports]
            return await self._negotiate([await stack.enter_async_context(session) for session in sessions], seed)

    async def _negotiate(self, robots: Sequence[Party], seed: int) -> NegotiationResult:
        rate = 0.5 / len(robots)  # about one change per chromosome
        alternatives = max(1, 16 // len(robots))  # a small fleet can afford several runs per round
        parameters = Parameters(50, mutation=rate / 4, redraw=rate / 2, tournament=6, patience=200, generations=200)
        return await negotiate(
            robots,
            cooperating(self.agents),
            parameters,
            DISTANCE_COUNT,
            seed=seed,
            rounds=40,
            alternatives=alternatives,
        )


async def _serve_robot(agent: Agent, port_sender: Connection) -> None:
    server = await serve(Robot(agent))
    port_sender.send(server.sockets[0].getsockname()[1])
    await server.serve_forever()
