"""The definition of a team: its name, configuration, plans and agent classes."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from soccerteam.agents.agent import Agent, GoalKeeper, Player
from soccerteam.agents.coach import Coach
from soccerteam.agents.config import TeamConfig, load_config
from soccerteam.agents.roles import ALL_PLAYERS
from soccerteam.core.errors import UserError
from soccerteam.core.imports import import_object
from soccerteam.core.records import Array
from soccerteam.formation.config import FormationConfig
from soccerteam.formation.formation_set import create_tables
from soccerteam.formation.formation_table import FormationTable
from soccerteam.formation.learned_offsets import read_offsets_or_zero, resolve_offsets
from soccerteam.formation.offset_field import OffsetField
from soccerteam.knowledge import kb_file, yaml_reader
from soccerteam.knowledge.base import KnowledgeBase, join_knowledge_bases
from soccerteam.knowledge.limits import validate_knowledge_base
from soccerteam.knowledge.metadata import read_metadata
from soccerteam.protocol.messages import TEAM_NAME_PATTERN
from soccerteam.strategies.plans.blending import blend_plans

SHIPPED_PLANS_NAME = "shipped"


@dataclass(frozen=True)
class Team:
    """Everything from which a team's agents are created. With `baseline`, they use the baseline strategy."""

    name: str = "SoccerTeam"
    config: TeamConfig = field(default_factory=load_config)
    knowledge: KnowledgeBase = field(default_factory=KnowledgeBase)
    player: type[Agent] = Player
    keeper: type[Agent] = GoalKeeper
    coach: type[Coach] | None = Coach
    baseline: bool = False
    trace_directory: Path | None = None  # where each UDP agent writes its trace
    full_trace: bool = True  # if false, only the plan, distribution and intent are recorded
    offset_noise: OffsetField | None = None  # exploration noise in training; each entry applies for one interval
    restricted_classes: tuple[type[Agent], ...] = ()  # each for some unums, roles or lines; later ones take priority

    def __post_init__(self) -> None:
        if not TEAM_NAME_PATTERN.fullmatch(self.name):
            raise UserError(f"the team name {self.name!r} must be 1 to 15 letters, digits, - or _")

    @cached_property
    def offsets(self) -> OffsetField:
        """The formation's learned offsets."""
        assert not isinstance(self.config.learned_offsets, str)
        return resolve_offsets(self.config.learned_offsets, self.knowledge)

    @cached_property
    def offset_fields(self) -> OffsetField:
        """The learned offsets plus the plans' offsets from the formation that they were planned with.

        There is one field for each entry of `offset_noise`; without noise there is one, or none if it is all zero.
        """
        play = self.config.play
        plan_formation = read_metadata(self.knowledge, "play.formation", FormationConfig) or play.formation
        plan_offsets = blend_plans(
            self.knowledge, plan_formation, read_offsets_or_zero(self.knowledge), play.plans.blend_radius
        )
        fields = (self.offsets + plan_offsets)[None]
        if self.offset_noise is not None:
            return fields + self.offset_noise
        return fields if fields.any() else fields[:0]

    @cached_property
    def formation_tables(self) -> Array[FormationTable]:
        """The formations by player, in order of priority. There are none by default."""
        assert not isinstance(self.config.formations, str)
        return create_tables(self.config.formations)

    def list_agent_classes(self) -> list[type[Agent]]:
        """Return the classes of all players."""
        return [self.player, self.keeper, *self.restricted_classes]

    def create_coach(self, side: int) -> Coach:
        """Return a coach for `side`, with a scouting report if `config.live.scouting` is set."""
        assert self.coach is not None
        coach = self.coach(self.config.coach.rules, side)
        if self.config.live.scouting:
            from soccerteam.scouting.coach_advice import ScoutingAdviser

            coach.scouting_report = ScoutingAdviser(side)
        return coach

    def copy_without_hooks(self) -> "Team":
        """Return a copy with the default classes, for warm-up: users' hooks must only be called in real cycles.

        The offset fields and formation tables are cached on both teams, so later forks share them.
        """
        default_team = Team(self.name, self.config, self.knowledge, baseline=self.baseline)
        vars(default_team).update(
            offset_fields=self.offset_fields, offsets=self.offsets, formation_tables=self.formation_tables
        )
        return default_team

    def copy_with_class(self, reference: str) -> "Team":
        """Return a copy in which the class `reference` (MODULE:CLASS) fills the roles of its base class.

        A restricted class is added to the others. The module may be in the working directory.
        """
        user_class = import_object(reference)
        if not (isinstance(user_class, type) and issubclass(user_class, (Agent, Coach))):
            raise UserError(f"{reference} must be a subclass of Agent, Player, GoalKeeper or Coach")
        if issubclass(user_class, Agent) and user_class.role_filter != ALL_PLAYERS:
            return dataclasses.replace(self, restricted_classes=(*self.restricted_classes, user_class))
        base_classes = {"player": Player, "keeper": GoalKeeper, "coach": Coach}
        roles = [role for role, base in base_classes.items() if issubclass(user_class, base)]
        return dataclasses.replace(self, **dict.fromkeys(roles or ["player", "keeper"], user_class))  # type: ignore[arg-type]


def load_plans(source: str | None) -> KnowledgeBase:
    """Load `source`: "none" for no plans, None for the shipped ones, or the parts of `join_plans` joined by `+`."""
    if source == "none":
        return KnowledgeBase()
    source = source or SHIPPED_PLANS_NAME
    return join_plans([source] if Path(source).is_file() else source.split("+"))


def join_plans(sources: Sequence[str]) -> KnowledgeBase:
    """Load `sources`, each a knowledge base, a YAML file or "shipped". Later ones take priority."""
    paths = [kb_file.SHIPPED_PLANS_PATH if source == SHIPPED_PLANS_NAME else Path(source) for source in sources]
    bases = [yaml_reader.load_plans(path) for path in paths]
    if len(bases) == 1:
        return bases[0]
    joined = join_knowledge_bases(bases)
    validate_knowledge_base(joined, Path("+".join(sources)))
    return joined
