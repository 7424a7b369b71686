import numpy as np
import pytest

from recorded import RECORDINGS_DIRECTORY, read_recording_lines
from soccerteam.core.records import allocate, new
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.game.params import Game
from soccerteam.matches.statistics import match_statistics
from soccerteam.protocol.frame import Frame, PlayerStatus
from soccerteam.protocol.gamelog import GameLog, read_log
from soccerteam.reports.formats import LogAnalysis, format_table

BALL_STATISTICS = ["passes", "passes_completed", "shots", "shots_on_target", "saves", "catches"]
BALL_STATISTICS += ["turnovers_back", "turnovers_middle", "turnovers_front"]
RIGHT_GOALIE, RIGHT_DEFENDER = 11, 13


def make_kick(player, position, vel=0j, status=PlayerStatus.KICK):
    def apply_event(frames):
        frames["ball_pos"], frames["ball_vel"][1] = [position, position + vel], vel
        frames["players"]["status"][1, player] |= status

    return apply_event


def make_catch(position):
    def apply_event(frames):
        make_kick(RIGHT_GOALIE, position, status=PlayerStatus.CATCH)(frames)
        make_mode_change(Mode.FREE_KICK, RIGHT, position)(frames)

    return apply_event


def make_mode_change(mode, side, position):
    def apply_event(frames):
        frames["ball_pos"], frames["mode"][1], frames["side"][1] = position, mode, side

    return apply_event


def compute_event_statistics(*events):
    """Return the statistics of a match with two steps for each of `events`."""
    frames = allocate(Frame, 2 * len(events))
    frames["mode"], frames["players"]["status"] = Mode.PLAY_ON, PlayerStatus.PRESENT
    frames["players"]["status"][:, [0, RIGHT_GOALIE]] |= PlayerStatus.GOALIE
    for index, event in enumerate(events):
        event(frames[2 * index : 2 * index + 2])
    return match_statistics(GameLog(("A", "B"), new(Game), frames))


def get_nonzero_statistics(team):
    return {name: getattr(team, name) for name in BALL_STATISTICS if getattr(team, name)}


@pytest.mark.parametrize(
    ("events", "left", "right"),
    [
        pytest.param(
            [make_kick(5, 0j), make_kick(5, 5), make_kick(6, 20)],
            {"passes": 1, "passes_completed": 1},
            {},
            id="dribble, pass",
        ),
        pytest.param(
            [make_kick(5, 0j), make_kick(RIGHT_DEFENDER, 20)], {"passes": 1, "turnovers_front": 1}, {}, id="intercepted"
        ),
        pytest.param([make_kick(RIGHT_DEFENDER, 20), make_kick(5, 21)], {}, {"turnovers_back": 1}, id="duel"),
        pytest.param(
            [make_kick(5, 0j), make_kick(6, 20, status=PlayerStatus.KICK | PlayerStatus.KICK_FAULT)],
            {"passes": 1},
            {},
            id="missed",
        ),
        pytest.param(
            [make_kick(5, 20j), make_mode_change(Mode.KICK_IN, RIGHT, 34j), make_kick(RIGHT_DEFENDER, 34j)],
            {"passes": 1, "turnovers_middle": 1},
            {},
            id="out",
        ),
        pytest.param(
            [make_kick(5, 0j), make_mode_change(Mode.OFFSIDE, LEFT, 30), make_kick(6, 30)],
            {"passes": 1},
            {},
            id="offside",
        ),
        pytest.param(
            [make_kick(9, 40, 2.5), make_catch(50)],
            {"shots": 1, "shots_on_target": 1},
            {"saves": 1, "catches": 1},
            id="saved",
        ),
        pytest.param(
            [make_kick(9, 40, 2 + 1.5j), make_mode_change(Mode.GOAL_KICK, RIGHT, 53 + 9j)], {"shots": 1}, {}, id="wide"
        ),
        pytest.param(
            [make_kick(9, 40, 0.5), make_catch(46)], {"passes": 1, "turnovers_front": 1}, {"catches": 1}, id="too weak"
        ),
        pytest.param(
            [make_kick(9, 10, 3), make_mode_change(Mode.GOAL, LEFT, 53), make_kick(RIGHT_DEFENDER, 0j)],
            {"shots": 1, "shots_on_target": 1},
            {},
            id="long-range goal",
        ),
        pytest.param(
            [make_kick(9, 40, 2.5), make_kick(RIGHT_GOALIE, 51, 1), make_mode_change(Mode.GOAL, LEFT, 53)],
            {"shots": 1, "shots_on_target": 1},
            {},
            id="deflected in",
        ),
    ],
)
def test_each_touch_is_classified_by_the_next_event(events, left, right):
    statistics = compute_event_statistics(*events)
    assert (get_nonzero_statistics(statistics.left), get_nonzero_statistics(statistics.right)) == (left, right)


def test_possession_is_the_share_of_play_after_a_teams_touch():
    statistics = compute_event_statistics(make_kick(5, 0j), make_kick(5, 1), make_kick(RIGHT_DEFENDER, 2))
    assert (statistics.left.possession, statistics.right.possession) == (80.0, 20.0)


