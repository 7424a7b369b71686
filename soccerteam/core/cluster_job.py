"""A job for a Dask cluster: how the client serializes it, and how a worker checks and runs it."""

import importlib
import io
import multiprocessing
import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any
from uuid import uuid4

from soccerteam.core.errors import UserError
from soccerteam.core.identity import OPTIONAL_PREFIX, describe_own_code, find_changes, summarize_changes
from soccerteam.core.imports import add_working_directory
from soccerteam.core.user_files import describe_user_files, get_module_names
from soccerteam.core.user_modules import is_installed
from soccerteam.core.workers import distribute

_job_lock = threading.Lock()  # of a worker, which may have several threads
_loaded_files = describe_own_code()  # digests of the files that this process may have imported, at that time


@dataclass(frozen=True)
class Manifest:
    """The files that a job depends on, as the client has them."""

    module_names: set[str]
    programs: list[Any]  # objects in the job that have `describe_files`, such as start scripts
    code_entries: dict[str, str]
    program_entries: list[dict[str, str]]


def serialize_job(
    task: Callable[[int], object], warm_up: Callable[[], object], timeout: float | None
) -> tuple[bytes, bytes]:
    """Return (manifest, job). They are bytes so that the scheduler does not unpickle the user's classes."""
    cloudpickle: Any = importlib.import_module("cloudpickle")  # installed with Dask, which is optional

    module_names: set[str] = set()
    programs: list[Any] = []

    class RecordingPickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> object:
            reduced = super().reducer_override(value)
            is_by_reference = reduced is NotImplemented
            if isinstance(value, type):
                module_names.update(get_module_names([value]) if is_by_reference else ())
            elif isinstance(value, ModuleType) or (isinstance(value, FunctionType) and is_by_reference):
                name = value.__name__ if isinstance(value, ModuleType) else value.__module__
                module_names.update(() if is_installed(name) else [name])
            elif hasattr(type(value), "describe_files"):
                programs.append(value)
            return reduced

    buffer = io.BytesIO()
    RecordingPickler(buffer).dump((task, warm_up, timeout, uuid4()))  # the UUID makes the job's cache key unique
    module_names.discard("__main__")
    program_entries = [program.describe_files() for program in programs]
    manifest = Manifest(module_names, programs, _describe_code(module_names), program_entries)
    return pickle.dumps(manifest), buffer.getvalue()


def run_task(manifest_bytes: bytes, job_bytes: bytes, task_id: int) -> tuple[str, object]:
    """Return ("result", the task's result), ("error", the exception that it raised) or ("refused", the reason).

    With empty `job_bytes`, only check the worker's files. That takes no lock, since it runs in Dask's event loop.
    """
    if not job_bytes:
        rejection_reason = _check_files(manifest_bytes)
        return ("refused", rejection_reason) if rejection_reason else ("result", None)
    multiprocessing.current_process().daemon = False  # Dask's workers are daemons, which may not fork
    try:
        with _job_lock:
            job = _load_job(manifest_bytes, job_bytes)
        if isinstance(job, str):
            return "refused", job
        return "result", dict(distribute(job[0], [task_id], 1, job[1]))[task_id]
    except (UserError, OSError) as error:
        return "error", error


def _describe_code(module_names: set[str]) -> dict[str, str]:
    return describe_own_code() | describe_user_files(module_names)


def _check_files(manifest_bytes: bytes) -> str | None:
    """Return the reason to refuse this worker, if its files, on disk or as imported, differ from the manifest's."""
    add_working_directory()
    importlib.invalidate_caches()  # a module may have been copied here since the last job
    manifest: Manifest = pickle.loads(manifest_bytes)
    entries = _describe_code(manifest.module_names)
    changes = find_changes(manifest.code_entries, entries)
    for program, expected in zip(manifest.programs, manifest.program_entries, strict=True):
        changes += find_changes(expected, program.describe_files())
    if changes:
        return f"compared with this machine it has {summarize_changes(changes)}; update and restart it"
    required = {key: digest for key, digest in entries.items() if not digest.startswith(OPTIONAL_PREFIX)}
    stale = [key for key, digest in required.items() if _loaded_files.setdefault(key, digest) != digest]
    return f"it loaded an earlier {summarize_changes(stale)}; restart it" if stale else None


@lru_cache(maxsize=2)
def _load_job(manifest_bytes: bytes, job_bytes: bytes) -> tuple[Callable[[int], object], float | None] | str:
    """Return (task, timeout) after the warm-up, or the reason to refuse this worker."""
    if rejection_reason := _check_files(manifest_bytes):
        return rejection_reason
    try:
        task, warm_up, timeout, _ = pickle.loads(job_bytes)
    except ImportError as error:
        return f"it cannot import a module of the job: {error}"
    warm_up()
    return task, timeout
