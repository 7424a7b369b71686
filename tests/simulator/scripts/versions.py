"""Scripts for every protocol version of players, online coaches and trainers, and for fixed team names.

Players stay within 20 m of each other, where no detail is omitted at random. Their angles have distinct fractions,
since rounding errors decide how an integer angle is truncated.
"""

import cmath
import math

from simulator.scripts.physics import OPEN_PLAY_OPTIONS
from simulator.stage import COACH_PORT, PLAYER_PORT, TRAINER_PORT, ScriptedSession, format_version, register_script

VERSIONS = (None, *range(1, 20))  # None omits the version
PLAYER_OPTIONS = f"{OPEN_PLAY_OPTIONS} server::fullstate_r=true server::start_goal_l=2 server::start_goal_r=1"


def connect_circle(session, versions, center=0j):
    """Connect a player for each of `versions`, to the teams in turn, and place them facing `center` in play_on."""
    clients = [f"{'lr'[index % 2]}{index // 2 + 1}" for index in range(len(versions))]
    for client, version in zip(clients, versions, strict=True):
        session.connect_player(client, "Left" if client[0] == "l" else "Right", version, goalie=client[1:] == "1")
    session.change_mode("play_on")
    session.place_ball(center.real + 0.37, center.imag + 0.21)
    for index, client in enumerate(clients):
        angle = 360 * index // len(clients) - 179 + 0.11 + 0.037 * index
        pos = center - cmath.rect(7.1, math.radians(angle + 3.3))
        session.place_players(**{client: (round(pos.real, 3), round(pos.imag, 3), round(angle, 3))})
    return clients


def send_from_all(session, clients, text):
    for client in clients:
        session.send(client, text)


@register_script(PLAYER_OPTIONS)
def player_versions(session: ScriptedSession):
    session.connect("refused", "(init Left (version 0))")
    clients = connect_circle(session, (*VERSIONS, 7.5), center=42 + 3j)
    session.connect("m5", "(dispinit version 5)")
    send_from_all(session, clients, "(dash 40)(turn_neck 5.55)(score)")
    session.step(2)
    session.send("m5", "(dispcard 1 2 yellow)")
    session.send("T", "(change_player_type Left 3 4)", "(say from (the) trainer)")
    session.change_mode("play_on")
    session.step(l3="(pointto 5 30.3)", r3="(tackle 0)", l9="(tackle 0)", l4='(say "first")', r4="(say other)")
    send_from_all(session, clients, "(kick 10 0)(change_view narrow high)(sense_body)")
    session.step(2)
    send_from_all(session, clients, "(change_view wide low)")
    session.step(2)
    send_from_all(session, clients, "(synch_see)")
    session.step(3)
    for client in clients:
        session.send_datagram(client, b"(score)", None)
        session.connect(client, "(score)", PLAYER_PORT)


@register_script(PLAYER_OPTIONS)
def legacy_near_objects(session: ScriptedSession):
    """Objects within `visible_distance` behind the player, collisions, and the lines seen from outside the pitch."""
    clients = connect_circle(session, (3, 4, 5, 6, 7, 11, 12), center=45 + 0j)
    send_from_all(session, clients, "(change_view narrow high)")
    for index, client in enumerate(clients):
        session.place_players(**{client: (53.1 + 0.23 * index, 0.83 * index - 2.2, 100.13 + 11.07 * index)})
    session.place_ball(52.2, -0.7)
    session.step(2, r3="(dash 100 -90)", l4="(dash 100 180)")
    session.place_players(l1=(56.1, -1.3, 170.77), r1=(56.7, 1.4, -171.9))
    session.step(2)


