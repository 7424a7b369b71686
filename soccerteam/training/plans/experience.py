"""The data from one training match: the offset gradient, the return of each plan use, and gaps in plan coverage."""

import tempfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from soccerteam.agents.team import Team
from soccerteam.agents.trace import TRACE_SUFFIX, load_traces
from soccerteam.analysis.plan_usage import AlignedDecisions
from soccerteam.analysis.touches import Column, find_touches
from soccerteam.core.errors import UserError
from soccerteam.formation.learned_offsets import flatten_offsets
from soccerteam.formation.offset_field import OffsetField
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.matches.flags import format_hook_flags
from soccerteam.matches.series import Series
from soccerteam.matches.single import play_match, play_seeded_match
from soccerteam.protocol.gamelog import GameLog, read_log
from soccerteam.training.datasets.constellations import extract_constellations
from soccerteam.training.plans.offset_learning import estimate_gradient, sample_offset_noise
from soccerteam.training.reference_value import compute_reference_value

DISCOUNT_WEIGHTS = np.exp(-np.arange(100) / 20.0)  # weight of a change in value, by the number of steps until it occurs
ZONE_SIZE = 15.0  # metres; side of the squares that group uses into situations
Point = tuple[float, float]


class PlanUse(msgspec.Struct, array_like=True):
    """One execution of a plan."""

    plan_index: int
    situation: int  # key of the initial state: possession, zone, and whether in open play
    discounted_return: float  # in goals


class ConstellationSample(msgspec.Struct, array_like=True):
    """A constellation from the match, in the frame of whichever team has the ball."""

    mode: int
    ball: Point
    players: list[Point]
    holder: int
    covered: bool  # the learner's player nearest to the ball had an active plan
    discounted_return: float  # for the learner, in goals


class MatchExperience(
    msgspec.Struct, rename={"goal_difference": "lead", "samples": "moments", "offset_gradient": "evidence"}
):
    """The data from one training match."""

    goal_difference: int  # the learner's goals minus the opponent's
    uses: list[PlanUse]
    samples: list[ConstellationSample]
    offset_gradient: list[float]  # a flattened offset field


def collect_experience(series: Series, offset_delta: OffsetField, match_number: int) -> MatchExperience:
    """Play match `match_number` of `series`, whose left team is the learner, with exploration noise.

    `offset_delta` is the change in the learned offsets since the learner's plans were made.
    """
    assert isinstance(series.left, Team)
    offset_noise = sample_offset_noise(np.random.default_rng([series.get_match_seed(match_number), 1]))
    series = replace(series, left=replace(series.left, offset_noise=offset_delta + offset_noise))
    if series.in_process:
        record = play_seeded_match(series, match_number)
        if flags := format_hook_flags(record.log.names, record.failures):
            raise UserError(f"a training match was flagged: {'; '.join(flags)}")
        log, traces = record.log, record.traces
    else:
        with tempfile.TemporaryDirectory() as directory:
            result = play_match(series, match_number, Path(directory))
            if result.flags or not result.log:
                raise UserError(f"a training match was flagged: {'; '.join(result.flags)}")
            log = read_log(Path(directory, result.log))
            traces = load_traces(next(Path(directory).glob(f"*{TRACE_SUFFIX}")))
    side = RIGHT if series.is_swapped(match_number) else LEFT
    team_traces, (owner_side, returns) = AlignedDecisions(log, traces, side), _compute_returns(log, side)
    ball, last_frame = team_traces.frames["ball_pos"] * side / ZONE_SIZE, log.frames[-1]
    zones = np.rint(ball.real) * 100 + np.rint(abs(ball.imag))
    situations = zones * 4 + (owner_side == side) * 2 + (team_traces.frames["mode"] == Mode.PLAY_ON)
    uses = [
        PlanUse(int(plan), int(situations[step]), float(returns[step]))
        for step, plan in zip(*team_traces.find_plan_activations(), strict=True)
    ]
    samples = [
        ConstellationSample(
            int(observed.mode),
            _to_pair(observed.start.ball),
            list(map(_to_pair, observed.start.players)),
            int(observed.start.holder),
            bool(team_traces.plan_indices[observed.step - 1, 0] != NO_PLAN),
            float(returns[observed.step]),
        )
        for observed in extract_constellations(log)
    ]
    frames, attacking = team_traces.frames, team_traces.decisions["attacking"].mean(axis=1) > 0.5
    in_play = frames["mode"] != Mode.GOAL
    gradient = estimate_gradient(offset_noise, frames["time"], frames["ball_pos"] * side, attacking, returns * in_play)
    return MatchExperience(
        int(last_frame.left.goals - last_frame.right.goals) * side, uses, samples, flatten_offsets(gradient)
    )


def _compute_returns(log: GameLog, side: int) -> tuple[Column, Column]:
    """Return, for each step of `log`, the side in possession and the discounted return of `side` in goals."""
    frames, touches = np.asarray(log.frames), find_touches(log)
    steps = np.arange(len(frames))
    owner_side = np.append(NEUTRAL, touches.side)[np.searchsorted(touches.step, steps, side="right")]
    goal_difference = (frames["left"]["goals"] - frames["right"]["goals"]) * side
    in_play = frames["mode"] != Mode.GOAL
    state_values = goal_difference + side * owner_side * in_play * compute_reference_value(
        frames["ball_pos"] * owner_side
    )
    return owner_side, np.correlate(np.pad(np.diff(state_values), (0, len(DISCOUNT_WEIGHTS))), DISCOUNT_WEIGHTS)


def _to_pair(point: complex) -> Point:
    return float(point.real), float(point.imag)
