"""Behaviour that the recordings cannot cover: random outcomes, and arbitrary client input."""

import re

import numpy as np
import pytest

from simulator.embedded import EmbeddedSession
from simulator.scripts import DETERMINISTIC_SCRIPTS, SCRIPTS, referee
from simulator.stage import COMMON_OPTIONS, load_recording
from soccerteam.protocol.messages import REFEREE_MESSAGES
from soccerteam.protocol.requests import _ARGUMENT_TEMPLATES

NO_LOG_OPTIONS = ["server::game_logging=false", "server::text_logging=false"]


def create_session(options="", seed=0) -> EmbeddedSession:
    return EmbeddedSession([*COMMON_OPTIONS.split(), *NO_LOG_OPTIONS, *options.split()], seed)


def get_player_positions(session: EmbeddedSession):
    return session.server.context.players["motion"]["pos"]


def test_recordings_cover_every_referee_message_and_command():
    lines = "\n".join(line for name in DETERMINISTIC_SCRIPTS for line in load_recording(name)["rcl"])
    announced = set(re.findall(r"\(referee (\w+?)(?:_[lr](?:_\d+)?)?\)", lines))
    assert REFEREE_MESSAGES.keys() <= announced
    # see test_noise.py
    assert _ARGUMENT_TEMPLATES.keys() - set(re.findall(r"\((\w+)", lines)) == {
        "done",
        "gaussian_see",
    }


def test_player_in_opponent_half_is_moved_to_random_position_in_own_half():
    session, positions = create_session(), []
    session.connect_teams(1, 1)
    for _ in range(100):
        session.step(l1="(move 20 0)", r1="(move 20 0)")
        positions.append(get_player_positions(session)[[0, 11]] * [1, -1])
    positions = np.array(positions)
    assert (
        -52.5 <= positions.real.min() < -45 and -8 < positions.real.max() <= 0 and 30 < abs(positions.imag).max() <= 34
    )


def test_coincident_players_separate_in_random_direction():
    session, offsets = create_session(), []
    session.connect_teams(2, 0)
    for _ in range(40):
        session.place_players(l2=(-20, 5, 0))
        session.place_players(l1=(-10, 5, 0), l2=(-10, 5, 0))
        offsets.append(get_player_positions(session)[1] - get_player_positions(session)[0])
    assert np.abs(offsets) == pytest.approx(0.6)
    assert len({(offset.real > 0, offset.imag > 0) for offset in offsets}) == 4


def test_drawn_shootout_can_have_random_winner():
    winners = set()
    for seed in range(6):
        session = create_session(
            f"{referee.SHOOTOUT_OPTIONS} server::pen_nr_kicks=1 server::pen_max_extra_kicks=0 "
            "server::pen_random_winner=true",
            seed,
        )
        referee.run_shootout(session, [referee.wait_for_timeout] * 3)
        winners |= {
            call for call in session.get_referee_messages() if call.startswith(("penalty_winner", "penalty_draw"))
        }
    assert winners == {"penalty_winner_l", "penalty_winner_r"}


def test_seed_reproduces_noisy_session():
    def run_session(seed):
        session = create_session("server::fullstate_l=true", seed)
        SCRIPTS["running"](session)
        return session.received

    assert run_session(1) == run_session(1) != run_session(2)


def test_log_never_overwrites_existing_file(tmp_path):
    options = ["server::coach=true", "server::text_logging=false", "server::game_log_dated=false"]
    for _ in range(2):
        EmbeddedSession([*options, f"server::game_log_dir={tmp_path}"]).server.close()
    assert {path.name for path in tmp_path.iterdir()} == {"null-vs-null.rcg", "null-vs-null-2.rcg"}


@pytest.mark.parametrize(("keepaway", "is_foul_called"), [("off", True), ("on", False)])
def test_keepaway_has_no_fouls(keepaway, is_foul_called):
    session = create_session(
        f"server::keepaway={keepaway} server::keepaway_logging=off server::foul_detect_probability=1"
    )
    session.connect_teams(1, 1)
    session.change_mode("play_on")
    session.place_ball(0, 0)
    session.place_players(l1=(0.5, 0, 0), r1=(-0.5, 0, 0))
    session.step(r1="(tackle 0 true)")
    assert ("foul_charge_r" in session.get_referee_messages()) == is_foul_called
