"""Scripts for connecting, audio, the online coach, the trainer and monitors."""

from simulator.scripts.physics import OPEN_PLAY_OPTIONS, start_open_play
from simulator.stage import COACH_PORT, TRAINER_PORT, ScriptedSession, register_script

RULE = "((and (bpos (rec (pt 0 -34) (pt 52.5 0))) (bowner opp {0})) (do our {7} (home (pt 20 -15))))"
CLANG_MESSAGES = (
    '(freeform "plan 3 press (left)")',
    f"(define (definerule Press1 direc {RULE}) (definerule B model (Press1 A)) (definerule C direc all))",
    f'(define (definerule N direc ((true) {RULE} A (B C))) (definerule S direc ((false) "d1" "d2")))',
    '(define (definec "c" (not (playm ko_our))) (defined "d" (dont opp {1} "a")) (definer "r" (null)))',
    '(define (definea "a" (htype 3)) (definea "b" (bto (pt 1 2) {s p c d})))',
    "(rule (on Press1) (off (A B)) (on all) (on (A)))",
    "(delete all)",
    "(delete (A B))",
    "(meta (ver 7) (ver 8.50))",
    "(info (clear) (10 (true) (do our {9 8 11 8} (pos (pt 30.123456789 -5e0)) (mark {3}))))",
    '(advice (5 (or (false) (ppos our {0} 1 11 "r")) (do our {1} (markl {2})) (do opp {2} (markl (pt ball)))))',
    "(advice (5 (true) (do our {1} (oline (quad (pt 0 0) (pt 1 0) (pt 1 1) (pt 0 1))) (bto {4 5}))))",
    "(advice (5 (true) (do our {1} (pos (reg (arc (pt 1 2 (pt our 3)) 0 5.50 -90 180) (pt opp 11))))))",
    "(advice (5 (and (time < 100) (3 >= goal_diff) (opp_goals == 1) (0 != our_goals)) (do our {1} (shoot))))",
    "(advice (5 (unum X {1 2}) (do our {X 3 A} (pass {Y}) (pass (pt our X)) (hold) (intercept) (tackle {0 4}))))",
    "(advice (5 (true) (do our {1} (dribble (tri (pt 0 0) (pt 1 0) (pt 0 1))) (clear ((pt ball) + (pt 1 2))))))",
    "(advice (5 (true) (do our {1} (pos ((pt 1 1) - (pt 2 2) * (pt 3 3) / (pt 4 4) + ((pt ball)))))))",
    '(advice (5 "c" (do our {"n"} (pos (pt our "n")))) (6 (unum "n" {1}) "d"))',
    "(advice (5 (true) (do our {12} (hold))))",
    "(rule (on press1))",
    "(rule (on hold))",
    "(rule (on Toolongname))",
    "(advice (5 (true)))",
    "(advice (5.5 (true) (do our {1} (hold))))",
    "(advice)",
    f'(freeform "{"x" * 129}")',
    '(freeform "a,b")',
    "(unsupported_clang)",
    "hello",
)


@register_script("server::fullstate_l=true")
def joining(session: ScriptedSession):
    session.connect("early", "(init Left (version 19))", COACH_PORT)
    session.connect_teams(2, 1)
    for index, text in enumerate(
        (
            *("(init Third (version 19))", "(init Left (version 19) (goalie))", "(init Left (version 20))"),
            *("(init ! (version 19))", "(init Sixteen_letters__ (version 19))", "(init Left (colour 3))"),
            *("(dash 100)", "(reconnect Left 12)", "(dispinit version 9)"),
        )
    ):
        session.connect(f"refused{index}", text)
    session.connect("second", "(init (version 19))", TRAINER_PORT)
    session.connect("lost", "(look)", COACH_PORT)
    session.connect("l1", "(init Left (version 19))")
    session.send_datagram("l1", b"(turn 10.3)", None)
    session.send("l1", "(turn_neck 5.5)(jump)(change_view wide)", "(turn_neck 5.)", "(turn nan)", "(dash (l 50))")
    session.send("l1", "(pointto false)", "(attentionto our 2.0)", "(change_view low)", "", "(score)(sense_body)")
    session.send("l2", "( move  -10 -10 ) ( score )\n", "(compression 10)")
    session.step(2)
    session.send("T", "(start)")
    session.step(l2="(dash 100)")
    session.connect_player("r2", "Right")
    session.synchronised_clients.remove("l2")
    session.send("l2", "(bye)")
    session.change_mode("play_on")
    session.connect("refused", "(reconnect Left 2)")
    session.step()
    session.change_mode("kick_in_l")
    session.connect("back", "(reconnect Left 2)")
    session.synchronised_clients.append("back")
    session.step(3, back="(turn 10.3)")


@register_script(OPEN_PLAY_OPTIONS)
def talking(session: ScriptedSession):
    start_open_play(session, 4, 2)
    session.connect_coach("r")
    session.place_players(
        l1=(-45, 0, 0.3), l2=(0, 5, 40.3), l3=(10, -7, -100.3), l4=(3, 20, 0.3), r1=(52, 0, 0.3), r2=(5, 5, 9.3)
    )
    session.step(l2='(say "a (b) c*")(turn_neck 30.3)', r2="(say plain)")
    session.step(l2='(say "elevenchars")', l3='(say "a,b")', l4='(say "")', r2="(say a)(bye)")
    session.send("l1", "(attentionto our 3)")
    session.send("l4", "(attentionto Left 2)(ear (on our partial))")
    session.send("r2", "(attentionto opp 2)(ear (on p))")
    session.send("r1", "(attentionto l 3)(attentionto our 1)(attentionto our 7)(attentionto Nobody 1)")
    session.step(l2='(say "two")', l3='(say "three")')
    session.send("l4", "(ear (off))(attentionto off)")
    session.send("l1", "(ear (off opp))(ear (off Nobody complete))")
    session.send("l3", "(ear (off Left c))")
    session.send("T", "(say hello there)")
    session.step(l2='(say "two")', r2='(say "right")')
    session.step()


