import subprocess
import sys

from soccerteam.agents.team import Team, load_plans
from soccerteam.matches.in_process import Match
from soccerteam.world.perception import update_world_models


def test_deciding_does_not_write_to_the_world_model():
    team = Team(knowledge=load_plans(None))
    match = Match(team, team, seed=1)
    batch = match.left.agents
    for _ in range(600):
        match.step_simulator()
        match.right.agents.think()
        update_world_models(batch.worlds, batch.percepts, batch.commands)
        before = batch.worlds.tobytes()
        batch.choose_intents()
        assert batch.worlds.tobytes() == before
        batch.execute_intents()


def test_advisers_that_are_off_are_not_imported():
    source = (
        "import sys, soccerteam.client.launcher\n"
        "from soccerteam.matches.environment import Environment\n"
        "Environment('team', 'team').reset()\n"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    prefixes = ("soccerteam.routes", "soccerteam.scouting", "soccerteam.planning")
    assert "soccerteam.agents.batch" in modules and not [name for name in modules if name.startswith(prefixes)]
