import copy
import pickle

import pytest

from soccerteam.agents import commands, intents
from soccerteam.agents.agent import Player
from soccerteam.agents.coach import Coach
from soccerteam.agents.config import load_config
from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.game.modes import Mode
from soccerteam.matches.environment import Environment, HookError
from soccerteam.matches.in_process import simulate_match
from soccerteam.matches.statistics import match_statistics

SHORT_MATCH_PARAMS = {"half_time": 3, "nr_extra_halfs": 0, "penalty_shoot_outs": False}


@pytest.fixture(scope="module")
def environment():
    return Environment("team", "baseline", half_time=3)


def test_without_decisions_reproduces_the_match_of_the_same_seed():
    left, right = Team("Left"), Team("Right", baseline=True)
    environment = Environment(left, right, half_time=3)
    for _ in range(2):
        assert environment.reset(seed=5)[1].mode == Mode.KICK_OFF
        while not environment.step().over:
            pass
        assert environment.truth == simulate_match(left, right, 5, SHORT_MATCH_PARAMS).log.frames[-1]
    assert match_statistics(environment.log()).left.players_present == 11
    with pytest.raises(RuntimeError, match="reset"):
        environment.step()


@pytest.mark.parametrize(("number", "side"), [(9, 1), (20, -1)])
def test_views_and_decisions_use_each_teams_frame(environment, number, side):
    positions = {number: 46 * side + 1j, 1: 0j, 12: 20j}
    views, rewards = environment.reset(1, ball=48 * side + 0j, places=positions), []
    for _ in range(3):
        environment.step({number: commands.turn(0)})
    assert (views[number].me.pos, views[number].ball.pos) == pytest.approx((46 + side * 1j, 48), abs=0.5)
    for _ in range(15):
        rewards.append(environment.step({number: intents.shoot()}).reward)
    assert [reward for reward in rewards if reward] == [side]


def test_low_level_command_moves_the_simulated_player(environment):
    environment.reset(1, ball=30j, places={5: 0j})
    before = environment.truth
    environment.step({5: commands.dash(100)})
    assert environment.truth.players[4].pos - before.players[4].pos == pytest.approx(0.55j, abs=0.15)


def test_invalid_calls_raise_descriptive_errors(environment):
    with pytest.raises(RuntimeError, match="reset first"):
        Environment().step()
    with pytest.raises(TypeError, match="halftime"):
        Environment(halftime=3)
    with pytest.raises(UserError, match="half_time: -1 is not"):
        Environment(half_time=-1)
    environment.reset()
    with pytest.raises(ValueError, match="not 0"):
        environment.step({0: intents.hold()})
    with pytest.raises(TypeError, match="intent or a command"):
        environment.step({1: "dash"})


def test_match_continues_after_a_coach_error(caplog):
    class FailingCoach(Coach):
        def advise(self, time):
            raise LookupError(time)

    record = simulate_match(Team("Left", coach=FailingCoach), Team("Right"), 1, SHORT_MATCH_PARAMS)
    assert (record.log.frames[-1].mode, record.failures[1], caplog.text.count("Traceback")) == (Mode.TIME_OVER, 0, 1)
    assert record.failures[0] > 1


class StatefulPlayer(Player):
    """Its decisions depend on a counter, on the view, and on a record that it keeps from the view."""

    def __init__(self, view):
        super().__init__(view)
        self.call_count, self.ball = 0, view.world.ball

    def off_ball(self):
        self.call_count += 1
        return intents.run_to(complex(self.ball.pos) + self.call_count * 0.1j + self.view.me.number)


class FailingPlayer(Player):
    def off_ball(self):
        raise LookupError("no decision")


def copy_by_pickle(value):
    return pickle.loads(pickle.dumps(value))


def copy_by_pickle_5(value):
    return pickle.loads(pickle.dumps(value, protocol=5))


def record_steps(environment, views, step_count=25):
    return [
        (environment.step().reward, environment.truth.ball_pos, views[9].me, views[20].ball) for _ in range(step_count)
    ]


parametrize_copier = pytest.mark.parametrize("copier", [copy.deepcopy, copy_by_pickle, copy_by_pickle_5])


@parametrize_copier
def test_copy_is_independent_and_continues_identically(copier):
    original = Environment(Team("Left", player=StatefulPlayer), "team", half_time=2)
    views = original.reset(1, ball=5j)
    record_steps(original, views, 5)
    duplicate, duplicate_views = copier(copier((original, views)))
    start_time = views[9].time
    expected = record_steps(original, views, 45)  # includes the half-time break
    assert duplicate_views[9].time == start_time < views[9].time
    assert record_steps(duplicate, duplicate_views, 45) == expected
    assert duplicate.step().views[9].me == original.step().views[9].me


@parametrize_copier
def test_match_agent_batch_and_view_can_be_copied_separately(environment, copier):
    view = environment.reset(1, ball=5j)[9]
    match, batch, duplicate_view = map(copier, (environment.match, environment.match.left.agents, view))
    start_time = view.time
    for instance in (match, environment.match):
        for _ in range(10):
            instance.run_cycle()
    assert match.state.ball.pos == environment.match.state.ball.pos
    assert match.left.agents.create_view(8).me == view.me
    assert batch.create_view(8).time == duplicate_view.time == start_time == view.time - 10


def test_a_team_with_a_controller_can_be_pickled(tmp_path):
    (tmp_path / "team.yaml").write_text('controllers: {goalkeeper: "(goalkeeper 1 (act (dash ball)))"}')
    original = Environment("baseline", Team("Right", load_config(tmp_path / "team.yaml")))
    views = original.reset(1, ball=40 + 0j, places={9: 39 + 0j})
    assert record_steps(*copy_by_pickle((original, views))) == record_steps(original, views)


def test_hook_error_raises_unless_raise_hook_errors_is_false():
    strict = Environment("baseline", Team("Right", player=FailingPlayer))
    with pytest.raises(HookError, match="right team, Right"):
        strict.reset(1, ball=5j)
    with pytest.raises(HookError, match=r"cycle \d+: 10 hook call"):
        strict.step()
    tolerant = Environment("baseline", Team("Right", player=FailingPlayer), raise_hook_errors=False)
    tolerant.reset(1, ball=5j)
    tolerant.step()
    assert copy_by_pickle(tolerant).failures == strict.failures == (0, 20)
