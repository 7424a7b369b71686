"""The players' hint sources for online evolution. A disabled one is neither imported nor compiled."""

from collections.abc import Callable, Sequence

from soccerteam.agents.team import Team
from soccerteam.core.records import Array
from soccerteam.strategies.state import DecisionState
from soccerteam.world.world_model import WorldModel

Adviser = Callable[[Array[WorldModel], Array[DecisionState]], None]  # adds hints, before the strategies decide


def create_advisers(team: Team, unums: Sequence[int]) -> list[Adviser]:
    """Return the advisers that `team.config.live` enables, for the players in `unums`."""
    live_config = team.config.live
    enabled_advisers: list[Adviser] = []
    if live_config.routes:
        from soccerteam.routes.pathfinder import RouteAdviser

        enabled_advisers.append(RouteAdviser(unums, live_config.route_bonus))
    if live_config.repair:
        from soccerteam.planning.match.repair import PlanRepairer

        enabled_advisers.append(
            PlanRepairer(
                len(unums), team.config.play, team.knowledge, live_config.repair_misfit, live_config.repair_bonus
            )
        )
    return enabled_advisers
