"""Scripts for setting up scenes: every play mode, from a trainer or from a monitor."""

from simulator.scripts.physics import start_open_play
from simulator.stage import ScriptedSession, register_script

# The clock runs in these modes, and a moving ball ends them.
WAITING_MODES = (
    *("pause", "first_half_over", "human_judge", "penalty_kick_l", "penalty_kick_r"),
    *("foul_multiple_attack_l", "foul_multiple_attack_r", "foul_ballout_l", "foul_ballout_r"),
)
FAULT_MODES = ("offside", "foul_charge", "back_pass", "free_kick_fault", "catch_fault", "illegal_defense")
RESTART_MODES = ("kick_off", "kick_in", "free_kick", "indirect_free_kick", "corner_kick", "goal_kick")
SHOOTOUT_MODES = ("penalty_setup", "penalty_ready", "penalty_taken", "penalty_miss", "penalty_score")


def surround_ball(session: ScriptedSession, x=10, y=5):
    """Put the ball at rest at (`x`, `y`), with a player of each team within reach."""
    session.place_ball(x, y)
    session.place_players(l2=(x - 0.6, y + 0.1, 0.3), r2=(x + 0.5, y - 0.4, 170.3))


def start_with_monitor(session: ScriptedSession):
    """Connect two players per team and the monitor m5, and change to play_on."""
    start_open_play(session)
    session.connect("m5", "(dispinit version 5)")


@register_script("server::fullstate_l=true server::drop_ball_time=3")
def waiting_modes(session: ScriptedSession):
    start_with_monitor(session)
    for number, mode in enumerate(WAITING_MODES):
        session.change_mode(("free_kick_l", "kick_in_r", "drop_ball", "play_on")[number % 4])
        surround_ball(session)
        session.change_mode(mode)
        session.step(4, l1="(move -5 5)", r1="(catch 0)")
        if number % 2:
            session.place_ball(-30, 20, 1, 0)
        else:
            surround_ball(session)
            session.send("l2", "(kick 30 90)")
        session.step(2)
    session.change_mode("pause")  # the ball is still moving, so play resumes
    session.connect_player("l3", "Left")
    session.send("T", "(change_mode pause_l)", "(change_mode penalty_kick)")
    session.step(2)


@register_script("server::fullstate_l=true server::tackle_exponent=30")
def push_fouls(session: ScriptedSession):
    start_with_monitor(session)
    for mode, x in (("foul_push_l", 10), ("foul_push_r", 45)):
        surround_ball(session, x)
        session.change_mode(mode)
        session.step(l2="(kick 50 0)", r2="(tackle 0)")
        session.step(33)


@register_script("server::fullstate_l=true")
def referee_modes(session: ScriptedSession):
    start_with_monitor(session)
    session.change_mode("before_kick_off")
    session.step(2)
    for mode in (*RESTART_MODES, "goal", *FAULT_MODES):
        for side in "lr":
            surround_ball(session)
            session.change_mode(f"{mode}_{side}")
            session.step(2)
    for mode in SHOOTOUT_MODES:  # no step: outside a shoot-out, the official referee runs these from unset state
        session.send("T", f"(change_mode {mode}_l)", f"(change_mode {mode}_r)")
    for mode in ("play_on", "time_over"):
        session.change_mode(mode)
        session.step(2)


@register_script("server::fullstate_l=true")
def monitor_scene(session: ScriptedSession):
    session.connect_teams(2, 2)
    session.connect("m5", "(dispinit version 5)")
    session.place_players(l2=(-20, 5, 20.3))
    session.send("m5", "(start)")
    session.step(5, l2="(dash 100)")
    # The order in which soccerwindow2 sets a scene.
    session.send("m5", "(move (ball) 30 -10 0 0.5 0.25)", "(change_mode play_on)", "(dispplayer 1 2 400 -80 30)")
    session.send("m5", "(dispplayer -1 2 560 -160 -170)", "(recover)")
    session.step(2)
    session.send("m5", "(move (ball) 32 -9 0 0.5 0.25)", "(change_mode free_kick_l)")
    session.step(2)
    for command in (
        *("(move (ball) 51.5 33)", "(change_mode corner_kick_l)", "(check_ball)", "(move (ball) 0 35)", "(check_ball)"),
        *("(move (player Left 2) 1 2)", "(move (player Right 2) 8 8 200)", "(move (player Left 2) 3 4 30.3 0.5 0.1)"),
        *("(move (player Nobody 2) 1 2)", "(move (player Left 12) 1 2)", "(move (ball) 1)", "(move (ball) 1 2 3 4)"),
        *("(change_mode pause)", "(change_mode dance)", "(change_mode)", "(change_mode goal_l)"),
        *("(change_player_type Left 2 5)", "(look)", "(say hello)", "(eye on)", "(done)", "junk"),
    ):
        session.step(m5=command)
    session.send_datagram("m5", b"(recover)", None)
    session.step()
