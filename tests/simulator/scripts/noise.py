"""Scripts with noise on. Each returns named samples, to be compared as distributions."""

import cmath
import re

from simulator.scripts.physics import OPEN_PLAY_OPTIONS, start_open_play
from simulator.stage import ScriptedSession, register_script

TRIAL_COUNT = 1000
_DEFAULT_DELTAS = (
    "player_decay_delta_min=-0.1 player_decay_delta_max=0.1 new_dash_power_rate_delta_min=-0.0012"
    " new_dash_power_rate_delta_max=0.0008 kickable_margin_delta_min=-0.1 kickable_margin_delta_max=0.1"
    " extra_stamina_delta_max=50 catchable_area_l_stretch_max=1.3"
)
PLAYER_TYPE_RUNS = [
    [f"player::{word}" for word in f"{_DEFAULT_DELTAS} random_seed={seed}".split()] for seed in range(30)
]


def parse_object_values(session: ScriptedSession, name, client="l1", message="(fullstate"):
    """Return the numbers after the object `name` in the latest `message` to `client`; empty if it is absent."""
    match = re.search(re.escape(name) + r"[^()]*\) ([^()]*)", session.get_last_message(client, message))
    return [float(token) for token in match[1].split() if token[-1].isdigit()] if match else []


def get_velocity(session: ScriptedSession, name):
    return complex(*parse_object_values(session, name)[2:4])


def collect_samples(session: ScriptedSession, run_trial):
    samples = {}
    for _ in range(TRIAL_COUNT):
        for name, value in run_trial().items():
            samples.setdefault(name, []).append(round(value, 5))
    return samples


def split_components(name, vector):
    return {f"{name} x": vector.real, f"{name} y": vector.imag}


@register_script(OPEN_PLAY_OPTIONS, noise=True)
def movement_noise(session: ScriptedSession):
    start_open_play(session, 4, 0)

    def run_trial():
        session.place_ball(0, 0, 2, 0)
        session.place_players(l2=(0, 10, 0), l3=(0, 20, 0), l4=(0, -10, 0))
        session.step(l2="(dash 100)", l3="(turn 90)", l4="(dash (l 50 0) (r 0 0))")
        session.send("T", "(recover)")
        turns = {
            "turn": parse_object_values(session, "(p l 3")[4],
            "leg turn": parse_object_values(session, "(p l 4")[4],
        }
        return (
            split_components("ball", get_velocity(session, "(b"))
            | split_components("player", get_velocity(session, "(p l 2"))
            | turns
        )

    return collect_samples(session, run_trial)


@register_script(f"{OPEN_PLAY_OPTIONS} server::ball_rand=0 server::tackle_cycles=1", noise=True)
def kick_noise(session: ScriptedSession):
    start_open_play(session, 2, 0)

    def run_trial():
        session.place_players(l2=(0, 0, 0))
        session.place_ball(0.6, 0.5, -1, 0.5)
        session.step(l2="(kick 70 30)")
        kick = get_velocity(session, "(b")
        session.place_ball(1.6, 0.9)
        session.step(l2="(tackle 40)")
        tackle = get_velocity(session, "(b")
        tackle_samples = split_components("tackle", tackle * cmath.rect(1, -0.7)) if tackle else {}
        return split_components("kick", kick) | {"tackle success": float(tackle != 0)} | tackle_samples

    return collect_samples(session, run_trial)


@register_script(
    f"{OPEN_PLAY_OPTIONS} server::catch_ban_cycle=1 server::tackle_cycles=1 server::foul_cycles=1"
    " server::back_passes=false player::catchable_area_l_stretch_min=1.3 player::catchable_area_l_stretch_max=1.3",
    noise=True,
)
def chances(session: ScriptedSession):
    session.connect_teams(2, 1)
    session.connect_coach("l")
    session.send("lc", "(change_player_type 1 1)")
    session.send("T", "(start)")

    def was_announced(announcement):
        return float(any(announcement in text for text in session.received["T"][-2]))

    def run_trial():
        session.change_mode("play_on")
        session.place_players(l1=(-50, 0, 0))
        session.place_ball(-48.7, 0)
        session.step(l1="(catch 0)")
        caught = was_announced("goalie_catch_ball")
        session.change_mode("play_on")
        session.place_players(l2=(0, 5, 0), r1=(0.3, 5.58, 0))
        session.place_ball(0.7, 5.2)
        session.step(r1="(dash 10)", l2="(tackle 0)")
        return {"catch": caught, "foul": was_announced("foul_charge")}

    return collect_samples(session, run_trial)


@register_script(OPEN_PLAY_OPTIONS, noise=True)
def sense_noise(session: ScriptedSession):
    session.connect_player("l1", "Left")
    session.connect_player("l2", "Left", 17)
    session.connect_player("l3", "Left")
    start_open_play(session, 0, 3)
    session.send("l2", "(synch_see)")
    session.send("l3", "(gaussian_see)(change_focus 10 0)")
    session.place_players(
        l1=(-25, 0, 0), l2=(-45, -15, 0), l3=(-25, 3, 0), r1=(8, -5, 0), r2=(-15, 0, 0), r3=(-20, 30, 0)
    )
    for client in ("l1", "l2", "l3"):
        session.send(client, "(change_view narrow)")

    def run_trial():
        session.place_ball(2, 1, 0.5, 0)
        session.step(r2='(pointto 10 50)(say "two")', r3='(say "three")')
        sight = session.get_last_message("l1", "(see")
        ball = parse_object_values(session, "((b", "l3", "(see")
        flag = parse_object_values(session, "((f c", "l3", "(see")
        return {
            "ball detail": len(parse_object_values(session, "((b", "l1", "(see")),
            "flag detail": len(re.search(r"\(f c\)([^)]*)", sight)[1].split()),
            "shirt read": float('"Right" 1' in sight),
            "team read": float("((p) " in session.get_last_message("l2", "(see")),
            "arm": parse_object_values(session, '(p "Right" 2', "l1", "(see")[6],
            "gaussian ball": ball[0],
            "gaussian flag": flag[0],
            "speaker": float("two" in session.get_last_message("l1", "(hear")),
        } | ({"gaussian change": ball[2]} if len(ball) > 2 else {})

    return collect_samples(session, run_trial)


@register_script(noise=True, runs=PLAYER_TYPE_RUNS)
def player_types(session: ScriptedSession):
    session.connect_teams(1, 0)
    samples = {}
    for text in session.received["l1"][0]:
        if text.startswith("(player_type") and "(id 0)" not in text:
            for name, value in re.findall(r"\((\w+) ([^()]+)\)", text)[1:15]:
                samples.setdefault(name, []).append(float(value))
    return samples
