import pytest

from soccerteam.agents.team import Team, load_plans
from soccerteam.cli.main import main
from soccerteam.client import launcher
from soccerteam.matches import in_process
from soccerteam.simulator.server import main_loop


def pytest_sessionstart(session):
    """Compile the large kernels before the workers start, so that no test blocks on another's compilation."""
    if session.config.getoption("numprocesses", None):
        team = Team(knowledge=load_plans(None))
        launcher.warm_up_kernels(team)
        in_process.compile_match_kernels(team, team)
        main_loop.warm_up_kernels()


@pytest.fixture
def soccerteam(tmp_path, monkeypatch, capsys):
    """Return a function that runs a command in an empty directory, asserts its exit status and returns its output."""
    monkeypatch.chdir(tmp_path)

    def run_command(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run_command
