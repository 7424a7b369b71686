"""The formation's learned offsets as data: the `learned_offsets` table of a config, and its file."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from msgspec import Meta

from soccerteam.core import yamlfile
from soccerteam.core.files import write_atomically
from soccerteam.core.yamlfile import Section
from soccerteam.formation.offset_field import COLUMN_COUNT, FIELD_SHAPE, ROW_COUNT, OffsetField, create_zero_offsets
from soccerteam.game.config_types import Metres
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.metadata import read_metadata

SHIPPED_OFFSETS_PATH = Path(__file__).with_name("offsets.yaml")
NODE_COUNT, ROW_LENGTH = COLUMN_COUNT * ROW_COUNT, 2 * FIELD_SHAPE[-1]
VALUE_COUNT = 2 * NODE_COUNT * ROW_LENGTH
HEADER = """\
# Learned offsets from the formation, in metres, with the ball (attack) and without it (defence).
# One row for each ball position: x from -52.5 to 52.5 and, within each x, y from -31.5 to 31.5, in steps of 10.5.
# A row has dx, dy for the left, centre and right of the back line, then of the middle and the front line.
"""

Row = Annotated[list[Metres], Meta(min_length=ROW_LENGTH, max_length=ROW_LENGTH)]
Rows = Annotated[list[Row], Meta(min_length=NODE_COUNT, max_length=NODE_COUNT)]
FlatOffsets = Annotated[list[Metres], Meta(min_length=VALUE_COUNT, max_length=VALUE_COUNT)]


class OffsetTable(Section, frozen=True):
    """The offsets in the layout that HEADER describes."""

    version: Literal[1]
    attack: Rows
    defence: Rows


class _OffsetFile(Section, frozen=True):
    learned_offsets: OffsetTable


def load_offset_table(path: Path) -> OffsetTable:
    """Read a file that `save_offsets` wrote."""
    return yamlfile.load_yaml(path, _OffsetFile).learned_offsets


def save_offsets(offsets: OffsetField, path: Path) -> None:
    """Write `offsets` as a config file that has no other key."""
    attack, defence = offsets.view(np.float64).reshape(2, NODE_COUNT, ROW_LENGTH).tolist()
    document = {"learned_offsets": {"version": 1, "attack": attack, "defence": defence}}
    text = yaml.safe_dump(document, sort_keys=False, default_flow_style=None, width=200)
    write_atomically(path, (HEADER + text).encode())


def read_stored_offsets(base: KnowledgeBase) -> OffsetField | None:
    """Return the offsets that the plans of `base` were trained with, or None if it stores none."""
    values = read_metadata(base, "lessons", FlatOffsets)
    return unflatten_offsets(values) if values else None


def resolve_offsets(setting: bool | OffsetTable, base: KnowledgeBase) -> OffsetField:
    """Return a team's offsets: those that `setting` gives, or for True those of `base`, or else the shipped ones."""
    if setting is False:
        return create_zero_offsets()
    if setting is True and (stored := read_stored_offsets(base)) is not None:
        return stored
    table = _load_shipped_table() if setting is True else setting
    return unflatten_offsets(np.ravel([table.attack, table.defence]).tolist())


def flatten_offsets(offsets: OffsetField) -> list[float]:
    """Return `offsets` as VALUE_COUNT numbers, for JSON."""
    return offsets.view(np.float64).ravel().tolist()


def unflatten_offsets(values: Sequence[float]) -> OffsetField:
    """The inverse of `flatten_offsets`."""
    return np.array(values, np.float64).view(np.complex128).reshape(FIELD_SHAPE)


@functools.cache
def _load_shipped_table() -> OffsetTable:
    return load_offset_table(SHIPPED_OFFSETS_PATH)


def read_offsets_or_zero(base: KnowledgeBase) -> OffsetField:
    """Return the learned offsets that the plans of `base` were trained with, or a zero field if it stores none."""
    stored = read_stored_offsets(base)
    return create_zero_offsets() if stored is None else stored
