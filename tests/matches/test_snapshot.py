import msgspec
import pytest

from soccerteam.agents.agent import Player
from soccerteam.agents.config import load_config
from soccerteam.agents.team import Team
from soccerteam.matches.environment import Environment


def play_cycles(environment, cycle_count):
    for _ in range(cycle_count):
        environment.step()
    return environment.log().frames.tobytes()


def test_a_restored_match_repeats_across_goals_half_time_and_coach_messages():
    environment = Environment("team", "baseline", half_time=40)
    environment.reset(seed=3)
    play_cycles(environment, 130)
    snapshot, saved_time = environment.save_snapshot(), int(environment.truth.time)
    expected = play_cycles(environment, 600)
    assert environment.truth.left.goals > 0 and environment.truth.time > 400
    for _ in range(2):
        views = environment.restore_snapshot(snapshot)
        assert views[7].time == environment.truth.time == saved_time
        assert play_cycles(environment, 600) == expected


def test_snapshots_are_restored_in_any_order():
    environment = Environment("no-plans", "no-plans")
    environment.reset()
    early = environment.save_snapshot()
    play_cycles(environment, 20)
    late = environment.save_snapshot()
    expected = play_cycles(environment, 20)
    environment.restore_snapshot(early, seed=1)
    play_cycles(environment, 5)
    environment.restore_snapshot(late)
    assert play_cycles(environment, 20) == expected


def test_a_seed_selects_the_noise_after_the_snapshot():
    environment = Environment("no-plans", "no-plans")
    environment.reset(ball=0j)
    snapshot, logs = environment.save_snapshot(), []
    for seed in (1, 2, 1):
        environment.restore_snapshot(snapshot, seed)
        logs.append(play_cycles(environment, 20))
    assert logs[0] == logs[2] != logs[1]


def test_a_snapshot_from_before_a_reset_is_refused():
    environment = Environment("no-plans", "no-plans")
    environment.reset()
    snapshot = environment.save_snapshot()
    environment.reset()
    with pytest.raises(ValueError, match="another match"):
        environment.restore_snapshot(snapshot)


def test_state_that_cannot_be_saved_is_refused_by_name():
    class StatefulPlayer(Player): ...

    config = load_config()
    scouting = msgspec.structs.replace(config, live=msgspec.structs.replace(config.live, scouting=True))
    for team, name in ((Team(player=StatefulPlayer), "StatefulPlayer"), (Team(config=scouting), "live.scouting")):
        environment = Environment(team, "no-plans")
        environment.reset()
        with pytest.raises(ValueError, match=name):
            environment.save_snapshot()
