"""What the recordings of scripts/versions.py cannot show: console output, and options that only we refuse."""

import pytest

from simulator.embedded import EmbeddedSession
from simulator.stage import COACH_PORT, COMMON_OPTIONS
from soccerteam.core.errors import UserError

OPTIONS = [*COMMON_OPTIONS.split(), "server::game_logging=false", "server::text_logging=false"]


def test_console_names_the_cause_of_a_refusal():
    session = EmbeddedSession(OPTIONS)
    session.connect_player("l1", "Left", None)
    session.connect("player", "(init Left (version 20))")
    session.connect("coach", "(init Left (version 4))", COACH_PORT)
    session.connect("coach", "(init Left)", COACH_PORT)
    assert session.console_lines[-4:] == [
        "A new (v3) player (Left 1) connected.",
        "Refused protocol version 20: use 1 to 19.",
        "Refused protocol version 4: use 5 to 19.",
        "Refused the online coach of Left: init needs a coach name or a version.",
    ]


@pytest.mark.parametrize(("name", "cause"), [("a)b", r"fixed_teamname_r is 'a\)b'"), ("Home", "both 'Home'")])
def test_invalid_fixed_team_name_is_refused(name, cause):
    with pytest.raises(UserError, match=cause):
        EmbeddedSession([*OPTIONS, "server::fixed_teamname_l=Home", f"server::fixed_teamname_r={name}"])
