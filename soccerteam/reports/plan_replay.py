"""Replay of a stored plan, with the offence on the left.

A cluster plan is shown as the agents play it, in a rehearsal. Any other is interpolated between its constellations.
"""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically
from soccerteam.core.records import Array, allocate, as_numpy, new
from soccerteam.game.modes import Mode
from soccerteam.game.params import ServerParams
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.plan import CLUSTER_KINDS, DEFENSIVE_KEEPER, OFFENSIVE_KEEPER, Constellation, Plan, Step
from soccerteam.protocol.frame import Frame, PlayerStatus
from soccerteam.protocol.rcg.writer import GameLogWriter
from soccerteam.reports.rehearsal import Rehearsal, Trial, extract_plan, summarise_trials
from soccerteam.web.page_writer import check_overwrite

REPLAY_TEAM_NAMES = ("Offence", "Defence")
MOVING_CYCLES, PAUSE_CYCLES = 25, 10  # of each step
TRIAL_COUNT = 10  # of which the one that gets farthest is shown
OUTCOME_CYCLES = 15  # shown after a rehearsed plan has ended


@dataclass(frozen=True)
class PlanReplay:
    """The replay of the plan at `plan_index` in `knowledge_base`."""

    knowledge_base: KnowledgeBase
    plan_index: int
    single_step: int | None = None  # one step to show, with 0 for the start; None animates them all

    def __post_init__(self) -> None:
        if not 0 <= self.plan_index < len(self.knowledge_base.plans):
            raise UserError(
                f"there is no plan {self.plan_index}: "
                f"the plan count is {len(self.knowledge_base.plans)}, indexed from 0"
            )
        if self.single_step is not None and not 0 <= self.single_step <= len(self.steps):
            raise UserError(
                f"there is no step {self.single_step}: plan {self.plan_index} has steps 0 to {len(self.steps)}"
            )

    @property
    def plan(self) -> Plan:
        """The replayed plan."""
        return self.knowledge_base.plans[self.plan_index]

    @property
    def steps(self) -> Array[Step]:
        """The plan's steps."""
        return self.knowledge_base.get_steps(self.plan)

    @cached_property
    def trial(self) -> Trial | None:
        """For a cluster plan, the rehearsal that is shown: our default team against itself without plans."""
        if self.plan.kind not in CLUSTER_KINDS:
            return None
        rehearsal = Rehearsal(extract_plan(self.knowledge_base, self.plan_index), Team(), Team(), seed=0)
        return summarise_trials(map(rehearsal.play_trial, range(TRIAL_COUNT)), len(self.steps))[1]

    @property
    def step_boundaries(self) -> list[int]:
        """The indices of the frames of `trial` at the start and after each step. A step not reached lasts no time."""
        assert self.trial is not None
        team_steps = self.trial.team_steps
        # In the last frame, the referee may have placed the ball.
        last_index = min(len(team_steps) - 2, np.flatnonzero(team_steps >= 0).max(initial=0) + OUTCOME_CYCLES)
        later_steps = range(1, len(self.steps) + 1)
        return [0, *(int(np.flatnonzero(team_steps >= step).min(initial=last_index)) for step in later_steps)]

    @property
    def constellations(self) -> list[Constellation]:
        """The start constellation, and the one after each step."""
        if self.trial:
            return [_to_constellation(self.trial.log.frames[index]) for index in self.step_boundaries]
        return [self.plan.start, *(step.result for step in self.steps)]

    def build_frames(self) -> Array[Frame]:
        """Return one frame per cycle, numbered from 1."""
        if not self.trial:
            return self._interpolate_frames()
        boundaries = self.step_boundaries
        shown = range(boundaries[-1] + 1) if self.single_step is None else [boundaries[self.single_step]] * PAUSE_CYCLES
        frames = allocate(Frame, len(shown))
        as_numpy(frames)[:] = as_numpy(self.trial.log.frames)[list(shown)]
        as_numpy(frames)["time"] = np.arange(len(frames)) + 1
        return frames

    def _interpolate_frames(self) -> Array[Frame]:
        """Players face their direction of motion, or the ball when at rest."""
        positions = np.array(
            [[*as_numpy(constellation.players), constellation.ball] for constellation in self.constellations]
        )
        progress = self._compute_progress()
        positions = np.stack([np.interp(progress, np.arange(len(positions)), path) for path in positions.T], axis=1)
        displacements = np.diff(positions, axis=0, append=positions[-1:])
        directions = np.where(abs(displacements) > 1e-6, displacements, positions[:, -1:] - positions)

        frames = allocate(Frame, len(progress))
        columns, players = as_numpy(frames), as_numpy(frames)["players"]
        columns["time"], columns["mode"] = np.arange(len(frames)) + 1, Mode.PLAY_ON
        columns["ball_pos"], players["pos"] = positions[:, -1], positions[:, :-1]
        players["body"], players["status"] = np.angle(directions[:, :-1], deg=True), PlayerStatus.PRESENT
        players["status"][:, [OFFENSIVE_KEEPER, DEFENSIVE_KEEPER]] |= PlayerStatus.GOALIE
        default_params = new(ServerParams)
        players["stamina"], players["capacity"] = default_params.stamina_max, default_params.stamina_capacity
        players["effort"] = players["recovery"] = 1.0
        return frames

    def _compute_progress(self) -> list[float]:
        """Return the fractional number of completed steps at each cycle."""
        if self.single_step is not None:
            return [self.single_step] * PAUSE_CYCLES
        fractions = [*(np.arange(MOVING_CYCLES) + 1) / MOVING_CYCLES, *[1.0] * PAUSE_CYCLES]
        return [0.0] * PAUSE_CYCLES + [
            step_index + fraction for step_index in range(len(self.steps)) for fraction in fractions
        ]


def _to_constellation(frame: Frame) -> Constellation:
    players = as_numpy(frame.players)["pos"]
    holder = abs(players[:TEAM_SIZE] - frame.ball_pos).argmin()
    return new(Constellation, ball=frame.ball_pos, players=players, holder=holder)


def write_plan_log(path: Path, replay: PlanReplay, force: bool = False) -> None:
    """Write `replay` to `path` as a game log for rcssmonitor. Overwriting anything but a plan log requires `force`."""
    check_overwrite(path, f"(team 1 {REPLAY_TEAM_NAMES[0]} {REPLAY_TEAM_NAMES[1]} ".encode(), force)
    frames, buffer = replay.build_frames(), io.BytesIO()
    frames[-1].mode = Mode.TIME_OVER
    GameLogWriter(buffer, parameters=[]).write_frames(frames, REPLAY_TEAM_NAMES)
    write_atomically(path, buffer.getvalue())
