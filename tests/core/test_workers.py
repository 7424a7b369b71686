import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from soccerteam.core.errors import UserError
from soccerteam.core.workers import TaskFailure, distribute
from watching import has_exited, wait_until

IGNORE_SIGTERM_SCRIPT = (
    "trap '' TERM; set -m; sleep 100 & echo $!"  # exits at once, leaving a job in its own process group
)


def start_orphan_process():
    return int(subprocess.Popen(["bash", "-c", IGNORE_SIGTERM_SCRIPT], stdout=subprocess.PIPE).stdout.readline())


def test_crash_or_hang_fails_only_its_own_task():
    def task(number):
        if number == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(100 if number == 2 else 0)
        return number * 10

    results = dict(distribute(task, range(4), workers=2, time_limit=1))
    assert (results[0], results[1], results[3]) == (0, TaskFailure("crashed with status -9"), 30)
    assert results[2].reason.startswith("hung")


def test_only_the_processes_started_by_a_task_are_terminated():
    with subprocess.Popen(["sleep", "100"]) as unrelated_process:
        [(_, pid)] = distribute(lambda _: start_orphan_process(), [0], workers=1)
        assert (has_exited(pid), unrelated_process.poll()) == (True, None)
        unrelated_process.kill()


def test_closing_terminates_running_tasks():
    initial_resources = psutil.Process().children(), psutil.Process().num_fds()
    with closing(distribute(time.sleep, [0, 100, 100], workers=3)) as results:
        assert next(results) == (0, None)
    assert (psutil.Process().children(), psutil.Process().num_fds()) == initial_resources


def test_user_error_in_a_task_propagates():
    def task(number):
        raise UserError("the disk is full")

    with pytest.raises(UserError, match="the disk is full"):
        list(distribute(task, range(3), workers=1))


def test_a_task_does_not_outlive_a_killed_parent():
    program = """
import subprocess, sys
from soccerteam.core.workers import distribute
list(distribute(lambda _: subprocess.call(["sh", "-c", "echo $$; exec sleep 100"]), [0], 1))
"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        pid = int(parent.stderr.readline())
        parent.kill()
        assert wait_until(lambda: has_exited(pid))
