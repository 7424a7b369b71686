"""Rehearsal: the real agents play one plan from its own start, many times, against an opponent."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
import numpy as np

from soccerteam.agents.recorder import TraceRecorder
from soccerteam.agents.team import Team
from soccerteam.agents.trace import Trace
from soccerteam.analysis.plan_usage import AlignedDecisions, find_team_steps
from soccerteam.analysis.touches import Column
from soccerteam.core.errors import UserError
from soccerteam.core.records import allocate, as_numpy, get_dtype
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode, is_restart
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.knowledge.plan import CLUSTER_KINDS, Plan, PlanKind, Strategy
from soccerteam.matches.rollout import RolloutRunner
from soccerteam.matches.scenes import Frames
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.gamelog import GameLog
from soccerteam.strategies.state import SkipReason
from soccerteam.world.world_model import Situation

REHEARSAL_CYCLES = 100  # of open play, at most
POSITION_SIGMA = 1.0  # metres by which each trial moves the players from the plan's start
HOLDER_OFFSET = -0.5  # metres along x from the ball
STAMINA, CAPACITY = 7000.0, 130_000.0
TRIALS_PER_PLAYER_TYPES = 10
SKIP_CAUSES = {
    SkipReason.UNREACHABLE: "the receiver could not reach the pass",
    SkipReason.UNSAFE: "the planned kick was under plans.safe",
    SkipReason.OUTVALUED: "the planned kick lost to a better one",
}


@dataclass(frozen=True)
class Trial:
    """One rehearsal of a plan."""

    log: GameLog
    traces: list[Trace]
    team_steps: Column  # the step that the team was in at each frame, or NO_PLAN; only the plan's first use counts
    goal: int  # 1 if the plan's team scored, -1 if it conceded
    drop_cause: str | None  # None if the plan finished

    @property
    def progress(self) -> tuple[bool, int, int]:
        """A key that orders trials by how much of the plan they show."""
        return self.drop_cause is None, int(self.team_steps.max()), self.goal


class RehearsalSummary(msgspec.Struct, frozen=True):
    """The counts of a rehearsal's trials."""

    trials: int
    began: int
    reached: list[int]  # by step
    finished: int
    scored: int
    conceded: int
    dropped: dict[str, int]  # by cause, most frequent first


def get_plan_side(plan: Plan) -> int:
    """Return the side that plays `plan` in a rehearsal, in which the offence is on the left."""
    return RIGHT if plan.kind == PlanKind.DEFENCE else LEFT


def extract_plan(base: KnowledgeBase, plan_index: int) -> KnowledgeBase:
    """Return a knowledge base with only the plan at `plan_index`. Raise UserError if `base` has none."""
    if not 0 <= plan_index < len(base.plans):
        raise UserError(f"there is no plan {plan_index}: the plan count is {len(base.plans)}, indexed from 0")
    plan = base.plans[plan_index]
    return build_knowledge_base([(plan, base.get_steps(plan))], base.metadata)


def create_scene(plan: Plan, random: np.random.Generator) -> Frames:
    """Return a scene near the start of `plan`. A slot with a role goes to the player of that number."""
    if plan.mode == Mode.PENALTY_READY:
        raise UserError("a plan for penalty_ready cannot be rehearsed; play a match with a shoot-out instead")
    indices = []
    for first_index in (0, TEAM_SIZE):
        roles = [int(role) - 1 for role in plan.roles[first_index : first_index + TEAM_SIZE]]
        roles = [role if role not in roles[:slot] else -1 for slot, role in enumerate(roles)]
        unused_roles = iter(sorted(set(range(TEAM_SIZE)) - set(roles)))
        indices += [first_index + (role if role >= 0 else next(unused_roles)) for role in roles]
    scene = as_numpy(allocate(Frame, 1))
    scene["time"], scene["mode"], scene["ball_pos"] = 1, plan.mode, plan.start.ball
    scene["side"] = LEFT if is_restart(plan.mode) else NEUTRAL
    players = scene["players"][0]
    noise = random.normal(0.0, POSITION_SIGMA, (PLAYER_COUNT, 2)) @ (1.0, 1j)
    players["pos"][indices] = as_numpy(plan.start.players) + noise
    players["pos"][indices[plan.start.holder]] = plan.start.ball + HOLDER_OFFSET
    players["body"] = np.angle(plan.start.ball - players["pos"], deg=True)
    players["stamina"], players["capacity"] = STAMINA, CAPACITY
    return scene


