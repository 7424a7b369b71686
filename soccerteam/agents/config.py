"""The team's configuration: the defaults in team.yaml, overridden by a user's file."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import yaml
from msgspec import Meta

from soccerteam.core import yamlfile
from soccerteam.core.yamlfile import Section
from soccerteam.formation.distribution import MAX_DISTRIBUTION_RULES
from soccerteam.formation.formation_set import FormationSet, override_formations, resolve_formations
from soccerteam.formation.learned_offsets import OffsetTable, load_offset_table
from soccerteam.models.gp.controller import Controller, load_controller, read_controller
from soccerteam.strategies.config import PlayConfig

DEFAULT_CONFIG_PATH = Path(__file__).with_name("team.yaml")

LineSize = Annotated[int, Meta(ge=0, le=10)]
LineSizeChange = Annotated[int, Meta(ge=-10, le=10)]
RestartName = Literal[
    "our_kick_off", "our_kick_in", "our_free_kick", "our_corner_kick", "our_goal_kick",
    "their_kick_off", "their_kick_in", "their_free_kick", "their_corner_kick", "their_goal_kick",
]  # fmt: skip


class RuleCondition(Section, frozen=True):
    """The `when` of a coach rule. Every field that is not None must be satisfied."""

    # Evaluated by the coach.
    half: Annotated[int, Meta(ge=1)] | None = None
    lead_at_least: int | None = None
    lead_at_most: int | None = None
    time_at_least: int | None = None
    cycles_left_at_most: int | None = None
    their_back_at_least: LineSize | None = None
    their_front_at_least: LineSize | None = None
    # Evaluated by the players, since these change faster than the coach's message quota allows.
    restart: RestartName | None = None
    possession: Literal["ours", "theirs"] | None = None
    ball: Literal["back", "middle", "front"] | None = None

    def __post_init__(self) -> None:
        if self.restart and self.possession:
            raise ValueError(f"`restart: {self.restart}` already implies the possession: remove `possession`")


class CoachRule(Section, frozen=True):
    """A teamDistribution rule: a (back, middle, front) `distribution`, or a `shift` of the unconditional one."""

    when: RuleCondition = RuleCondition()
    distribution: tuple[LineSize, LineSize, LineSize] | None = None
    shift: tuple[LineSizeChange, LineSizeChange, LineSizeChange] | None = None
    relative: bool = True  # whether the lines are positioned relative to the ball

    def __post_init__(self) -> None:
        if (self.distribution is None) == (self.shift is None):
            raise ValueError("a rule needs either `distribution` or `shift`")
        if self.distribution and sum(self.distribution) != 10:
            raise ValueError(f"a distribution must add up to 10, got {list(self.distribution)}")
        if self.shift and sum(self.shift) != 0:
            raise ValueError(f"a shift must add up to 0, got {list(self.shift)}")


class CoachConfig(Section, frozen=True):
    """The `coach` section. The first rule whose condition is met applies."""

    rules: Annotated[list[CoachRule], Meta(max_length=MAX_DISTRIBUTION_RULES - 1)]


class ControllerConfig(Section, frozen=True, omit_defaults=True):
    """Evolved controllers. In YAML each is a path relative to that file, or source text; once loaded, source text."""

    goalkeeper: str | None = None
    keepaway: str | None = None


class LiveConfig(Section, frozen=True):
    """The `live` section: online evolution during the match."""

    scouting: bool
    routes: bool
    repair: bool
    mark_bonus: Annotated[float, Meta(ge=0.0, le=50.0)]  # metres subtracted from the distance to the assigned opponent
    route_bonus: Annotated[float, Meta(ge=0.0, le=1.0)]  # goals
    repair_bonus: Annotated[float, Meta(ge=0.0, le=1.0)]  # goals
    repair_misfit: Annotated[float, Meta(ge=0.0, le=100.0)]  # constellation distance above which a plan is repaired


class TeamConfig(Section, frozen=True, omit_defaults=True):
    """The schema of team.yaml."""

    play: PlayConfig
    coach: CoachConfig
    live: LiveConfig
    controllers: ControllerConfig | None = None
    learned_offsets: bool | str | OffsetTable = True  # in YAML also a path; never a string once loaded
    formations: str | FormationSet = FormationSet()  # in YAML also a path; never a string once loaded


def load_config(path: Path | None = None, formation_path: Path | None = None) -> TeamConfig:
    """Return the defaults overridden by the file at `path`, with its controller, offset and formation files loaded.

    `formation_path` is a formation file or directory, which takes priority over the config's `formations`.
    """
    config = _load_user_config(path) if path else yamlfile.load_yaml(DEFAULT_CONFIG_PATH, TeamConfig)
    formations = resolve_formations(config.formations, path.parent if path else Path())
    if formation_path:
        formations = override_formations(formations, resolve_formations(formation_path, Path()))
    return msgspec.structs.replace(config, formations=formations)


def _load_user_config(path: Path) -> TeamConfig:
    config = yamlfile.load_yaml(path, TeamConfig, [DEFAULT_CONFIG_PATH])
    controller_values = msgspec.to_builtins(config.controllers) or {}
    sources = {role: _resolve_controller(role, value, path).to_text() for role, value in controller_values.items()}
    offsets = config.learned_offsets
    if isinstance(offsets, str):
        offsets = load_offset_table(path.parent / Path(offsets).expanduser())
    return msgspec.structs.replace(
        config, controllers=ControllerConfig(**sources) if sources else None, learned_offsets=offsets
    )


def _resolve_controller(role: str, value: str, config_path: Path) -> Controller:
    if value.lstrip().startswith("("):
        return read_controller(value, role, f"{config_path}: controllers.{role}")
    return load_controller(config_path.parent / Path(value).expanduser(), role)


def to_yaml(config: TeamConfig) -> str:
    """Return YAML with the values of `config` that differ from the defaults."""
    defaults, values = (msgspec.json.decode(msgspec.json.encode(struct)) for struct in (load_config(), config))
    return yaml.safe_dump(_compute_diff(defaults, values), sort_keys=False, default_flow_style=None, width=120)


def _compute_diff(defaults: Any, values: Any) -> Any:
    if not isinstance(defaults, dict):
        return values
    return {key: _compute_diff(defaults.get(key), value) for key, value in values.items() if value != defaults.get(key)}
