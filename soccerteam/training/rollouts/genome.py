"""The genes of a cluster's four populations, and their conversion to an attacking and a defending plan.

Distances are in decimetres. A player's offset in a step is the sum of its line's genes, its own, and the changes so
far. Rollouts show the effect of moving a whole line long before that of one player, so the lines' genes vary most.
"""

from enum import IntEnum
from typing import Any

import msgspec
import numpy as np
import numpy.typing as npt

from cevop.model import Domain, Genes, Interaction, Link, Population
from soccerteam.agents.coach import Coach
from soccerteam.agents.config import TeamConfig
from soccerteam.core.records import allocate, as_numpy, assign, new
from soccerteam.formation.config import FormationConfig
from soccerteam.formation.distribution import (
    DistributionRule,
    DistributionRuleList,
    find_active_rule,
    set_distribution_rules,
)
from soccerteam.formation.home_position import get_line_index, get_rank_in_line
from soccerteam.game.geometry import limit_length
from soccerteam.game.modes import LEFT, Mode
from soccerteam.game.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE, THEIR_GOAL
from soccerteam.knowledge.plan import CLUSTER_KINDS, Plan, Step, Strategy
from soccerteam.training.rollouts.clusters import Cluster
from soccerteam.world.world_model import WorldModel

Steps = npt.NDArray[Any]  # of `Step`, as [candidate, step]


class GeneKind(IntEnum):
    """What a gene's two distances mean."""

    LINE = 0  # (dx, dy) of a whole line
    SHAPE = 1  # (dx, dy) of one end of a line, and minus that of the other end: its slant and width
    RUN = 2  # (dx, dy) of one player
    CHANGE = 3  # (dx, dy) of a line, added from a later step on
    KICK = 4  # (dx, dy) from the previous kick's target to this one's
    NO_KICK = 5  # the same where the ball holder chooses freely
    TIMING = 6  # the logarithm of the kick's bonus, and the step's delay
    EFFORT = 7  # the extra marking range, and the extra dash power
    GOALIE = 8  # (dx, dy) from the goalie's guard point


