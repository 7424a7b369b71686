"""Plan usage: the share of a team's play that came from its plans, from its decision records and the game log."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from soccerteam.agents.trace import UNMEASURED, DecisionRecord, Trace
from soccerteam.analysis.touches import Column, find_touches
from soccerteam.core.records import allocate, as_numpy
from soccerteam.game.modes import LEFT, Mode, is_restart
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.protocol.gamelog import GameLog
from soccerteam.strategies.state import SkipReason

MIN_TARGET_DEVIATION = 2.0  # metres between the planned and the scripted target, above which they count as different
NEAREST_PLAYER_COUNT = 4  # players nearest to the ball, who must hold the same plan for `agreement`
HitCount = tuple[int, int]  # (hits, cases)


class PlanUsage(msgspec.Struct, frozen=True):
    """One team's plan usage in one match, each field as (hits, cases)."""

    targets: Annotated[HitCount, Meta(title="off-ball targets over 2 m from the rules'")]
    passes: Annotated[HitCount, Meta(title="open-play passes that were plan steps")]
    set_plays: Annotated[HitCount, Meta(title="set plays that were plan steps")]
    agreement: Annotated[HitCount, Meta(title="open play with the nearest four on one plan")]
    favourite: Annotated[HitCount, Meta(title="uses that went to a match's most used plan")]
    set_plays_without_plan: Annotated[HitCount, Meta(title="set plays with no plan within plans.set_play_fit")] = (0, 0)
    set_plays_unreachable: Annotated[HitCount, Meta(title="set plays whose receiver could not reach the pass")] = (0, 0)
    set_plays_unsafe: Annotated[HitCount, Meta(title="set plays whose planned kick was under plans.safe")] = (0, 0)
    set_plays_outvalued: Annotated[HitCount, Meta(title="set plays whose planned kick lost to a better one")] = (0, 0)
    second_steps: Annotated[HitCount, Meta(title="attacking plans that began and reached their second step")] = (0, 0)


USAGE_TITLES: dict[str, str] = {
    field.name: field.type.__metadata__[0].title for field in msgspec.structs.fields(PlanUsage)
}


class AlignedDecisions:
    """The decision records of the team on `side`, indexed [log step, unum - 1]: the decision made on that step."""

    def __init__(self, log: GameLog, traces: Sequence[Trace], side: int) -> None:
        self.frames, first_index = as_numpy(log.frames), 0 if side == LEFT else TEAM_SIZE
        self.decisions = as_numpy(allocate(DecisionRecord, len(self.frames) * TEAM_SIZE)).reshape(-1, TEAM_SIZE)
        for trace in traces:
            if trace.side == side and len(trace.notes):
                record_indices, has_record = align_records(self.frames["time"], as_numpy(trace.notes)["time"])
                self.decisions[has_record, trace.number - 1] = as_numpy(trace.notes)[record_indices[has_record]]
        distances = abs(
            self.frames["players"]["pos"][:, first_index : first_index + TEAM_SIZE] - self.frames["ball_pos"][:, None]
        )
        self.nearest_players = np.argsort(distances, axis=1)[:, :NEAREST_PLAYER_COUNT]
        self.plan_indices = np.take_along_axis(self.decisions["plan"], self.nearest_players, axis=1)

    def find_plan_activations(self) -> tuple[Column, Column]:
        """Return (log steps, plan indices) at which the player nearest to the ball activated a plan."""
        active_plans = self.plan_indices[:, 0]
        steps = np.flatnonzero((active_plans != NO_PLAN) & (active_plans != np.append(NO_PLAN, active_plans[:-1])))
        return steps, active_plans[steps]


def align_records(log_times: Column, record_times: Column) -> tuple[Column, Column]:
    """Return (record index, whether a record exists) for each log step, by matching `record_times` to `log_times`.

    Steps and records that share a cycle, because the clock is stopped, are paired in order.
    """
    stopped_steps = np.arange(len(log_times)) - np.searchsorted(log_times, log_times)
    first, end = np.searchsorted(record_times, log_times), np.searchsorted(record_times, log_times, side="right")
    return np.minimum(first + stopped_steps, end - 1).clip(0, len(record_times) - 1), first < end


