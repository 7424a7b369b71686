"""Scripts for each referee decision. Tackles are made at a distance with a success probability of 0.9999."""

from simulator.scripts.physics import start_open_play
from simulator.stage import ScriptedSession, register_script

FULLSTATE_OPTIONS = "server::fullstate_l=true"
SHORT_MATCH_OPTIONS = f"{FULLSTATE_OPTIONS} server::half_time=1 server::extra_half_time=1"
SHOOTOUT_OPTIONS = (
    f"{SHORT_MATCH_OPTIONS} server::pen_setup_wait=4 server::pen_before_setup_wait=2 server::pen_taken_wait=30"
)


def reset_positions(session: ScriptedSession):
    session.change_mode("play_on")
    session.place_players(l1=(-50, 0, 0.3), l2=(-20, 20, 0.3), l3=(-20, -20, 0.3))
    session.place_players(r1=(50, 0, 179.7), r2=(20, 20, 179.7), r3=(20, -20, 179.7))


def kick_from(session: ScriptedSession, client, x, y, body, power):
    session.place_players(**{client: (x, y, body)})
    session.place_ball(x + 0.3, y + 0.4)
    session.step(**{client: f"(kick {power} 0)"})


@register_script(f"{FULLSTATE_OPTIONS} server::drop_ball_time=12")
def restarts(session: ScriptedSession):
    session.connect_teams(3, 3)
    session.step(l1="(move -50 0)", l2="(move -0.5 0.1)", l3="(move -0.2 20)", r1="(move -50 0)", r2="(move -3 0)")
    session.send("T", "(start)")
    session.step(3, l3="(dash 100)", r2="(dash 100 180)")
    session.step(l2="(kick 30 150)")
    session.step(30)
    for client, x, y, body, expected_mode in (
        ("l2", 10, 31, 80.3, "kick_in"),
        ("r2", 50, 20, 10.3, "corner_kick"),
        ("l2", -50, -30, -170.3, "corner_kick"),
        ("l2", 50, -12, 5.3, "goal_kick"),
        ("r2", -50, 12, 175.3, "goal_kick"),
    ):
        reset_positions(session)
        session.place_players(l3=(x - 1, y + 2, 0.3), r3=(x + 2, y + 1.5, 0.3))
        kick_from(session, client, x, y, body, 80)
        session.step_until(expected_mode)
        session.step(14, l3="(dash 100)", r3="(dash 100 90)")
    reset_positions(session)
    session.place_ball(0, 33, 0, 2)
    session.step(2)
    session.change_mode("goal_kick_l")
    kick_from(session, "l2", -47, 9, 0.3, 10)
    kick_from(session, "r2", -44, 9, 0.3, 10)
    kick_from(session, "l3", -47, 9, 0.3, 100)
    session.step_until("play_on")
    session.place_players(r2=(60, 45, 0.3))
    session.step(2)


@register_script(FULLSTATE_OPTIONS)
def goals(session: ScriptedSession):
    start_open_play(session, 3, 3)
    reset_positions(session)
    kick_from(session, "l2", 48, 4, 10.3, 100)
    session.step_until("goal")
    session.step(l2="(move -5 5)", r2="(move -0.6 0)", l3="(dash 100)", r3="(kick 100 0)")
    session.step_until("kick_off")
    session.step(r2="(kick 50 100)")
    session.step(2)
    session.change_mode("indirect_free_kick_r")
    kick_from(session, "r2", -48, 3, 179.3, 100)
    session.step_until("goal")
    reset_positions(session)
    session.change_mode("indirect_free_kick_r")
    kick_from(session, "r2", -44, 3, 179.3, 20)
    kick_from(session, "r3", -48, 3, 179.3, 100)
    session.step_until("goal")
    session.step(2)


@register_script(FULLSTATE_OPTIONS)
def offside(session: ScriptedSession):
    start_open_play(session, 3, 3)
    reset_positions(session)
    session.place_players(l1=(-40, 35, 0.3), l3=(25, 3, 0.3))
    kick_from(session, "l2", 10, 2, 1.3, 80)
    session.step(8)
    session.place_ball(25.5, 3.2)
    session.step(l3="(kick 50 0)")
    session.step_until("free_kick")
    reset_positions(session)
    session.place_players(r3=(-49, 3, 0.3), l2=(-48, 20, 0.3))
    kick_from(session, "r2", -30, 2, 179.3, 10)
    session.place_ball(-47, 3)
    session.step(2)
    session.step(r3="(kick 50 0)")
    session.step_until("free_kick")
    for mode in ("kick_in_l", "play_on"):
        reset_positions(session)
        session.change_mode(mode)
        session.place_players(l3=(25, 3, 0.3))
        kick_from(session, "l2", 10, 30, -60.3, 20)
        if mode == "play_on":
            kick_from(session, "r2", 15, 10, 0.3, 5)
        session.place_ball(24, 3, 0.9, 0)
        session.step(3)
    reset_positions(session)
    session.place_players(l3=(25, 33.6, 0.3))
    kick_from(session, "l2", 10, 30, -60.3, 20)
    session.step()
    session.place_ball(24, 33.6, 0.9, 0)
    session.step(3)


