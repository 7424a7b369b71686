"""The records of a plan, as kernels read them.

A *constellation* is the ball and 22 players. A *primitive strategy* is one `Move`. A *combined strategy* is one
player's moves over all steps. A *plan* is a combined strategy for each of the 22: an offensive half and a
defensive half that were evolved against each other.

Everything is in the plan's frame, where the offensive team attacks towards +x. Players are indexed by slot:
0 to 10 are the offensive team and 11 to 21 the defensive one, each with its goalkeeper first.
"""

from enum import IntEnum
from typing import Annotated

from soccerteam.core.records import Array, Record, as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE

OFFENSIVE_KEEPER, DEFENSIVE_KEEPER = 0, TEAM_SIZE
NO_SLOT = -1


class Strategy(IntEnum):
    """The nine primitive strategies. `primitives.get_anchor` gives the reference point of each one's offset."""

    FOCUS_BALL = 0
    MOVE = 1
    PASS = 2
    CARRY_BALL = 3
    CATCH_BALL = 4
    SHOOT_GOAL = 5
    MOVE_FREE = 6
    GET_BALL = 7
    COVER_CLOSEST = 8


class PlanKind(IntEnum):
    """How a plan is executed."""

    EXPLICIT = 0  # each player executes the stored move: thesis-profile plans and most hand-written ones
    FORMATION = 1  # both complete formations by role, with blended runs: match-profile plans
    # Cluster plans, which rollouts evolve: one team's offsets from its home positions, by role, and the kicks' targets.
    ATTACK = 2
    DEFENCE = 3


CLUSTER_KINDS = (PlanKind.ATTACK, PlanKind.DEFENCE)


class Move(Record):
    """One player's primitive strategy in one step."""

    strategy: Strategy
    offset: complex  # (dx, dy) from the strategy's anchor, in metres
    subject: int = NO_SLOT  # slot of the pass receiver or the covered attacker; NO_SLOT selects the nearest


class Constellation(Record):
    """The positions of the ball and the players (by slot), in metres in the plan's frame."""

    ball: complex
    players: Annotated[Array[complex], PLAYER_COUNT]
    holder: int  # the ball holder's slot, in the offensive team; NO_SLOT after a shot


class Step(Record):
    """One move for each slot, and the resulting constellation."""

    moves: Annotated[Array[Move], PLAYER_COUNT]
    result: Constellation  # positions after the moves; in an ATTACK plan, its ball is the target of the step's kick
    bonus: float  # ATTACK plans only: goals added to the planned kick
    delay: int  # ATTACK plans at a restart only: cycles that the set-up, or the runs before the first kick, last
    extra_mark_range: float  # DEFENCE plans only: metres added to `defence.mark_range`
    extra_power: float  # cluster plans only: added to the dash power of runs, before the stamina limit


class TeamDistribution(Record):
    """teamDistribution: how many of the ten outfield players are in the back, middle and front."""

    back: int
    middle: int
    front: int


class Plan(Record):
    """A start constellation, a range of the knowledge base's steps, and usage statistics."""

    kind: PlanKind
    start: Constellation
    mode: Mode = Mode.PLAY_ON  # PLAY_ON, a restart that the offensive team takes, or PENALTY_READY
    roles: Annotated[Array[int], PLAYER_COUNT]  # 1 to 11 within the team, or 0 for the nearest player
    distribution: TeamDistribution  # the offence's (in a DEFENCE plan, the defence's), or all zero for any
    radius: float  # cluster plans only: metres from `start.ball` within which the plan is selected
    priority: int  # a plan that fits is preferred to every plan with a lower one
    first_step: int  # index into the knowledge base's steps
    step_count: int
    uses: int  # number of executions
    credit: float  # sum of the advantages of those executions, in goals


def derive_plan_kinds(plans: Array[Plan]) -> None:
    """Set `kind` to FORMATION in those EXPLICIT `plans` that have a role in every slot."""
    columns = as_numpy(plans)
    columns["kind"][(columns["kind"] == PlanKind.EXPLICIT) & (columns["roles"] > 0).all(axis=1)] = PlanKind.FORMATION
