"""The knowledge base file, `.kb`.

    preamble   the magic bytes, the version, and a SHA-256 of the remaining bytes
    header     one line of JSON: the plan count, the step count, and the metadata (key "origin")
    plans      a table of PLAN_ROW
    steps      a table of STEP_ROW, in plan order

The rows are packed, little-endian and independent of the records in memory. Coordinates are integer centimetres.
A file has the lowest version that holds its plans.
Nothing is compressed, so equal plans give equal bytes on every machine.
"""

import hashlib
import struct
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import numpy.typing as npt

from soccerteam.core.errors import UserError
from soccerteam.core.files import read_limited_bytes, write_atomically
from soccerteam.core.records import allocate, as_numpy
from soccerteam.knowledge.base import KnowledgeBase, build_knowledge_base
from soccerteam.knowledge.limits import validate_knowledge_base
from soccerteam.knowledge.plan import CLUSTER_KINDS, Plan, Step, derive_plan_kinds

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# Inside the package in a wheel, next to it in a checkout.
PLANS_DIRECTORY = (
    _PACKAGE_DIRECTORY / "plans" if (_PACKAGE_DIRECTORY / "plans").is_dir() else _PACKAGE_DIRECTORY.parent / "plans"
)
SHIPPED_PLANS_PATH = PLANS_DIRECTORY / "shipped.kb"
SHIPPED_SCENES_PATH = PLANS_DIRECTORY / "tournament-scenes.rcg.gz"

VERSION = 2
MAGIC = b"CEVOP-KB"
PREAMBLE = struct.Struct("<8sI32s")
MAX_FILE_BYTES = 100_000_000

POINT = np.dtype([("x", "<i2"), ("y", "<i2")])
CONSTELLATION = np.dtype([("ball", POINT), ("players", POINT, 22), ("holder", "i1")])
MOVE = np.dtype([("strategy", "u1"), ("offset", POINT), ("subject", "i1")])
VERSION_1_STEP_ROW = np.dtype([("moves", MOVE, 22), ("result", CONSTELLATION)])
VERSION_1_PLAN_ROW = np.dtype(
    [
        ("start", CONSTELLATION),
        ("mode", "u1"),
        ("roles", "u1", 22),
        ("distribution", [("back", "u1"), ("middle", "u1"), ("front", "u1")]),
        ("step_count", "u1"),
        ("uses", "<i8"),
        ("credit", "<f8"),
    ]
)
# Version 2 appends the fields of cluster plans, and the priority.
STEP_ROW = np.dtype(
    [*VERSION_1_STEP_ROW.descr, ("bonus", "<f8"), ("delay", "u1"), ("extra_mark_range", "<f8"), ("extra_power", "<f8")]
)
PLAN_ROW = np.dtype([*VERSION_1_PLAN_ROW.descr, ("kind", "u1"), ("radius", "<f8"), ("priority", "u1")])
ROWS = {1: (VERSION_1_PLAN_ROW, VERSION_1_STEP_ROW), VERSION: (PLAN_ROW, STEP_ROW)}


class KbHeader(msgspec.Struct, rename={"plan_count": "plans", "step_count": "steps", "metadata": "origin"}):
    """The JSON header: the row count of each table, and the metadata."""

    plan_count: Annotated[int, msgspec.Meta(ge=0)]
    step_count: Annotated[int, msgspec.Meta(ge=0)]
    metadata: dict[str, Any]


def load_kb(path: Path) -> KnowledgeBase:
    """Read and validate the .kb file at `path`. Raise UserError if it is invalid."""
    version, content = _read_verified_content(path)
    plan_row, step_row = ROWS[version]
    header_line, _, tables = content.partition(b"\n")
    try:
        header = msgspec.json.decode(header_line, type=KbHeader)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: corrupt file: invalid JSON header") from error
    plan_bytes = header.plan_count * plan_row.itemsize
    if len(tables) != plan_bytes + header.step_count * step_row.itemsize:
        raise UserError(f"{path}: corrupt file: table length {len(tables)} does not match the header")
    base = KnowledgeBase(allocate(Plan, header.plan_count), allocate(Step, header.step_count), header.metadata)
    plans = as_numpy(base.plans)
    _unpack_rows(np.frombuffer(tables[:plan_bytes], plan_row), plans)
    _unpack_rows(np.frombuffer(tables[plan_bytes:], step_row), as_numpy(base.steps))
    plans["first_step"] = plans["step_count"].cumsum() - plans["step_count"]
    derive_plan_kinds(base.plans)
    validate_knowledge_base(base, path)
    return base