def test_referee_statistics_match_the_log_lines():
    statistics = match_statistics(read_log(RECORDINGS_DIRECTORY / "match.rcg.gz"))
    text = read_recording_lines("match.rcg.gz")
    modes = [line[:-1].split()[2] for line in text if line.startswith("(playmode")]
    assert statistics.steps == sum(line.startswith("(show") for line in text)
    assert (statistics.left.goals, statistics.right.goals) == (modes.count("goal_l"), modes.count("goal_r"))
    assert statistics.get_total("restarts") == sum("kick" in mode and "kick_off" not in mode for mode in modes) > 0
    assert statistics.right.shots >= statistics.right.shots_on_target >= statistics.right.goals > 0


def test_a_shootout_gives_its_score_and_no_shots():
    statistics = match_statistics(read_log(RECORDINGS_DIRECTORY / "shootout.rcg.gz"))
    for team, letter in ((statistics.left, "l"), (statistics.right, "r")):
        scored = sum(line.endswith(f"penalty_score_{letter})") for line in read_recording_lines("shootout.rcg.gz"))
        assert (team.goals, team.shots, team.shootout_goals) == (0, 0, scored)
    assert statistics.get_total("shootout_goals") > 0


def test_inactive_and_disconnected_players_are_absent_but_a_sent_off_player_is_not():
    log = read_log(RECORDINGS_DIRECTORY / "match.rcg.gz")
    original, players = match_statistics(log), log.frames["players"]
    assert (original.get_total("players_acting"), original.get_total("missed_cycles")) == (22, 0)
    players["counters"][300:, 3], players["status"][300:, 3] = players["counters"][300, 3], PlayerStatus.PRESENT
    players["status"][400:, 15], players["status"][400:, 16] = 0, PlayerStatus.RED_CARD
    modified, in_play = match_statistics(log), log.frames["mode"][300:] == Mode.PLAY_ON
    assert (modified.left.players_present, modified.left.players_acting) == (11, 10)
    assert (modified.right.players_present, modified.right.players_acting, modified.right.red_cards) == (10, 10, 1)
    assert modified.left.missed_cycles == np.sum(in_play[1:] & in_play[:-1])


@pytest.mark.parametrize(("restart_side", "touch_count", "expected"), [(LEFT, 3, 1), (LEFT, 60, 0), (RIGHT, 3, 0)])
def test_a_goal_soon_after_our_restart_is_from_a_set_play(restart_side, touch_count, expected):
    statistics = compute_event_statistics(
        make_mode_change(Mode.CORNER_KICK, restart_side, 51 + 33j),
        *[make_kick(9, 40)] * touch_count,
        make_mode_change(Mode.GOAL, LEFT, 53),
    )
    assert (statistics.left.set_play_goals, statistics.right.set_play_goals) == (expected, 0)


def test_an_excerpt_counts_only_the_events_after_its_first_frame():
    frames = allocate(Frame, 4)
    frames["time"], frames["mode"], frames["side"], frames["left"]["goals"] = range(3000, 3004), Mode.KICK_IN, LEFT, 2
    status, kick_counts = frames["players"]["status"], frames["players"]["counters"]["kick"]
    status[:], kick_counts[:] = PlayerStatus.PRESENT, 40
    status[:, 2] |= PlayerStatus.YELLOW_CARD
    status[:, 3] = PlayerStatus.RED_CARD
    status[2:, 13] |= PlayerStatus.YELLOW_CARD
    kick_counts[2:, 14] += 1
    status[0, 5] = kick_counts[0, 5] = 0  # not listed in the first frame
    statistics = match_statistics(GameLog(("A", "B"), new(Game), frames))
    left, right = statistics.left, statistics.right
    assert (left.kicks, left.yellow_cards, left.red_cards, left.restarts) == (0, 0, 0, 0)
    assert (right.kicks, right.yellow_cards) == (1, 1)
    assert (left.goals, statistics.initial_goals, statistics.first_cycle) == (2, (2, 0), 3000)


def test_two_overlapping_excerpts_add_up_to_the_match_and_are_marked_in_the_table():
    log = read_log(RECORDINGS_DIRECTORY / "match.rcg.gz")
    whole, head, tail = (
        match_statistics(GameLog(log.names, log.game, frames, cut_short))
        for frames, cut_short in ((log.frames, False), (log.frames[:301], True), (log.frames[300:], False))
    )
    for name in ("kicks", "restarts", "fouls", "offsides", "catches", "yellow_cards", "missed_cycles"):
        assert head.get_total(name) + tail.get_total(name) == whole.get_total(name), name
    analyses = [LogAnalysis(RECORDINGS_DIRECTORY, statistics, None) for statistics in (whole, head, tail)]
    assert f"(from cycle {tail.first_cycle}, at " in format_table(analyses[2:])
    assert format_table(analyses).split("Mean of whole matches")[1].split()[0] == f"{whole.steps}.0"
