"""The four populations, and the decoding of their genes into moves.

A player has one gene per step. The offensive players' chromosome has one more per step, the *ball gene*, which replaces
the ball holder's own gene. The holder depends on the earlier passes, so a pass stored with a fixed player would be
invalid in most candidates.

A candidate's loci are ordered by slot, then by step, with the ball genes after the offensive players.
"""

from collections.abc import Sequence

import msgspec

from cevop.jit import kernel
from cevop.model import Domain, Genes, Interaction, Link, Population
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.plan import DEFENSIVE_KEEPER, NO_SLOT, Step, Strategy
from soccerteam.planning.problem import PlanningProblem
from soccerteam.planning.settings import PlannerSettings

POPULATIONS = ("offensive_keeper", "offensive_players", "defensive_keeper", "defensive_players")
COOPERATIVE_LINKS = (
    Link("offensive_keeper", "offensive_players", Interaction.COOPERATES),
    Link("defensive_keeper", "defensive_players", Interaction.COOPERATES),
)
COMPETITIVE_LINKS = (
    Link("offensive_players", "defensive_players", Interaction.COMPETES),
    Link("offensive_players", "defensive_keeper", Interaction.COMPETES),
    Link("defensive_players", "offensive_keeper", Interaction.COMPETES),
)

BALL_STRATEGIES = (Strategy.MOVE, Strategy.PASS, Strategy.CARRY_BALL)
OFFENSIVE_KEEPER_STRATEGIES = (Strategy.FOCUS_BALL, Strategy.MOVE)
ATTACKER_STRATEGIES = (Strategy.MOVE, Strategy.MOVE_FREE)
DEFENSIVE_KEEPER_STRATEGIES = (Strategy.FOCUS_BALL, Strategy.MOVE, Strategy.CATCH_BALL)
DEFENDER_STRATEGIES = (Strategy.MOVE, Strategy.GET_BALL, Strategy.COVER_CLOSEST)


def build_domain(settings: PlannerSettings) -> Domain:
    """Return the thesis profile's populations, links and gene ranges for `settings`."""
    step_count, outfield_locus_count = settings.steps, (TEAM_SIZE - 1) * settings.steps
    # nothing can follow a shot
    ball_genes = [BALL_STRATEGIES] * (step_count - 1) + [(*BALL_STRATEGIES, Strategy.SHOOT_GOAL)]
    loci: list[Sequence[Sequence[int]]] = [
        [OFFENSIVE_KEEPER_STRATEGIES] * step_count,
        [*[ATTACKER_STRATEGIES] * outfield_locus_count, *ball_genes],
        [DEFENSIVE_KEEPER_STRATEGIES] * step_count,
        [DEFENDER_STRATEGIES] * outfield_locus_count,
    ]
    return Domain(
        populations=[Population(*pair) for pair in zip(POPULATIONS, loci, strict=True)],
        links=COOPERATIVE_LINKS + COMPETITIVE_LINKS if settings.share_with_rivals else COOPERATIVE_LINKS,
        ranges=compute_grid_ranges(settings),
    )


def compute_grid_ranges(settings: PlannerSettings) -> dict[int, int]:
    """Return the maximum |dx| and |dy| of each strategy in `settings`, in grid units."""
    ranges_in_metres = msgspec.to_builtins(settings.ranges)
    return {strategy: int(ranges_in_metres[strategy.name.lower()] / settings.grid) for strategy in Strategy}


@kernel
def decode_step(
    candidates: Genes, row: int, step_index: int, holder: int, problem: PlanningProblem, step: Step
) -> None:
    """Write to `step` the moves of candidate `row` at `step_index`. The slot `holder` uses the ball gene."""
    for slot in range(PLAYER_COUNT):
        block_index = TEAM_SIZE if slot == holder else slot + (slot >= TEAM_SIZE)
        locus = block_index * problem.step_count + step_index
        move = step.moves[slot]
        move.strategy, move.subject = candidates[row, locus, 0], NO_SLOT
        move.offset = complex(candidates[row, locus, 1] * problem.grid, candidates[row, locus, 2] * problem.grid)
        if move.strategy == Strategy.SHOOT_GOAL:  # a shot is aimed at the goal line
            move.offset = complex(0.0, move.offset.imag)
        # inactive in a shoot-out
        if problem.mode == Mode.PENALTY_READY and slot != holder and slot != DEFENSIVE_KEEPER:
            move.strategy, move.offset = Strategy.MOVE, 0.0j
