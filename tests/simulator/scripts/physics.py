"""Scripts for the body commands.

Angles are not integers: sense_body truncates, so rounding errors would decide the result for an integer angle.
"""

from simulator.stage import ScriptedSession, register_script

OPEN_PLAY_OPTIONS = "server::fullstate_l=true server::drop_ball_time=0 server::use_offside=false"


def start_open_play(session: ScriptedSession, left_count=2, right_count=2):
    """Connect `left_count` and `right_count` players, kick off and change to play_on."""
    session.connect_teams(left_count, right_count)
    session.send("T", "(start)")
    session.change_mode("play_on")
    session.place_ball(-15, -25)  # coincident objects separate in a random direction


@register_script(OPEN_PLAY_OPTIONS)
def running(session: ScriptedSession):
    session.connect_teams(2, 1)
    session.step(l1="(move -50 1)", l2="(dash 100)", r1="(move -20 5)(turn 10)")
    session.step(l1="(turn 10.4)(turn_neck 20.3)", l2="(move -10 -3)", r1="(turn 170.5)")
    session.send("T", "(start)")
    session.step(l2="(move -5 5)(turn 0.3)")
    session.change_mode("play_on")
    session.step(8, l2="(dash 100)", r1="(dash 55.5 -30.4)", l1="(dash 150 180)")
    for command in (
        *("(turn 90)", "(dash -50)", "(dash 70 90)", "(dash 70 -135.5)", "(dash 60 270)", "(turn 270)(dash 100)"),
        *("(dash 100)(turn 30)", "(dash (l 100 0) (r 0 0))", "(dash (r 100 180) (l 100 0))", "(dash (l 80 20))"),
        *("(dash (r 80 20))", "(dash (left 30 45) (right 90 -60))", "(dash (l 50 0))(dash (r 70 0))", "(dash 0)"),
        *("(turn 10)(dash (l 50 0) (r 50 0))", "(kick 1 0)(dash (l 50 0) (r 20 0))", "(turn_neck 120)(turn_neck 5)"),
        *("(turn_neck -300)", "(turn_neck 45.6)", "(turn 1e1)", "(turn -.5)", "(long_kick 50 0)(turn +7)"),
    ):
        session.step(l2=command)
    session.step(4)


@register_script(f"{OPEN_PLAY_OPTIONS} server::stamina_capacity=6000 server::effort_dec=0.01 server::recover_dec=0.006")
def exhaustion(session: ScriptedSession):
    start_open_play(session, 1, 1)
    session.place_players(l1=(-50, -20, 12.3), r1=(50, 30, 0))
    session.step(170, l1="(dash 100)")
    session.step(5, l1="(dash (l 100 0) (r 30 0))")
    session.send("T", "(recover)")
    session.step(110, l1="(dash 100 180)")
    session.step(5)


@register_script(
    f"{OPEN_PLAY_OPTIONS} server::stamina_max=1000 server::kick_rand=0 player::kick_rand_delta_factor=0"
    " player::player_decay_delta_min=0.05 player::player_decay_delta_max=0.05"
    " player::new_dash_power_rate_delta_min=-0.0005 player::new_dash_power_rate_delta_max=-0.0005"
    " player::kickable_margin_delta_min=0.08 player::kickable_margin_delta_max=0.08"
    " player::extra_stamina_delta_min=20 player::extra_stamina_delta_max=20"
    " player::catchable_area_l_stretch_min=1.1 player::catchable_area_l_stretch_max=1.1"
)
def another_type(session: ScriptedSession):
    start_open_play(session, 2, 1)
    session.place_players(l2=(-20, 0, 5.4))
    session.place_ball(-18.9, 0.3)
    session.step(l2="(kick 60 20)")
    session.step(25, l2="(dash 100)")
    session.step(l2="(turn 100)")
    session.step(40)


@register_script(OPEN_PLAY_OPTIONS)
def kicking(session: ScriptedSession):
    start_open_play(session)
    for (x, y, *velocity), command in (
        ((0.5, 0.1), "(kick 100 0)"),
        ((-0.7, 0.6, 0.4, -1), "(kick 73.2 -141)"),
        ((0.4, 0, 2.5, 0), "(kick 200 0)"),
        ((0.2, 0.9), "(kick -60 300)"),
        ((1.09, 0), "(kick 100 0)(dash 100)"),
        ((0.45, 0.02), "(tackle 30)"),
        ((0.45, -0.1, -0.2, 0.3), "(tackle -170 true)"),
        ((-0.5, 0), "(tackle 0)"),
        ((2.5, 0), "(tackle 0 off)"),
    ):
        session.place_players(l2=(0, 10, 10.3), r2=(6, 15, -140.4))
        session.place_ball(x, 10 + y, *velocity)
        session.step(l2=command)
        session.step(11 if "tackle" in command else 2, l2="(turn 1)(turn_neck 1.013)")
    session.place_players(l2=(0, 5, 0.2), r2=(1.2, 5.2, 179.4))
    session.place_ball(0.6, 5)
    session.step(l2="(kick 100 80)", r2="(kick 100 -60)")
    session.step(3)


