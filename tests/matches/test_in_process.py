"""An in-process match gives its agents the same percepts and limits as the server."""

import numpy as np
import pytest

from soccerteam.agents.coach import Coach
from soccerteam.agents.team import Team
from soccerteam.core.records import allocate, as_numpy
from soccerteam.game.modes import Mode
from soccerteam.game.senses import ViewWidth
from soccerteam.matches.in_process import Match, simulate_match
from soccerteam.protocol.percept import Percept
from soccerteam.protocol.sensor_parser import parse_sensor_message
from soccerteam.simulator.batch import fill_percepts
from soccerteam.simulator.server.context import ServerContext
from soccerteam.simulator.server.options import read_options
from soccerteam.simulator.server.sensor_buffers import SensorBuffers

SHORT_MATCH_PARAMS = {"half_time": 5, "nr_extra_halfs": 0, "penalty_shoot_outs": False}
OPPONENT = Team("Rival", baseline=True)


def test_same_seed_gives_the_same_match():
    first, repeated, other = (
        simulate_match(Team(), OPPONENT, seed, SHORT_MATCH_PARAMS).log.frames.tobytes() for seed in (1, 1, 2)
    )
    assert first == repeated != other


def flatten_record(record):
    return [number for field in record for number in flatten_record(field)] if isinstance(record, tuple) else [record]


def get_deterministic_values(percept):
    """Return the values of `percept`, except the details of seen objects that the server omits at random."""
    sight = percept["sight"]
    seen_objects = [sight["ball"]] * int(sight["ball_seen"]) + list(sight["players"][: sight["player_count"]])
    parts = [percept["body"], *sight["landmarks"][: sight["landmark_count"]], *sight["lines"][: sight["line_count"]]]
    for seen in seen_objects:
        parts += [seen["dist"], seen["dir"], seen["team"]] if 20 < seen["dist"] < 40 else [seen]
    return flatten_record(tuple(part.item() for part in parts))


def test_percepts_equal_the_parsed_server_messages():
    match, context = Match(Team(), OPPONENT, 1), ServerContext(read_options([]), 0, print)
    context.teams[1].name, context.teams[-1].name, sensor_buffers = "SoccerTeam", "Rival", SensorBuffers(context)
    for _ in range(10):
        for _ in range(15):
            match.run_cycle()
        context.states[0] = match.state
        context.players["view_width"] = ViewWidth.NARROW  # so that a see message is due in every cycle
        direct_percepts = [runtime.agents.percepts.copy() for runtime in match.runtimes]
        fill_percepts(context.states, *direct_percepts)
        bodies = [np.array(text) for text in sensor_buffers.format_sense_body_messages()]
        for expected, *texts in zip(
            np.concatenate(direct_percepts), bodies, sensor_buffers.format_see_messages(True), strict=True
        ):
            parsed = allocate(Percept, 1)
            as_numpy(parsed)["team_name"], as_numpy(parsed)["time"] = expected["team_name"], expected["time"]
            for text in texts:
                parse_sensor_message(parsed, np.array(text), len(text))
            assert get_deterministic_values(as_numpy(parsed)[0]) == pytest.approx(
                get_deterministic_values(expected), rel=1e-5, abs=1e-9
            )


def create_coached_match(get_commands):
    """Return a match whose left coach sends `get_commands(time)` at each global view."""

    class ScriptedCoach(Coach):
        def build_commands(self, global_view):
            return get_commands(global_view.time)

    return Match(Team(coach=ScriptedCoach), OPPONENT, 1)


def test_advice_in_play_on_is_rate_limited_and_delayed(caplog):
    advice = "(say (advice ({} (true) (do our {{1}} (hold)))))"
    match, deliveries = create_coached_match(lambda time: [advice.format(time)] * (time > 0)), []
    match.left.agents.handle_coach_message = lambda message: deliveries.append(
        (int(message[1][0]), int(match.state.time))
    )
    while match.state.time < 400:
        match.step_simulator()  # the agents do not run, so play never stops
        if match.state.time == 1:
            match.state.mode, match.state.game.params.drop_ball_time = Mode.PLAY_ON, 0
    assert [(sent // 300, received - sent) for sent, received in deliveries] == [(0, 50), (1, 50)]
    assert "said_too_many_advice_messages" in caplog.text


def test_substitutions_follow_the_server_rules(caplog):
    requests = ["(change_player_type 2 5)", "(change_player_type 3 5)", "(change_player_type 4 99)", "(say hello)"]
    match = create_coached_match(lambda time: requests)
    while match.state.time == 0:
        match.step_simulator()
    player_types = as_numpy(match.left.agents.percepts)["kinds"][0].tolist()
    assert player_types == as_numpy(match.state.players)["type_id"][:11].tolist() == [0, 5, 1, 2, 3, 4, 6, 7, 8, 9, 10]
    for error_name in ("max_of_that_type_on_field", "out_of_range_player_type", "could_not_parse_say"):
        assert error_name in caplog.text


@pytest.mark.parametrize(
    "params",
    [
        {"ball_decay": 0.97, "ball_speed_max": 2.2, "player_rand": 0.2, "visible_distance": 5},
        {"ball_decay": 0.88, "stamina_capacity": -1, "use_offside": False, "drop_ball_time": 30},
        {"half_time": 20, "nr_normal_halfs": 4},
    ],
)
def test_the_team_wins_under_other_physics_and_lengths(params):
    base_params = {"half_time": 40, "nr_extra_halfs": 0, "penalty_shoot_outs": False}
    last_frame = simulate_match(Team(), Team("Baseline", baseline=True), 1, base_params | params).log.frames[-1]
    assert (last_frame.time, last_frame.mode) == (
        800,
        Mode.TIME_OVER,
    ) and last_frame.left.goals > last_frame.right.goals
