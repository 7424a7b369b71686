import json
import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from scene import decide_in_scene
from soccerteam.agents.team import Team
from soccerteam.agents.trace import load_traces
from soccerteam.game.modes import Mode
from soccerteam.knowledge import kb_file
from soccerteam.matches.entrants import read_team
from soccerteam.matches.in_process import FULL_TIME_PARAMS, simulate_match
from soccerteam.protocol.commandlog import read_commands
from soccerteam.protocol.gamelog import read_log
from soccerteam.skills.intent import IntentType

EXAMPLES_DIRECTORY = Path(__file__).parents[1] / "examples"

HOOK_EXAMPLES = [
    "examples.evaluator:Wide",
    "examples.batch_evaluator:Spacious",
    "examples.arrays:Evasive",
    "examples.roles:Overlap",
    "examples.coach:Manager+examples.coach:Listener",
    "examples.speech:Lookout",
    "examples.speech:Lookout+examples.speech:Listener",
]
# Each class records the calls of its hook in a file, because over UDP every player has its own process.
RECORDING_MODULE = """
from pathlib import Path
from examples import arrays, batch_evaluator, evaluator, roles, speech

def record_calls(base, name, condition=lambda agent, result: True, **keywords):
    def call_hook(self, *arguments):
        result = getattr(base, name)(self, *arguments)
        if condition(self, result):
            Path(__file__).with_name(f"{base.__name__}.called").touch()
        return result
    return type(base.__name__, (base,), {name: call_hook, "__module__": __name__}, **keywords)

Wide = record_calls(evaluator.Wide, "evaluate_candidates", unums=range(1, 12, 2))
Spacious = record_calls(batch_evaluator.Spacious, "evaluate_candidates", unums=range(2, 12, 2))
Evasive = record_calls(arrays.Evasive, "off_ball")
Overlap = record_calls(roles.Overlap, "get_home_position")
Poacher = record_calls(roles.Poacher, "on_ball")
Lookout = record_calls(speech.Lookout, "off_ball")
Listener = record_calls(speech.Listener, "off_ball", lambda agent, decision: decision.neck_target is not None)
"""
COACHING_MODULE = """
from pathlib import Path
from examples import coach

class Manager(coach.Manager):
    def observe_cycle(self):
        if len(self.view.teammates) == 11:  # over UDP, the players leave before the coach does
            Path("types.json").write_text(str([player.type_id for player in self.view.teammates]))

class Listener(coach.Listener, unums=[11]):
    def get_home_position(self):
        if self.view.coach_message:
            Path("heard.txt").write_text(self.view.coach_message.text)
        return super().get_home_position()
"""


@pytest.fixture(autouse=True)
def copy_examples(soccerteam):
    shutil.copytree(EXAMPLES_DIRECTORY, "examples")


def test_each_example_has_under_40_lines():
    assert max(len(path.read_text().splitlines()) for path in EXAMPLES_DIRECTORY.glob("*.py")) < 40


def test_striker_shoots_dribbles_and_completes_a_match(soccerteam):
    striker = Team().copy_with_class("examples.striker:Striker").player
    assert decide_in_scene(11, 40.5 + 0j, ours={11: 40}, player=striker).intents[0].target.real == 52.5
    assert (
        decide_in_scene(11, 26 + 30j, ours={11: 25.5 + 30j}, theirs={8: 0}, player=striker).intents[0].intent_type
        == IntentType.DRIBBLE
    )
    report = json.loads(soccerteam("match --left examples.striker:Striker --json server::half_time=20").out)
    assert (report["names"][0], len(report["scores"]), report["flagged"]) == ("Striker", 1, [])


def test_criterion_is_met_in_every_plan_and_shown_on_the_page(soccerteam):
    soccerteam("plan 3 --criterion examples.width:width -o wide.kb")
    knowledge_base = kb_file.load_kb(Path("wide.kb"))
    assert np.ptp(knowledge_base.steps["result"]["players"][:, 1:11].imag, axis=1).min() >= 55
    assert knowledge_base.metadata["criteria"] == ["examples.width:width"]
    soccerteam("replay wide.kb --plan 0 --criterion examples.width:width -o plan.html")
    assert '["offensive_players","width",1.0]' in Path("plan.html").read_text()
    assert "@criterion" in soccerteam("plan 1 --criterion math:sin", status=1).err