@register_script()
def coach_language(session: ScriptedSession):
    session.connect_teams(3, 1)
    session.send("l1", "(clang (ver 7 8))")
    session.connect_coach("l")
    session.send("l2", "(clang (ver 7 7))")
    for message in CLANG_MESSAGES:
        session.step(lc=f"(say {message})")


@register_script(
    "server::clang_win_size=20 server::clang_mess_delay=6 server::freeform_wait_period=15"
    " server::freeform_send_period=3 server::say_coach_cnt_max=4 server::drop_ball_time=0"
)
def coach_rations(session: ScriptedSession):
    start_open_play(session, 1, 1)
    session.send("l1", "(clang (ver 7 8))")
    session.connect_coach("l")
    for _ in range(12):
        session.send("lc", *(f"(say {CLANG_MESSAGES[index]})" for index in (3, 5, 6, 8, 9, 10)))
        session.step(3, lc='(say (freeform "now"))')
    session.send("lc", f"(say {CLANG_MESSAGES[9]})")
    session.change_mode("kick_in_l")
    session.step(2, lc=f"(say {CLANG_MESSAGES[9]})")


@register_script("server::fullstate_l=true")
def coaching(session: ScriptedSession):
    session.connect_teams(4, 0)
    session.connect_player("r1", "Right")
    session.connect("m5", "(dispinit version 5)")
    session.connect("lc", "(init Left Boss (version 19))", COACH_PORT)
    session.connect("second", "(init Left (version 19))", COACH_PORT)
    session.connect_coach("r")
    session.send("lc", "(eye on)", "(eye maybe)", "(look)", "(team_names)", "(check_ball)", "(start)", "nonsense")
    session.synchronised_clients.append("lc")
    tile = '"8 8 1 1" "x c #FF0000"' + ' "xxxxxxxx"' * 8
    session.send("lc", f"(team_graphic (1 2 {tile}))", '(team_graphic (0 0 "8 8 1 1"))', "(team_graphic)")
    for change in ("2 5", "3 5", "2 5", "2 6", "3 5", "9 1", "2 18", "2", "2 goalie"):
        session.send("lc", f"(change_player_type {change})")
    session.step(2)
    session.send("T", "(start)")
    session.step(l2="(dash 100)", l3="(pointto 5 30.3)", l4="(tackle 0)")
    session.send("lc", "(look)", f"(team_graphic (1 2 {tile}))")
    for change in ("2 5", "1 9", "2 7", "2 6", "3 8", "4 10", "4 11"):
        session.send("lc", f"(change_player_type {change})")
    session.step()
    session.change_mode("play_on")
    session.send("rc", "(change_player_type 1 3)", "(change_player_type 1 goalie)", "(bye)")
    session.send("T", "(change_player_type Left 2 12)", "(change_player_type Nobody 2 1)")
    session.send("T", "(change_player_type Left 7 1)", "(change_player_type Left 2 30)", "(change_player_type)")
    session.step(2)


@register_script("server::fullstate_l=true")
def new_goalie(session: ScriptedSession):
    session.connect_player("l1", "Left")
    session.connect_player("l2", "Left")
    session.connect_coach("l")
    session.connect("m5", "(dispinit version 5)")
    session.send("lc", "(change_player_type 5 goalie)", "(change_player_type 1 goalie)", "(look)")
    session.step(3)


@register_script("server::fullstate_l=true")
def training(session: ScriptedSession):
    start_open_play(session)
    session.connect("m3", "(dispinit version 3)")
    session.send("T", "(move (ball) 5 5)", "(move (ball) 5 5 0 1)", "(move (ball) 5)", "(move (b) 1 1)")
    session.send("T", "(move (player Left 2) 1 2 30.3 0.5 0.1)", "(move (player Left 12) 1 2)", "(change_mode dance)")
    session.send("T", "(move (player Nobody 2) 1 2)", "(team_names)", "(look)", "(bye)", "(ear maybe)", "junk")
    session.step()
    session.send("T", "(move (player Left 2) 3 4)", "(move (player Right 2) 8 8 200)", "(ear off)")
    session.step(l2='(say "unheard")')
    session.send("T", "(ear on)")
    for x, y in ((53, 0), (-53, 1), (0, 35), (0, 0)):
        session.place_ball(x, y)
        session.send("T", "(check_ball)")
    for mode in ("drop_ball", "corner_kick_r", "goal_kick_r", "foul_charge_l", "time_over", "play_on"):
        session.change_mode(mode)
        session.step(2)
    for command in (
        *("(dispfoul 80 -48 1)", "(dispfoul 900 0 0)", "(dispplayer -1 2 160 32 45)", "(dispcard 1 2 yellow)"),
        *(
            "(dispstart)",
            "(dispjump)",
            "(dispcard 1 2 green)",
            "(dispdiscard -1 2)",
            "(dispcard -1 1 red)",
            "(dispbye)",
        ),
    ):
        session.step(m3=command)


@register_script("server::coach=true server::coach_w_referee=false server::half_time=1 server::fullstate_l=true")
def no_referee(session: ScriptedSession):
    session.connect_teams(1, 1)
    session.place_players(l1=(20, 0, 0.3))
    session.step()
    session.send("T", "(start)")
    session.place_ball(20.5, 0)
    session.step(l1="(kick 100 0)")
    session.step(25)
