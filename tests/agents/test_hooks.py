import math
import signal
import sys

import pytest

from scene import decide_in_scene
from soccerteam.agents import commands, intents
from soccerteam.agents.agent import GoalKeeper, Player
from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.core.signals import exit_on_signals
from soccerteam.game.geometry import norm
from soccerteam.game.modes import Mode
from soccerteam.protocol.command import BodyCommandType


class CustomPlayer(Player):
    def on_ball(self):
        return intents.pass_to(self.view, 2)

    def off_ball(self):
        return intents.run_to(30j) if self.view.ball.pos.real > 0 else super().off_ball()

    def set_play(self):
        return intents.place(-5 - 5j)


def test_each_hook_is_called_in_its_situation():
    assert decide_in_scene(6, -9.5 + 0j, player=CustomPlayer).intents[0].target == -20 - 6j
    assert decide_in_scene(6, 14.5 + 0j, player=CustomPlayer).intents[0].target == 30j
    assert decide_in_scene(6, 0j, mode=Mode.BEFORE_KICK_OFF, player=CustomPlayer).commands[0].move_pos == -5 - 5j


def test_super_returns_the_default_decision():
    assert decide_in_scene(7, -9.5 + 0j, player=CustomPlayer).commands[0] == decide_in_scene(7, -9.5 + 0j).commands[0]


@pytest.mark.parametrize(
    "hook_body", [sys.exit, lambda: 1 / 0, lambda: None, lambda: 3j, lambda: intents.dribble(math.nan)]
)
def test_failing_hook_is_logged_once_and_the_default_decision_applies(hook_body, caplog):
    class FailingPlayer(Player):
        def on_ball(self):
            return hook_body()

    batch = decide_in_scene(6, -9.5 + 0j, player=FailingPlayer, cycles=3)
    assert (batch.error_count, caplog.text.count("Traceback")) == (3, 1)
    assert batch.commands[0].action != BodyCommandType.NONE


def test_errors_are_logged_once_per_call_path(caplog):
    class FailingPlayer(Player):
        def on_ball(self):
            if self.view.time < 9:
                raise KeyError(self.view.time)
            raise KeyError("later")

    assert decide_in_scene(6, -9.5 + 0j, player=FailingPlayer, cycles=5).error_count == 5
    assert caplog.text.count("Traceback") == 2


def test_failing_constructor_falls_back_to_the_default_player(caplog):
    class FailingPlayer(CustomPlayer):
        def __init__(self):
            pass

    batch = decide_in_scene(6, -9.5 + 0j, player=FailingPlayer)
    assert (batch.error_count, batch.commands[0]) == (1, decide_in_scene(6, -9.5 + 0j).commands[0])
    assert "__init__()" in caplog.text


def test_sys_exit_in_a_constructor_is_counted_as_a_failure():
    class ExitingPlayer(CustomPlayer):
        def __init__(self, view):
            sys.exit(0)

    assert decide_in_scene(6, -9.5 + 0j, player=ExitingPlayer).error_count == 1


def test_sigterm_during_a_hook_still_exits():
    class InterruptedPlayer(Player):
        def on_ball(self):
            signal.raise_signal(signal.SIGTERM)

    with exit_on_signals(), pytest.raises(SystemExit, match="143"):
        decide_in_scene(6, -9.5 + 0j, player=InterruptedPlayer)


def test_sys_exit_in_the_callers_signal_handler_still_exits():
    class InterruptedPlayer(Player):
        def on_ball(self):
            signal.raise_signal(signal.SIGALRM)

    previous_handler = signal.signal(signal.SIGALRM, lambda *_: sys.exit(7))
    try:
        with pytest.raises(SystemExit, match="7"):
            decide_in_scene(6, -9.5 + 0j, player=InterruptedPlayer)
    finally:
        signal.signal(signal.SIGALRM, previous_handler)


def test_raw_command_replaces_the_skills_for_one_cycle():
    class TurningPlayer(Player):
        def off_ball(self):
            return commands.turn(12.345, neck=-5) if self.view.time == 3 else intents.run_to(40 + 0j)

    first, second = (
        decide_in_scene(6, 14.5 + 0j, player=TurningPlayer, cycles=cycles).commands[0] for cycles in (1, 2)
    )
    assert (first.action, first.direction, first.turn_neck) == (BodyCommandType.TURN, 12.35, -5)
    assert second.action == BodyCommandType.DASH


def test_class_in_the_working_directory_replaces_its_base_class(tmp_path, monkeypatch):
    (tmp_path / "mykeeper.py").write_text("from soccerteam.agents.agent import GoalKeeper\nclass K(GoalKeeper): ...\n")
    monkeypatch.chdir(tmp_path)
    team = Team().copy_with_class("mykeeper:K")
    assert (team.player, team.keeper.__base__) == (Player, GoalKeeper)
    for reference in ("mykeeper", "nowhere:K", "mykeeper:Missing", "pathlib:Path", "math:pi", "mykeeper.py:K"):
        with pytest.raises(UserError):
            Team().copy_with_class(reference)


def test_kernel_typing_error_in_a_hook_falls_back_to_the_default_decision():
    class WrongTypePlayer(Player):
        def off_ball(self):
            return norm(None)

    batch = decide_in_scene(7, -9.5 + 0j, player=WrongTypePlayer)
    assert batch.error_count > 0 and batch.intents[0] == decide_in_scene(7, -9.5 + 0j).intents[0]
