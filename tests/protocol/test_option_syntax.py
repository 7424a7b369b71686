import pytest

from soccerteam.core.errors import UserError
from soccerteam.protocol.option_syntax import (
    MAX_CONFIG_BYTES,
    expand_options,
    format_official_arguments,
    parse_options,
    read_config_file,
)


@pytest.mark.parametrize(
    "words",
    [
        ["server::half_time=2"],
        ["server::half_time = 2"],
        ["server::half_time", "=", "2"],
        ["server::half_time=", "2"],
        ["server::half_time", "=2"],
        ["--server::half_time=+2.0"],
        ["-server::half_time='2'"],
    ],
)
def test_every_command_line_spelling_gives_the_same_word(words):
    assert expand_options([*words, "server::coach=ON"]) == ["server::half_time=2", "server::coach=true"]


@pytest.mark.parametrize(
    ("text", "value", "normalised"),
    [
        ('"./logs"', "./logs", "./logs"),
        ("a b=c", "a b=c", "'a b=c'"),
        ("", "", "''"),
        ("on", "on", "'on'"),
        ("007", "007", "'007'"),
        ("#1", "#1", "'#1'"),
        (r"'it\'s'", "it's", r"'it\'s'"),
    ],
)
def test_a_string_keeps_its_value_and_is_quoted_only_where_rcssserver_needs_it(text, value, normalised):
    words = expand_options([f"server::game_log_dir={text}", "player::random_seed=9007199254740993"])
    assert words == [f"server::game_log_dir={normalised}", "player::random_seed=9007199254740993"]
    assert expand_options(words) == words and parse_options(words)[0].value == value


def test_a_value_with_spaces_is_a_separate_argument_for_rcssserver():
    arguments = format_official_arguments(["server::game_log_dir=a b", "server::coach = off"])
    assert arguments == ["server::game_log_dir=", "'a b'", "server::coach=false"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_has_comments_quotes_and_free_layout(tmp_path, caplog, newline):
    text = """\ufeff/* server::port = 1
    */ server::version = '15.5.0'
    # server::port = 2
    server::half_time\t= 5// seconds
    --server::coach=Off server::wind_dir /* degrees */ =
        -.5#comment
    server::game_log_dir = "a # b"/**/server::text_log_dir = ./logs
    monitor::width = 3
    CSVSaver::save = false # no final newline"""
    (tmp_path / "a.conf").write_text(text, "utf-8", newline=newline)
    assert read_config_file(tmp_path / "a.conf") == [
        *("server::half_time=5", "server::coach=false", "server::wind_dir=-.5", "server::game_log_dir='a # b'"),
        *("server::text_log_dir=./logs", "CSVSaver::save=false"),
    ]
    assert "a.conf:8: monitor::width is ignored" in caplog.text


def test_an_include_is_relative_to_its_file_and_a_cycle_is_skipped(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.conf").write_text("server::port=1 INCLUDE = 'sub/b.conf' server::port=3")
    (tmp_path / "sub/b.conf").write_bytes(b"# \xe9\ninclude=../a.conf server::port=2")
    assert expand_options([f"--include={tmp_path}/a.conf"]) == [f"server::port={port}" for port in (1, 2, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/*\n*/\nhalf_time: 5", r"a.conf:3: cannot parse 'half_time: 5': expected SECTION::NAME"),
        ("\nserver::port =\nserver::coach = on", r"a.conf:2: .* expected a number"),
        ("server::game_log_dir = 'logs", r"a.conf:1: .* matching quotes"),
        ("server::port=1\n/* comment", r"a.conf:2: .* to close the comment"),
        ("\ninclude=missing.conf", r"a.conf:2: cannot read .*missing.conf: No such file"),
        ("include=a.conf\n" * 101, r"a.conf:100: more than the limit of 100 included files"),
        ("server::game_log_dir = caf\xe9", r"a.conf:1: the value of server::game_log_dir is not in UTF-8"),
        ("s\0e\0", "expected a text file in UTF-8"),
        (" " * (MAX_CONFIG_BYTES + 1), "larger than the limit"),
    ],
    ids=range(9),
)
def test_an_invalid_file_is_rejected_with_its_location(tmp_path, text, message):
    (tmp_path / "a.conf").write_text(text, "latin-1")
    with pytest.raises(UserError, match=message):
        read_config_file(tmp_path / "a.conf")
