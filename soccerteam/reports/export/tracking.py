"""The `tracking` table: one row for the ball and for each player on the pitch, in each step."""

import numpy as np
import pyarrow as pa

from soccerteam.analysis.touches import Column
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import NEUTRAL, Mode
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.gamelog import GameLog
from soccerteam.protocol.rcg.builder import LogContent
from soccerteam.reports.export.columns import (
    PLAYER_FIELDS,
    STEP_FIELDS,
    TEXT,
    build_table,
    create_fields,
    encode_enum,
    encode_side,
    encode_team,
    encode_text,
    get_player_sides,
    get_unums,
    split_points,
)

# The `FramePlayer` field of each column that only the formats with stamina store.
EXTENDED_PLAYER_FIELDS = {
    "neck": "neck",
    "view_angle": "view_angle",
    "stamina": "stamina",
    "effort": "effort",
    "recovery": "recovery",
    "player_type": "kind",
}
TRACKING_SCHEMA = pa.schema(
    [
        *STEP_FIELDS,
        *create_fields(TEXT, "play_mode_side", "object"),
        *PLAYER_FIELDS,
        *create_fields(pa.float32(), "x", "y", "vx", "vy", "body", "neck", "view_angle"),
        *create_fields(pa.float32(), "stamina", "effort", "recovery"),
        pa.field("player_type", pa.int16()),
        pa.field("goalie", pa.bool_()),
    ]
)


def build_tracking_table(match_index: int, log: GameLog) -> pa.Table:
    """Return the rows of `log`, ordered by step, with the ball before the players."""
    frames = as_numpy(log.frames)
    players = frames["players"]
    is_present = np.insert(players["status"] & PlayerStatus.PRESENT != 0, 0, True, axis=1)
    steps, object_indices = np.nonzero(is_present)
    player_indices, is_ball = object_indices - 1, object_indices == 0

    def select_rows(player_values: Column, ball_values: Column | int = 0) -> Column:
        return np.asarray(np.insert(player_values, 0, ball_values, axis=1)[is_present])

    def select_player_rows(player_values: Column) -> Column:
        return np.ma.array(select_rows(player_values), mask=is_ball)

    extended_fields = {} if LogContent.STAMINA in log.omitted else EXTENDED_PLAYER_FIELDS
    columns = {
        "match": match_index,
        "step": steps,
        "cycle": frames["time"][steps],
        "play_mode": encode_enum(frames["mode"], Mode).take(steps),
        "play_mode_side": encode_side(frames["side"]).take(steps),
        "object": encode_text(is_ball.astype(np.int8), ("player", "ball")),
        **encode_team(np.where(is_ball, NEUTRAL, get_player_sides(player_indices)), log.names),
        "unum": get_unums(player_indices),
        **split_points("", select_rows(players["pos"], frames["ball_pos"])),
        **split_points("v", select_rows(players["vel"], frames["ball_vel"])),
        "body": select_player_rows(players["body"]),
        **{name: select_player_rows(players[field]) for name, field in extended_fields.items()},
        "goalie": select_rows(players["status"] & PlayerStatus.GOALIE != 0),
    }
    return build_table(TRACKING_SCHEMA, len(steps), columns)
