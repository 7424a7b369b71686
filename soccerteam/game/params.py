"""Server parameters and player types, under the server's own names and with rcssserver 19's defaults."""

from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record
from soccerteam.game.pitch import GOAL_HALF_WIDTH

PLAYER_TYPE_COUNT = 18
DEFAULT_VISIBLE_ANGLE = 90.0  # degrees


class ServerParams(Record):
    """The `server_param` values that the agents or the simulator use. Lengths are in metres, angles in degrees."""

    goal_width: float = 2.0 * GOAL_HALF_WIDTH  # moves the posts but not the goal flags, as on rcssserver
    # The ball
    ball_size: float = 0.085
    ball_decay: float = 0.94
    ball_rand: float = 0.05
    ball_speed_max: float = 3.0
    ball_accel_max: float = 2.7
    # Dashes and turns
    player_rand: float = 0.1
    player_accel_max: float = 1.0
    max_dash_power: float = 100.0
    min_dash_power: float = 0.0  # a negative value allows back dashes
    dash_angle_step: float = 1.0
    side_dash_rate: float = 0.4
    back_dash_rate: float = 0.7
    maxmoment: float = 180.0
    maxneckang: float = 90.0
    # Stamina; the thresholds are fractions of stamina_max
    stamina_max: float = 8000.0
    stamina_capacity: float = 130600.0
    recover_dec_thr: float = 0.3
    recover_dec: float = 0.002
    recover_min: float = 0.5
    effort_dec_thr: float = 0.3
    effort_dec: float = 0.005
    effort_inc_thr: float = 0.6
    effort_inc: float = 0.01
    # Kicks, tackles and catches
    maxpower: float = 100.0
    tackle_dist: float = 2.0
    tackle_width: float = 1.25
    tackle_exponent: float = 6.0
    tackle_cycles: int = 10
    tackle_power_rate: float = 0.027
    tackle_rand_factor: float = 2.0
    max_tackle_power: float = 100.0
    foul_exponent: float = 10.0
    foul_cycles: int = 5
    catchable_area_l: float = 1.2
    catchable_area_w: float = 1.0
    catch_probability: float = 1.0
    catch_ban_cycle: int = 5
    max_catch_angle: float = 90.0
    goalie_max_moves: int = 2
    # Sensors
    visible_angle: float = DEFAULT_VISIBLE_ANGLE  # scales every view width
    visible_distance: float = 3.0
    quantize_step: float = 0.1
    quantize_step_l: float = 0.01
    audio_cut_dist: float = 50.0
    point_to_ban: int = 5
    point_to_duration: int = 20
    # The referee; half_time and extra_half_time are in seconds, other durations in cycles
    half_time: int = 300
    nr_normal_halfs: int = 2
    extra_half_time: int = 100
    nr_extra_halfs: int = 2
    penalty_shoot_outs: bool = True
    golden_goal: bool = False
    drop_ball_time: int = 100
    ball_stuck_area: float = 3.0
    ckick_margin: float = 1.0
    red_card_probability: float = 0.0
    forbid_kick_off_offside: bool = True
    use_offside: bool = True
    offside_active_area_size: float = 2.5
    offside_kick_margin: float = 9.15
    back_passes: bool = True
    free_kick_faults: bool = True
    pen_dist_x: float = 42.5
    pen_max_goalie_dist_x: float = 14.0
    pen_before_setup_wait: int = 10
    pen_setup_wait: int = 70
    pen_ready_wait: int = 10
    pen_taken_wait: int = 150
    pen_nr_kicks: int = 5
    pen_max_extra_kicks: int = 5
    pen_allow_mult_kicks: bool = True
    pen_random_winner: bool = False
    illegal_defense_number: int = 0  # 0 disables the rule
    illegal_defense_duration: int = 20
    illegal_defense_dist_x: float = 16.5
    illegal_defense_width: float = 40.32
    keepaway: bool = False
    keepaway_length: float = 20.0
    keepaway_width: float = 20.0
    # The coach's message limits, in cycles
    clang_win_size: int = 300
    clang_mess_delay: int = 50
    # Timing
    simulator_step: int = 100  # milliseconds
    synch_mode: bool = False


class PlayerType(Record):
    """The `player_type` values of one heterogeneous player type. The defaults are those of type 0."""

    player_speed_max: float = 1.05
    stamina_inc_max: float = 45.0
    player_decay: float = 0.4
    inertia_moment: float = 5.0
    dash_power_rate: float = 0.006
    player_size: float = 0.3
    kickable_margin: float = 0.7
    kick_rand: float = 0.1
    extra_stamina: float = 50.0
    effort_max: float = 1.0
    effort_min: float = 0.6
    kick_power_rate: float = 0.027
    foul_detect_probability: float = 0.5
    catchable_area_l_stretch: float = 1.0


class Game(Record):
    """The server parameters and player types that a server sends before a match."""

    params: ServerParams
    types: Annotated[Array[PlayerType], PLAYER_TYPE_COUNT]


@kernel
def get_half_cycles(params: ServerParams) -> int:
    """Return the length of a normal half under `params`, in cycles."""
    return params.half_time * 1000 // params.simulator_step


@kernel
def get_period_end(params: ServerParams, time: int) -> int:
    """Return the last cycle of the normal or extra half that contains cycle `time`."""
    half_length = max(1, get_half_cycles(params))
    extra_half_length = max(1, params.extra_half_time * 1000 // params.simulator_step)
    normal_length = half_length * params.nr_normal_halfs
    return (
        (time // half_length + 1) * half_length
        if time < normal_length
        else normal_length + ((time - normal_length) // extra_half_length + 1) * extra_half_length
    )
