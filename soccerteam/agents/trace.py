"""Traces: an agent's beliefs, action candidates and decisions in each cycle, in its team's coordinate frame.

A trace has one entry for each cycle that a game log has, so none in before_kick_off.
"""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import numpy.typing as npt

from cevop.jit import kernel
from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically
from soccerteam.core.records import Array, Record, allocate, as_numpy, get_dtype
from soccerteam.game.params import Game
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.protocol.percept import Percept
from soccerteam.skills.intent import Intent
from soccerteam.strategies.state import CATEGORY_COUNT, ActionCandidate, DecisionState
from soccerteam.world.audio_codec import MAX_TEXT_CODE, PLAN_MESSAGE_BASE
from soccerteam.world.world_model import WorldModel, get_pos_error

UNMEASURED = -1.0
TRACE_VERSION = 3
SHIFTED_SPEECH_VERSION = 3  # before it, the team's say messages also used the codes of users' texts
VERSION_2_PLAN_MESSAGE_BASE = 10**18
# The fields that version 1 stored under another name, in any record.
VERSION_1_FIELD_NAMES = {
    "aim": "intent_type",
    "ball_doubt": "ball_pos_error",
    "call": "requests_pass",
    "chance": "probability",
    "considered": "candidates",
    "cue": "plan_signal",
    "cycles": "duration",
    "doubts": "pos_errors",
    "gain": "success_value",
    "mine": "self_step",
    "moved": "plan_displacement",
    "ours": "teammate_step",
    "theirs": "opponent_step",
    "watch": "look_target",
    "worth": "expected_value",
}
TRACE_SUFFIX = ".trace.npz"
MAX_TRACE_BYTES = 500_000_000  # decompressed; a full trace of 22 players has about 250 MB


class DecisionRecord(Record):
    """One agent's decision in one cycle. It is recorded for every match that gets a page."""

    time: int  # cycles
    mode: int  # a Mode
    frame: int  # the factor that converts the agent's points to the server's frame
    situation: int  # a Situation
    attacking: bool
    plan: int = NO_PLAN  # index in the knowledge base, or NO_PLAN
    step: int
    planned: bool  # whether this cycle's decision came from the plan
    skip_reason: int  # a SkipReason, if a planned restart kick was not played
    plan_displacement: float = UNMEASURED  # metres between the run targets with and without plans
    strategy: int  # of the off-ball move
    back: int  # the active teamDistribution
    middle: int
    front: int
    intent: Intent


class BeliefRecord(Record):
    """One agent's world model and action candidates in one cycle. It is recorded only in a full trace."""

    ball: complex  # metres
    ball_vel: complex  # metres per cycle
    ball_pos_error: float  # standard deviation, in metres
    players: Annotated[Array[complex], PLAYER_COUNT]  # ours first, then theirs
    pos_errors: Annotated[Array[float], PLAYER_COUNT]  # standard deviations, in metres
    face: float  # body plus neck direction
    view_width: int
    offside_x: float  # metres
    self_step: int  # intercept steps, in cycles: of the agent, of its team and of the opponents
    teammate_step: int
    opponent_step: int
    # best on-ball action of each type; probability 0 if none
    candidates: Annotated[Array[ActionCandidate], CATEGORY_COUNT]


class StoredRule(Record):
    """The fields of a `DistributionRule` that come from the coach."""

    restart: int
    side: int
    area: int
    back: int
    middle: int
    front: int
    relative: bool


class StoredRuleList(Record):
    """A `DistributionRuleList` in the layout of trace files."""

    count: int
    entries: Annotated[Array[StoredRule], 24]
    fallback: StoredRule


class InputRecord(Record):
    """An agent's input in one cycle, except the coach's marks. Files store its raw bytes, so its layout is fixed."""

    percept: Percept
    orders: StoredRuleList


@dataclass(frozen=True)
class Trace:
    """The recording of one agent, whose unum is `number`. `notes` are its decisions and `thoughts` its beliefs."""

    side: int
    number: int
    goalie: bool
    game: Game
    notes: Array[DecisionRecord]
    thoughts: Array[BeliefRecord]  # empty unless it is a full trace
    packed_inputs: bytes  # full trace only: the inputs of every cycle, zlib-compressed
    marks: bytes = b""  # full trace only, uncompressed: the coach's mark for each teammate in each cycle
    coach_messages: Sequence[tuple[int, int, str]] = ()  # full trace only: (index in `inputs()`, time, freeform text)

    def inputs(self) -> Array[InputRecord]:
        """Return the decompressed input of every cycle."""
        return np.frombuffer(zlib.decompress(self.packed_inputs), get_dtype(InputRecord))


@kernel
def record_decisions(
    worlds: Array[WorldModel], states: Array[DecisionState], intents: Array[Intent], decisions: Array[DecisionRecord]
) -> None:
    """Write each agent's decision in this cycle to `decisions`."""
    for i in range(len(worlds)):
        world, state, decision = worlds[i], states[i], decisions[i]
        decision.time, decision.mode, decision.frame = world.time, world.mode, world.frame_sign
        decision.situation, decision.attacking, decision.intent = world.situation, world.attacking, intents[i]
        decision.plan = state.memory.active_plan.plan_index
        decision.step = state.memory.active_plan.step
        decision.planned = state.scratch.planned
        decision.strategy = state.scratch.move.strategy
        decision.plan_displacement = UNMEASURED
        decision.skip_reason = state.scratch.skip_reason
        decision.back = state.scratch.distribution_rule.back
        decision.middle = state.scratch.distribution_rule.middle
        decision.front = state.scratch.distribution_rule.front


