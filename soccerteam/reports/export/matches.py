"""The `matches` table: one row for each exported log."""

import os
from pathlib import Path

import pyarrow as pa

from soccerteam.protocol.gamelog import GameLog
from soccerteam.reports.export.columns import build_table, create_fields

MATCHES_SCHEMA = pa.schema(
    [
        pa.field("match", pa.int32()),
        *create_fields(pa.string(), "log", "left_team", "right_team"),
        *create_fields(pa.int32(), "left_goals", "right_goals", "left_shootout_goals", "right_shootout_goals"),
        *create_fields(pa.int32(), "steps", "first_cycle"),
        pa.field("cut_short", pa.bool_()),
    ]
)


def build_match_table(match_index: int, log: GameLog, log_path: Path) -> pa.Table:
    """Return the row of `log`, which was read from `log_path`."""
    last_frame = log.frames[-1]
    columns = {
        "match": match_index,
        "log": os.fsencode(log_path).decode(errors="backslashreplace"),  # Parquet requires valid UTF-8
        "left_team": log.names[0],
        "right_team": log.names[1],
        "left_goals": last_frame.left.goals,
        "right_goals": last_frame.right.goals,
        "left_shootout_goals": last_frame.left.shootout_goals,
        "right_shootout_goals": last_frame.right.shootout_goals,
        "steps": len(log.frames),
        "first_cycle": log.frames[0].time,
        "cut_short": log.cut_short,
    }
    return build_table(MATCHES_SCHEMA, 1, columns)
