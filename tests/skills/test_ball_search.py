import pytest

from skills.harness import AGENT_INDEX, SkillHarness, create_intent
from soccerteam.core.records import allocate
from soccerteam.game.modes import LEFT, Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.percept import Percept
from soccerteam.simulator.batch import fill_percepts
from soccerteam.skills.ball_search import search_for_ball
from soccerteam.skills.intent import IntentType
from soccerteam.world.perception import update_world_models


@pytest.mark.parametrize(
    ("mode", "is_pose_valid", "ghost_count", "age", "should_search"),
    [
        (Mode.PLAY_ON, True, 0, 20, False),
        (Mode.PLAY_ON, True, 1, 2, False),
        (Mode.PLAY_ON, True, 1, 6, True),
        (Mode.PLAY_ON, True, 2, 2, True),
        (Mode.PLAY_ON, False, 0, 0, True),
        (Mode.KICK_IN, True, 2, 2, True),
        (Mode.BEFORE_KICK_OFF, True, 2, 2, False),
    ],
)
def test_body_search_starts_only_for_an_invalid_ball_or_pose(mode, is_pose_valid, ghost_count, age, should_search):
    world, intent = SkillHarness().world, create_intent(IntentType.INTERCEPT)
    world.mode, world.me.pose.is_valid, world.ball.ghost_count, world.ball.age = mode, is_pose_valid, ghost_count, age
    assert search_for_ball(world, intent) == should_search
    assert intent.intent_type == (IntentType.FACE if should_search else IntentType.INTERCEPT)


def test_search_finds_a_ball_beyond_the_neck_range():
    harness, percepts = SkillHarness(ball_pos=15), allocate(Percept, TEAM_SIZE)
    harness.ball.pos = -15
    percept = percepts[AGENT_INDEX]
    percept.side, percept.number, percept.announced.mode = LEFT, AGENT_INDEX + 1, Mode.PLAY_ON
    for _ in range(12):
        fill_percepts(harness.states, percepts, allocate(Percept, TEAM_SIZE))
        update_world_models(harness.worlds, percepts[AGENT_INDEX : AGENT_INDEX + 1], harness.last_commands)
        intent = create_intent(IntentType.FACE, harness.world.ball.pos)
        search_for_ball(harness.world, intent)
        harness.execute_intent(intent)
        harness.advance_simulator()
    assert harness.world.ball.pos == pytest.approx(-15, abs=1)
