"""The schema of the planner's settings. plans/thesis.yaml and plans/match.yaml give and explain the defaults.

Field names are YAML keys, and criteria read them as `batch.settings`.
"""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from soccerteam.core import yamlfile
from soccerteam.core.yamlfile import Section
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.kb_file import PLANS_DIRECTORY
from soccerteam.knowledge.limits import MAX_STEPS

UnitInterval = Annotated[float, Meta(ge=0.0, le=1.0)]
Length = Annotated[float, Meta(ge=0.1, le=120.0)]
NonNegativeExtent = Annotated[float, Meta(ge=0.0, le=120.0)]
RequiredPlayerCount = Annotated[int, Meta(ge=1, le=TEAM_SIZE - 2)]
SchemeWeight = Annotated[int, Meta(ge=0, le=1000)]


class EvolutionSettings(Section, frozen=True):
    """Parameters of the genetic algorithm."""

    population: Annotated[int, Meta(ge=2, le=2000)]  # population size
    crossover: UnitInterval
    mutation: UnitInterval
    tournament: Annotated[int, Meta(ge=1, le=1000)]
    patience: Annotated[int, Meta(ge=1)]  # stagnation limit: generations without improvement before a restart
    generations: Annotated[int, Meta(ge=1, le=100_000)]  # maximum generation count


class ReachSettings(Section, frozen=True):
    """The maximum run and kick distances in one step, in metres."""

    run: Length
    kick: Length


class RangeSettings(Section, frozen=True):
    """The maximum |dx| and |dy| of each primitive strategy, in metres."""

    focus_ball: NonNegativeExtent
    move: NonNegativeExtent
    pass_: NonNegativeExtent = msgspec.field(name="pass")
    carry_ball: NonNegativeExtent
    catch_ball: NonNegativeExtent
    shoot_goal: NonNegativeExtent
    move_free: NonNegativeExtent
    get_ball: NonNegativeExtent
    cover_closest: NonNegativeExtent


class AreaSettings(Section, frozen=True):
    """The sizes of the focus area and the shoot area, in metres."""

    focus_radius: Length
    shoot_depth: Length
    shoot_half_width: Length


class CriterionSettings(Section, frozen=True):
    """Settings common to all optional criteria."""

    enabled: bool


class DistanceTeamGoalSettings(CriterionSettings, frozen=True):
    """`gain` is the required progress of the ball towards the goal, in metres."""

    gain: Length


class DensityAroundBallSettings(CriterionSettings, frozen=True):
    """`near_players` attackers are expected within `near_radius` metres of the ball."""

    near_players: RequiredPlayerCount
    near_radius: Length


class CoverClosestSettings(CriterionSettings, frozen=True):
    """`distance` is the maximum mean distance from a defender to the nearest attacker, in metres."""

    distance: Length


class FocusBallSettings(CriterionSettings, frozen=True):
    """A goalkeeper's maximum x and y offsets from the goal, as fractions of the ball's distance from it."""

    along: UnitInterval
    across: UnitInterval


class PlayerCountSettings(CriterionSettings, frozen=True):
    """`players` is the minimum number of players that must satisfy the criterion."""

    players: RequiredPlayerCount


class CriteriaSettings(Section, frozen=True):
    """The settings of each optional criterion."""

    distance_team_goal: DistanceTeamGoalSettings
    density_around_ball: DensityAroundBallSettings
    cover_closest: CoverClosestSettings
    focus_ball: FocusBallSettings
    pass_distance: PlayerCountSettings
    ball_goal_located: PlayerCountSettings
    cover_goal: PlayerCountSettings
    cover_back_field: PlayerCountSettings


class SchemeWeights(Section, frozen=True):
    """The number of constellations from each scheme in one round-robin cycle."""

    random: SchemeWeight
    keeper_ball: SchemeWeight
    kick_off: SchemeWeight
    throw_in: SchemeWeight
    free_kick: SchemeWeight
    corner: SchemeWeight
    goal_kick: SchemeWeight
    penalty: SchemeWeight

    def __post_init__(self) -> None:
        if not any(msgspec.structs.astuple(self)):
            raise ValueError("at least one scheme needs a weight above 0")


class MatchProfileSettings(Section, frozen=True):
    """Settings of the match profile."""

    alternatives: Annotated[int, Meta(ge=1, le=TEAM_SIZE - 1)]
    past_champions: Annotated[int, Meta(ge=0, le=20)]
    last_word: Annotated[int, Meta(ge=0)]  # final generations with the defence frozen
    absolute: bool  # absolute objective: a plan must end in a shot
    speed: Annotated[float, Meta(ge=0.1, le=1.05)]  # player speed, in metres per cycle
    first_run: Length  # maximum run before the first kick, in metres
    restart_run: Length  # the same at a set play
    control_cycles: NonNegativeExtent
    reaction: NonNegativeExtent  # reaction penalty on a defender's run, in metres
    doubt: Annotated[float, Meta(ge=0.0, le=6.0)]  # position error of the defenders, in metres
    least_chance: Annotated[float, Meta(gt=0.0, le=1.0)]  # minimum success probability of a kick
    trust: UnitInterval  # discount factor of the next step's value
    unplanned: UnitInterval  # fraction of the value retained when a plan ends early
    options: UnitInterval  # weight of the pass options' value
    floor: UnitInterval  # minimum value of a pass option, as a fraction of the ball position's value
    attack_shape: UnitInterval  # cost of formation error, in goals per square metre
    defence_shape: UnitInterval
    back_line: NonNegativeExtent  # multiplier of that cost in the back line


class PlannerSettings(Section, frozen=True):
    """All settings of the planner, in either profile."""

    evolution: EvolutionSettings
    share_with_rivals: bool  # fitness sharing over competitive links too
    steps: Annotated[int, Meta(ge=1, le=MAX_STEPS)]
    grid: Annotated[float, Meta(ge=0.01, le=5.0)]  # grid spacing, in metres
    reach: ReachSettings
    ranges: RangeSettings
    areas: AreaSettings
    criteria: CriteriaSettings
    constellations: SchemeWeights
    match: MatchProfileSettings | None = None  # set only in the match profile
    remedy: Literal["none", "optimistic", "archive", "novelty"] = "none"

    def __post_init__(self) -> None:
        if self.match and self.remedy not in ("none", "novelty"):
            raise ValueError(
                f"the remedy {self.remedy} needs cooperating populations; the match profile has only competing ones"
            )


def load_settings(profile: str = "thesis", config: Path | None = None) -> PlannerSettings:
    """Return the settings of `profile`, overridden by the keys in the YAML file `config`."""
    default_paths = [PLANS_DIRECTORY / f"{name}.yaml" for name in ("thesis", profile)]
    return yamlfile.load_yaml(config or default_paths[-1], PlannerSettings, default_paths)
