import numpy as np
import pytest

from scene import decide_in_scene
from soccerteam.protocol.command import BodyCommandType
from soccerteam.skills.intent import IntentType
from soccerteam.skills.kicking import predict_tackle_ball_vel


def decide_tackle(position, ours=None, theirs=None):
    """Return (command, ball velocity) for unum 6 at `position`, with opponent 11 holding the ball just out of reach."""
    batch = decide_in_scene(6, position + 1.4, {6: position, **(ours or {})}, {11: position + 2.1, **(theirs or {})})
    assert (batch.intents[0].intent_type, batch.commands[0].action) == (IntentType.TACKLE, BodyCommandType.TACKLE)
    return batch.commands[0], predict_tackle_ball_vel(batch.worlds[0], batch.commands[0].direction)


@pytest.mark.parametrize("wing", [1, -1])
def test_the_ball_is_sent_to_the_side_where_a_teammate_is_free(wing):
    _, vel = decide_tackle(
        -2 + 0j, {9: 10 + 8j * wing, 10: -20 + 20j, 11: -20 - 20j}, {6: 8 - 6j * wing, 7: 8 - 14j * wing}
    )
    assert vel.imag * wing > 0.5


def test_player_risks_a_foul_only_far_from_our_goal():
    assert decide_tackle(0j)[0].foul and not decide_tackle(-40 + 0j)[0].foul


def test_player_never_tackles_towards_our_goal():
    for y in np.linspace(-9, 9, 7):
        assert decide_tackle(complex(-46, y))[1].real > -0.1
