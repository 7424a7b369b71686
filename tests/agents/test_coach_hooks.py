import copy
import pickle

import numpy as np
import pytest

from recorded import read_received_messages
from soccerteam.agents.coach import Coach
from soccerteam.agents.coach_driver import CoachDriver
from soccerteam.agents.error_handler import ErrorHandler
from soccerteam.agents.recorder import rerun
from soccerteam.agents.team import Team
from soccerteam.agents.trace import load_traces, save_traces
from soccerteam.client.clients import CoachClient
from soccerteam.client.handshake import Connection, InitReply
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.matches.in_process import FULL_TIME_PARAMS, Match, simulate_match
from soccerteam.protocol.clang import Advice
from soccerteam.protocol.global_view import GlobalView, GlobalViewPlayer
from soccerteam.protocol.messages import apply_referee_text
from soccerteam.simulator.referee.fouls import give_card
from soccerteam.strategies.hints import get_marks

PLAYERS = [GlobalViewPlayer(unum, unum == 1, complex(unum)) for unum in range(1, 12)]


class Observer(Coach):
    def choose_marks(self):
        return {2: 9}

    def compose_message(self):
        return f"half {self.view.time // 10 + 1} (go)"


class RecordingSocket:
    def __init__(self):
        self.commands = []

    def send(self, data):
        self.commands.append(bytes(data).rstrip(b"\0").decode())


def run_until(match, time):
    while match.state.time < time:
        match.run_cycle()


@pytest.fixture(scope="module")
def match():
    """A match after 500 cycles, in which the right team has the coach under test."""
    match = Match(Team("Left"), Team("Right", coach=Observer), 1)
    run_until(match, 500)
    return match


def test_view_is_in_the_teams_frame_with_types_and_stamina(match):
    match = copy.deepcopy(match)
    truth = copy.deepcopy(match.states)[0]
    match.run_cycle()  # the coach sees the state before the step
    view, true_players = match.right.coach.view, [*truth.players[11:], *truth.players[:11]]
    players = view.teammates + view.opponents
    assert (view.time, view.ball.pos) == (500, -truth.ball.pos)
    assert [player.pos for player in players] == [-player.motion.pos for player in true_players]
    assert np.cos(np.radians([a.body - b.body for a, b in zip(players, true_players, strict=True)])) == pytest.approx(
        -1
    )
    assert [player.type_id for player in players] == [player.type_id for player in true_players]
    true_stamina = np.array([player.stamina for player in true_players])
    assert abs([player.stamina for player in players] - true_stamina).mean() < 0.25 * (8000 - true_stamina).mean()
    assert len(view.available_types) == 7 and view.player_types[0].max_speed == pytest.approx(1)
    assert get_marks(match.right.agents.decision_states[0].hints)[1] == 9


def test_cards_are_shown_and_a_substitute_has_none(match):
    match = pickle.loads(pickle.dumps(match))
    view, coach = match.right.coach.view, match.right.coach
    for index, is_red in ((11 + 4, False), (11 + 6, True), (2, True)):
        give_card(match.state, index, is_red)
    run_until(match, 502)
    assert [player.number for player in view.teammates if player.has_yellow_card] == [5]
    assert (view.sent_off_teammates, view.sent_off_opponents, len(view.opponents)) == ([7], [3], 10)
    new_type = view.available_types[0].id
    coach.choose_substitutions = lambda: {
        player.number: new_type for player in view.teammates if player.has_yellow_card
    }
    while view.substitutions_left == 3 and not match.is_over:
        match.run_cycle()
    match.run_cycle()
    substitute = view.teammates[4]
    assert (match.state.players[11 + 4].type_id, substitute.type_id, substitute.has_yellow_card) == (
        new_type,
        new_type,
        False,
    )
    assert substitute.stamina > 7900 and len(view.available_types) == 6 and match.right.failures == 0


