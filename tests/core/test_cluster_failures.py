"""Workers whose files differ from the client's, and a scheduler that dies. All processes are on loopback."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from soccerteam.core import cluster
from soccerteam.core.errors import UserError
from soccerteam.core.executor import Executor
from soccerteam.core.identity import PACKAGE_DIRECTORY
from soccerteam.core.imports import import_object
from soccerteam.matches.entrants import StartScript

NODE_SOURCE = """
import asyncio, sys
from distributed import Scheduler, Worker
async def serve(*address):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "dashboard": False}
    node = Worker(*address, name="node7", nthreads=1, **options) if address else Scheduler(port=0, **options)
    async with node:
        print(node.address, flush=True)
        await node.finished()
asyncio.run(serve(*sys.argv[1:]))
"""
TASKS_SOURCE = """
import time
FACTOR = 2
class Multiply:
    def __call__(self, number):
        time.sleep(0.1)
        return FACTOR * number
"""


@pytest.fixture
def start_node(tmp_path, monkeypatch):
    """The client, the scheduler and the worker have separate working directories. The scheduler's has no module."""
    for name in ("client", "worker", "scheduler"):
        (tmp_path / name).mkdir()
    for name in ("client", "worker"):
        (tmp_path / name / "cluster_tasks.py").write_text(TASKS_SOURCE)
    monkeypatch.chdir(tmp_path / "client")
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with ExitStack() as stack:

        def start_process(name, *arguments, checkout=PACKAGE_DIRECTORY.parent):
            command, environment = [sys.executable, "-P", "-c", NODE_SOURCE, *arguments], {"PYTHONPATH": str(checkout)}
            process = subprocess.Popen(
                command,
                cwd=tmp_path / name,
                env=os.environ | environment,
                stdout=subprocess.PIPE,
                text=True,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, process.stdout.readline().strip()

        yield start_process
    sys.modules.pop("cluster_tasks", None)


def run_tasks(address, task_count=2, task=None):
    return Executor(cluster_address=address).map_ordered(
        task or import_object("cluster_tasks:Multiply")(), task_count, int
    )


def test_user_files_work_without_the_scheduler_and_must_match(start_node, tmp_path):
    _, address = start_node("scheduler")
    start_node("worker", address)
    assert list(run_tasks(address)) == [0, 2]

    (tmp_path / "worker/program").mkdir()
    Path("program").mkdir()
    Path("program/start.sh").touch()
    with pytest.raises(UserError, match=r"node7 .* file start\.sh"):
        list(run_tasks(address, task=partial(slice, StartScript("Opponent", Path("program/start.sh")))))

    Path("cluster_tasks.py").write_text(TASKS_SOURCE.replace("= 2", "= 3"))
    with pytest.raises(UserError, match=r"worker node7 .* a different file cluster_tasks\.py"):
        list(run_tasks(address))
    shutil.copy("cluster_tasks.py", tmp_path / "worker")
    with pytest.raises(UserError, match=r"node7 .* earlier file cluster_tasks\.py; restart it"):
        list(run_tasks(address))


@pytest.mark.parametrize("joins_late", [False, True])
def test_worker_with_another_checkout_is_rejected_by_name(start_node, tmp_path, monkeypatch, joins_late):
    checkout = tmp_path / "checkout"
    for name in ("soccerteam", "cevop", "plans"):
        shutil.copytree(PACKAGE_DIRECTORY.parent / name, checkout / name)
    with (checkout / "soccerteam/game/pitch.py").open("a") as source:
        source.write("EXTRA = 1\n")
    _, address = start_node("scheduler")
    start_worker = partial(start_node, "worker", address, checkout=checkout)
    if joins_late:
        monkeypatch.setattr("distributed.Client.run", lambda *_, **__: start_worker() and {})
    else:
        start_worker()
    with pytest.raises(UserError, match=r"worker node7 at tcp.* soccerteam/game/pitch\.py; update"):
        next(run_tasks(address))


def test_a_dead_scheduler_gives_one_error_after_the_finished_results(start_node, monkeypatch, capfd):
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT_SECONDS", 2)
    scheduler, address = start_node("scheduler")
    start_node("worker", address)
    results = run_tasks(address, 50)
    assert next(results) == 0
    scheduler.kill()
    with pytest.raises(UserError, match=f"lost the connection to the Dask scheduler at {address}"):
        list(results)
    assert capfd.readouterr().err == ""