@register_script(f"{PLAYER_OPTIONS} server::audio_cut_dist=11")
def legacy_audio(session: ScriptedSession):
    clients = connect_circle(session, (None, 5, 6, 7, 8, 19, 7, 6))
    session.connect("lc", "(init Left Boss)", COACH_PORT)
    session.connect("rc", "(init Right (version 7))", COACH_PORT)
    send_from_all(session, clients[::2], "(clang (ver 7 8))")
    session.send("l2", "(ear (off))(attentionto our 4)(ear (on Nobody))")
    session.send("l3", "(attentionto our 1)")
    session.send("r3", "(attentionto opp 1)")
    session.step(l1="(say one)", l4='(say "two")', r2="(say (three))")
    session.step(l4="(say again)", lc="(say in play)")
    session.change_mode("kick_in_l")
    session.send("r2", "(clang (ver 7 8))")
    session.send("lc", "(say mark (them) all)", f"(say {'x' * 130})", '(say "quoted")')
    session.step(rc='(say (freeform "press"))')
    session.send("T", "(change_player_type Left 2 5)")
    for client, unum in (("l1", 1), ("l4", 4)):
        session.send(client, "(bye)")
        session.synchronised_clients.remove(client)
        session.connect(f"back{unum}", f"(reconnect Left {unum})")
        session.synchronised_clients.append(f"back{unum}")
    session.place_players(l1=(3.3, 2.1, 170.43), l4=(-2.2, 1.2, 10.91))
    session.step(2)


@register_script(PLAYER_OPTIONS)
def tackle_power(session: ScriptedSession):
    """Below version 12 the argument is a power. The ball is so near that the probability of success rounds to 1."""
    clients = connect_circle(session, (5, 8, 11, 12, 11))
    for index, (client, argument) in enumerate(zip(clients, (30, 250, -50, 60, 60), strict=True)):
        session.place_players(**{client: (0.1, 1.3 * index - 2.7, 0.13 + 0.17 * index)})
        session.place_ball(0.51, 1.3 * index - 2.65)
        session.step(**{client: f"(tackle {argument})"})


@register_script(
    f"{PLAYER_OPTIONS} server::fixed_teamname_l=Home server::fixed_teamname_r=A_name_of_over_twenty_characters"
)
def fixed_team_names(session: ScriptedSession):
    session.connect("refused", "(init Home (version 19))")
    connect_circle(session, (19, 19, 5, 15))
    session.send("l1", "(clang (ver 7 8))")
    session.connect("lc", "(init Left (version 6))", COACH_PORT)
    session.connect("rc", "(init Right (version 19))", COACH_PORT)
    session.connect("m5", "(dispinit version 5)")
    session.synchronised_clients += ["lc", "rc"]
    for client in ("lc", "rc", "T"):
        session.send(client, "(eye on)", "(team_names)", "(look)")
    session.step(3, l2="(say left)", r2="(say right)")


def register_observer_script(version):
    """Register the script whose trainer and left online coach have protocol `version`."""

    def run_observers(session: ScriptedSession):
        connect_circle(session, (19, 19, 19, 19))
        session.send("l1", "(clang (ver 7 8))")
        session.send("T", "(change_player_type Left 2 3)")
        session.connect("lc", f"(init Left{format_version(version)})", COACH_PORT)
        if not session.get_last_message("lc", "(").startswith(("(init", "(change_player_type", "(clang")):
            session.connect("lc", "(init Left Boss)", COACH_PORT)
        session.connect("rc", "(init Right (version 19))", COACH_PORT)
        session.connect("m5", "(dispinit version 5)")
        session.synchronised_clients.append("lc")
        session.send("lc", "(eye on)")
        session.send("m5", "(dispcard 1 2 yellow)")
        session.send("l2", "(clang (ver 7 7))", '(say "hello")', "(turn_neck 20.7)", "(kick 10 0)")
        session.step(l1="(pointto 5 30.3)(dash 50)", r1="(tackle 0)", r2="(turn -20.3)", T="(say trainer)")
        session.change_mode("kick_in_l")
        session.send("lc", '(say (freeform "clang"))', "(say plain)", "(change_player_type 1 5)")
        session.send("rc", '(say (freeform "right"))', "(change_player_type 2 6)")
        for client, port in (("lc", COACH_PORT), ("T", TRAINER_PORT)):
            session.send(client, "(look)")
            session.send_datagram(client, b"(team_names)", None)
            session.connect(client, "(check_ball)", port)
        session.step()

    run_observers.__name__ = f"observer_version_{version or 'omitted'}"
    slow_down = " server::slow_down_factor=2" * (version == 7)  # version 7 reports the scaled periods
    register_script(f"server::use_offside=false{slow_down}", trainer_version=version)(run_observers)


for observer_version in VERSIONS:
    register_observer_script(observer_version)