def test_types_are_inferred_from_the_official_servers_messages():
    """The recorded team is observed both by its own coach, who is told its types, and as an opponent."""
    clients = [
        CoachClient(Connection(RecordingSocket(), InitReply(side), []), Observer([], side), name)
        for side, name in ((RIGHT, "SoccerTeam"), (LEFT, "Other"))
    ]
    for text in read_received_messages("coach.txt.gz"):
        for client in clients:
            if client is clients[0] or not text.startswith("(change_player_type"):
                client.handle_message(text, False)
    told = [player.type_id for player in clients[0].coach.view.teammates]
    inferred = {player.number: player.type_id for player in clients[1].coach.view.opponents}
    assert told == [14, 11, 0, 12, 6, 16, 17, 10, 13, 5, 2]
    assert sum(inferred[index + 1] == type_id for index, type_id in enumerate(told)) >= 10


def test_client_reads_cards_and_limits_and_resends_a_refused_message():
    socket, coach = RecordingSocket(), Observer([], LEFT)
    client = CoachClient(Connection(socket, InitReply(LEFT), []), coach, "Us")
    see_global = '(see_global 5 ((b) 0 0 0 0) ((p "Us" 4) 1 1 0 0 0 0 y))'
    for text in (
        "(player_param (subs_max 5))",
        "(hear 5 referee yellow_card_l_4)",
        "(hear 5 referee red_card_r_9)",
        *(see_global, see_global, "(error cannot_say_freeform_while_playon)", see_global),
    ):
        client.handle_message(text)
    view = coach.view
    assert (view.substitutions_left, view.teammates[0].has_yellow_card, view.sent_off_opponents) == (5, True, [9])
    assert socket.commands.count('(say (freeform "half 1 (go)"))') == 2


def test_freeform_messages_stay_within_the_windows_and_the_quota():
    def list_message_times(mode):
        driver = CoachDriver(Observer([], LEFT), ErrorHandler(), "coach")
        apply_referee_text(driver.coach.announced, mode)
        views = (GlobalView(time, 0j, PLAYERS, []) for time in range(5, 1500, 10))
        return [view.time for view in views if any("freeform" in command for command in driver.run_cycle(view, True))]

    assert list_message_times("play_on") == [605, 615, 1205, 1215]
    assert len(list_message_times("kick_in_l")) == 128


def test_players_hear_freeform_messages_and_a_trace_replays_them(tmp_path):
    record = simulate_match(Team("Left", coach=Observer), Team("Right"), 1, {**FULL_TIME_PARAMS, "half_time": 1}, True)
    save_traces(tmp_path / "a.trace.npz", [record.traces[3], record.traces[14]])
    ours, theirs = (
        [batch.create_view(0).coach_message for batch in rerun(trace, Team())]
        for trace in load_traces(tmp_path / "a.trace.npz")
    )
    assert [(message.time, message.text) for message in dict.fromkeys(ours)] == [
        (0, "half 1 (go)"),
        (10, "half 2 (go)"),
    ]
    assert set(theirs) == {None}


@pytest.mark.parametrize(
    ("hook_name", "result", "message"),
    [
        ("choose_substitutions", {12: 3}, "the number 12, which is not on the pitch"),
        ("choose_substitutions", {2: 3, 4: 3}, "the type 3, but only [1, 2, 4,"),
        ("choose_substitutions", {2: 1, 3: 2, 4: 3, 5: 4}, "4 players, but 3 are left"),
        ("compose_message", 'say "this"', "1 to 128 letters"),
        ("compose_message", "x" * 129, "1 to 128 letters"),
        ("advise", [Advice(4, 4, 4)], "add up to 10"),
        ("choose_marks", {2: 22}, "from 1 to 11"),
    ],
)
def test_invalid_result_is_an_error_and_the_other_hooks_still_run(caplog, hook_name, result, message):
    coach_class, error_handler = type("Invalid", (Observer,), {hook_name: lambda *_: result}), ErrorHandler()
    driver = CoachDriver(coach_class([], LEFT), error_handler, "coach")
    driver.coach.announced.mode = Mode.KICK_IN
    commands = driver.run_cycle(GlobalView(50, 0j, PLAYERS, []), True)
    assert error_handler.error_count == 1 and message in caplog.text
    assert commands and not any("change_player_type" in command for command in commands)
