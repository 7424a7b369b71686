"""Tournament packs. One pack is built for the module, from the kernel cache of the checkout."""

import contextlib
import io
import json
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

from cevop.jit import CACHE_ROOT
from soccerteam.agents.config import load_config
from soccerteam.cli.main import main
from soccerteam.knowledge.kb_file import load_kb
from soccerteam.tournaments import packaging
from soccerteam.tournaments.pack_contents import copy_files, find_user_contents
from soccerteam.tournaments.shared_libraries import GLIBC_LIBRARY_PATTERN, _parse_glibc_versions

# A mock Python interpreter: it prints its arguments and sleeps until it is terminated.
MOCK_PYTHON_SCRIPT = '#!/bin/sh\necho "$@"\nexec sleep 60\n'
USER_MODULE = """
import atexit, json, os, sys
from pathlib import Path

import numba, numpy as np
import iniconfig  # installed with pytest, and not a dependency of SoccerTeam

from soccerteam.agents.agent import Player
from soccerteam.game.modes import Mode
from soccerteam.game.physics import compute_inertia_factor

WEIGHTS = np.load({weights_path})["weights"]

@numba.njit
def get_weight(index):
    return WEIGHTS[index]

@numba.njit(cache=True)
def negate_value(value):
    return -value

@numba.njit
def get_unreached_value(value):
    return value

class Learner(Player):
    def set_play(self):
        from packed_helper import SCALE

        if self.view.time == 0:
            assert get_weight(0) * SCALE == 6
            Path(__file__).with_name("state.txt").write_text("changed")
        if self.view.mode == Mode.PENALTY_SETUP:
            negate_value(1.0)
        if self.view.lead > 100:
            get_unreached_value(compute_inertia_factor(0.5, 3))
        return super().set_play()

@atexit.register
def report_process():
    functions = get_weight, negate_value, compute_inertia_factor
    mappings = Path("/proc/self/maps").read_text().splitlines()
    print(json.dumps(dict(
        loaded=[function.__name__ for function in functions if function.stats.cache_hits],
        mapped=[line.split(maxsplit=5)[5] for line in mappings if ".so" in line],
        modules=[module.__file__ for module in list(sys.modules.values()) if vars(module).get("__file__")],
        executable=sys.executable,
        library_path=os.environ.get("LD_LIBRARY_PATH"),
    )))
"""
EXAMPLES_MODULE = """
from examples import arrays, batch_evaluator, coach, evaluator, roles, speech
from soccerteam.agents.evaluator import CandidateBatch
from soccerteam.core.records import allocate, new

class Wide(evaluator.Wide, unums=range(1, 12, 2)): ...
class Spacious(batch_evaluator.Spacious, unums=range(2, 12, 2)): ...
class Evasive(arrays.Evasive, lines=["middle"]): ...
class Overlap(roles.Overlap): ...
class Listener(speech.Listener): ...
class Lookout(speech.Lookout): ...
class Manager(coach.Manager): ...

candidates = allocate(evaluator.Candidate, 1)
candidates["state_value"] = 7
batch = CandidateBatch(new(evaluator.WorldModel), new(evaluator.FieldEvaluatorConfig), candidates)
assert Wide.evaluate_candidates(None, batch) == [7]
"""
EXAMPLE_ARGUMENTS = [f"--team=packed_examples:{name}" for name in re.findall(r"class (\w+)", EXAMPLES_MODULE)]


