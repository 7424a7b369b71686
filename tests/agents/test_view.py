import copy
import pickle

import pytest

from scene import OUR_POSITIONS, THEIR_POSITIONS, decide_in_scene
from soccerteam.agents import intents
from soccerteam.agents.agent import Player
from soccerteam.game.modes import Mode
from soccerteam.matches.environment import Environment
from soccerteam.protocol import percept
from soccerteam.world.world_model import NEVER_SEEN_AGE


class BestOptionPlayer(Player):
    def on_ball(self):
        return intents.take(self.view.options[0])


def test_view_returns_the_world_model_as_python_values():
    view = decide_in_scene(6, -9.5 + 0j, mode=Mode.FREE_KICK, side=percept.OURS).create_view(0)
    assert (view.me.number, view.me.goalie, view.me.stamina, view.kickable) == (6, False, 8000, True)
    assert (view.mode, view.mode_side, view.time, view.lead) == (Mode.FREE_KICK, "ours", 3, 0)
    assert (view.me.pos, view.ball.pos, view.offside_x) == pytest.approx((-10, -9.5, 25), abs=0.5)
    assert [teammate.number for teammate in view.teammates] == [1, 2, 3, 4, 5, 7, 8, 9, 10, 11]
    assert [player.pos for player in view.teammates + view.opponents] == pytest.approx(
        OUR_POSITIONS[:5] + OUR_POSITIONS[6:] + THEIR_POSITIONS, abs=0.5
    )
    assert [player.goalie for player in view.opponents] == [True] + [False] * 10
    assert {type(value) for value in (view.me.pos, view.ball.age, view.opponents[0].doubt)} == {complex, int, float}


def test_unseen_player_is_omitted_and_values_are_copies():
    view = decide_in_scene(6, 14.5 + 0j).create_view(0)
    ball = view.ball
    view.world.players[13].age, view.world.ball.pos = NEVER_SEEN_AGE, 0j
    assert 3 not in [opponent.number for opponent in view.opponents]
    assert (ball.pos, view.ball.pos) == pytest.approx((14.5, 0))


def test_best_option_is_the_default_decision():
    batch = decide_in_scene(6, -9.5 + 0.2j, player=BestOptionPlayer)
    options = batch.create_view(0).options
    assert {option.kind for option in options} == {"pass", "dribble", "hold"}
    assert all((option.receiver is not None) == (option.kind == "pass") for option in options)
    actual, expected = batch.commands[0], decide_in_scene(6, -9.5 + 0.2j).commands[0]
    assert (batch.error_count, actual.power, actual.direction) == (0, expected.power, expected.direction)


def test_options_are_empty_off_the_ball():
    assert decide_in_scene(7, -9.5 + 0j, player=BestOptionPlayer).create_view(0).options == []


def test_arrays_agree_with_the_objects_and_are_copies():
    view = decide_in_scene(6, 14.5 + 0j).create_view(0)
    view.world.players[13].age = NEVER_SEEN_AGE
    arrays, positions = view.opponent_arrays, view.opponent_arrays.pos
    assert arrays.is_known.tolist() == [unum != 3 for unum in range(1, 12)]
    for name in ("goalie", "pos", "vel", "body", "age", "doubt", "cycles_to_ball"):
        assert getattr(arrays, name)[arrays.is_known].tolist() == [getattr(player, name) for player in view.opponents]
    assert (arrays.get_player(2), arrays.get_player(3)) == (view.opponents[1], None)
    assert view.teammate_arrays.pos[5] == view.me.pos
    view.world.players[11].pos = 0j
    assert (positions[0], arrays.pos[0]) == pytest.approx((50, 0), abs=0.5)
    with pytest.raises(ValueError, match="from 1 to 11"):
        arrays.get_player(0)


def test_suggestion_is_readable_and_can_be_changed():
    view = decide_in_scene(6, -9.5 + 0.2j, player=BestOptionPlayer).create_view(0)
    assert (view.suggestion.target, view.suggestion.receiver) == (view.options[0].target, view.options[0].receiver)
    suggestion = decide_in_scene(7, -9.5 + 0j).create_view(0).suggestion
    assert repr(suggestion).startswith("Decision(kind='run', target=")
    assert suggestion.with_changes(power=12).power == 12 != suggestion.power


def test_options_have_their_value_in_parts_and_the_rejected_ones_their_cause():
    view = decide_in_scene(6, -9.5 + 0.2j, theirs={6: -7 + 3j}, player=BestOptionPlayer).create_view(0)
    best_values = {(option.kind, option.receiver): option.worth for option in view.options}
    for option in view.options + view.rejected_options:
        expected = option.chance * option.success_value - (1 - option.chance) * option.loss_cost + option.bonus
        assert option.worth == pytest.approx(expected)
        if option.rejection == "outvalued":
            assert option.worth <= best_values[option.kind, option.receiver]
    assert {option.rejection for option in view.options} == {None}
    assert {option.rejection for option in view.rejected_options} == {"outvalued", "intercepted"}
    intercepted = [option for option in view.rejected_options if option.rejection == "intercepted"]
    assert {option.chance for option in intercepted} == {0}
    assert min(abs(option.loss_point - (-7 + 3j)) for option in intercepted) < 2


def test_options_are_restored_with_a_snapshot():
    environment = Environment("no-plans", "baseline")
    view = environment.reset(seed=1, ball=0.5 + 0j, places={6: 0j})[6]
    while not view.options:
        environment.step()
    snapshot, expected = environment.save_snapshot(), view.options + view.rejected_options
    environment.step({6: intents.hold()})
    assert view.options + view.rejected_options not in ([], expected)
    environment.restore_snapshot(snapshot)
    assert view.options + view.rejected_options == expected


@pytest.mark.parametrize("copy_object", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_arrays_of_a_copied_environment_follow_the_copy(copy_object):
    environment = Environment("no-plans", "baseline")
    arrays = environment.reset(seed=1, ball=5j)[6].teammate_arrays
    duplicate, duplicate_arrays = copy_object((environment, arrays))
    start_positions = arrays.pos.tolist()
    for _ in range(5):
        view = duplicate.step().views[6]
    assert duplicate_arrays.pos.tolist() == view.teammate_arrays.pos.tolist() != start_positions
    assert arrays.pos.tolist() == start_positions
