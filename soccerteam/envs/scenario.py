"""Scenarios: who plays, where they start, what is rewarded and what ends an episode. docs/rl.md lists the keys."""

import math
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from soccerteam.core.errors import UserError
from soccerteam.core.yamlfile import Section, load_yaml
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.models.policy.actions import ActionType
from soccerteam.models.policy.network import ObservationType

SCENARIO_PATHS = {path.stem: path for path in sorted(Path(__file__).with_name("scenarios").glob("*.yaml"))}
POLICY_SUFFIX = ".npz"
MAX_COORDINATE = 57.5  # metres: the pitch and its margin

ControlName = Literal["learner", "team", "baseline", "chaser", "passer", "idle"]
EventName = Literal["goal", "conceded", "out", "captured", "fault"]
ModeName = Literal["play_on", "kick_off", "kick_in", "free_kick", "indirect_free_kick", "corner_kick", "goal_kick"]
Coordinate = Annotated[float, msgspec.Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Interval = Coordinate | Annotated[tuple[Coordinate, ...], msgspec.Meta(min_length=2, max_length=2)]
PlayerCount = Annotated[int, msgspec.Meta(ge=0, le=TEAM_SIZE)]
PositiveInteger = Annotated[int, msgspec.Meta(ge=1, le=10**9)]


class Area(Section, frozen=True):
    """A rectangle in metres, in the left team's frame. Each coordinate is a number, or [minimum, maximum]."""

    x: Interval = 0.0
    y: Interval = 0.0

    def get_corners(self) -> tuple[complex, complex]:
        """Return the corners with the lowest and with the highest coordinates."""
        xs, ys = (value if isinstance(value, tuple) else (value,) for value in (self.x, self.y))
        return complex(min(xs), min(ys)), complex(max(xs), max(ys))


class PlayerEntry(Area, frozen=True, kw_only=True):
    """A player, who starts at a uniformly random point of the area. Unum 1 is the goalie."""

    unum: Annotated[int, msgspec.Meta(ge=1, le=TEAM_SIZE)]
    relative_to_ball: bool = False
    control: str | None = None  # by default, the side's


class Rewards(Section, frozen=True):
    """The left team's reward for each event. The right team's is the negative."""

    goal: float = 1.0
    conceded: float = -1.0
    out: float = 0.0
    captured: float = 0.0
    fault: float = 0.0
    cycle: float = 0.0
    ball_progress: float = 0.0  # per metre towards the goal between two consecutive possessions of one team

    def __post_init__(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if not math.isfinite(value):
                raise ValueError(f"the reward `{name}` must be finite, got {value}")


class Scenario(Section, frozen=True, kw_only=True):
    """The schema of a scenario file."""

    left_players: tuple[PlayerEntry, ...]
    right_players: tuple[PlayerEntry, ...] = ()
    left_count: PlayerCount | None = None  # only the first so many of `left_players` are present
    right_count: PlayerCount | None = None
    left_control: str = "learner"  # a ControlName, or the path of a policy
    right_control: str = "team"
    learner_count: PositiveInteger | None = None  # further learners get `substitute_control`
    substitute_control: str = "team"
    team: str = "team"  # the specification of the team whose configuration and plans the control `team` uses
    observations: ObservationType = "belief"
    actions: ActionType = "skills"
    ball: Area = Area()
    mode: ModeName = "play_on"
    mode_side: Literal["left", "right"] = "left"
    log: str | None = None  # a game log, whose frame at `log_cycle` replaces the start positions and the mode
    log_cycle: int = 1
    region: Area | None = None  # the ball is `out` outside it
    capture_cycles: PositiveInteger = 2
    rewards: Rewards = Rewards()
    endings: tuple[EventName, ...] = ()
    max_cycles: PositiveInteger | None = None
    server: dict[str, bool | int | float] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        for side, players, count in (
            ("left", self.left_players, self.left_count),
            ("right", self.right_players, self.right_count),
        ):
            unums = [player.unum for player in players]
            if len(set(unums)) < len(unums):
                raise ValueError(f"`{side}_players` repeats a unum: {unums}")
            if (count or 0) > len(players):
                raise ValueError(f"`{side}_count` is {count}, but `{side}_players` lists {len(players)}")
        controls = [self.left_control, self.right_control, self.substitute_control]
        controls += [entry.control for entry in self.left_players + self.right_players if entry.control is not None]
        for control in controls:
            if control not in get_args(ControlName) and not control.endswith(POLICY_SUFFIX):
                names = ", ".join(get_args(ControlName))
                raise ValueError(f"unknown control {control!r}; expected {names} or a {POLICY_SUFFIX} policy file")

    def list_players(self) -> list[tuple[int, PlayerEntry, str]]:
        """Return (simulator index, entry, control) of each present player, in the order of the file."""
        players, learner_count = [], 0
        for first_index, entries, side_control in (
            (0, self.left_players[: self.left_count], self.left_control),
            (TEAM_SIZE, self.right_players[: self.right_count], self.right_control),
        ):
            for entry in entries:
                control = entry.control or side_control
                learner_count += control == "learner"
                if control == "learner" and learner_count > (self.learner_count or learner_count):
                    control = self.substitute_control
                players.append((first_index + entry.unum - 1, entry, control))
        return players


def load_scenario(source: str | PathLike[str], **overrides: Any) -> Scenario:
    """Load the built-in scenario or the YAML file `source`, with the keys in `overrides` replaced.

    `rewards` and `server` are merged by key. Raise UserError for an unknown scenario, key or value.
    """
    path = SCENARIO_PATHS.get(str(source), Path(source))
    if not path.is_file():
        raise UserError(f"the scenario {str(source)!r} is neither a file nor one of {', '.join(SCENARIO_PATHS)}")
    values = msgspec.to_builtins(load_yaml(path, Scenario))
    for key, value in overrides.items():
        if key in ("rewards", "server") and isinstance(value, dict):
            value = values[key] | value
        values[key] = str(value) if isinstance(value, PathLike) else value
    try:
        return msgspec.convert(values, Scenario)
    except msgspec.ValidationError as error:
        raise UserError(f"invalid option for the scenario {source}: {error}") from error
