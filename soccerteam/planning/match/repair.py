"""Plan repair: if no stored plan is near enough, the next ball holder evolves the nearest one during the match."""

import math
from typing import NamedTuple

import numpy as np

from cevop.jit import kernel
from cevop.model import Domain, Population
from cevop.random import seed_state
from soccerteam.core.records import Array, Record, allocate, as_numpy, assign, new
from soccerteam.formation.distribution import DistributionRule
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.kb_file import PLANS_DIRECTORY
from soccerteam.knowledge.lookup import NO_PLAN, IndexCell, compute_distance, get_cell
from soccerteam.knowledge.plan import Constellation, Plan, Strategy
from soccerteam.planning.match.context import create_context
from soccerteam.planning.match.planner import BALL_STRATEGIES, OFFENCE, MatchPlanner, PlanSearch
from soccerteam.planning.match.positioning import OUTFIELD_COUNT
from soccerteam.planning.match.roles import create_role_plan
from soccerteam.planning.match.rollout import ALL_SLOTS_MASK
from soccerteam.planning.problem import create_problem
from soccerteam.planning.settings import load_settings
from soccerteam.strategies.config import PlayConfig
from soccerteam.strategies.hints import HintKind, HintList, add_hint
from soccerteam.strategies.plans.selection import find_leader
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel, get_role

MAX_BALL_DRIFT = 3.0  # metres; the search restarts if the next touch moves farther


class RepairRequest(Record):
    """Whether one player's nearest stored plan needs repair, and the input of that repair."""

    is_needed: bool
    observed: Constellation  # the constellation in the player's world model
    nearest_plan: int = NO_PLAN  # index into the knowledge base's plans


class _ActiveRepair(NamedTuple):
    search: PlanSearch
    ball: complex
    end_cycle: int  # the cycle in which the generation budget is exhausted


class PlanRepairer:
    """Runs plan repair for `player_count` players, at one generation per player per cycle.

    Repair starts if the nearest plan is over `max_distance` metres away. Its kick becomes a hint with `bonus` goals.
    """

    def __init__(
        self, player_count: int, play_config: PlayConfig, knowledge: KnowledgeBase, max_distance: float, bonus: float
    ) -> None:
        self._settings = load_settings("match", PLANS_DIRECTORY / "repair.yaml")
        assert self._settings.match is not None
        self._planner, self._knowledge = MatchPlanner(self._settings, play_config), knowledge
        self._contexts = [create_context(play_config, self._settings.match, new(Plan)) for _ in range(player_count)]
        self._requests, self._max_distance = allocate(RepairRequest, player_count), max_distance
        self._bonus = bonus
        self._is_needed = as_numpy(self._requests)["is_needed"]
        self._active_repairs: dict[int, _ActiveRepair] = {}
        # Warm up, so that no kernel is first loaded during a match.
        self._start_search(0, new(DistributionRule), 0, 0).run_generation()
        add_hint(new(HintList), HintKind.PASS.value, 0j, bonus)

    def __call__(self, worlds: Array[WorldModel], decision_states: Array[DecisionState]) -> None:
        _update_requests(worlds, self._requests, self._knowledge.plans, self._knowledge.index, self._max_distance)
        for player_index in self._is_needed.nonzero()[0].tolist():
            self._advance_repair(player_index, worlds[player_index], decision_states[player_index])

    def _advance_repair(self, player_index: int, world: WorldModel, decision_state: DecisionState) -> None:
        repair = self._active_repairs.get(player_index)
        ball = complex(self._requests[player_index].observed.ball)
        cycle = int(world.cycle)
        if not repair or abs(repair.ball - ball) > MAX_BALL_DRIFT or cycle >= repair.end_cycle:
            end_cycle = cycle + self._settings.evolution.generations
            repair = self._active_repairs[player_index] = _ActiveRepair(
                self._start_search(
                    player_index, decision_state.scratch.distribution_rule, world.intercept_table.self_step, cycle
                ),
                ball,
                end_cycle,
            )
        repair.search.run_generation()
        if world.kickable:
            _add_champion_hint(repair, decision_state.hints, self._bonus)

    def _start_search(
        self, player_index: int, distribution_rule: DistributionRule, cycles_to_touch: int, seed: int
    ) -> PlanSearch:
        request, context = self._requests[player_index], self._contexts[player_index]
        plan = create_role_plan(
            Mode.PLAY_ON,
            request.observed,
            (distribution_rule.back, distribution_rule.middle, distribution_rule.front),
            context,
        )
        assign(
            context,
            {
                "match_settings": {"first_run": context.match_settings.speed * cycles_to_touch},
                "first_receivers": ALL_SLOTS_MASK,
            },
        )
        loci = [*[(Strategy.FOCUS_BALL,)] * OUTFIELD_COUNT, *[BALL_STRATEGIES] * self._settings.steps]
        attackers = Population(OFFENCE, loci, self._encode_ball_genes(request.nearest_plan))
        default_domain = self._planner.domain
        domain = Domain([attackers, default_domain.populations[1]], [], default_domain.ranges)
        problem = create_problem(self._settings, Mode.PLAY_ON, plan.start)
        return self._planner.create_search(domain, problem, context, seed_state(seed))

    def _encode_ball_genes(self, plan_index: int) -> dict[int, tuple[int, int, int]]:
        """Return the kicks of plan `plan_index` as genes by locus, mirrored like the constellation to ball y >= 0."""
        if plan_index == NO_PLAN:
            return {}
        plan, genes, ranges = self._knowledge.plans[plan_index], {}, self._planner.domain.ranges
        before, mirror = plan.start, math.copysign(1.0, plan.start.ball.imag)
        for step_index, step in enumerate(
            self._knowledge.steps[plan.first_step :][: min(plan.step_count, self._settings.steps)]
        ):
            strategy = int(Strategy.PASS if step.bonus > 0.0 else step.moves[before.holder].strategy)
            displacement = (step.result.ball - before.ball) / self._settings.grid
            strategy = strategy if strategy in BALL_STRATEGIES else int(Strategy.MOVE)
            dx, dy = np.clip(
                [displacement.real, displacement.imag * mirror], -ranges[strategy], ranges[strategy]
            ).round()
            genes[OUTFIELD_COUNT + step_index], before = (strategy, int(dx), int(dy)), step.result
        return genes


