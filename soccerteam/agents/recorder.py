"""Recording the traces of an `AgentBatch`, and replaying one agent from its trace."""

import zlib
from collections.abc import Iterator
from itertools import chain, count, repeat
from typing import Any

import numpy as np
import numpy.typing as npt
from numpy.lib.recfunctions import assign_fields_by_name

from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.team import Team
from soccerteam.agents.trace import BeliefRecord, DecisionRecord, InputRecord, Trace, record_beliefs, record_decisions
from soccerteam.agents.view import CoachMessageView
from soccerteam.core.errors import UserError
from soccerteam.core.records import allocate, as_numpy, get_dtype
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.skills.intent import IntentType
from soccerteam.strategies.hints import get_marks, set_marks
from soccerteam.world.world_model import Situation

BEFORE_KICK_OFF = int(Mode.BEFORE_KICK_OFF)
COMPARISON_INTERVAL = 25  # cycles between samples of the decisions without plans


class TraceRecorder:
    """Records the decisions of `batch` and, if `is_full_trace`, its beliefs, action candidates and percepts."""

    def __init__(self, batch: AgentBatch, is_full_trace: bool) -> None:
        self._batch, self._is_full_trace, self._agent_count = batch, is_full_trace, len(batch.percepts)
        self._modes = as_numpy(batch.worlds)["mode"]
        self._latest_decisions, self._cycle_count = as_numpy(allocate(DecisionRecord, self._agent_count)), 0
        self._latest_bytes = self._latest_decisions.view(np.uint8).data
        self._decision_buffer, self._belief_buffer, self._mark_buffer = bytearray(), bytearray(), bytearray()
        self._inputs = as_numpy(allocate(InputRecord, self._agent_count))
        self._coach_messages: list[tuple[int, int, str]] = []
        self._compressors = [(zlib.compressobj(1), bytearray()) for _ in range(self._agent_count * is_full_trace)]
        as_numpy(batch.decision_states)["tracing"] |= is_full_trace

    def record_cycle(self) -> None:
        """Append the current cycle. Call it after each `batch.think()`."""
        batch = self._batch
        if self._is_full_trace:
            self._inputs["percept"] = batch.percepts
            assign_fields_by_name(self._inputs["orders"], _get_distribution_rules(batch))
            for message in batch.coach_messages[len(self._coach_messages) :]:
                input_index = len(self._mark_buffer) // (self._agent_count * TEAM_SIZE)
                self._coach_messages.append((input_index, message.time, message.text))
            self._mark_buffer += b"".join(get_marks(state.hints) for state in batch.decision_states)
            for input_record, (compressor, compressed) in zip(self._inputs, self._compressors, strict=True):
                compressed += compressor.compress(input_record.tobytes())
        if self._modes.item(0) != BEFORE_KICK_OFF:
            record_decisions(batch.worlds, batch.decision_states, batch.intents, self._latest_decisions)
            self._cycle_count += 1
            if self._cycle_count % COMPARISON_INTERVAL == 0 and len(batch.team.knowledge.plans):
                self._measure_plan_displacement(self._latest_decisions)
            self._decision_buffer += self._latest_bytes
            if self._is_full_trace:
                beliefs = np.zeros(self._agent_count, get_dtype(BeliefRecord))
                record_beliefs(batch.worlds, batch.decision_states, beliefs)
                self._belief_buffer += beliefs.tobytes()

    def _measure_plan_displacement(self, decisions: npt.NDArray[Any]) -> None:
        chosen, without_plans = decisions["intent"], as_numpy(self._batch.decide_without_plans())
        is_running = (
            (chosen["intent_type"] == IntentType.RUN)
            & (without_plans["intent_type"] == IntentType.RUN)
            & (decisions["situation"] != Situation.ON_BALL)
        )
        decisions["plan_displacement"][is_running] = abs(chosen["target"] - without_plans["target"])[is_running]

    def build_traces(self) -> list[Trace]:
        """End the recording and return one trace for each agent."""
        decisions = self._split_by_agent(self._decision_buffer, DecisionRecord)
        beliefs = self._split_by_agent(self._belief_buffer, BeliefRecord)
        inputs = [bytes(compressed + compressor.flush()) for compressor, compressed in self._compressors] or [
            b""
        ] * self._agent_count
        marks = np.frombuffer(self._mark_buffer, np.uint8).reshape(-1, self._agent_count, TEAM_SIZE)
        recordings = [
            (decisions[i], beliefs[i], inputs[i], marks[:, i].tobytes(), tuple(self._coach_messages))
            for i in range(self._agent_count)
        ]
        return [
            Trace(int(percept.side), int(percept.number), bool(world.me.goalie), world.game, *recordings[i])
            for i, (percept, world) in enumerate(zip(self._batch.percepts, self._batch.worlds, strict=True))
        ]

    def _split_by_agent(self, buffer: bytearray, record_class: type) -> npt.NDArray[Any]:
        return np.frombuffer(buffer, get_dtype(record_class)).reshape(-1, self._agent_count).T


def _get_distribution_rules(batch: AgentBatch) -> npt.NDArray[Any]:
    return as_numpy(batch.decision_states)["memory"]["distribution_rules"]


def rerun(trace: Trace, team: Team) -> Iterator[AgentBatch]:
    """Replay the inputs in `trace` to a new agent of `team`. Its batch is yielded before each cycle's `think()`."""
    if not trace.packed_inputs:
        raise UserError(f"cannot rerun player {trace.number}: it requires a full trace, recorded with --trace")
    batch = AgentBatch(team, trace.side, [trace.number], trace.number if trace.goalie else 0)
    batch.worlds[0].game = trace.game
    marks = np.frombuffer(trace.marks, np.uint8).reshape(-1, TEAM_SIZE)
    for input_index, input_record, opponent_unums in zip(count(), trace.inputs(), chain(marks.tolist(), repeat(()))):
        batch.coach_messages += [
            CoachMessageView(time, text) for index, time, text in trace.coach_messages if index == input_index
        ]
        set_marks(batch.decision_states[0].hints, opponent_unums, team.config.live.mark_bonus)
        batch.percepts[0] = input_record.percept
        assign_fields_by_name(_get_distribution_rules(batch), np.asarray(input_record.orders), zero_unassigned=False)
        yield batch
        batch.think()
