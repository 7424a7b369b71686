"""Running tasks on a Dask cluster. Each runs in a fork of its worker, as it does locally."""

import logging
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from soccerteam.core.cluster_job import serialize_job
from soccerteam.core.errors import UserError
from soccerteam.core.workers import TaskFailure

T = TypeVar("T")
CONNECT_TIMEOUT_SECONDS = 10


def distribute_on_cluster(
    address: str,
    task: Callable[[int], T],
    task_ids: Sequence[int],
    warm_up: Callable[[], object],
    timeout: float | None,
) -> Generator[tuple[int, T | TaskFailure], None, None]:
    """Yield (task id, result) in completion order from the scheduler at `address`. `timeout` is in seconds per task.

    The scheduler reassigns the tasks of a worker that dies. Raises UserError if a worker's code differs from this
    machine's, or if the connection to the scheduler is lost.
    """
    try:
        from distributed import Client
    except ModuleNotFoundError as error:
        raise UserError("--cluster needs Dask: pip install 'soccerteam[cluster]'") from error
    manifest, job = serialize_job(task, warm_up, timeout)
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"no Dask scheduler answers at {address}") from error
    with _silence_dask_logs(), client:
        for task_id, (worker_name, status, value) in _collect_replies(client, address, manifest, job, task_ids):
            if status == "refused":
                raise UserError(f"the Dask worker {worker_name} is refused: {value}")
            if status == "error":
                raise value
            if task_id is not None:
                yield task_id, value


def _collect_replies(
    client: Any, address: str, manifest: bytes, job: bytes, task_ids: Sequence[int]
) -> Iterator[tuple[int | None, tuple[str, str, Any]]]:
    """Yield (None, reply) for the check of each present worker, then (task id, reply) for each finished task."""
    from distributed import KilledWorker, as_completed

    def call_worker(
        manifest: bytes, job: bytes = b"", task_id: int = 0, dask_worker: Any = None
    ) -> tuple[str, str, Any]:
        """Nested, so that it is pickled by value and can name a worker that has another version of this module."""
        from distributed import get_worker

        worker = dask_worker or get_worker()
        name = worker.address if worker.name == worker.address else f"{worker.name} at {worker.address}"
        try:
            from soccerteam.core.cluster_job import run_task
        except ImportError as error:
            return name, "refused", f"it lacks this version of SoccerTeam ({error})"
        return name, *run_task(manifest, job, task_id)

    try:
        if not client.nthreads():
            logging.getLogger(__name__).warning("The cluster has no workers yet. Waiting for some.")
        for reply in client.run(call_worker, manifest, on_error="ignore").values():  # each job checks again
            yield None, reply
        # sent once; outlive any worker
        shared_data = [client.submit(bytes, data, pure=False) for data in (manifest, job)]
        futures = {client.submit(call_worker, *shared_data, task_id, pure=False): task_id for task_id in task_ids}
        for future in as_completed(futures, loop=client.loop):
            try:
                yield futures[future], future.result()
            except KilledWorker:
                yield futures[future], ("", "result", TaskFailure("killed every worker that it was given to"))
    except Exception as error:
        if client.status == "running" and not isinstance(error, (CancelledError, OSError)):
            raise
        raise UserError(f"lost the connection to the Dask scheduler at {address}") from error


@contextmanager
def _silence_dask_logs() -> Iterator[None]:
    """Dask logs a traceback for each failed attempt to reconnect, which the UserError already reports."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
