"""The users' classes of one player: which of them apply, and whose hook is called."""

from collections.abc import Callable
from typing import Any

from soccerteam.agents.agent import Agent, GoalKeeper, Player
from soccerteam.agents.roles import ALL_PLAYERS, RoleFilter
from soccerteam.agents.team import Team
from soccerteam.agents.view import View
from soccerteam.world.world_model import Situation

Hook = Callable[..., Any]  # a bound method
DECISION_HOOK_NAMES = [situation.name.lower() for situation in Situation]  # indexed by Situation value
HOME_HOOK_NAME, EVALUATOR_HOOK_NAME = "get_home_position", "evaluate_candidates"
SEARCH_HOOK_NAMES = {"on_ball", "set_play", EVALUATOR_HOOK_NAME}  # those that can read the search's candidates


def list_overridden_hooks(agent_class: type[Agent]) -> list[str]:
    """Return the names of the hooks that `agent_class` overrides."""
    names = (*DECISION_HOOK_NAMES, HOME_HOOK_NAME, EVALUATOR_HOOK_NAME)
    return [name for name in names if getattr(agent_class, name) is not getattr(Agent, name)]


def list_player_classes(team: Team, unum: int, is_goalie: bool) -> list[type[Agent]]:
    """Return the classes of `team` that have hooks and may apply to the player with `unum`, lowest priority first."""
    own_base, other_base = (GoalKeeper, Player) if is_goalie else (Player, GoalKeeper)
    restricted_classes = (
        agent_class
        for agent_class in team.restricted_classes
        if issubclass(agent_class, own_base) or not issubclass(agent_class, other_base)
    )
    return [
        agent_class
        for agent_class in (team.keeper if is_goalie else team.player, *restricted_classes)
        if unum in agent_class.role_filter.unums and list_overridden_hooks(agent_class)
    ]


class PlayerHooks:
    """The overridden hooks of one player's instances, by name."""

    def __init__(self, view: View) -> None:
        self.view = view
        # Highest priority first. The filter is None if it holds for every role and line.
        self.by_name: dict[str, list[tuple[RoleFilter | None, Hook]]] = {}

    def add_class(self, agent_class: type[Agent]) -> None:
        """Create an instance of `agent_class`, whose hooks take priority over those added before."""
        agent, role_filter = agent_class(self.view), agent_class.role_filter
        is_constant = (role_filter.roles, role_filter.lines) == (ALL_PLAYERS.roles, ALL_PLAYERS.lines)
        for name in list_overridden_hooks(agent_class):
            self.by_name.setdefault(name, []).insert(0, (None if is_constant else role_filter, getattr(agent, name)))

    def find_hook(self, name: str) -> Hook | None:
        """Return the hook `name` that applies to the player's current role and line, or None."""
        for role_filter, hook in self.by_name.get(name, ()):
            if role_filter is None or (self.view.line in role_filter.lines and self.view.role in role_filter.roles):
                return hook
        return None
