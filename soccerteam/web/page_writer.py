"""Writing a page as one HTML file, with its data and the markup, style and scripts from `assets` inlined."""

import base64
import html
import json
import zlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import msgspec
import numpy as np

from soccerteam.analysis.touches import Column
from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically

ASSETS_DIRECTORY = files("soccerteam.web") / "assets"
GENERATOR_TAG = b'<meta name="generator" content="SoccerTeam">'
SIGNATURE_SEARCH_BYTES = 500


def write_page(path: Path, title: str, script_names: Sequence[str], data: dict[str, Any], force: bool) -> None:
    """Write a page with `title` and `data` to `path`. `force` overwrites a file that is not a page.

    `script_names` are the scripts in load order. The last is the page's main script, and also names its HTML body.
    """
    check_overwrite(path, GENERATOR_TAG, force)
    page = Template(_read_asset("page.html")).substitute(
        title=html.escape(title),
        style=_read_asset("style.css"),
        body=_read_asset(f"{script_names[-1]}.html"),
        # Escaping "<" prevents the data from closing its script element.
        data=json.dumps(msgspec.to_builtins(data), separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(_read_asset(f"{name}.js") for name in ("common", *script_names)),
    )
    write_atomically(path, page.encode(errors="replace"))


def check_overwrite(path: Path, signature: bytes, force: bool) -> None:
    """Raise UserError unless `path` is absent, or a regular file that is empty or has `signature` near its start.

    `force` allows any regular file.
    """
    if path.exists() and not path.is_file():
        raise UserError(f"{path}: not a regular file")
    if path.exists() and not force:
        with path.open("rb") as file:
            head = file.read(SIGNATURE_SEARCH_BYTES)
        if head and signature not in head:
            raise UserError(f"{path}: exists and was not made by this command; use --force to overwrite it")


def pack_column(values: Column, scale: float = 1) -> dict[str, Any]:
    """Compress `values` (per step, a number, a point or a row of them), quantised to 1 / `scale`.

    Each series is delta-encoded, zigzag-encoded and split into byte planes, which gives zlib long runs of zeros.
    `unpackColumn` in common.js is the inverse.
    """
    is_point = np.iscomplexobj(values)
    table = (np.stack([values.real, values.imag], axis=-1) if is_point else values).reshape(len(values), -1)
    quantised = np.rint(np.nan_to_num(table.T.astype(float, order="C")).clip(-1e6, 1e6) * scale).astype("<i4")
    deltas = np.diff(quantised, prepend=np.int32(0))
    byte_planes = (deltas << 1 ^ deltas >> 31).reshape(-1, 1).view(np.uint8).T
    compressor = zlib.compressobj(strategy=zlib.Z_RLE)
    data = base64.b64encode(compressor.compress(byte_planes.tobytes()) + compressor.flush()).decode()
    return {"stepCount": len(values), "scale": scale, "isPoint": is_point, "data": data}


def _read_asset(name: str) -> str:
    return (ASSETS_DIRECTORY / name).read_text(encoding="utf-8")
