"""The agents' traces as match page data: one entry for each step of the log, in the server's frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from soccerteam.agents.trace import Trace
from soccerteam.analysis.plan_usage import align_records
from soccerteam.analysis.touches import Column
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.plan import Strategy
from soccerteam.protocol.gamelog import GameLog
from soccerteam.skills.intent import IntentType
from soccerteam.web.page_writer import pack_column
from soccerteam.world.world_model import Situation

MAX_POS_ERROR = 10.0  # metres; trace.js draws no player with a larger position error


def encode_traces(log: GameLog, traces: Sequence[Trace]) -> dict[str, Any]:
    """Return the page data of `traces`, aligned with `log`.

    The plan state is always displayed, so all agents' columns are packed together, indexed [step, agent].
    """
    times = as_numpy(log.frames)["time"]
    agents, plan_columns = [], []
    for trace in traces:
        if len(trace.notes) and 1 <= trace.number <= TEAM_SIZE:
            record_indices, has_record = align_records(times, as_numpy(trace.notes)["time"])
            decisions = as_numpy(trace.notes)[record_indices]
            agents.append(_encode_agent(trace, decisions, record_indices))
            plan_columns.append(_select_plan_columns(decisions, has_record))
    names = plan_columns[0] if plan_columns else ()
    return {
        "intentTypes": [intent_type.name.lower() for intent_type in IntentType],
        "strategies": [strategy.name.lower() for strategy in Strategy],
        "situations": [situation.name.lower() for situation in Situation],
        "agents": agents,
        "planState": {name: pack_column(np.stack([agent[name] for agent in plan_columns], axis=1)) for name in names},
    }


def _select_plan_columns(decisions: Column, has_record: Column) -> dict[str, Column]:
    return {
        "planIndex": decisions["plan"],
        "planStep": decisions["step"],
        "isPlanned": decisions["planned"],
        "back": decisions["back"],
        "middle": decisions["middle"],
        "front": decisions["front"],
        "hasRecord": has_record,
    }


def _encode_agent(trace: Trace, decisions: Column, record_indices: Column) -> dict[str, Any]:
    intent, frame_sign = decisions["intent"], decisions["frame"]
    packed_decisions = {
        "situation": pack_column(decisions["situation"]),
        "strategy": pack_column(decisions["strategy"]),
        "intentType": pack_column(intent["intent_type"]),
        "target": pack_column(intent["target"] * frame_sign, 5),
        "receiver": pack_column(intent["receiver"]),
    }
    return {
        "player": trace.number - 1 + (0 if trace.side == LEFT else TEAM_SIZE),
        "decisions": packed_decisions,
        "beliefs": _encode_beliefs(as_numpy(trace.thoughts)[record_indices], frame_sign)
        if len(trace.thoughts)
        else None,
    }


def _encode_beliefs(beliefs: Column, frame_sign: Column) -> dict[str, Any]:
    """Pack `beliefs` at display precision only, because they dominate the size of a page with a full trace."""
    candidates = beliefs["candidates"]
    is_evaluated = candidates["probability"] > 0
    return {
        "selfStep": pack_column(beliefs["self_step"]),
        "teamStep": pack_column(beliefs["teammate_step"]),
        "opponentStep": pack_column(beliefs["opponent_step"]),
        "ball": pack_column(beliefs["ball"] * frame_sign, 10),
        "ballPosError": pack_column(beliefs["ball_pos_error"].clip(0, MAX_POS_ERROR), 2),
        "players": pack_column(beliefs["players"] * frame_sign[:, None], 2),
        "posErrors": pack_column(beliefs["pos_errors"].clip(0, MAX_POS_ERROR), 0.5),
        "offsideX": pack_column(beliefs["offside_x"] * frame_sign, 4),
        "candidateType": pack_column(candidates["intent_type"] * is_evaluated),
        "candidateTarget": pack_column(candidates["target"] * frame_sign[:, None] * is_evaluated, 5),
        "candidateReceiver": pack_column(candidates["receiver"] * is_evaluated),
        "probability": pack_column(candidates["probability"], 1000),
        "expectedValue": pack_column(np.where(is_evaluated, candidates["expected_value"], 0.0), 1000),
    }
