"""Size-limited reads, atomic writes and output path checks."""

import itertools
import logging
import os
from pathlib import Path

from soccerteam.core.errors import UserError


def read_limited_bytes(path: Path, max_bytes: int) -> bytes:
    """Return the content of `path`. Raise UserError if it is longer than `max_bytes`."""
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise UserError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    return data


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path`. After a kill or a full disk, `path` has either its old content or all of `data`."""
    path = path.resolve()  # write through a symbolic link, not over it
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with temporary_path.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
    except OSError as error:
        raise UserError(f"{path}: cannot write: {error.strerror}") from error
    finally:
        temporary_path.unlink(missing_ok=True)


def check_overwrite(path: Path, force: bool) -> None:
    """Raise UserError if `path` exists and is not a regular file, or has content and `force` is false."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path}: not a regular file")
    if _has_content(path) and not force:
        raise UserError(f"{path}: exists; use --force to overwrite it")


def check_output_path(path: Path, force: bool) -> None:
    """Raise UserError if `path` cannot be written, or has content and `force` is false. Call it before long work."""
    directory = path.resolve().parent
    if not directory.is_dir():
        raise UserError(f"{path}: the directory {directory} does not exist")
    if not os.access(directory, os.W_OK | os.X_OK):
        raise UserError(f"{path}: the directory {directory} is not writable")
    check_overwrite(path, force)


def resolve_output_conflict(path: Path, force: bool) -> Path:
    """Return `path`, or an unused sibling if another process has written `path` since `check_output_path`."""
    if force or not _has_content(path):
        return path
    siblings = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    unused_path = next(sibling for sibling in siblings if not sibling.exists())
    logging.getLogger(__name__).warning("%s was created during this run; writing %s instead", path, unused_path)
    return unused_path


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
