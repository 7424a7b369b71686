"""The records that the planner's kernels and criteria read: the problem, and the steps of each rollout."""

from typing import Annotated

from soccerteam.core.records import Array, Record, new
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.knowledge.plan import Constellation, Step
from soccerteam.planning.settings import PlannerSettings


class PlanningProblem(Record):
    """One constellation to plan for, with the settings that the rules need, in metres."""

    start: Constellation
    mode: Mode
    step_count: int
    grid: float
    max_run: float  # maximum distance of a run in one step
    max_kick: float  # maximum distance of a kick
    shoot_depth: float
    shoot_half_width: float


class RolloutResult(Record):
    """The match profile's evaluation of one step. Values are in goals."""

    probability: float  # that the step's kick succeeds
    success_value: float  # value if the kick succeeds and the plan ends there
    expected_value: float  # expected value of the kick
    pass_options_value: float  # value of the holder's direct pass options
    attack_shape_error: float  # squared deviation from the target formation, in square metres
    defence_shape_error: float
    plan_length: int  # in steps; this field and the next cover the whole plan, and are set only in its first step
    plan_value: float


class RolloutStep(Record):
    """One step of one candidate's rollout. A batch stores each candidate's steps consecutively."""

    step: Step
    kicker: int  # the ball holder's slot at the start of the step
    valid: Annotated[Array[int], PLAYER_COUNT]  # 1 for each legal and feasible move, otherwise 0
    ball_lost: bool  # whether the holder's move was invalid in this step or an earlier one
    evaluation: RolloutResult


def create_problem(settings: PlannerSettings, mode: Mode, start: Constellation) -> PlanningProblem:
    """Return the problem of planning from `start` in play mode `mode`, under `settings`."""
    return new(
        PlanningProblem,
        start=start,
        mode=mode,
        step_count=settings.steps,
        grid=settings.grid,
        max_run=settings.reach.run,
        max_kick=settings.reach.kick,
        shoot_depth=settings.areas.shoot_depth,
        shoot_half_width=settings.areas.shoot_half_width,
    )