@contextlib.contextmanager
def create_project(directory, weights_path):
    """Change to `directory`, with the user's files and a stub of an earlier pack in dist/team."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(directory)
        monkeypatch.syspath_prepend(directory)
        if os.environ.get("NUMBA_CPU_NAME") != "generic":  # the checkout's kernels are for this CPU
            environment = packaging.ENVIRONMENT_TEMPLATE.replace("export NUMBA_CPU_NAME=generic\n", "")
            monkeypatch.setattr(packaging, "ENVIRONMENT_TEMPLATE", environment)
        monkeypatch.setattr(packaging, "BUILD_CACHE_DIRECTORY", CACHE_ROOT)
        monkeypatch.setattr(packaging, "SMOKE_TEST_HALF_TIME", 1)
        monkeypatch.setattr(packaging, "SHOOT_OUT_OPTIONS", (*packaging.SHOOT_OUT_OPTIONS, "pen_taken_wait=1"))
        np.savez("weights.npz", weights=[2])
        Path("packed_player.py").write_text(USER_MODULE.format(weights_path=weights_path))
        Path("packed_helper.py").write_text("SCALE = 3\n")
        Path("state.txt").write_text("initial")
        Path("mine.yaml").write_text("play: {}\n")
        for name in packaging.PACK_MARKERS:
            Path("dist/team", name).mkdir(parents=True)
        try:
            yield
        finally:
            if module := sys.modules.pop("packed_player", None):
                module.atexit.unregister(module.report_process)


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    """Run `pack --force`, then copy the result to another path, which changes all modification times."""
    directory, run_subprocess, stdout = tmp_path_factory.mktemp("project"), subprocess.run, io.StringIO()
    arguments = ["-t", "123", "--config", "mine.yaml", "--team", "packed_player:Learner"]
    arguments += ["--plans", "shipped+examples/set_plays.yaml"]
    arguments += EXAMPLE_ARGUMENTS
    shutil.copytree(Path(__file__).parents[2] / "examples", directory / "examples")
    arguments += ["--formation", "442.conf"]
    with contextlib.chdir(directory):
        runpy.run_path("examples/formation.py")
    (directory / "packed_examples.py").write_text(EXAMPLES_MODULE)
    stderr_path = tmp_path_factory.mktemp("logs") / "stderr"
    with (
        create_project(directory, 'Path(__file__).with_name("weights.npz")'),
        pytest.MonkeyPatch.context() as monkeypatch,
        stderr_path.open("w") as stderr_file,
        contextlib.redirect_stdout(stdout),
    ):

        def run_and_log(command, stderr=None, **options):
            is_inherited = stderr is None and "capture_output" not in options
            return run_subprocess(command, stderr=stderr_file if is_inherited else stderr, **options)

        monkeypatch.setattr(subprocess, "run", run_and_log)
        assert main(["pack", "dist/team", *arguments, "--force"]) == 0, stderr_path.read_text()
    assert list((directory / "dist").iterdir()) == [directory / "dist/team"]
    moved_directory = (directory / "dist/team").rename(tmp_path_factory.mktemp("host") / "moved here")
    for path in moved_directory.rglob("*.py"):
        os.utime(path, (0, 0))
    return SimpleNamespace(directory=moved_directory, stdout=stdout.getvalue(), stderr=stderr_path.read_text())


@pytest.fixture(scope="module")
def pack_directory(pack):
    return pack.directory


def start_without_agents(pack_directory):
    """Return the completed launcher process, on a host whose only program is `dirname`."""
    (program_directory := pack_directory.with_name("programs")).mkdir(exist_ok=True)
    shutil.copy(shutil.which("dirname"), program_directory)
    environment = {"PATH": str(program_directory), "LD_LIBRARY_PATH": "/host/lib", "PYTHONHOME": "/absent"}
    command = [pack_directory / "team.sh", "-n", "0", "-C"]
    return subprocess.run(command, env=environment, cwd="/", capture_output=True, text=True, check=True)


@pytest.fixture(scope="module")
def process_report(pack_directory):
    """What the user's module reports from a launcher process of the moved pack."""
    start_time = time.time()
    result = start_without_agents(pack_directory)
    written_paths = [path for path in pack_directory.rglob("*.*") if path.stat().st_mtime > start_time]
    return SimpleNamespace(**json.loads(result.stdout), stderr=result.stderr, written_paths=written_paths)


def test_pack_uses_nothing_from_the_host_except_glibc(pack_directory, process_report):
    paths = map(Path, [*process_report.mapped, *process_report.modules, process_report.executable])
    host_paths = {path for path in paths if not path.is_relative_to(pack_directory)}
    assert [path for path in host_paths if not GLIBC_LIBRARY_PATTERN.fullmatch(path.name)] == []
    assert not any(GLIBC_LIBRARY_PATTERN.fullmatch(path.name) for path in pack_directory.rglob("*.so*"))
    assert (pack_directory / "lib/soccerteam/plans/shipped.kb").is_file()


def test_child_processes_get_the_library_path_of_the_host(process_report):
    assert process_report.library_path == "/host/lib"


def test_moved_pack_loads_the_users_functions_at_start_and_compiles_nothing(pack_directory, process_report):
    assert process_report.loaded == ["get_weight", "negate_value", "compute_inertia_factor"]
    assert process_report.stderr == ""
    assert process_report.written_paths == [pack_directory / "kernels/compile.lock"]


def test_unreached_function_without_annotations_gets_a_warning(pack):
    assert pack.stderr.count("the smoke test did not call") == 1
    assert "did not call packed_player.get_unreached_value" in pack.stderr


def test_changed_constant_invalidates_the_cached_function(pack_directory, process_report):
    weights_path = pack_directory / "lib/weights.npz"
    original_content = weights_path.read_bytes()
    np.savez(weights_path, weights=[5])
    try:
        assert "get_weight" not in json.loads(start_without_agents(pack_directory).stdout)["loaded"]
    finally:
        weights_path.write_bytes(original_content)


def test_imported_modules_data_files_and_distributions_are_packed(pack):
    assert {"lib/weights.npz", "lib/packed_helper.py"} <= set(pack.stdout.split())
    assert (pack.directory / "lib/site-packages/iniconfig/__init__.py").is_file()
    assert "CenterHalf" in load_config(pack.directory / "config.yaml").formations.normal
    assert load_kb(pack.directory / "plans.kb").plans["priority"][-3:].tolist() == [0, 1, 1]
    assert (pack.directory / "lib/state.txt").read_text() == "initial"


