"""The planner for declared agents."""

from collections.abc import Sequence

import numpy as np

from cevop.agents import NO_STEP, Agent, Criterion, Solution
from cevop.checks import check_instance, check_integer, to_real_array, to_score_array
from cevop.coevolution import Coevolution
from cevop.mapping import PlanEncoding
from cevop.model import Floats, Genes, Link, Parameters
from cevop.random import seed_state
from cevop.remedies.pareto import Pareto

DEFAULT_PARAMETERS = Parameters(redraw=0.01, patience=30)
MAX_RUNS_PER_ALTERNATIVE = 3  # limits the search for a distinct solution


class Planner:
    """Plans for `agents` that interact through `links`. Each step has `distances` integer arguments."""

    def __init__(
        self,
        agents: Sequence[Agent],
        links: Sequence[Link] = (),
        parameters: Parameters = DEFAULT_PARAMETERS,
        distances: int = 2,
    ) -> None:
        check_instance("parameters", parameters, Parameters)
        links = list(links)  # the encoding reads them several times, which would exhaust an iterator
        self._agents, self._parameters = agents, parameters
        self._encoding = PlanEncoding(agents, links, distances)
        self.domain = self._encoding.domain
        self._goals = np.full((len(agents), max(len(agent.goal) for agent in agents)), np.nan)
        for goal, agent in zip(self._goals, agents, strict=True):
            goal[: len(agent.goal)] = agent.goal
        # For each criterion, the indices of the agents that it applies to.
        self._agent_indices = {
            criterion: [index for index, other in enumerate(agents) if criterion in other.criteria]
            for agent in agents
            for criterion in agent.criteria
        }

    def solve(self, seed: int = 0, alternatives: int = 1) -> list[Solution]:
        """Return up to `alternatives` distinct solutions, best first, each from its own random stream of `seed`."""
        check_integer("seed", seed, 0)
        check_integer("alternatives", alternatives, 1)
        results: list[tuple[float, Solution]] = []
        for stream in range(MAX_RUNS_PER_ALTERNATIVE * alternatives):
            run = Coevolution(self.domain, self._parameters, seed_state(seed, stream))
            while not run.finished:
                run.tell(self.fitness(run.ask()))
            solution = self.solution(run.best)
            if all(solution.plans != other.plans for _, other in results):
                results.append((run.best_total, solution))
            if len(results) == alternatives:
                break
        return [solution for _, solution in sorted(results, key=lambda pair: -pair[0])]

    def solve_front(self, seed: int = 0, max_front_size: int = 100) -> list[Solution]:
        """Run Pareto selection from `seed`, and return up to `max_front_size` non-dominated solutions.

        The objectives are those of `score_criteria`. The solutions are in descending order of the first one.
        """
        check_integer("seed", seed, 0)
        run = Coevolution(
            self.domain, self._parameters, seed_state(seed), ranking=Pareto(), max_front_size=max_front_size
        )
        while not run.finished:
            run.tell(criteria=self.score_criteria(run.ask()))
        return [self.solution(candidate) for candidate in run.get_front().candidates]

    def score_criteria(self, candidates: Genes) -> Floats:
        """Return the scores of `candidates` as [population, candidate, criterion], averaged over the agents.

        Criteria are in order of first use by an agent. For a criterion that a population lacks, its score is the mean
        of its other scores, which does not change which of its chromosomes dominate.
        """
        scores = self._evaluate_criteria(self._encoding.decode_plans(candidates))
        tables = []
        for group in self._encoding.groups:
            own = {criterion: scores[criterion][:, group].mean(axis=1) for criterion in self._agents[group[0]].criteria}
            mean_scores: Floats = np.mean(list(own.values()), axis=0)
            columns = dict.fromkeys(scores, mean_scores) | own
            tables.append(np.column_stack(list(columns.values())))
        return np.array(tables)

    def fitness(self, candidates: Genes) -> Floats:
        """Return the fitness of `candidates` as [population, candidate]: the mean of the agents' criterion scores."""
        scores = self._evaluate_criteria(self._encoding.decode_plans(candidates))
        return np.array(
            [
                np.mean([scores[criterion][:, group] for criterion in self._agents[group[0]].criteria], axis=(0, 2))
                for group in self._encoding.groups
            ]
        )

    def solution(self, candidate: Genes) -> Solution:
        """Decode and score one `candidate`."""
        plans = self._encoding.decode_plans(candidate[None])
        scores, indexed_agents = self._evaluate_criteria(plans), list(enumerate(self._agents))
        return Solution(
            {
                agent.name: [tuple(step) for step in plans[0, i].tolist() if step[0] != NO_STEP]
                for i, agent in indexed_agents
            },
            {
                agent.name: [float(scores[criterion][0, i]) for criterion in agent.criteria]
                for i, agent in indexed_agents
            },
        )

    def _evaluate_criteria(self, plans: Genes) -> dict[Criterion, Floats]:
        scores = {}
        for criterion, indices in self._agent_indices.items():
            name = f"the result of the criterion {getattr(criterion, '__name__', criterion)}"
            result = to_real_array(name, criterion(plans, self._goals), plans.shape[:2])
            to_score_array(name, result[:, indices], (len(plans), len(indices)))  # other agents' columns are unused
            scores[criterion] = np.clip(result, 0.0, 1.0)
        return scores
