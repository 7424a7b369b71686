"""Scripts for options that change the rules, the sensors or the physics."""

import re

from simulator.scripts.physics import OPEN_PLAY_OPTIONS, start_open_play
from simulator.stage import ScriptedSession, register_script

KEEPAWAY_OPTIONS = "server::keepaway=true server::keepaway_length=30 server::keepaway_width=24"
EPISODE_COUNT = 200


@register_script(f"{OPEN_PLAY_OPTIONS} server::min_dash_power=-80 server::stamina_max=900")
def back_dashes(session: ScriptedSession):
    start_open_play(session, 1, 1)
    session.place_players(l1=(-20, 5, 12.3))
    for command in (
        *("(dash -50)", "(dash -100)", "(dash -60 40.3)", "(dash -70 -150)", "(dash (l -40 0) (r 90 0))"),
        *("(dash (l 30 10) (r -80 20))", "(dash (r -50 0))", "(dash -80)", "(dash -80)", "(dash -80)"),
        *("(dash -80)", "(dash -80)", "(dash (l -80 0) (r 60 0))", "(dash (l 100 0) (r -30 0))", "(dash -20)"),
    ):
        session.step(l1=command)


@register_script(f"{OPEN_PLAY_OPTIONS} server::visible_angle=200")
def visible_angle(session: ScriptedSession):
    session.connect_player("l1", "Left")
    session.connect_player("l2", "Left", version=15)
    start_open_play(session, 0, 1)
    session.place_players(l1=(-20, 5, 12.3), l2=(-25, -3, 160.4), r1=(-30, 9, 40.7))
    session.place_ball(-21, -4)
    for width in ("narrow", "normal", "wide", "narrow"):
        session.step(l1=f"(change_view {width})(change_focus 3 50)", l2=f"(change_view {width} high)")
        session.step(3, l1="(turn 70.13)", l2="(turn 50.17)")


@register_script(f"{OPEN_PLAY_OPTIONS} server::goal_width=6")
def goal_width(session: ScriptedSession):
    start_open_play(session, 1, 1)
    session.place_players(l1=(40, 1, 3.3))
    for y in (3.1, 4, 2.5):  # the post, a goal kick and a goal
        session.change_mode("play_on")
        session.place_ball(50, y, 2, 0)
        session.step(3)
        session.send("T", "(check_ball)")


@register_script(
    f"{OPEN_PLAY_OPTIONS} server::illegal_defense_number=2 server::illegal_defense_duration=4"
    " server::illegal_defense_dist_x=14 server::illegal_defense_width=20"
)
def illegal_defense(session: ScriptedSession):
    start_open_play(session, 3, 3)
    session.place_players(l1=(-50, 1, 0.3), l2=(-41, 11, 0.3), l3=(-19.5, 0, 0.3), r3=(-20.5, 0, 0.3))
    session.place_ball(-20, 0)
    session.step(2, r3="(kick 0 0)")
    session.step(4)  # l2 is beside the area
    session.place_players(l2=(-38, 2, 0.3))
    session.step(4)  # and now in front of it
    session.place_players(l2=(-40, 2, 0.3))
    session.step(2)
    session.step(l3="(kick 0 0)", r3="(kick 0 0)")  # neither side has the ball
    session.step(4)
    session.step(r3="(kick 0 0)")
    session.step_until("illegal_defense_l")
    session.step_until("free_kick_r")
    session.change_mode("play_on")
    session.place_players(r1=(50, 1, 0.3), r2=(44, -2, 0.3), l3=(-0.6, 0, 0.3))
    session.place_ball(-0.1, 0)
    session.step(l3="(kick 0 0)")
    session.step(4)  # the ball is in the attackers' half
    session.place_ball(5, 0)
    session.step_until("illegal_defense_r")
    session.place_players(r3=(24, 45, 0.3))
    session.step_until("free_kick_l")
    session.step(2)


def get_global_position(session: ScriptedSession, name):
    """Return (x, y) of the object `name` in the trainer's latest see_global."""
    match = re.search(rf"\(\({name}[^()]*\) (\S+) (\S+)", session.get_last_message("T", "(see_global"))
    return float(match[1]), float(match[2])


@register_script(f"{KEEPAWAY_OPTIONS} server::keepaway_logging=false server::ball_rand=0", noise=True)
def keepaway_starts(session: ScriptedSession):
    session.connect_teams(4, 2)
    session.send("T", "(start)")
    samples = {}
    for episode in range(EPISODE_COUNT):
        # Out of the region, or at a taker, whom a keeper displaces after two cycles in every other case.
        session.place_players(l1=(5, 5, 0), l2=(6, 7, 0), l3=(7, 9, 0), l4=(-5, 5, 0), r1=(0.5, 0, 0))
        session.place_ball(*((15.1, 0), (0, -12.1), (0, 0), (0, 0))[episode % 4])
        start_cycle, ball = session.cycle, get_global_position(session, "b")
        while session.cycle == start_cycle or ball != (-11, -8):
            assert session.cycle - start_cycle < 20, f"episode {episode} did not end"
            if episode % 4 == 3 and session.cycle - start_cycle in (2, 3):
                session.place_ball(*((5.5, 5) if session.cycle - start_cycle == 2 else (0, 0)))
            session.step()
            ball = get_global_position(session, "b")
        samples.setdefault(f"duration {episode % 4}", []).append(session.cycle - start_cycle)
        for name in ('"Left" 1', '"Left" 4', '"Right" 2'):
            for axis, value in zip("xy", get_global_position(session, f"p {name}"), strict=True):
                samples.setdefault(f"{name} {axis}", []).append(value)
    return samples


@register_script(f"{KEEPAWAY_OPTIONS} server::keepaway_logging=false")
def keepaway_messages(session: ScriptedSession):
    session.connect_teams(1, 0)
    session.send("l1", "(bye)")  # the position of a player would be random
    session.synchronised_clients.clear()
    session.step()
    session.send("T", "(start)")
    for ball in ((13, 0, 1.5, 0), (0, -11, 0, -0.7)):
        session.step()
        session.place_ball(*ball)
        session.step(3)
    session.change_mode("free_kick_l")
    session.step()
    session.send("T", "(start)")
    session.step()
