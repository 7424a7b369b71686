import pytest

from recorded import read_received_messages
from soccerteam.agents.coach import Coach
from soccerteam.agents.config import CoachRule, RuleCondition, load_config
from soccerteam.core.errors import UserError
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.protocol.clang import Advice
from soccerteam.protocol.global_view import GlobalView, GlobalViewPlayer, parse_global_view
from soccerteam.protocol.messages import apply_parameters, apply_referee_text, parse_s_expression
from soccerteam.protocol.percept import OURS


def test_each_player_is_assigned_a_distinct_type_once():
    coach, sent_commands = Coach(load_config().coach.rules, RIGHT), []
    for text in read_received_messages("coach.txt.gz"):
        if text.startswith("(player_type"):
            apply_parameters(coach.game, parse_s_expression(text))
        elif text.startswith("(see_global"):
            sent_commands += coach.build_commands(parse_global_view(text, "SoccerTeam"))
    changes = [
        parse_s_expression(command)[1:] for command in sent_commands if command.startswith("(change_player_type")
    ]
    assert sorted(int(unum) for unum, _ in changes) == list(range(1, 12))
    assert len({type_id for _, type_id in changes}) == 11
    assert len(sent_commands) == 12


def test_rules_depend_on_score_and_time():
    coach = Coach(load_config().coach.rules, RIGHT)
    assert coach.advise(5500)[-1] == Advice(4, 3, 3)
    apply_referee_text(coach.announced, "goal_r_1")
    assert (coach.advise(1000)[-1], coach.advise(5500)[-1]) == (Advice(4, 3, 3), Advice(6, 3, 1))
    apply_referee_text(coach.announced, "goal_l_2")
    assert Advice(1, 4, 5, side=OURS) in set(coach.advise(5500)) - set(coach.advise(1000))


def test_half_condition_and_back_field_shift():
    attack_rule = CoachRule(when=RuleCondition(possession="ours", ball="back"), shift=(-2, 1, 1))
    coach = Coach([attack_rule, CoachRule(when=RuleCondition(half=2), distribution=(1, 2, 7), relative=False)], LEFT)
    assert coach.advise(2999) == [Advice(2, 4, 4, side=OURS, area=0)]
    assert coach.advise(3000) == [Advice(0, 2, 8, side=OURS, area=0), Advice(1, 2, 7, False)]


def test_distribution_responds_to_opponent_distribution():
    coach = Coach(load_config().coach.rules, LEFT)
    apply_referee_text(coach.announced, "play_on")
    for time in range(10, 1000, 10):
        coach.build_commands(
            GlobalView(time, 0j, [], [GlobalViewPlayer(unum, False, -15 if unum > 4 else 15) for unum in range(2, 12)])
        )
    assert coach.advise(1000)[-1] == Advice(5, 3, 2)


def test_changing_advice_stays_within_message_quotas():
    class ChangingCoach(Coach):
        def advise(self, time):
            return [Advice(time % 7, 10 - time % 7, 0)]

    coach = ChangingCoach([], LEFT)
    sent_commands = [
        (time // 300, command.split()[1])
        for time in range(1, 900)
        for command in coach.build_commands(GlobalView(time, 0j, [], []))
    ]
    assert sent_commands == [(window, message_type) for window in range(3) for message_type in ("(advice", "(info")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("play:\n  keeper:\n    dept: 3\n", r"team.yaml:3: unknown key `dept`"),
        ("coach:\n  rules:\n    - {distribution: [4, 4, 4]}\n", r"team.yaml:3: a distribution must add up to 10"),
        ("play:\n  plans: {safe: 2}\n", r"team.yaml:2: .*<= 1"),
        ("play:\n  keeper: {depth: .nan}\n", r"team.yaml:2: "),
    ],
)
def test_invalid_config_error_names_the_line(tmp_path, text, message):
    (tmp_path / "team.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_config(tmp_path / "team.yaml")
