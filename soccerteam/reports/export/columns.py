"""Conversion of numpy columns to Arrow, shared by all exported tables."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa

from soccerteam.analysis.touches import Column
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT
from soccerteam.game.pitch import TEAM_SIZE

TEXT = pa.dictionary(pa.int8(), pa.string())  # in memory only: the files declare plain strings
SIDE_NAMES = ("left", "right")


def build_table(schema: pa.Schema, row_count: int, columns: Mapping[str, Any]) -> pa.Table:
    """Return `columns` as a table of `schema`. Masked elements, and the fields that `columns` lacks, are null.

    A scalar is repeated `row_count` times. A value outside its field's range raises `pa.ArrowInvalid`.
    """
    return pa.table([_to_array(columns.get(field.name), field.type, row_count) for field in schema], schema=schema)


def _to_array(values: Any, data_type: pa.DataType, row_count: int) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    if isinstance(values, np.ndarray):
        return pa.array(values, data_type)
    return pa.repeat(pa.scalar(values, data_type), row_count)


def encode_text(indices: Column, names: Sequence[str]) -> pa.Array:
    """Return the element of `names` at each of `indices`, or null where the index is masked."""
    return pa.DictionaryArray.from_arrays(pa.array(indices, TEXT.index_type), pa.array(names, TEXT.value_type))


def encode_enum(values: Column, enum_class: type[IntEnum]) -> pa.Array:
    """Return the lower-case member name for each of `values`. `enum_class` is numbered consecutively from 0."""
    return encode_text(values, [member.name.lower() for member in enum_class])


def encode_side(sides: Column, names: Sequence[str] = SIDE_NAMES) -> pa.Array:
    """Return `names[0]` for LEFT, `names[1]` for RIGHT and null for NEUTRAL."""
    return encode_text(np.ma.array((sides == RIGHT).astype(np.int8), mask=sides == NEUTRAL), names)


def encode_team(sides: Column, team_names: Sequence[str]) -> dict[str, pa.Array]:
    """Return the columns `side` and `team`."""
    return {"side": encode_side(sides), "team": encode_side(sides, team_names)}


def get_player_sides(player_indices: Column) -> Column:
    """Return LEFT or RIGHT for each of a frame's `player_indices`."""
    return np.where(player_indices < TEAM_SIZE, LEFT, RIGHT)


def get_unums(player_indices: Column) -> Column:
    """Return the unum for each of `player_indices`, masked where the index is negative."""
    return np.ma.array(player_indices % TEAM_SIZE + 1, mask=player_indices < 0)


def split_points(prefix: str, points: Column) -> dict[str, Column]:
    """Return the columns `{prefix}x` and `{prefix}y` of the complex `points`."""
    return {f"{prefix}x": points.real, f"{prefix}y": points.imag}


def create_fields(data_type: pa.DataType, *names: str) -> list[pa.Field]:
    """Return a field of `data_type` for each of `names`."""
    return [pa.field(name, data_type) for name in names]


STEP_FIELDS = [*create_fields(pa.int32(), "match", "step", "cycle"), pa.field("play_mode", TEXT)]
PLAYER_FIELDS = [*create_fields(TEXT, "side", "team"), pa.field("unum", pa.int8())]
