"""The `pairs` table: one row for each belief of a full trace, with the intent that the agent chose from it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from soccerteam.agents.trace import Trace
from soccerteam.analysis.plan_usage import align_records
from soccerteam.analysis.touches import Column
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.gamelog import GameLog
from soccerteam.reports.export.columns import (
    PLAYER_FIELDS,
    STEP_FIELDS,
    TEXT,
    build_table,
    create_fields,
    encode_enum,
    encode_team,
    get_unums,
    split_points,
)
from soccerteam.skills.intent import IntentType
from soccerteam.world.world_model import Situation

# The column prefix of each of a world model's player indices.
PLAYER_PREFIXES = [f"obs_{team}_{unum}_" for team in ("teammate", "opponent") for unum in range(1, TEAM_SIZE + 1)]
# Fields of `BeliefRecord` and of `Intent` that are copied unchanged.
BELIEF_FIELDS = ("ball_pos_error", "view_width", "offside_x", "self_step", "teammate_step", "opponent_step")
INTENT_FIELDS = ("speed", "power", "tolerance", "requests_pass", "foul")
MANUAL_INTENT_FIELDS = ("direction", "turn_neck")  # valid only if `is_manual`
PAIRS_SCHEMA = pa.schema(
    [
        *STEP_FIELDS,
        *PLAYER_FIELDS,
        pa.field("goalie", pa.bool_()),
        pa.field("frame_sign", pa.int8()),
        pa.field("situation", TEXT),
        *create_fields(pa.float32(), "obs_self_x", "obs_self_y", "obs_face"),
        *create_fields(pa.float32(), "obs_ball_x", "obs_ball_y", "obs_ball_vx", "obs_ball_vy"),
        *create_fields(pa.float32(), *(f"obs_{name}" for name in BELIEF_FIELDS)),
        *create_fields(
            pa.float32(), *(prefix + name for prefix in PLAYER_PREFIXES for name in ("x", "y", "pos_error"))
        ),
        pa.field("action_type", TEXT),
        *create_fields(pa.float32(), "action_x", "action_y", "action_speed", "action_power", "action_tolerance"),
        pa.field("action_receiver_unum", pa.int8()),
        *create_fields(pa.bool_(), "action_requests_pass", "action_foul"),
        *create_fields(pa.float32(), *(f"action_{name}" for name in MANUAL_INTENT_FIELDS)),
    ]
)


def build_pair_table(match_index: int, log: GameLog, traces: Sequence[Trace]) -> pa.Table:
    """Return the rows of the full traces among `traces`, ordered by side, unum and time."""
    full_traces = sorted((trace for trace in traces if len(trace.thoughts)), key=lambda t: (-t.side, t.number))
    tables = [_build_agent_table(match_index, log, trace) for trace in full_traces]
    return pa.concat_tables(tables) if tables else PAIRS_SCHEMA.empty_table()


def _build_agent_table(match_index: int, log: GameLog, trace: Trace) -> pa.Table:
    decisions, beliefs = as_numpy(trace.notes), as_numpy(trace.thoughts)
    if not 1 <= trace.number <= TEAM_SIZE or len(decisions) != len(beliefs):
        raise UserError(f"invalid trace: unum {trace.number}, {len(decisions)} decisions and {len(beliefs)} beliefs")
    steps, has_step = align_records(decisions["time"], as_numpy(log.frames)["time"])  # the pairing is symmetric
    columns = {
        "match": match_index,
        "step": np.ma.array(steps, mask=~has_step),
        "cycle": decisions["time"],
        "play_mode": encode_enum(decisions["mode"], Mode),
        **encode_team(np.full(len(decisions), trace.side), log.names),
        "unum": trace.number,
        "goalie": trace.goalie,
        "frame_sign": decisions["frame"],
        "situation": encode_enum(decisions["situation"], Situation),
        **_get_observation_columns(beliefs, trace.number - 1),
        **_get_action_columns(decisions["intent"]),
    }
    return build_table(PAIRS_SCHEMA, len(decisions), columns)


def _get_observation_columns(beliefs: Column, self_index: int) -> dict[str, Column]:
    columns = {
        **split_points("obs_self_", beliefs["players"][:, self_index]),
        "obs_face": (beliefs["face"] + 180.0) % 360.0 - 180.0,
        **split_points("obs_ball_", beliefs["ball"]),
        **split_points("obs_ball_v", beliefs["ball_vel"]),
        **{f"obs_{name}": beliefs[name] for name in BELIEF_FIELDS},
    }
    for prefix, points, pos_errors in zip(PLAYER_PREFIXES, beliefs["players"].T, beliefs["pos_errors"].T, strict=True):
        columns |= {**split_points(prefix, points), f"{prefix}pos_error": pos_errors}
    return columns


def _get_action_columns(intents: Column) -> dict[str, Column]:
    return {
        "action_type": encode_enum(intents["intent_type"], IntentType),
        **split_points("action_", intents["target"]),
        "action_receiver_unum": get_unums(intents["receiver"]),
        **{f"action_{name}": intents[name] for name in INTENT_FIELDS},
        **{f"action_{name}": np.ma.array(intents[name], mask=~intents["is_manual"]) for name in MANUAL_INTENT_FIELDS},
    }