@register_script(OPEN_PLAY_OPTIONS)
def collisions(session: ScriptedSession):
    start_open_play(session, 3, 2)
    session.place_players(l2=(0, 0, 0.3), r2=(4, 0.2, 179.6))
    session.step(7, l2="(dash 100)", r2="(dash 100)")
    session.place_players(l2=(0, 0, 0.3), r2=(3, 0.1, 179.6), l3=(1.5, 1.7, -90.4))
    session.place_ball(1.4, -0.1)
    session.step(6, l2="(dash 100)", r2="(dash 100)", l3="(dash 100)")
    session.place_players(l2=(10, 10, 0.3), l3=(10.3, 10.1, 0.3))
    for speed in (1.1, 2.9):
        session.place_ball(7.8, 9.9, speed, 0.05)
        session.step(4)
    for ball in ((50, 7.0, 2, 0.03), (-51, -6, -1.5, -1.05), (52.45, 7.1, -0.3, 0.1), (51.5, -7.07, 1.2, 0)):
        session.change_mode("play_on")
        session.place_ball(*ball)
        session.step(2)
    session.change_mode("play_on")
    session.place_ball(0, 0)
    session.place_players(l2=(50.5, 6.9, 0.3))
    session.step(6, l2="(dash 100)")
    session.change_mode("free_kick_l")
    session.place_players(l2=(-1.5, 0.1, 0.3))
    session.step(4, l2="(dash 100)")


@register_script(OPEN_PLAY_OPTIONS)
def seeing(session: ScriptedSession):
    start_open_play(session, 3, 3)
    session.place_players(l1=(-50, 2, 3.3), l3=(5, 6, 100.2), r1=(50, 0, 170.7), r2=(9, -4, -120.6), r3=(-1, 1.5, 20.1))
    session.send("l2", "(change_view narrow)")
    for x, y, body in ((0, 0, 0.4), (1, 1, 200.4 - 360), (-54, 36, -40.3), (55, -10, 150.2), (51, 6, -100.7)):
        session.place_players(l2=(x, y, body))
        session.place_ball(x * 0.9 + 2, y * 0.9 + 1, -0.3, 0.2)
        session.step(2, l2="(dash 60 20)", l3="(dash 100)(turn_neck 13.31)", r2="(turn 33.3)")
    session.place_players(l2=(0.1, 0, 0.4))
    session.place_ball(10, 3, 0.5, 0.5)
    for command in (
        *("(change_focus 12 20)", "(change_view wide)(change_focus 50 100)", "", "(change_view normal high)"),
        *("(change_view narrow low)", "(change_focus -33.3 -200)", "(change_view narrow)", "(change_view wide)"),
    ):
        session.step(2, l2=f"{command}(turn 0.107)")
    session.send("l2", "(change_view narrow)", "(change_focus -40 0)")
    session.step(r2="(kick 10 0)", l3="(pointto 10 45.2)")
    session.step(r2="(tackle 0)", l3="(pointto 5 0)")
    session.step(5, l3="(pointto off)")
    session.step(l3="(pointto 20 -100.4)(dash 50)")
    session.step(21, l3="(turn 3.01)")


@register_script(f"{OPEN_PLAY_OPTIONS} server::fullstate_r=true")
def old_versions(session: ScriptedSession):
    for unum, version in enumerate((15, 16, 17, 18), 1):
        session.connect_player(f"l{unum}", "Left", version)
    session.connect_player("r1", "Right", 15)
    session.connect("m4", "(dispinit version 4)")
    session.step()
    session.change_mode("play_on")
    session.place_players(l1=(-5, 0, 0.3), l2=(-3, 2, 10.3), l3=(2, -3, 150.3), l4=(4, 4, 0.3), r1=(8, 0, 179.3))
    session.step(4, l4="(dash 30)")
    session.send("l1", "(change_view narrow high)", "(change_focus 10 10)")
    session.send("l2", "(change_view normal low)")
    session.send("l3", "(synch_see)")
    session.send("r1", "(change_view wide)")
    session.step(7, l4="(dash 30)")
    session.send("l1", "(change_view narrow low)")
    session.send("l2", "(synch_see)")
    session.step(5)