def find_team_steps(decisions: Column) -> tuple[Column, Column]:
    """Return the (plan index, step) that most of a team holds in each row of `decisions`, or NO_PLAN for both."""
    plans = np.sort(decisions["plan"], axis=1)[:, TEAM_SIZE // 2]  # a majority's value is the median
    holds_plan = (decisions["plan"] == plans[:, None]) & (plans[:, None] != NO_PLAN)
    steps = np.sort(np.where(holds_plan, decisions["step"], NO_PLAN), axis=1)[:, TEAM_SIZE // 2]
    return np.where(steps == NO_PLAN, NO_PLAN, plans), steps


def _count_second_steps(decisions: Column) -> HitCount:
    """Count the uses of attacking plans, and those that advance once the ball is in play: a set-up is not a step."""
    plans, steps = find_team_steps(decisions)
    is_start = (np.diff(plans, prepend=NO_PLAN) != 0) | (np.diff(steps, prepend=NO_PLAN) < 0)
    use_numbers, is_attacking = is_start.cumsum(), (decisions["attacking"].mean(axis=1) > 0.5) & (plans != NO_PLAN)
    advances = ~is_start & (np.diff(steps, prepend=NO_PLAN) > 0) & (decisions["mode"][:, 0] == Mode.PLAY_ON)
    return _count_hits(np.isin(use_numbers[is_start & is_attacking], use_numbers[advances]))


def measure_plan_usage(log: GameLog, traces: Sequence[Trace], side: int) -> PlanUsage | None:
    """Return the plan usage of the team on `side`, or None if it has no plans."""
    aligned, touches = AlignedDecisions(log, traces, side), find_touches(log)
    activated_plans = aligned.find_plan_activations()[1]
    if not len(activated_plans) and (aligned.decisions["plan_displacement"] == UNMEASURED).all():
        return None
    mode, ours = aligned.frames["mode"][touches.step - 1], touches.side == side
    decisions = aligned.decisions[touches.step - 1, touches.player % TEAM_SIZE]
    planned = decisions["planned"]
    open_play, restart = aligned.frames["mode"] == Mode.PLAY_ON, np.isin(mode, list(filter(is_restart, Mode)))
    restart &= np.append(True, ~restart[:-1] | (touches.side[1:] != touches.side[:-1])) & ~touches.caught
    deviations = aligned.decisions["plan_displacement"][open_play, 1:]
    set_plays = decisions[ours & restart]
    return PlanUsage(
        targets=_count_hits(deviations[deviations >= 0.0] > MIN_TARGET_DEVIATION),
        passes=_count_hits(planned[ours & touches.passed & (mode == Mode.PLAY_ON)]),
        set_plays=_count_hits(set_plays["planned"]),
        agreement=_count_hits(
            ((aligned.plan_indices == aligned.plan_indices[:, :1]) & (aligned.plan_indices != NO_PLAN)).all(axis=1)[
                open_play
            ]
        ),
        favourite=(int(np.bincount(activated_plans).max(initial=0)), len(activated_plans)),
        set_plays_without_plan=_count_hits(set_plays["plan"] == NO_PLAN),
        set_plays_unreachable=_count_hits(set_plays["skip_reason"] == SkipReason.UNREACHABLE),
        set_plays_unsafe=_count_hits(set_plays["skip_reason"] == SkipReason.UNSAFE),
        set_plays_outvalued=_count_hits(set_plays["skip_reason"] == SkipReason.OUTVALUED),
        second_steps=_count_second_steps(aligned.decisions),
    )


def compute_usage_shares(usages: Sequence[PlanUsage]) -> dict[str, float]:
    """Return hits / cases for each field, pooled over the matches in `usages`."""
    totals = np.sum([msgspec.structs.astuple(usage) for usage in usages], axis=0)
    return {name: float(hits / max(1, cases)) for name, (hits, cases) in zip(USAGE_TITLES, totals, strict=True)}


def _count_hits(hits: Column) -> HitCount:
    return int(hits.sum()), len(hits)