def test_pack_has_the_leagues_layout_and_is_within_300_mb(pack):
    metadata = yaml.safe_load((pack.directory / "team.yml").read_text())
    assert (metadata["name"], metadata["country"]) == ("123", "unknown")
    assert "./start" in (pack.directory / "Dockerfile").read_text()
    assert all(path.stat().st_mode & 0o004 and not path.is_symlink() for path in pack.directory.rglob("*"))
    assert sum(path.stat().st_size for path in pack.directory.rglob("*")) <= 300_000_000
    assert f"requires {platform.machine()} Linux with glibc 2." in pack.stdout


@pytest.mark.parametrize(("symbol_version", "expected"), [("2.3.4", (2, 28)), ("ABI_DT_RELR", (2, 36))])
def test_glibc_version_ignores_the_requirements_of_glibc_itself(symbol_version, expected):
    ldd_output = (
        "\tVersion information:\n\t/a b/loop.so:\n\t\tlibc.so.6 (GLIBC_2.28) => /lib/libc.so.6\n"
        f"\t\tlibc.so.6 (GLIBC_{symbol_version}) => /lib/libc.so.6\n\t\tlibz.so.1 (ZLIB_3.1) => /lib/libz.so.1\n"
        "\t/lib/libc.so.6:\n\t\tld-linux-x86-64.so.2 (GLIBC_2.41) => /lib64/ld-linux-x86-64.so.2\n"
    )
    assert max(_parse_glibc_versions(ldd_output)) == expected


def test_kill_stops_registered_launchers_but_not_a_process_with_a_reused_pid(pack_directory, tmp_path):
    (tmp_path / "python").write_text(MOCK_PYTHON_SCRIPT)
    (tmp_path / "python").chmod(0o755)
    environment = os.environ | {"SOCCERTEAM_PYTHON": str(tmp_path / "python"), "TMPDIR": str(tmp_path)}
    command = [pack_directory / "start", "pitch", pack_directory, "12", "default"]
    with (
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as coach,
        subprocess.Popen(["sleep", "60"]) as unrelated_process,
    ):
        flags = f"--teamname=123 --team=packed_player:Learner {' '.join(EXAMPLE_ARGUMENTS)} "
        flags += f"--config={pack_directory}/config.yaml --plans={pack_directory}/plans.kb --host pitch --agent 12 "
        assert flags in coach.stdout.readline()
        os.mkfifo(next(tmp_path.glob("soccerteam-*")) / str(unrelated_process.pid))
        assert subprocess.call(pack_directory / "kill", env=environment) == 0
        assert coach.wait(10) == -15
        time.sleep(0.05)
        assert unrelated_process.poll() is None
        unrelated_process.terminate()
    assert b"nothing to stop" in subprocess.run(pack_directory / "kill", env=environment, capture_output=True).stderr


def test_failing_hook_fails_the_command_and_keeps_the_existing_pack(pack_directory, tmp_path, monkeypatch, capfd):
    def link_runtime(class_references, user_contents, staging_directory):
        """Reuse the files and the bytecode of `pack_directory`."""
        for name in ("lib", "python"):
            shutil.copytree(pack_directory / name, staging_directory / name, copy_function=os.link)
        copy_files(user_contents, staging_directory / "lib")
        return 2, 0

    monkeypatch.setattr(packaging, "copy_runtime", link_runtime)
    with create_project(tmp_path, 'Path(__file__).with_name("weights.npz")'):
        Path("packed_helper.py").write_text('open("state.txt")  # found only from the working directory\n')
        assert main(["pack", "dist/team", "--team", "packed_player:Learner"]) == 1
        assert "use --force" in capfd.readouterr().err
        assert main(["pack", "dist/team", "--plans", "none", "--team", "packed_player:Learner", "--force"]) == 1
    stderr = capfd.readouterr().err
    assert "FileNotFoundError" in stderr and "failed in its smoke test match" in stderr
    assert list((tmp_path / "dist").iterdir()) == [tmp_path / "dist/team"]
    assert (tmp_path / "dist/team/start").is_dir()


def test_an_absolute_data_path_gets_a_warning(tmp_path, caplog):
    with create_project(tmp_path, repr(str(tmp_path / "weights.npz"))):
        find_user_contents(["packed_player:Learner"])
    assert f"names the absolute path {tmp_path / 'weights.npz'}" in caplog.text


@pytest.mark.parametrize("arguments", [[], ["host", ".", "13"], ["host", ".", "1x"]])
def test_start_rejects_an_invalid_agent_number(pack_directory, arguments):
    result = subprocess.run([pack_directory / "start", *arguments], capture_output=True, text=True)
    assert (result.returncode, result.stderr[:6], result.stderr.count("\n")) == (2, "usage:", 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "exists"),
        ([".", "--force"], "is not a pack"),
        (["new", "-t", "a b"], "1 to 15 letters"),
        (["new", "--team", "absent:X"], "no module"),
    ],
)
def test_invalid_input_gives_an_error_and_creates_no_directory(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["pack", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