def save_kb(base: KnowledgeBase, path: Path, force: bool = False) -> None:
    """Validate `base` and write it to `path` atomically. `force` allows overwriting a file of another type."""
    check_save_path(path, force)
    write_atomically(path, encode_kb(base, path))


def encode_kb(base: KnowledgeBase, path: Path) -> bytes:
    """Validate `base` and return the content of its file. Errors name `path`."""
    validate_knowledge_base(base, path)
    base = build_knowledge_base([(plan, base.get_steps(plan)) for plan in base.plans], base.metadata)
    columns = as_numpy(base.plans)
    version = VERSION if (np.isin(columns["kind"], CLUSTER_KINDS) | (columns["priority"] > 0)).any() else 1
    plan_row, step_row = ROWS[version]
    plans, steps = np.zeros(len(base.plans), plan_row), np.zeros(len(base.steps), step_row)
    _pack_rows(as_numpy(base.plans), plans)
    _pack_rows(as_numpy(base.steps), steps)
    header = msgspec.json.encode(KbHeader(len(plans), len(steps), base.metadata))
    content = header + b"\n" + plans.tobytes() + steps.tobytes()
    if PREAMBLE.size + len(content) > MAX_FILE_BYTES:
        raise UserError(f"{path}: would be larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return PREAMBLE.pack(MAGIC, version, hashlib.sha256(content).digest()) + content


def is_knowledge_base(path: Path) -> bool:
    """Return whether the file at `path` starts with the .kb magic bytes."""
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def check_save_path(path: Path, force: bool) -> None:
    """Raise UserError if `save_kb` would fail at `path` or, without `force`, overwrite a file of another type."""
    if not path.parent.is_dir():
        raise UserError(f"{path}: the directory {path.parent} does not exist")
    if path.exists() and not path.is_file():
        raise UserError(f"{path}: not a regular file")
    if path.exists() and path.stat().st_size and not force and not is_knowledge_base(path):
        raise UserError(f"{path}: exists and is not a knowledge base; use --force to overwrite it")


def _read_verified_content(path: Path) -> tuple[int, bytes]:
    """Return the format version, and the bytes after the preamble."""
    data = read_limited_bytes(path, MAX_FILE_BYTES)
    if not data.startswith(MAGIC):
        raise UserError(f"{path}: not a knowledge base (`soccerteam plans import` makes one from YAML)")
    if len(data) < PREAMBLE.size:
        raise UserError(f"{path}: corrupt file: truncated to {len(data)} bytes")
    _, version, checksum = PREAMBLE.unpack_from(data)
    if version > VERSION:
        raise UserError(f"{path}: format version {version} is newer than {VERSION}; upgrade soccerteam to read it")
    content = data[PREAMBLE.size :]
    if version < 1 or hashlib.sha256(content).digest() != checksum:
        raise UserError(f"{path}: corrupt file: checksum mismatch")
    return version, content


def _pack_rows(records: npt.NDArray[Any], rows: npt.NDArray[Any]) -> None:
    if rows.dtype == POINT:
        rows["x"], rows["y"] = np.rint(records.real * 100), np.rint(records.imag * 100)
    elif rows.dtype.names:
        for name in rows.dtype.names:
            _pack_rows(records[name], rows[name])
    else:
        rows[...] = records


def _unpack_rows(rows: npt.NDArray[Any], records: npt.NDArray[Any]) -> None:
    if rows.dtype == POINT:
        records[...] = rows["x"] / 100 + 1j * (rows["y"] / 100)
    elif rows.dtype.names:
        for name in rows.dtype.names:
            _unpack_rows(rows[name], records[name])
    else:
        records[...] = rows
