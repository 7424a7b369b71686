"""Running tasks in parallel. Each has its own forked process, which isolates crashes, hangs and leaks."""

import contextlib
import gc
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import psutil

from soccerteam.core.errors import UserError
from soccerteam.core.signals import block_signals, exit_on_signals

T = TypeVar("T")
POLL_INTERVAL_SECONDS = 0.25
KILL_TIMEOUT_SECONDS = 3.0  # from SIGTERM to SIGKILL


@dataclass(frozen=True)
class TaskFailure:
    """Replaces the result of a task that crashed or timed out."""

    reason: str


def distribute(
    task: Callable[[int], T], numbers: Iterable[int], workers: int, time_limit: float | None = None
) -> Generator[tuple[int, T | TaskFailure], None, None]:
    """Yield (number, `task(number)` or TaskFailure) in completion order, with at most `workers` tasks at a time.

    `time_limit` is the timeout of each task, in seconds. Closing the generator terminates every process that the tasks
    have started. A task inherits all state by fork, compiled kernels included; only its result is pickled.
    """
    pending_numbers, running = iter(numbers), list[_Worker]()
    try:
        while True:
            for number in islice(pending_numbers, workers - len(running)):
                with block_signals():
                    running.append(_Worker(task, number))
            if not running:
                return
            wait([worker.pipe for worker in running], POLL_INTERVAL_SECONDS)
            for worker in running.copy():
                if worker.is_done(time_limit):
                    result = worker.receive_result()
                    with block_signals():
                        running.remove(worker)
                        worker.stop_session()
                    yield worker.task_id, result
    finally:
        with block_signals():
            for worker in running:
                worker.stop_session()


def run_in_worker(task: Callable[[], T]) -> T:
    """Return the result of `task` in a forked process. Raise UserError if that crashes."""
    ((_, result),) = distribute(lambda _: task(), [0], workers=1)
    if isinstance(result, TaskFailure):
        raise UserError(f"the worker process {result.reason}")
    return result


class _Worker:
    """A process that is a session leader. The session id identifies exactly the processes that it has started."""

    def __init__(self, task: Callable[[int], Any], task_id: int) -> None:
        self.task_id, self._start_time = task_id, time.monotonic()
        self.pipe, child_pipe = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("fork").Process(
            target=_run_worker, args=(task, task_id, child_pipe, os.getpid())
        )
        with child_pipe:
            self._process.start()

    def is_done(self, timeout: float | None) -> bool:
        """Return whether the task has sent a result, exited, or run for more than `timeout` seconds."""
        has_timed_out = timeout is not None and time.monotonic() > self._start_time + timeout
        return self.pipe.poll() or not self._process.is_alive() or has_timed_out

    def receive_result(self) -> Any:
        """Return the task's result or a TaskFailure, or raise the exception that the task sent."""
        with contextlib.suppress(EOFError):
            if self.pipe.poll():
                result = self.pipe.recv()
                if isinstance(result, Exception):
                    raise result
                return result
        self._process.join(POLL_INTERVAL_SECONDS)
        if self._process.is_alive():
            return TaskFailure(f"hung: stopped after {time.monotonic() - self._start_time:.0f} s")
        return TaskFailure(f"crashed with status {self._process.exitcode}")

    def stop_session(self) -> None:
        """Terminate the process and all others in its session."""
        assert self._process.pid is not None
        self._process.terminate()
        self._process.join(KILL_TIMEOUT_SECONDS)
        self._process.kill()
        self._process.join()
        _terminate_session(self._process.pid)
        self._process.close()
        self.pipe.close()


def _run_worker(task: Callable[[int], Any], task_id: int, pipe: Connection, parent_pid: int) -> None:
    def exit_if_orphaned(*_: object) -> None:
        """Runs on a timer, not in a thread: a task may fork."""
        if os.getppid() != parent_pid:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise SystemExit(1)

    gc.freeze()  # a garbage collection would touch, and so copy, all pages shared with the parent
    os.setsid()
    os.dup2(2, 1)  # standard output is reserved for the parent's report
    signal.signal(signal.SIGALRM, exit_if_orphaned)
    signal.setitimer(signal.ITIMER_REAL, 1.0, 1.0)
    with exit_on_signals():
        try:
            pipe.send(task(task_id))
        except (UserError, OSError) as error:  # such as a full disk, which would also fail the next task
            pipe.send(error)
        finally:
            if os.getppid() != parent_pid:
                _terminate_session(os.getpid())


def _terminate_session(session_id: int) -> None:
    deadline = time.monotonic() + KILL_TIMEOUT_SECONDS
    signalled: set[psutil.Process] = set()
    while members := set(filter(lambda process: _is_session_member(process, session_id), psutil.process_iter())):
        is_past_deadline = time.monotonic() > deadline
        for process in members if is_past_deadline else members - signalled:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL if is_past_deadline else signal.SIGTERM)
        signalled |= members
        time.sleep(0.02)


def _is_session_member(process: psutil.Process, session_id: int) -> bool:
    try:
        return process.pid != session_id == os.getsid(process.pid) and process.status() != psutil.STATUS_ZOMBIE
    except (OSError, psutil.Error):
        return False
