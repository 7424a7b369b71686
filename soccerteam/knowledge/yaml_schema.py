"""The YAML schema of plans. docs/plans.md explains it with examples.

A player is identified by team and by a number from 1 to 11, where 1 is the goalkeeper.
"""

from enum import Enum
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta

from soccerteam.core.yamlfile import Section
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.limits import (
    MAX_BONUS,
    MAX_COORDINATE,
    MAX_DELAY,
    MAX_EXTRA,
    MAX_PRIORITY,
    MAX_STEPS,
    PLAN_MODES,
)
from soccerteam.knowledge.plan import Strategy

if TYPE_CHECKING:
    StrategyName = Enum
    ModeName = Enum
else:
    StrategyName = Enum("StrategyName", {strategy.name: strategy.name.lower() for strategy in Strategy})
    ModeName = Enum("ModeName", {mode.name: mode.name.lower() for mode in PLAN_MODES})

PlayerNumber = Annotated[int, Meta(ge=1, le=TEAM_SIZE)]
PlayerCount = Annotated[int, Meta(ge=0, le=TEAM_SIZE - 1)]
Metres = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class ListSpec(msgspec.Struct, array_like=True, forbid_unknown_fields=True, frozen=True):
    """A struct that is encoded as a list, in which trailing optional items may be omitted."""


class PositionSpec(ListSpec, frozen=True):
    """A player's position in the plan's frame, and optionally the role that must take it."""

    x: Metres
    y: Metres
    role: PlayerNumber | None = None


class MoveSpec(ListSpec, frozen=True):
    """The YAML form of a `Move`."""

    strategy: StrategyName
    dx: Metres = 0.0
    dy: Metres = 0.0
    subject: PlayerNumber | None = None  # an attacker: the pass receiver, or the player to cover


class ConstellationSpec(Section, frozen=True, kw_only=True):
    """The YAML form of a `Constellation`."""

    ball: tuple[Metres, Metres]
    holder: PlayerNumber | None = None
    offence: dict[PlayerNumber, PositionSpec] = msgspec.field(default_factory=dict)
    defence: dict[PlayerNumber, PositionSpec] = msgspec.field(default_factory=dict)


class StepSpec(Section, frozen=True, kw_only=True):
    """The YAML form of a `Step`."""

    offence: dict[PlayerNumber, MoveSpec] = msgspec.field(default_factory=dict)
    defence: dict[PlayerNumber, MoveSpec] = msgspec.field(default_factory=dict)
    result: ConstellationSpec | None = None  # only if it differs from the result of the moves
    # Only in a plan with a `cluster`:
    target: tuple[Metres, Metres] | None = None  # of the kick
    bonus: Annotated[float, Meta(ge=0.0, le=MAX_BONUS)] = 0.0
    delay: Annotated[int, Meta(ge=0, le=MAX_DELAY)] = 0
    extra_mark_range: Annotated[float, Meta(ge=-MAX_EXTRA, le=MAX_EXTRA)] = 0.0
    extra_power: Annotated[float, Meta(ge=-MAX_EXTRA, le=MAX_EXTRA)] = 0.0


CLUSTER_STEP_KEYS = ("bonus", "delay", "extra_mark_range", "extra_power")  # named alike in `Step`


class ClusterSpec(Section, frozen=True, kw_only=True):
    """What makes a plan a cluster plan: the team that plays it, and the metres from its ball within which it holds."""

    team: Literal["offence", "defence"]
    radius: Annotated[float, Meta(ge=0.0, le=MAX_COORDINATE)]


class PlanSpec(Section, frozen=True, kw_only=True):
    """The YAML form of a `Plan`, with its steps."""

    mode: ModeName = ModeName("play_on")
    cluster: ClusterSpec | None = None
    start: ConstellationSpec
    steps: Annotated[list[StepSpec], Meta(min_length=1, max_length=MAX_STEPS)]
    distribution: tuple[PlayerCount, PlayerCount, PlayerCount] = (0, 0, 0)
    uses: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    credit: float = 0.0
    priority: Annotated[int, Meta(ge=0, le=MAX_PRIORITY)] = 0


class PlansDocument(Section, frozen=True, kw_only=True):
    """The top level of a YAML plan file."""

    origin: dict[str, Any] = msgspec.field(default_factory=dict)  # the YAML key of `KnowledgeBase.metadata`
    plans: list[PlanSpec]