@kernel
def record_beliefs(worlds: Array[WorldModel], states: Array[DecisionState], beliefs: Array[BeliefRecord]) -> None:
    """Write each agent's world model and action candidates in this cycle to `beliefs`."""
    for i in range(len(worlds)):
        world, belief = worlds[i], beliefs[i]
        belief.ball, belief.ball_vel, belief.ball_pos_error = world.ball.pos, world.ball.vel, get_pos_error(world.ball)
        for k in range(PLAYER_COUNT):
            belief.players[k], belief.pos_errors[k] = world.players[k].pos, get_pos_error(world.players[k])
        belief.face, belief.view_width = world.me.pose.body + world.me.neck, world.me.view_width
        belief.self_step = world.intercept_table.self_step
        belief.teammate_step = world.intercept_table.our_step
        belief.opponent_step = world.intercept_table.opponent_step
        belief.offside_x = world.offside_x
        for k in range(CATEGORY_COUNT if states[i].memory.last_on_ball_cycle == world.cycle else 0):
            belief.candidates[k] = states[i].scratch.best_by_category[k]


def save_traces(path: Path, traces: Sequence[Trace]) -> None:
    """Write `traces` atomically to `path` as a compressed .npz file."""
    arrays: dict[str, Any] = {
        "version": TRACE_VERSION,
        "who": [(trace.side, trace.number, trace.goalie) for trace in traces],
    }
    for i, trace in enumerate(traces):
        inputs = np.frombuffer(trace.packed_inputs, np.uint8)
        arrays |= {f"game{i}": trace.game, f"notes{i}": trace.notes, f"thoughts{i}": trace.thoughts, f"in{i}": inputs}
        arrays[f"marks{i}"] = np.frombuffer(trace.marks, np.uint8)
        arrays[f"coach{i}"] = np.array(trace.coach_messages, str)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    write_atomically(path, buffer.getvalue())


def load_traces(path: Path) -> list[Trace]:
    """Load the traces in the file `path`, or in all trace files of the directory `path`."""
    if path.is_dir():
        return [trace for file in sorted(path.glob(f"*{TRACE_SUFFIX}")) for trace in load_traces(file)]
    try:
        with np.load(path) as file:
            if sum(member.file_size for member in file.zip.infolist()) > MAX_TRACE_BYTES:
                raise UserError(f"{path}: larger than the limit of {MAX_TRACE_BYTES:,} bytes when decompressed")
            if file["version"] > TRACE_VERSION:
                raise UserError(f"{path}: written by a newer SoccerTeam")
            return [_read_trace(file, i, *agent_id) for i, agent_id in enumerate(file["who"].tolist())]
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{path}: not a trace file, or corrupt") from error


def _read_trace(file: Any, index: int, side: int, unum: int, goalie: int) -> Trace:
    game = _to_records(file[f"game{index}"].reshape(1), Game)[0]
    decisions = _to_records(file[f"notes{index}"], DecisionRecord)
    beliefs = _to_records(file[f"thoughts{index}"], BeliefRecord)
    marks = file[f"marks{index}"].tobytes() if f"marks{index}" in file else b""
    coach_rows = file[f"coach{index}"].tolist() if f"coach{index}" in file else []
    coach_messages = tuple((int(input_index), int(time), text) for input_index, time, text in coach_rows)
    packed_inputs = file[f"in{index}"].tobytes()
    if packed_inputs and file["version"] < SHIFTED_SPEECH_VERSION:
        packed_inputs = _shift_speech_codes(packed_inputs)
    return Trace(side, unum, bool(goalie), game, decisions, beliefs, packed_inputs, marks, coach_messages)


def _shift_speech_codes(packed_inputs: bytes) -> bytes:
    """Return `packed_inputs` of an earlier version, with the heard messages in the current encoding."""
    inputs = np.frombuffer(
        bytearray(zlib.decompressobj().decompress(packed_inputs, MAX_TRACE_BYTES)), get_dtype(InputRecord)
    )
    convert_version_2_speech(inputs["percept"]["speech"])
    return zlib.compress(inputs.tobytes(), 1)


def convert_version_2_speech(codes: npt.NDArray[np.int64]) -> None:
    """Convert the `codes` of the team's say messages, in place, from their encoding up to trace version 2."""
    is_plan_message = codes >= VERSION_2_PLAN_MESSAGE_BASE
    codes[(codes > 0) & ~is_plan_message] += MAX_TEXT_CODE
    codes[is_plan_message] += PLAN_MESSAGE_BASE - VERSION_2_PLAN_MESSAGE_BASE


def _to_records(stored: npt.NDArray[Any], record_class: type) -> Array[Any]:
    """Convert `stored` to `record_class` by field name, so that traces stay readable after a layout change."""
    records: Array[Any] = allocate(record_class, len(stored))
    _copy_fields(stored, as_numpy(records))
    return records


def _copy_fields(stored: npt.NDArray[Any], records: npt.NDArray[Any]) -> None:
    """Copy each field of `stored`. One that `records` lacks raises ValueError, so that no data is dropped silently."""
    for name in stored.dtype.names or ():
        _copy_fields(stored[name], records[VERSION_1_FIELD_NAMES.get(name, name)])
    if not stored.dtype.names:
        records[...] = stored
