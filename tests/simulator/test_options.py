import pytest

from soccerteam.simulator.server.options import read_options


def test_values_are_parsed_in_the_official_server_syntax():
    arguments = ["server::half_time = 100", "server::auto_mode=on", "server::game_log_dir='a b'", "player::subs_max=5"]
    server, player = read_options([*arguments, "server::half_time=50"])
    assert (server["half_time"], server["auto_mode"], server["game_log_dir"]) == (50, True, "a b")
    assert player["subs_max"] == 5


def test_port_sets_all_three_ports_unless_overridden():
    server = read_options(["server::coach_port=9000"], port=7000).server
    assert (server["port"], server["coach_port"], server["olcoach_port"]) == (7000, 9000, 7002)


def test_the_default_of_an_unimplemented_option_is_accepted():
    assert read_options(["server::wind_random=false", "server::maxpower=100"]) == read_options([])


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("server::wind_random=true", "server::wind_random is not implemented"),
        ("server::wind_rand=0.1", "server::wind_rand is not implemented"),
        ("player::player_types=7", "player::player_types is not implemented"),
        ("server::half_tim=3", "Did you mean server::half_time?"),
        ("server::half_time=soon", "'soon' is not a whole number"),
        ("server::ball_decay=nan", "nan is not a number from 0 to 1"),
        ("server::auto_mode=on server::nr_normal_halfs=0 server::nr_extra_halfs=0", "would never kick off"),
        ("player::subs_max=-1", "player::subs_max: -1 is not a whole number from 0"),
        ("server::game_log_version=3", "3 is not a whole number from 4 to 6"),
        ("server::auto_mode=true server::half_time=-1", "server::half_time: -1 is not a whole number from 1"),
        ("server::synch_mode=yes", "is not true, false, on or off"),
        ("CSVSaver::save=on", "CSVSaver::save is not implemented"),
        ("sever::half_time=3", "Did you mean server::half_time?"),
        ("half_time=3", "is not of the form"),
    ],
)
def test_invalid_option_is_rejected_by_name_and_creates_no_file(soccerteam, tmp_path, argument, message):
    error = soccerteam(f"serve {argument}", status=1).err
    assert message in error and error.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_help_groups_options_by_implementation_status(soccerteam):
    implemented, inert, fixed, *_ = soccerteam("serve server::help").out.split("\n\n")
    assert "half_time=300" in implemented and "ball_weight" in inert and "wind_random=false" in fixed


@pytest.mark.parametrize("arguments", [[], ["server::auto_mode=true", "server::coach_w_referee=true"]])
def test_a_negative_half_time_disables_the_clock_where_a_user_or_trainer_ends_the_match(arguments):
    assert read_options([*arguments, "server::half_time=-1"]).server["half_time"] == -1


def test_an_included_file_overrides_earlier_options_and_not_later_ones(tmp_path):
    (tmp_path / "a.conf").write_text("server::half_time = 5\nserver::port = 7000\nCSVSaver::save = false\n")
    server = read_options(["server::half_time=1", f"include={tmp_path}/a.conf", "server::port=8000"]).server
    assert (server["half_time"], server["port"]) == (5, 8000)


@pytest.mark.parametrize(
    "include", ["include=a.conf", "--include=a.conf", "-include = a.conf", "--server::port=1 include=a.conf"]
)
def test_an_invalid_value_in_a_file_is_reported_with_its_line(soccerteam, tmp_path, include):
    (tmp_path / "a.conf").write_text("server::half_time = 5\n\nserver::ball_decay = 2\n")
    assert "a.conf:3: server::ball_decay: 2 is not a number" in soccerteam(f"serve {include}", status=1).err
