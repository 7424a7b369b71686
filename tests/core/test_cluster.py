"""Tasks on a real Dask scheduler and worker processes, on loopback."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from soccerteam.cli.main import main
from soccerteam.core.executor import Executor

SCHEDULER_SOURCE = """if __name__ == "__main__":
    import sys
    from distributed import LocalCluster
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
"""


@pytest.fixture(scope="module")
def cluster_address(tmp_path_factory):
    script = tmp_path_factory.mktemp("dask") / "scheduler.py"
    script.write_text(SCHEDULER_SOURCE)
    with subprocess.Popen(
        [sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield process.stdout.readline().strip()


def test_tasks_of_a_killed_worker_are_rerun(cluster_address, tmp_path):
    marker_path = tmp_path / "killed"

    def compute_square(number):
        if number == 5 and not marker_path.exists():
            marker_path.touch()
            os.kill(os.getppid(), signal.SIGKILL)  # the Dask worker that forked this task
            time.sleep(0.2)
        return number * number

    assert list(Executor(cluster_address=cluster_address).map_ordered(compute_square, 12, int)) == [
        number * number for number in range(12)
    ]
    assert marker_path.exists()


def test_plans_series_and_training_match_local_results(cluster_address, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    scores = []
    for name, executor_flags in (("local", "--workers 2"), ("remote", f"--cluster {cluster_address}")):
        assert main(f"plan 60 {executor_flags} -o {name}.kb".split()) == 0
        size_flags = "--matches 2 --constellations 3 --longest-test 2 --rounds 1"
        assert main(f"train server::half_time=8 {size_flags} {executor_flags} -o {name}".split()) == 0
        capsys.readouterr()
        assert main(f"match server::half_time=20 -n 2 --json {executor_flags}".split()) == 0
        report = json.loads(capsys.readouterr().out)
        scores.append((report["scores"], report["plan_usage"]))
    assert (tmp_path / "local.kb").read_bytes() == (tmp_path / "remote.kb").read_bytes()
    assert (tmp_path / "local/pupil-1.kb").read_bytes() == (tmp_path / "remote/pupil-1.kb").read_bytes()
    assert scores[0] == scores[1]


def test_controller_evolution_matches_local_results(cluster_address, soccerteam):
    command = "evolve goalkeeper --population 4 --generations 3 -n 10 --json"
    local_output, remote_output = (
        soccerteam(f"{command} {executor_flags}").out
        for executor_flags in ("-o local", f"-o remote --cluster {cluster_address}")
    )
    assert json.loads(local_output)["means"] == json.loads(remote_output)["means"]