@register_script(FULLSTATE_OPTIONS)
def catches(session: ScriptedSession):
    start_open_play(session, 3, 3)
    reset_positions(session)
    kick_from(session, "r2", -44, 0, 179.3, 10)
    session.step(l2="(catch 0)", l1="(catch 0)")
    session.place_ball(-49.2, 0.3)
    session.step(5, l1="(catch 20)")
    session.step(l1="(move -40 10)")
    session.step(l1="(turn 40)")
    session.step(l1="(move -45 -10)")
    session.step(l1="(move -44 0)(dash 100)")
    session.step(l1="(dash 50)")
    session.step(l1="(kick 60 0)")
    session.step(4)
    kick_from(session, "l2", -40, 5, 179.3, 10)
    session.place_players(l1=(-50, 0, 0.3), l3=(-52.6, 3, 0.3))
    session.place_ball(-49.3, -0.2)
    session.step(l1="(catch 0)")
    session.step_until("indirect_free_kick")
    reset_positions(session)
    session.place_players(r1=(33, 4, 179.7))
    session.place_ball(32.25, 4.1)
    session.step(r1="(catch 0)")
    session.step_until("free_kick")
    reset_positions(session)
    session.place_ball(50.1, 0.9, 0.5, 0)
    session.step(r1="(catch -170)")
    session.step(r1="(move -30 0)")
    session.step_until("free_kick_l")


@register_script(f"{FULLSTATE_OPTIONS} server::catch_probability=0")
def fumbles(session: ScriptedSession):
    start_open_play(session, 3, 3)
    reset_positions(session)
    session.place_ball(-49.2, 0.3, -1.2, 0.4)
    session.step(l1="(catch 10)")
    session.step(6)
    session.place_players(l1=(-30, 0, 0.3))
    session.place_ball(-29.2, 0.3, -1.2, 0.4)
    session.step(l1="(catch 10)")
    session.step(3)


@register_script(FULLSTATE_OPTIONS)
def free_kick_faults(session: ScriptedSession):
    start_open_play(session, 3, 3)
    for mode, client, second_command in (("free_kick_l", "l2", "(kick 5 0)"), ("kick_in_r", "r2", "(dash 100)")):
        reset_positions(session)
        session.change_mode(mode)
        session.place_players(**{client: (-40, 5, 0.3)})
        session.place_ball(-39.3, 5.05)
        for command in ("(kick 2 0)", "(turn 1)", "(kick 2 0)", "(dash 20)", second_command, second_command):
            session.step(**{client: command})
        session.step_until("free_kick_l", "free_kick_r")
        session.step()


def commit_foul(session: ScriptedSession, x, command, dash=True):
    reset_positions(session)
    session.place_players(l2=(x, 5, 0.3, -0.1, -0.05), r2=(x + 0.3, 5.58, 0.3))
    session.place_ball(x + 0.7, 5.2)
    if dash:
        session.send("r2", "(dash 10)")
    session.step(l2=command)


@register_script(
    f"{FULLSTATE_OPTIONS} server::foul_detect_probability=1 server::tackle_exponent=30 server::foul_exponent=30"
)
def fouls(session: ScriptedSession):
    start_open_play(session, 3, 3)
    for x, command, dash in ((0, "(tackle 0)", True), (40, "(tackle 0 on)", False), (-50, "(tackle 0 on)", True)):
        commit_foul(session, x, command, dash)
        session.step(6, r2="(turn 10.1)")
        session.step_until("free_kick", "indirect")
    session.synchronised_clients.remove("l2")
    commit_foul(session, 10, "(tackle 0 on)")
    session.step(3)
    session.connect("again", "(reconnect Left 2)")


@register_script(
    f"{FULLSTATE_OPTIONS} server::foul_detect_probability=0 server::tackle_exponent=30 server::foul_exponent=30"
)
def unseen_foul(session: ScriptedSession):
    start_open_play(session, 3, 3)
    commit_foul(session, 0, "(tackle 0 on)")
    session.step(7, r2="(dash 100)", l2="(dash 100 90)")


