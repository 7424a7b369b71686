"""The `events` table: touches, goals, cards and changes of the play mode."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa

from soccerteam.analysis.goals import list_goals
from soccerteam.analysis.touches import Column, Touches, find_touches
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.protocol.gamelog import GameLog
from soccerteam.reports.export.columns import (
    PLAYER_FIELDS,
    STEP_FIELDS,
    TEXT,
    build_table,
    create_fields,
    encode_enum,
    encode_side,
    encode_team,
    get_player_sides,
    get_unums,
    split_points,
)

TOUCH_FLAGS = ("completed", "on_target", "saved", "scored", "lost")  # fields of `Touches`
EVENTS_SCHEMA = pa.schema(
    [
        *STEP_FIELDS,
        *create_fields(TEXT, "play_mode_side", "type"),
        *PLAYER_FIELDS,
        *create_fields(pa.float32(), "x", "y", "end_x", "end_y"),
        pa.field("receiver_side", TEXT),
        pa.field("receiver_unum", pa.int8()),
        *create_fields(pa.bool_(), *TOUCH_FLAGS),
    ]
)


class EventType(IntEnum):
    """The values of the column `type`. A touch has the first that applies, up to TACKLE."""

    SHOT = 0
    PASS = 1
    CATCH = 2
    CONTESTED = 3
    KICK = 4
    TACKLE = 5
    GOAL = 6
    YELLOW_CARD = 7
    RED_CARD = 8
    PLAY_MODE = 9


CARD_STATUS_BITS = {EventType.YELLOW_CARD: PlayerStatus.YELLOW_CARD, EventType.RED_CARD: PlayerStatus.RED_CARD}


def build_event_table(match_index: int, log: GameLog) -> pa.Table:
    """Return the events of `log` by step. Within a step the order is: touch, goal, cards, play mode."""
    frames, touches = as_numpy(log.frames), find_touches(log)

    def build_rows(steps: Column, types: Column | int, sides: Column, state_steps: Column, **columns: Any) -> pa.Table:
        """`state_steps` are the frames that give the play mode and the ball's position."""
        common_columns = {
            "match": match_index,
            "step": steps,
            "cycle": frames["time"][steps],
            "play_mode": encode_enum(frames["mode"][state_steps], Mode),
            "play_mode_side": encode_side(frames["side"][state_steps]),
            "type": encode_enum(np.full(len(steps), types), EventType),
            **encode_team(sides, log.names),
            **split_points("", frames["ball_pos"][state_steps]),
            **dict.fromkeys(TOUCH_FLAGS, False),  # not null: pandas cannot filter by a mask with nulls
        }
        return build_table(EVENTS_SCHEMA, len(steps), common_columns | columns)

    touch_types = _classify_touches(frames, touches)
    tables = [build_rows(touches.step, touch_types, touches.side, touches.step - 1, **_get_touch_columns(touches))]
    for event_type, steps, sides, unums in _find_referee_events(log, touches):
        tables.append(build_rows(steps, event_type, sides, steps, unum=unums))
    return pa.concat_tables(tables).sort_by("step")  # a stable sort


def _classify_touches(frames: Column, touches: Touches) -> Column:
    has_kicked = frames["players"]["status"][touches.step, touches.player] & PlayerStatus.KICK != 0
    conditions = {
        EventType.SHOT: touches.shot,
        EventType.PASS: touches.passed,
        EventType.CATCH: touches.caught,
        EventType.CONTESTED: touches.side == NEUTRAL,
        EventType.KICK: has_kicked,
    }
    return np.select(list(conditions.values()), list(conditions), EventType.TACKLE)


def _get_touch_columns(touches: Touches) -> dict[str, Any]:
    is_next_contested = np.append(touches.side[1:] == NEUTRAL, False)[: len(touches.side)]
    receivers = np.where(is_next_contested, NO_PLAYER, touches.receiver)
    return {
        "unum": get_unums(np.where(touches.side == NEUTRAL, NO_PLAYER, touches.player)),
        **split_points("end_", touches.end_pos),
        "receiver_side": encode_side(np.where(receivers == NO_PLAYER, NEUTRAL, get_player_sides(receivers))),
        "receiver_unum": get_unums(receivers),
        **{name: getattr(touches, name) for name in TOUCH_FLAGS},
    }


def _find_referee_events(log: GameLog, touches: Touches) -> Iterator[tuple[EventType, Column, Column, Column | None]]:
    """Yield (type, steps, sides, unums) for each type that is not a touch. The first frame has no events."""
    frames, goals = as_numpy(log.frames), list_goals(log, touches)
    steps, teams, unums = (np.array([goal[key] for goal in goals], int) for key in ("step", "team", "unum"))
    yield EventType.GOAL, steps, np.where(teams == 0, LEFT, RIGHT), np.ma.array(unums, mask=unums == 0)

    cumulative_status = np.bitwise_or.accumulate(frames["players"]["status"], axis=0)
    for event_type, status_bit in CARD_STATUS_BITS.items():
        previous_steps, player_indices = np.nonzero(np.diff(cumulative_status & status_bit, axis=0))
        yield event_type, previous_steps + 1, get_player_sides(player_indices), get_unums(player_indices)

    steps = np.flatnonzero(np.diff(frames["mode"]) | np.diff(frames["side"])) + 1
    yield EventType.PLAY_MODE, steps, frames["side"][steps], None
