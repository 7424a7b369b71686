"""Ordering a constellation's players by role, so that a plan does not depend on uniform numbers."""

from cevop.jit import kernel
from soccerteam.core.records import as_numpy, new
from soccerteam.game.geometry import norm2
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.plan import Constellation, Plan, PlanKind
from soccerteam.planning.match.context import RolloutContext, update_home_positions

ROLES = [slot % TEAM_SIZE + 1 for slot in range(PLAYER_COUNT)]


def create_role_plan(
    mode: Mode, start: Constellation, distribution: tuple[int, int, int], context: RolloutContext
) -> Plan:
    """Return a plan without steps for `start`, mirrored to ball y >= 0, with its slots in role order.

    `distribution` is (back, middle, front), and is also stored in `context`.
    """
    plan = new(Plan, kind=PlanKind.FORMATION, start=start, mode=mode, roles=ROLES, distribution=distribution)
    if start.ball.imag < 0.0:
        plan.start.ball = start.ball.conjugate()
        as_numpy(plan.start.players)[:] = as_numpy(start.players).conjugate()
    (
        context.decision_state.scratch.distribution_rule.back,
        context.decision_state.scratch.distribution_rule.middle,
        context.decision_state.scratch.distribution_rule.front,
    ) = distribution
    _sort_by_role(plan.start, context)
    plan.start.players[plan.start.holder] = plan.start.ball
    return plan


@kernel
def _sort_by_role(start: Constellation, context: RolloutContext) -> None:
    """Swap pairs of teammates while that reduces their total squared distance from the home positions."""
    update_home_positions(context, start.ball)
    players, home_positions, swapped = start.players, context.home_positions, True
    while swapped:
        swapped = False
        for a in range(PLAYER_COUNT):
            for b in range(a + 1, (a // TEAM_SIZE + 1) * TEAM_SIZE if a % TEAM_SIZE else 0):
                current_cost = norm2(players[a] - home_positions[a]) + norm2(players[b] - home_positions[b])
                if norm2(players[b] - home_positions[a]) + norm2(players[a] - home_positions[b]) < current_cost - 1e-6:
                    players[a], players[b], swapped = players[b], players[a], True
                    start.holder = b if start.holder == a else a if start.holder == b else start.holder