def _add_champion_hint(repair: _ActiveRepair, hints: HintList, bonus: float) -> None:
    """Add the champion's first pass or dribble to `hints`. The on-ball search already generates every shot."""
    champion = repair.search.roll_out_champion()
    rollout_step, holder = champion.rollout_steps[0], champion.problem.start.holder
    strategy, target = rollout_step.step.moves[holder].strategy, rollout_step.step.result.ball
    if rollout_step.evaluation.plan_length > 0 and strategy != Strategy.SHOOT_GOAL:
        hint_kind = HintKind.PASS if strategy == Strategy.PASS else HintKind.DRIBBLE
        add_hint(hints, hint_kind.value, target.conjugate() if repair.ball.imag < 0.0 else target, bonus)


@kernel
def _update_requests(
    worlds: Array[WorldModel],
    requests: Array[RepairRequest],
    plans: Array[Plan],
    index: Array[IndexCell],
    max_distance: float,
) -> None:
    for i in range(len(worlds)):
        world, request = worlds[i], requests[i]
        is_attacking = world.mode == Mode.PLAY_ON and world.attacking and not world.me.goalie
        request.is_needed = (
            is_attacking
            and find_leader(world) == world.me.index
            and _find_nearest_plan(world, request, plans, index) > max_distance
        )


@kernel
def _find_nearest_plan(world: WorldModel, request: RepairRequest, plans: Array[Plan], index: Array[IndexCell]) -> float:
    """Fill in the constellation and nearest plan of `request`, and return that plan's distance in metres."""
    observed, min_distance = request.observed, math.inf
    observed.ball = world.intercept_table.next_touch_pos
    observed.holder = get_role(world, world.me.index)
    request.nearest_plan = NO_PLAN
    for slot in range(PLAYER_COUNT):
        observed.players[slot] = world.players[slot].pos
    for keeper_index, slot in ((world.our_goalie_index, 0), (world.their_goalie_index, TEAM_SIZE)):
        observed.players[keeper_index], observed.players[slot] = observed.players[slot], observed.players[keeper_index]
    for plan_index in get_cell(index, world.mode, observed.ball).plans:
        for mirror in (1.0, -1.0):
            distance = (
                math.inf if plan_index == NO_PLAN else compute_distance(plans[plan_index].start, observed, mirror)
            )
            if distance < min_distance:
                request.nearest_plan, min_distance = plan_index, distance
    return min_distance