@pytest.mark.parametrize("transport", ["", "--udp server::kick_off_wait=20 server::game_over_wait=2"])
def test_formation_and_coach_examples_play(soccerteam, transport):
    runpy.run_path("examples/formation.py")
    Path("coaching.py").write_text(COACHING_MODULE)
    options = "server::half_time=4 server::stamina_max=3000"
    command = f"match --left 442.conf+coaching:Manager+coaching:Listener --out logs --json {transport} {options}"
    assert json.loads(soccerteam(command).out)["flagged"] == []
    players = read_log(Path("logs/match-001.rcg.gz")).frames["players"]
    assert players["pos"][0, 1:5] == pytest.approx([-15 - 5j, -15 + 5j, -15 - 16j, -15 + 16j], abs=1)
    assert 1 <= np.count_nonzero(players["kind"][0, :11] != players["kind"][-1, :11]) <= 3
    assert Path("heard.txt").read_text() in ("open left", "open right")
    assert json.loads(Path("types.json").read_text()) == players["kind"][-1, :11].tolist()


@pytest.mark.parametrize("transport", ["", "--udp server::kick_off_wait=20 server::game_over_wait=2"])
def test_the_example_kick_off_is_played_instead_of_the_shipped_one(soccerteam, transport):
    soccerteam(f"match --left shipped+examples/set_plays.yaml --out logs {transport} server::half_time=8")
    decisions = np.concatenate([trace.notes for trace in load_traces(Path("logs/match-001.trace.npz"))[:11]])
    kicks = decisions[decisions["planned"] & (decisions["intent"]["speed"] > 0) & (decisions["mode"] == Mode.KICK_OFF)]
    assert kicks["plan"][0] == len(read_team("team").knowledge.plans) + 1
    assert kicks["intent"]["target"][0].real < -3


def test_close_shots_score_more_than_long_shots(capsys):
    runpy.run_path("examples/shooting.py")
    close_goals, _, long_goals = map(int, re.findall(r"(\d+) goals", capsys.readouterr().out))
    assert close_goals > long_goals


def test_each_hook_example_changes_the_match_without_errors():
    params, opponent = {**FULL_TIME_PARAMS, "half_time": 20}, read_team("no-plans")
    teams = [opponent, *(read_team(f"no-plans+{example}") for example in HOOK_EXAMPLES)]
    records = [simulate_match(team, opponent, 1, params) for team in teams]
    assert {record.failures for record in records} == {(0, 0)}
    assert len({record.log.frames.tobytes() for record in records}) == len(teams)


def test_poacher_shoots_instead_of_passing():
    poacher = Team().copy_with_class("examples.roles:Poacher").restricted_classes
    scene = {"unum": 11, "ball": 42.5 + 9j, "ours": {11: 42 + 9j, 10: 40 - 2j}, "theirs": {1: 50 + 3.5j, 2: 47 + 12j}}
    assert decide_in_scene(**scene).create_view(0).suggestion.receiver == 10
    assert decide_in_scene(**scene, restricted_classes=poacher).intents[0].target.real == 52.5


def test_hook_examples_play_over_udp(soccerteam):
    Path("recording.py").write_text(RECORDING_MODULE)
    names = re.findall(r"^(\w+) = record_calls", RECORDING_MODULE, re.MULTILINE)
    team = "+".join(f"recording:{name}" for name in names)
    options = "server::half_time=20 server::kick_off_wait=5 server::game_over_wait=2 server::text_logging=true"
    report = json.loads(soccerteam(f"match --left {team} --udp --seed 1 --out logs --json {options}").out)
    assert report["flagged"] == []
    assert {path.stem for path in Path().glob("*.called")} == set(names)
    goalie_commands = [entry.text for entry in read_commands(next(Path("logs").rglob("*.rcl*"))) if entry.sender == 1]
    assert '(say "watch ' in "".join(goalie_commands) and "(change_view wide)" in "".join(goalie_commands)
