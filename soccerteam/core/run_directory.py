"""Checks on a resumable run's directory: one process at a time, and only a run with the same identity."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from soccerteam.core.errors import UserError
from soccerteam.core.files import write_atomically
from soccerteam.core.identity import describe_own_code, find_changes, summarize_changes

LOCK_FILE = ".run.lock"
LOCK_TIMEOUT_SECONDS = 2.0  # the forked workers of a killed run can hold its lock for another second


@contextmanager
def lock_directory(run_directory: Path, busy_message: str) -> Iterator[None]:
    """Create `run_directory` and lock it. Raise UserError with `busy_message` if another run holds the lock."""
    run_directory.mkdir(parents=True, exist_ok=True)
    lock = FileLock(run_directory / LOCK_FILE, timeout=LOCK_TIMEOUT_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise UserError(f"{run_directory}: {busy_message}") from error
    try:
        yield
    finally:
        (run_directory / LOCK_FILE).unlink(missing_ok=True)
        lock.release()


def complete_identity(identity: Mapping[str, str]) -> dict[str, str]:
    """Return `identity` with the entries that every run has: SoccerTeam's own code and packaged data."""
    return {**identity, **describe_own_code()}


def check_identity(
    run_directory: Path, stored: Mapping[str, str], current: Mapping[str, str], force: bool
) -> list[str]:
    """Return the changes from `stored` to `current`, for the caller to record. Without `force`, any is a UserError."""
    if stored.keys().isdisjoint(describe_own_code()):
        # Version 0.1.0 stored few entries, and digests that cannot be compared with the current ones.
        changes = ["an earlier version of SoccerTeam, whose teams and files cannot be compared"]
        changes += find_changes({key: stored[key] for key in stored.keys() & current.keys()}, current, added=False)
    else:
        changes = find_changes(stored, current)
    if changes and not force:
        raise UserError(
            f"cannot resume {run_directory}: it was run with {summarize_changes(changes)}. "
            "Choose another output directory, or use --force to resume regardless"
        )
    return changes


PROGRESS_FILE = "progress.json"


class RunProgress(msgspec.Struct):
    """Base class of the state that a resumable run stores in its progress file."""

    version: int  # of the format
    identity: dict[str, str]
    forced_changes: list[str] = msgspec.field(default_factory=list)  # changes of identity that `force` accepted


T = TypeVar("T")
R = TypeVar("R", bound=RunProgress)


@contextmanager
def open_run_directory(run_directory: Path, run_type: str, initial_progress: R, force: bool = False) -> Iterator[R]:
    """Lock `run_directory`, and yield the progress stored there, or else `initial_progress`.

    `run_type` ("training" or "evolving") names the directory's marker file. A stored run with another identity raises
    UserError; with `force` it takes the new identity and records the changes.
    """
    progress_path, marker_path = run_directory / PROGRESS_FILE, run_directory / f"{run_type}.lock"
    if run_directory.exists() and not marker_path.exists() and any(run_directory.iterdir()):
        raise UserError(f"{run_directory} is not empty and contains no {run_type} run; choose another directory")
    run_directory.mkdir(parents=True, exist_ok=True)
    marker_path.touch()
    with lock_directory(run_directory, f"another run is {run_type} there"):
        initial_progress.identity = complete_identity(initial_progress.identity)
        progress = read_json(progress_path, type(initial_progress)) if progress_path.exists() else initial_progress
        if progress.version > initial_progress.version:
            raise UserError(f"{progress_path}: written by a newer SoccerTeam")
        changes = check_identity(run_directory, progress.identity, initial_progress.identity, force)
        progress.identity = initial_progress.identity
        if changes:
            progress.forced_changes += changes
            write_atomically(progress_path, msgspec.json.encode(progress))
        yield progress


def read_json(path: Path, schema: type[T]) -> T:
    """Decode the JSON file `path` as `schema`. Raise UserError if it is corrupt."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=schema)
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: corrupt: {error}") from error