class Rehearsal:
    """Plays the only plan of `base` with `team`'s config against `opponent`. `seed` determines every trial."""

    def __init__(self, base: KnowledgeBase, team: Team, opponent: Team, seed: int) -> None:
        self.base, self.seed, self.side = base, seed, get_plan_side(base.plans[0])
        self._teams = (dataclasses.replace(team, knowledge=base), opponent)[:: self.side]
        self._step_timeout = team.config.play.plans.step_timeout
        self._runners: dict[int, RolloutRunner] = {}

    def load_trial(self, number: int) -> RolloutRunner:
        """Return a runner with the scene of trial `number`."""
        if (draw := number // TRIALS_PER_PLAYER_TYPES) not in self._runners:
            self._runners = {draw: RolloutRunner(self._teams[0], self._teams[1], self.seed + draw)}
        random = np.random.default_rng([self.seed, number])
        self._runners[draw].load_scene(create_scene(self.base.plans[0], random), int(random.integers(2**62)))
        return self._runners[draw]

    def play_trial(self, number: int) -> Trial:
        """Play trial `number`, until a goal, a stoppage or REHEARSAL_CYCLES of open play."""
        runner, frames, (left, right) = self.load_trial(number), bytearray(), self._teams
        recorders = [TraceRecorder(runtime.agents, False) for runtime in runner.match.runtimes]
        for _ in runner.play_cycles(left.knowledge, right.knowledge, self.seed + number * 2**32, REHEARSAL_CYCLES):
            frames += as_numpy(runner.match.frames).view(np.uint8).data
            for recorder in recorders:
                recorder.record_cycle()
        log = GameLog(("Offence", "Defence"), runner.match.state.game, np.frombuffer(frames, get_dtype(Frame)), True)
        traces = [trace for recorder in recorders for trace in recorder.build_traces()]
        decisions = AlignedDecisions(log, traces, self.side).decisions
        team_steps, goals = find_team_steps(decisions)[1], log.frames[-1].left.goals - log.frames[-1].right.goals
        ends = np.flatnonzero(np.diff(team_steps, append=NO_PLAN) < 0)
        end = int(ends[0]) + 1 if len(ends) else 0
        team_steps[end:] = NO_PLAN
        return Trial(log, traces, team_steps, int(goals) * self.side, self._find_drop_cause(decisions, team_steps, end))

    def _find_drop_cause(self, decisions: Column, team_steps: Column, end: int) -> str | None:
        """Return why the plan ended before frame `end`, or None if its last step, and that step's kick, were played."""
        if end == 0:
            return "it was never selected"
        plan, last_step = self.base.plans[0], len(self.base.steps) - 1
        is_kick = decisions["planned"] & (decisions["intent"]["speed"] > 0.0) & (decisions["step"] == last_step)
        if plan.kind in CLUSTER_KINDS:
            ends_with_kick = self.base.steps[-1].bonus > 0.0
        else:
            ends_with_kick = any(m.strategy in (Strategy.PASS, Strategy.SHOOT_GOAL) for m in self.base.steps[-1].moves)
        if is_kick[:end].any() if ends_with_kick else team_steps.max() == last_step:
            return None
        after = decisions[min(end, len(decisions) - 1)]
        is_in_step = team_steps == team_steps[end - 1]
        if skip_reason := decisions["skip_reason"][is_in_step].max():
            return SKIP_CAUSES[skip_reason]
        if end == len(decisions) and after["situation"][0] == Situation.SET_PLAY:
            return "the referee stopped play"
        if (after["attacking"].mean() > 0.5) != (self.side == LEFT):
            return "possession changed"
        if (is_in_step & (decisions["mode"][:, 0] == Mode.PLAY_ON)).sum() >= self._step_timeout:
            return "a step timed out"
        return "the ball left the planned path"


def summarise_trials(trials: Iterable[Trial], step_count: int) -> tuple[RehearsalSummary, Trial]:
    """Return the counts of `trials` of a plan with `step_count` steps, and the first trial that shows most of it."""
    best, rows = None, []
    for trial in trials:
        best = trial if best is None or trial.progress > best.progress else best
        rows.append((int(trial.team_steps.max()), trial.goal, trial.drop_cause))
    assert best is not None
    last_steps, goals, causes = zip(*rows, strict=True)
    reached = [sum(last_step >= step for last_step in last_steps) for step in range(step_count)]
    dropped = dict(Counter(filter(None, causes)).most_common())
    return RehearsalSummary(
        len(rows), reached[0], reached, causes.count(None), goals.count(1), goals.count(-1), dropped
    ), best
