import pytest

from scene import decide_in_scene
from soccerteam.strategies.off_ball.support import score_support_position


@pytest.mark.parametrize("x", [-48, -42, -36, -20, 0, 20])
def test_an_open_position_scores_above_a_covered_or_crowded_one(x):
    ball, position = complex(x, -12), complex(x, 2)

    def score_position(ours=None, theirs=None):
        distant_teammates = {2: -20 - 30j, 3: -20 + 30j, 6: 30 + 30j}
        batch = decide_in_scene(
            7,
            ball,
            {**distant_teammates, 7: position - 3, 4: ball - 0.5, **(ours or {})},
            {6: 40j / 2, **(theirs or {})},
        )
        return score_support_position(batch.worlds[0], batch.decision_states[0], position)

    assert score_position() > score_position(theirs={9: complex(x, -3)})
    assert score_position() > score_position(ours={8: position + 1})
