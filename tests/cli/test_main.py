"""Behaviour shared by all commands: reserving standard output, and reporting errors in one line."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

from soccerteam.cli import drill
from soccerteam.cli.main import main

PRINTING_MODULE = """
import atexit, ctypes, os, sys
from soccerteam.agents.agent import Player

print("at import")
sys.__stdout__.write("original stream\\n")
ctypes.CDLL(None).printf(b"C stream\\n")
atexit.register(print, "at exit")

class Prints(Player):
    def __init__(self, view):
        super().__init__(view)
        print("in constructor")
        os.write(1, b"descriptor 1\\n")

    def on_ball(self):
        return super().on_ball()
"""


@pytest.mark.parametrize("arguments", ["match server::half_time=1 --left", "drill shooting -n 2 --team"])
def test_with_json_all_output_of_user_code_goes_to_standard_error(tmp_path, arguments):
    (tmp_path / "printing.py").write_text(PRINTING_MODULE)
    command = [sys.executable, "-m", "soccerteam", *arguments.split(), "no-plans+printing:Prints", "--json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert isinstance(json.loads(result.stdout), dict)
    for expected in ("at import", "original stream", "C stream", "at exit", "in constructor", "descriptor 1"):
        assert expected in result.stderr


def test_sys_exit_at_import_is_an_error_that_names_the_line(soccerteam):
    Path("exiting.py").write_text("import sys\nsys.exit()\n")
    assert "exiting.py:2: sys.exit() was called" in soccerteam("drill shooting --team exiting:Striker", 1).err


def raise_error(error):
    raise error


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        pytest.param(
            lambda: Path("/dev/full").write_text("text"),
            "/dev/full: No space left on device\n",
            marks=pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full"),
        ),
        (lambda: raise_error(OSError(errno.EXDEV, "Cross-device link", "a", None, "b")), "a -> b: Cross-device link\n"),
        (lambda: raise_error(OSError("message without errno")), f"message without errno (at {__file__}:"),
    ],
)
def test_an_os_error_names_its_path_or_else_its_source_line(operation, expected, monkeypatch, capsys):
    monkeypatch.setattr(drill, "run_drills", lambda options: operation())
    assert main(["drill"]) == 1
    assert capsys.readouterr().err.startswith(f"soccerteam: {expected}")
