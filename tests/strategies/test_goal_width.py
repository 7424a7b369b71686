"""The team, the simulator and the statistics follow the server's goal_width."""

import pytest

from scene import decide_in_scene
from soccerteam.agents import commands
from soccerteam.matches.environment import Environment
from soccerteam.matches.statistics import match_statistics

DISTANT_OPPONENTS = {unum: complex(-20, 2 * unum - 34) for unum in range(12, 23)}


@pytest.mark.parametrize(("goal_width", "goal_count"), [(14.02, 1), (5, 0)])
def test_a_shot_four_metres_from_the_centre_is_a_goal_only_in_the_default_goal(goal_width, goal_count):
    environment = Environment("no-plans", "no-plans", goal_width=goal_width)
    environment.reset(0, ball=46 + 4j, places={9: 45.4 + 4j, **DISTANT_OPPONENTS})
    for _ in range(3):
        environment.step({9: commands.turn(0)})
    environment.step({9: commands.kick(100, 0)})
    for _ in range(8):
        environment.step()
    left = match_statistics(environment.log()).left
    assert (left.goals, left.shots_on_target) == (goal_count, goal_count)


def test_the_team_aims_inside_a_narrow_goal():
    def find_shot_target(goal_width):
        batch = decide_in_scene(9, 47 + 0j, {9: 46.5}, {1: 51.5 + 0.6j})
        batch.worlds[0].game.params.goal_width = goal_width
        batch.choose_intents()
        return batch.intents[0].target

    wide, narrow = find_shot_target(14.02), find_shot_target(7)
    assert wide.real == narrow.real == 52.5
    assert abs(narrow.imag) <= 3 < abs(wide.imag)
