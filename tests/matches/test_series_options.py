import pytest

from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.matches.series import Series
from soccerteam.protocol.option_syntax import OPTION_DEFAULTS, Option


@pytest.mark.parametrize("mode", [{}, {"udp": True}, {"server": "rcssserver"}])
@pytest.mark.parametrize(
    "option",
    [
        "server::half_time=-1",
        "server::half_time=0",
        "server::half_time=long",
        "server::ball_decay=nan",
        "server::nr_normal_halfs=0",
        "player::player_types=0",
    ],
)
def test_invalid_option_value_is_rejected_by_name_on_any_server(mode, option):
    with pytest.raises(UserError, match=f"^{option.partition('=')[0]}"):
        Series(Team(), Team(), options=[option], **mode)


def test_a_string_option_is_not_range_checked():
    assert Series(Team(), Team(), options=["server::game_log_fixed_name=final"], udp=True)


@pytest.fixture
def config_path(tmp_path):
    """A file with every option at its default, followed by a tournament's settings."""
    defaults = [
        Option(section, name, str(value)).format_word()
        for section, values in OPTION_DEFAULTS.items()
        for name, value in values.items()
    ]
    settings = ["auto_mode = on", "port = 7000", "game_log_dir = '/logs'", "game_log_version = 5", "half_time = 7"]
    path = tmp_path / "league.conf"
    path.write_text("\n".join([*defaults, *(f"server::{setting}" for setting in settings)]))
    return path


def test_options_are_read_in_any_spelling():
    series = Series(Team(), Team(), options=["server::half_time = 2", "--server::use_offside", "=", "off"])
    assert series.options == ("server::half_time=2", "server::use_offside=false")


def test_an_in_process_match_ignores_included_options_without_effect(config_path):
    assert Series(Team(), Team(), options=[f"include={config_path}"]).parse_server_params()["half_time"] == 7


def test_an_included_option_that_an_in_process_match_lacks_is_refused_with_its_line(config_path):
    config_path.write_text("\nserver::fullstate_l = true")
    with pytest.raises(UserError, match=r"league\.conf:2: server::fullstate_l=true: not an option of an in-process"):
        Series(Team(), Team(), options=[f"include={config_path}"])


def test_reserved_options_are_ignored_in_a_file_and_refused_on_the_command_line(config_path):
    options = Series(Team(), Team(), options=[f"include={config_path}"], udp=True).options
    assert "server::game_log_version=5" in options
    assert not [option for option in options if option.startswith(("server::port=", "server::auto_mode="))]
    with pytest.raises(UserError, match="server::port is set by the runner"):
        Series(Team(), Team(), options=[f"include={config_path}", "server::port = 7000"], udp=True)
