import cmath
import math

import pytest

from skills.harness import OPPONENT_INDEX, SkillHarness, create_intent, get_angle
from soccerteam.core.records import as_numpy
from soccerteam.game.senses import ViewWidth
from soccerteam.skills.intent import IntentType


def create_harness_with_due_ball(ball_angle: float) -> SkillHarness:
    harness = SkillHarness(cmath.rect(15, math.radians(ball_angle)))
    harness.world.ball.age = 4
    return harness


@pytest.mark.parametrize(
    ("ball_angle", "expected_width"),
    [(0, ViewWidth.NARROW), (-100, ViewWidth.NARROW), (130, ViewWidth.NORMAL), (-165, ViewWidth.WIDE)],
)
def test_due_ball_is_covered_by_the_narrowest_sufficient_view(ball_angle, expected_width):
    harness = create_harness_with_due_ball(ball_angle)
    harness.run_cycles(create_intent(IntentType.FACE, 30))
    assert harness.player.view_width == expected_width
    assert abs(harness.player.neck - ball_angle) < 30 * expected_width


def test_neck_angle_compensates_for_the_body_turn():
    harness = create_harness_with_due_ball(0)
    harness.run_cycles(create_intent(IntentType.FACE, 10 + 20j))
    assert harness.player.body > 60
    assert abs(harness.player.body + harness.player.neck) < 30


def test_stalest_direction_is_scanned_while_the_ball_is_not_due():
    harness = SkillHarness(15 - 15j)
    as_numpy(harness.world.dir_counts)[15:18] = 15  # 45 to 90 degrees
    harness.run_cycles(create_intent(IntentType.FACE, 30))
    assert harness.player.neck == pytest.approx(67.5, abs=15)


@pytest.mark.parametrize("index", [OPPONENT_INDEX, OPPONENT_INDEX + 1])
def test_look_target_has_priority_over_an_equivalent_player(index):
    positions = {OPPONENT_INDEX: 3 + 8j, OPPONENT_INDEX + 1: 3 - 8j}
    harness, intent = SkillHarness(-30, others=positions), create_intent(IntentType.FACE, 30)
    intent.look_target = index
    harness.run_cycles(intent)
    assert abs(harness.player.neck - get_angle(positions[index])) < 30


def test_focus_point_is_on_the_visible_ball():
    harness = create_harness_with_due_ball(40)
    harness.run_cycles(create_intent(IntentType.FACE, 30))
    assert (harness.player.focus_dist, harness.player.neck + harness.player.focus_dir) == pytest.approx(
        (15, 40), abs=0.1
    )


def test_nearby_opponent_limits_the_focus_distance():
    harness = SkillHarness(30, others={OPPONENT_INDEX: 3j})
    harness.run_cycles(create_intent(IntentType.FACE, 30))
    assert harness.player.focus_dist == pytest.approx(6)
