"""The mapping from agents to populations (table 4.3 of the CEVOP thesis), and from candidates back to plans.

Homogeneous agents that co-operate share a chromosome. Each agent has one locus per step of its maximum plan length.
Loci beyond its minimum length may hold a blank gene, so ordinary crossover varies the plan length.
"""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from cevop.agents import NO_STEP, Agent
from cevop.checks import check_instance, check_integer
from cevop.jit import kernel
from cevop.model import Domain, Genes, Integers, Interaction, Link, Population

BLANK = 0  # the gene kind that encodes no step


class PlanEncoding:
    """The genetic encoding of the plans of `agents`, with `distances` integer arguments per step."""

    def __init__(self, agents: Sequence[Agent], links: Sequence[Link], distances: int) -> None:
        _check_arguments(agents, links, distances)
        self.groups = _group_agents(agents, links)  # the agent indices of each population
        # Agents may give one step kind different ranges, so a gene kind identifies a (step kind, range) pair.
        kind_ranges = [(NO_STEP, 0), *dict.fromkeys(pair for agent in agents for pair in agent.steps.items())]
        self._step_kinds = np.array([kind for kind, _ in kind_ranges], np.int64)
        self._locus_agents = np.array(
            [member for group in self.groups for member in group for _ in range(agents[member].length[1])]
        )
        self._shape = len(agents), max(agent.length[1] for agent in agents), 1 + distances
        teams = [[agents[index] for index in group] for group in self.groups]
        self.domain = Domain(
            [_build_population(team, kind_ranges, distances) for team in teams],
            [link for pair in combinations(teams, 2) if (link := _merge_links(*pair, links))],
            {gene_kind: limit for gene_kind, (_, limit) in enumerate(kind_ranges)},
            distances,
        )

    def decode_plans(self, candidates: Genes) -> Genes:
        """Return the plans of `candidates` as [candidate, agent, step, field], the layout that criteria receive."""
        plans = np.zeros((len(candidates), *self._shape), np.int16)
        plans[..., 0] = NO_STEP
        _decode_candidates(candidates, self._locus_agents, self._step_kinds, plans)
        return plans


@kernel
def _decode_candidates(candidates: Genes, locus_agents: Integers, step_kinds: Integers, plans: Genes) -> None:
    for row in range(len(candidates)):
        step = 0
        for locus, agent in enumerate(locus_agents):
            if locus > 0 and locus_agents[locus - 1] != agent:
                step = 0
            if candidates[row, locus, 0] != BLANK:
                plans[row, agent, step, 0] = step_kinds[candidates[row, locus, 0]]
                for field in range(1, candidates.shape[2]):
                    plans[row, agent, step, field] = candidates[row, locus, field]
                step += 1


def _check_arguments(agents: Sequence[Agent], links: Sequence[Link], distances: int) -> None:
    check_integer("distances", distances, 0)
    for agent in agents:
        check_instance("each of agents", agent, Agent)
    for link in links:
        check_instance("each of links", link, Link)
    names = {agent.name for agent in agents}
    if not agents or len(names) < len(agents):
        raise ValueError(f"agents must have one or more distinct names, not {[agent.name for agent in agents]}")
    if unknown := {name for link in links for name in (link.first, link.second)} - names:
        raise ValueError(f"a link names {min(unknown)}, which is not among the agents")
    for agent in agents:
        if not agent.criteria:
            raise ValueError(f"{agent.name} needs at least one criterion")
        if agent.plan is not None and any(len(step) != 1 + distances for step in agent.plan):
            raise ValueError(
                f"each step in {agent.name}'s plan must be a kind and {distances} distances, not {agent.plan}"
            )


def _group_agents(agents: Sequence[Agent], links: Sequence[Link]) -> list[list[int]]:
    """Group homogeneous agents along co-operation links, unless two competitors would share a chromosome."""
    indices = {agent.name: index for index, agent in enumerate(agents)}
    endpoints = [({indices[link.first], indices[link.second]}, link.interaction) for link in links]
    competing_pairs = [pair for pair, interaction in endpoints if interaction == Interaction.COMPETES]
    group_of = [frozenset([index]) for index in range(len(agents))]
    for (first, second), _ in endpoints:
        merged = group_of[first] | group_of[second]
        if agents[first].is_homogeneous_with(agents[second]) and not any(pair <= merged for pair in competing_pairs):
            for member in merged:
                group_of[member] = merged
    return [sorted(group) for group in dict.fromkeys(group_of)]


def _build_population(team: Sequence[Agent], kind_ranges: list[tuple[int, int]], distances: int) -> Population:
    loci: list[list[int]] = []
    initial: dict[int, tuple[int, ...]] = {}
    for agent in team:
        kinds = {kind: kind_ranges.index((kind, limit)) for kind, limit in agent.steps.items()}
        (min_length, max_length) = agent.length
        if agent.plan is not None:
            genes = [(kinds[kind], *step_distances) for kind, *step_distances in agent.plan]
            initial |= dict(enumerate(genes + [(BLANK, *[0] * distances)] * (max_length - len(genes)), len(loci)))
        loci += [[*kinds.values()]] * min_length + [[*kinds.values(), *[BLANK] * len(kinds)]] * (
            max_length - min_length
        )
    return Population(team[0].name, loci, initial)


def _merge_links(team: Sequence[Agent], other_team: Sequence[Agent], links: Sequence[Link]) -> Link | None:
    """Return the mean of the links between two teams' agents, counting competition as negative; None if it is 0."""
    team_names, other_names = {agent.name for agent in team}, {agent.name for agent in other_team}
    endpoints = ((link, {link.first, link.second}) for link in links)
    mean = fmean(
        [link.interaction * link.weight for link, names in endpoints if names & team_names and names & other_names]
        or [0.0]
    )
    return Link(team[0].name, other_team[0].name, Interaction(int(np.sign(mean))), abs(mean)) if mean else None