OFFENCE, DEFENCE = TEAMS = 0, 1
POPULATION_NAMES = ("offensive_players", "offensive_keeper", "defensive_players", "defensive_keeper")
LINKS = [
    Link(first, second, Interaction.COOPERATES if i // 2 == j // 2 else Interaction.COMPETES)
    for i, first in enumerate(POPULATION_NAMES)
    for j, second in enumerate(POPULATION_NAMES[:i])
]
KICK_COUNT = 3  # the thesis's three steps; at our restart, a set-up precedes them
OUTFIELD_COUNT, LINE_COUNT = TEAM_SIZE - 1, 3
GENE_UNIT, POWER_UNIT = 0.1, 0.5  # metres, and dash power
RANGE_SIGMAS = 8  # a gene's range, in standard deviations of the search
# Standard deviations by team and GeneKind. Defenders depend on each other more; at a restart there is time to go far.
OPEN_PLAY_SIGMAS = (40, 30, 15, 15, 60, 60, 10, 25, 6), (25, 20, 10, 8, 0, 0, 0, 25, 6)
RESTART_SIGMAS = (70, 50, 30, 30, 60, 60, 10, 30, 6), (40, 30, 15, 18, 0, 0, 0, 35, 6)
DEFENCE_KIND_OFFSET = len(GeneKind)  # added to a defender's gene kinds, which have their own ranges
KICK_KINDS = [int(GeneKind.KICK), int(GeneKind.NO_KICK)]
INITIAL_KICK_LENGTH = 13.0  # metres
KICK_AIM = THEIR_GOAL - 8.0  # the initial kicks lead towards this point
MAX_TARGET_X, MAX_TARGET_Y = HALF_LENGTH - 2.0, HALF_WIDTH - 2.0  # metres
OPEN_PLAY_BONUS, RESTART_BONUS, MAX_BONUS = 0.02, 0.05, 0.5  # goals; the first two are for a timing gene of 0
BONUS_LOG_RATE = 0.08  # per unit of the timing gene
# Of the set-up, and of the runs before the first kick: cycles for a timing gene of 0, and cycles per unit of it.
DELAYS, DELAY_RATES, MAX_DELAY = np.array([26, 3]), np.array([0.8, 0.3]), 50
MAX_EXTRA_POWER = 40.0


class PlanGenome:
    """The search space of `cluster`, for a team with `config`. `plans` has the headers of its two plans."""

    def __init__(self, cluster: Cluster, config: TeamConfig) -> None:
        self._is_restart, self._default_delays = cluster.mode != Mode.PLAY_ON, (config.play.set_plays.wait_cycles, 0)
        self.plans, self._role_weights = allocate(Plan, len(TEAMS)), list[npt.NDArray[np.float64]]()
        populations = []
        for team, plan in zip(TEAMS, self.plans, strict=True):
            rule = _fill_plan(plan, cluster, team, config)
            self._role_weights.append(_compute_role_weights(config.play.formation, rule, int(plan.step_count)))
            kinds = [GeneKind.LINE] * LINE_COUNT + [GeneKind.SHAPE] * LINE_COUNT + [GeneKind.RUN] * OUTFIELD_COUNT
            kinds += [GeneKind.CHANGE] * LINE_COUNT * (plan.step_count - 1) + [GeneKind.EFFORT]
            loci, initial = [[kind + team * DEFENCE_KIND_OFFSET] for kind in kinds], {}
            if team == OFFENCE:
                initial = dict(enumerate(_create_initial_kicks(cluster.start.ball), len(loci)))
                loci += [KICK_KINDS] * KICK_COUNT + [[int(GeneKind.TIMING)]] * plan.step_count
            populations.append(Population(POPULATION_NAMES[2 * team], loci, initial))
            goalie_loci = [[GeneKind.GOALIE + team * DEFENCE_KIND_OFFSET]]
            populations.append(Population(POPULATION_NAMES[2 * team + 1], goalie_loci))
        sigmas = np.ravel(RESTART_SIGMAS if self._is_restart else OPEN_PLAY_SIGMAS)
        self.domain = Domain(populations, LINKS, dict(enumerate((RANGE_SIGMAS * sigmas).tolist())))

    def create_empty_candidate(self) -> Genes:
        """Return the candidate whose plans give no instruction, and take a restart when the default rules would."""
        candidate = self.domain.allocate_candidates()
        candidate[:, 0] = [kinds[-1] for population in self.domain.populations for kinds in population.loci]
        timing_loci = np.flatnonzero(candidate[:, 0] == GeneKind.TIMING)[:2]
        candidate[timing_loci, 2] = np.rint((self._default_delays - DELAYS) / DELAY_RATES)
        return candidate

    def decode_steps(self, candidates: Genes, team: int) -> Steps:
        """Return the steps of each of `candidates` for `team`. Of each step's result, only the ball is set."""
        plan, role_weights = self.plans[team], self._role_weights[team]
        genes, goalie_genes = (candidates[:, loci] for loci in self.domain.parts[2 * team : 2 * team + 2])
        effort_locus = len(role_weights)
        steps = as_numpy(allocate(Step, len(candidates) * plan.step_count)).reshape(len(candidates), -1)
        steps["moves"]["strategy"] = Strategy.MOVE  # with no offset: the other team has no instruction
        moves = steps["moves"][..., team * TEAM_SIZE : (team + 1) * TEAM_SIZE]
        offsets = np.einsum("cl,lsr->csr", _to_vectors(genes[:, :effort_locus]), role_weights)
        moves["offset"][..., 1:] = offsets.round(2)
        moves["strategy"][..., 1:] = Strategy.MOVE_FREE if team == OFFENCE else Strategy.COVER_CLOSEST
        moves["offset"][..., 0], moves["strategy"][..., 0] = _to_vectors(goalie_genes).round(2), Strategy.FOCUS_BALL
        if team == DEFENCE:
            steps["extra_mark_range"] = (genes[:, effort_locus, 1, None] * GENE_UNIT).round(2)
        steps["extra_power"] = (genes[:, effort_locus, 2, None] * POWER_UNIT).clip(-MAX_EXTRA_POWER, MAX_EXTRA_POWER)
        steps["result"]["ball"] = plan.start.ball
        if team == OFFENCE:
            kick_genes, timing_genes = np.split(genes[:, effort_locus + 1 :], [KICK_COUNT], axis=1)
            self._decode_kicks(kick_genes, timing_genes, steps)
        return steps

    def _decode_kicks(self, kick_genes: Genes, timing_genes: Genes, steps: Steps) -> None:
        targets = self.plans[OFFENCE].start.ball + _to_vectors(kick_genes).cumsum(axis=1)
        targets = targets.real.clip(-MAX_TARGET_X, MAX_TARGET_X) + 1j * targets.imag.clip(-MAX_TARGET_Y, MAX_TARGET_Y)
        steps["result"]["ball"][:, -KICK_COUNT:] = targets.round(2)
        bonus = RESTART_BONUS if self._is_restart else OPEN_PLAY_BONUS
        bonuses = np.minimum(bonus * np.exp(BONUS_LOG_RATE * timing_genes[:, -KICK_COUNT:, 1]), MAX_BONUS)
        steps["bonus"][:, -KICK_COUNT:] = bonuses.round(5) * (kick_genes[..., 0] == GeneKind.KICK)
        if self._is_restart:
            steps["delay"][:, :2] = np.rint(DELAYS + DELAY_RATES * timing_genes[:, :2, 2]).clip(0, MAX_DELAY)


def _to_vectors(genes: Genes) -> npt.NDArray[np.complex128]:
    return np.asarray((genes[..., 1] + 1j * genes[..., 2]) * GENE_UNIT, np.complex128)


def _create_initial_kicks(ball: complex) -> list[tuple[int, int, int]]:
    kicks = []
    for _ in range(KICK_COUNT):
        kick = limit_length(KICK_AIM - ball, INITIAL_KICK_LENGTH)
        kicks.append((int(GeneKind.KICK), round(kick.real / GENE_UNIT), round(kick.imag / GENE_UNIT)))
        ball += kick
    return kicks


def _compute_role_weights(
    formation: FormationConfig, rule: DistributionRule, step_count: int
) -> npt.NDArray[np.float64]:
    """Return the weight of each LINE, SHAPE, RUN and CHANGE gene in each offset, as [locus, step, outfield role]."""
    record, roles = new(FormationConfig, **msgspec.structs.asdict(formation)), range(1, TEAM_SIZE)
    ranks, counts = np.transpose([get_rank_in_line(record, rule, role) for role in roles])
    is_in_line = np.arange(LINE_COUNT)[:, None] == [get_line_index(rule, role) for role in roles]
    lateral_positions = (2 * ranks - counts + 1) / np.maximum(1, counts - 1)  # from -1 to 1
    first = np.concatenate([is_in_line, is_in_line * lateral_positions, np.eye(OUTFIELD_COUNT)])
    applies = np.arange(step_count)[:, None, None, None] <= np.arange(step_count)[:, None]  # [from step, 1, step, 1]
    return np.concatenate([first[:, None] * applies[0], *(is_in_line[:, None] * applies[1:])])


def _fill_plan(plan: Plan, cluster: Cluster, team: int, config: TeamConfig) -> DistributionRule:
    """Fill `plan` for `team` in `cluster`. Return its distribution: the one that the coach advises at a tied score."""
    rules, world = new(DistributionRuleList), new(WorldModel, mode=cluster.mode, attacking=team == OFFENCE)
    world.intercept_table.next_touch_pos = cluster.start.ball * (1 if team == OFFENCE else -1)
    set_distribution_rules(rules, Coach(config.coach.rules, LEFT).advise(0))
    active_rule = find_active_rule(world, rules)
    sizes = {name: getattr(active_rule, name) for name in ("back", "middle", "front")}
    assign(plan, {"kind": CLUSTER_KINDS[team], "mode": cluster.mode, "radius": cluster.radius, "distribution": sizes})
    plan.start, plan.step_count = cluster.start, KICK_COUNT + (cluster.mode != Mode.PLAY_ON and team == OFFENCE)
    return new(DistributionRule, **sizes)