def play_periods(session: ScriptedSession, count):
    for _ in range(count):
        session.send("T", "(start)")
        session.step(5, l2="(dash 100 180)", r2="(dash 100)")
        session.step_until("before_kick_off", "time_over", "penalty")
        session.step(2)


@register_script(f"{SHORT_MATCH_OPTIONS} server::penalty_shoot_outs=false")
def extra_time(session: ScriptedSession):
    session.connect_teams(2, 2)
    session.connect("m5", "(dispinit version 5)")
    play_periods(session, 4)
    session.step(2, l2="(dash 100)")


@register_script(
    f"{SHORT_MATCH_OPTIONS} server::start_goal_r=2 server::auto_mode=true "
    "server::connect_wait=300 server::kick_off_wait=4"
)
def automatic(session: ScriptedSession):
    session.connect_teams(2, 2)
    session.send("T", "(start)")
    session.step_until("time_over")
    session.step(2)


@register_script(f"{SHORT_MATCH_OPTIONS} server::golden_goal=true")
def golden_goal(session: ScriptedSession):
    session.connect_teams(2, 2)
    play_periods(session, 2)
    session.send("T", "(start)")
    session.place_ball(51, 0, 2, 0)
    session.step(3)


def run_shootout(session: ScriptedSession, attempts):
    """Play to a shoot-out and run `attempts`.

    Each is a function of the session, the shooting side, the other side and the sign of the goal's x.
    """
    session.connect_teams(3, 3)
    session.step(l1="(move -50 0)", r1="(move -50 0)", l2="(move -20 4)", r2="(move -20 4)", l3="(move -3 20)")
    play_periods(session, 4)
    goal_sign = -1 if "penalty_onfield_l" in session.get_referee_messages() else 1
    for run_attempt in attempts:
        session.step_until("penalty_setup")
        side = session.get_referee_messages()[-1][-1]
        run_attempt(session, side, "r" if side == "l" else "l", goal_sign)
        session.step_until("penalty_miss", "penalty_score", "penalty_winner", "penalty_draw", "time_over")
    session.step_until("time_over")
    session.step()


def make_shot_attempt(unum, y):
    def run_attempt(session: ScriptedSession, side, other_side, goal_sign):
        session.step_until("penalty_ready")
        session.place_players(**{f"{side}{unum}": (9.4 * goal_sign, 0, 90.3 - 90 * goal_sign)})
        session.step(**{f"{side}{unum}": "(kick 20 0)"})
        session.step(2)
        session.place_ball(50 * goal_sign, y, 2 * goal_sign, 0)

    return run_attempt


def make_saved_attempt(depth, command="(catch 0)"):
    def run_attempt(session: ScriptedSession, side, other_side, goal_sign):
        make_shot_attempt(3, 0)(session, side, other_side, goal_sign)
        session.place_players(**{f"{other_side}1": (depth * goal_sign, 0, 89.7 + 90 * goal_sign)})
        session.place_ball((depth - 0.7) * goal_sign, 0.1)
        session.step(**{f"{other_side}1": command})

    return run_attempt


def kick_during_setup(session: ScriptedSession, side, other_side, goal_sign):
    session.place_players(**{f"{side}2": (9.4 * goal_sign, 0, 0.3)})
    session.step(**{f"{side}2": "(kick 20 0)"})


def wait_for_timeout(session: ScriptedSession, side, other_side, goal_sign):
    pass


@register_script(f"{SHOOTOUT_OPTIONS} server::pen_nr_kicks=2 server::pen_max_extra_kicks=2")
def shoot_out_won(session: ScriptedSession):
    run_shootout(
        session,
        [
            make_shot_attempt(2, 5),
            make_shot_attempt(2, -5),
            make_saved_attempt(48),
            make_shot_attempt(2, 5),
            kick_during_setup,
            wait_for_timeout,
            make_shot_attempt(1, 20),
            make_saved_attempt(30),
        ],
    )


@register_script(f"{SHOOTOUT_OPTIONS} server::pen_nr_kicks=1 server::pen_max_extra_kicks=0")
def shoot_out_drawn(session: ScriptedSession):
    run_shootout(session, [make_saved_attempt(48, "(kick 50 0)"), make_shot_attempt(2, 12), make_shot_attempt(2, 5)])


@register_script(f"{SHOOTOUT_OPTIONS} server::pen_nr_kicks=2")
def shoot_out_decided_early(session: ScriptedSession):
    run_shootout(session, [make_shot_attempt(2, 5), wait_for_timeout, make_shot_attempt(3, 5)])
