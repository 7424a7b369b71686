"""Running tasks on local cores or on a Dask cluster, with identical results."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from soccerteam.core.errors import UserError
from soccerteam.core.workers import TaskFailure, distribute

T = TypeVar("T")


def count_local_cores() -> int:
    """Return the number of cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Executor:
    """Runs tasks in forked processes, locally or on a Dask cluster."""

    worker_count: int | None = None  # by default, one for each core
    cluster_address: str | None = None  # the address of a Dask scheduler, whose workers are used instead

    def map_unordered(
        self,
        task: Callable[[int], T],
        task_ids: Iterable[int],
        warm_up: Callable[[], object],
        timeout: float | None = None,
    ) -> Generator[tuple[int, T | TaskFailure], None, None]:
        """Yield (task id, `task(task id)` or TaskFailure) in completion order. `timeout` is in seconds per task.

        Tasks are forked from a process that has called `warm_up`.
        """
        if not (pending_ids := list(task_ids)):
            return
        if self.cluster_address:
            from soccerteam.core.cluster import distribute_on_cluster

            yield from distribute_on_cluster(self.cluster_address, task, pending_ids, warm_up, timeout)
        else:
            warm_up()
            yield from distribute(task, pending_ids, self.worker_count or count_local_cores(), timeout)

    def map_ordered(
        self, task: Callable[[int], T], task_count: int, warm_up: Callable[[], object], chunk_size: int = 1
    ) -> Iterator[T]:
        """Yield `task(i)` for i in `range(task_count)`, in order. A failed task raises UserError.

        Each process runs `chunk_size` tasks, to amortize the fork over short tasks.
        """
        chunk_starts, buffered_chunks, next_start = range(0, task_count, chunk_size), dict[int, list[T]](), 0
        with closing(
            self.map_unordered(partial(_run_chunk, task, chunk_size, task_count), chunk_starts, warm_up)
        ) as finished:
            for chunk_start, results in finished:
                if isinstance(results, TaskFailure):
                    raise UserError(f"a worker {results.reason}")
                buffered_chunks[chunk_start] = results
                while next_start in buffered_chunks:
                    yield from buffered_chunks.pop(next_start)
                    next_start += chunk_size


def _run_chunk(task: Callable[[int], T], chunk_size: int, task_count: int, chunk_start: int) -> list[T]:
    return [task(task_id) for task_id in range(chunk_start, min(chunk_start + chunk_size, task_count))]
