"""The noise-free effects of commands, shared by the agents' predictions and the simulator.

A `ball` parameter is a position in metres in the player's body frame: `real` is forward, `imag` to the right. A
`direction` is in degrees, relative to the body.
"""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import RAD2DEG, clamp, from_polar, get_angle, norm, normalize_angle
from soccerteam.game.params import PlayerType, ServerParams


@kernel
def compute_inertia_factor(decay: float, cycles: int) -> float:
    """Return the distance travelled in `cycles` per unit of initial speed, with `decay` per cycle."""
    return float((1.0 - decay**cycles) / (1.0 - decay))


@kernel
def compute_real_speed_max(params: ServerParams, player_type: PlayerType, effort: float) -> float:
    """Return the terminal speed of full-power dashes at `effort`, in m/cycle. `player_speed_max` is only a cap."""
    accel = params.max_dash_power * player_type.dash_power_rate * effort
    return min(player_type.player_speed_max, accel / (1.0 - player_type.player_decay))


@kernel
def compute_dash_dir_rate(params: ServerParams, direction: float) -> float:
    """Return the effective fraction of a dash in `direction`."""
    abs_direction = abs(direction)
    if abs_direction <= 90.0:
        return params.side_dash_rate + (1.0 - params.side_dash_rate) * (1.0 - abs_direction / 90.0)
    return params.back_dash_rate - (params.back_dash_rate - params.side_dash_rate) * (2.0 - abs_direction / 90.0)


@kernel
def compute_leg_accel(
    params: ServerParams, player_type: PlayerType, effort: float, power: float, direction: float
) -> complex:
    """Return one leg's acceleration from a dash, in m/cycle^2 in the body frame. The body gets both legs' mean."""
    step = params.dash_angle_step
    rounded_direction = step * round(direction / step) if step > 1e-10 else direction
    accel = effort * power * compute_dash_dir_rate(params, rounded_direction) * player_type.dash_power_rate
    # nearly all dashes have direction 0
    return complex(accel) if rounded_direction == 0.0 else from_polar(accel, rounded_direction)


@kernel
def compute_dash_rotation(player_type: PlayerType, left_accel: complex, right_accel: complex) -> float:
    """Return the body's rotation in degrees from `left_accel` and `right_accel`. It is independent of speed."""
    return (left_accel.real - right_accel.real) / (2.0 * player_type.player_size) * RAD2DEG


@kernel
def compute_turn_rate(player_type: PlayerType, speed: float) -> float:
    """Return the effective fraction of a turn's moment at `speed`, in m/cycle."""
    return 1.0 / (1.0 + player_type.inertia_moment * speed)


@kernel
def get_kickable_area(params: ServerParams, player_type: PlayerType) -> float:
    """Return the maximum kickable distance for `player_type`, in metres between centres."""
    return player_type.player_size + params.ball_size + player_type.kickable_margin


@kernel
def compute_kick_power_loss(params: ServerParams, player_type: PlayerType, ball: complex) -> float:
    """Return the fraction of kick power lost: 0 if `ball` touches the body's front, 0.5 behind at maximum distance."""
    margin_fraction = (norm(ball) - player_type.player_size - params.ball_size) / player_type.kickable_margin
    return 0.25 * (abs(get_angle(ball)) / 180.0 + margin_fraction)


@kernel
def compute_kick_rate(params: ServerParams, player_type: PlayerType, ball: complex) -> float:
    """Return the acceleration of `ball` per unit of kick power."""
    return player_type.kick_power_rate * (1.0 - compute_kick_power_loss(params, player_type, ball))


@kernel
def _compute_speed_noise_factor(params: ServerParams, ball_speed: float) -> float:
    return 0.5 + 0.5 * ball_speed / (params.ball_speed_max * params.ball_decay)


@kernel
def compute_max_kick_noise(
    params: ServerParams, player_type: PlayerType, ball: complex, ball_speed: float, power: float
) -> float:
    """Return the maximum velocity error, in m/cycle, of a kick with `power` at a ball moving at `ball_speed`."""
    noise_factor = (
        0.5 + compute_kick_power_loss(params, player_type, ball) + _compute_speed_noise_factor(params, ball_speed)
    )
    return player_type.kick_rand * power / params.maxpower * noise_factor


@kernel
def compute_tackle_probability(params: ServerParams, ball: complex, exponent: float) -> float:
    """Return the probability that a tackle at `ball` succeeds. `exponent` is `tackle_exponent` or `foul_exponent`."""
    if ball.real <= 0.0 or ball.real >= params.tackle_dist or abs(ball.imag) >= params.tackle_width:
        return 0.0
    x_ratio, y_ratio = ball.real / params.tackle_dist, abs(ball.imag) / params.tackle_width
    return max(0.0, 1.0 - math.pow(x_ratio, exponent) - math.pow(y_ratio, exponent))


@kernel
def compute_tackle_accel(params: ServerParams, ball: complex, direction: float) -> complex:
    """Return the ball's acceleration from a successful tackle in `direction`, in m/cycle^2 in the body frame."""
    power = params.max_tackle_power * (1.0 - abs(normalize_angle(direction)) / 180.0) * params.tackle_power_rate
    return from_polar(power * (1.0 - 0.5 * abs(get_angle(ball)) / 180.0), direction)


@kernel
def compute_max_tackle_noise(
    params: ServerParams, player_type: PlayerType, probability: float, ball_speed: float
) -> float:
    """Return the maximum velocity error, in m/cycle, of a tackle that succeeds with `probability`."""
    return (
        params.tackle_rand_factor
        * player_type.kick_rand
        * (0.5 + 0.5 * probability + _compute_speed_noise_factor(params, ball_speed))
    )


@kernel
def get_reliable_catch_length(params: ServerParams, player_type: PlayerType) -> float:
    """Return the length in metres of the part of the catch area in which distance never makes a catch fail."""
    return params.catchable_area_l * (2.0 - player_type.catchable_area_l_stretch)


@kernel
def compute_catch_probability(params: ServerParams, player_type: PlayerType, ball: complex, direction: float) -> float:
    """Return the probability of catching `ball`. The catch area is a rectangle from the goalie along `direction`."""
    rotated_ball = ball * from_polar(1.0, -clamp(direction, -params.max_catch_angle, params.max_catch_angle))
    reliable_length = get_reliable_catch_length(params, player_type)
    max_length = params.catchable_area_l * player_type.catchable_area_l_stretch
    if (
        rotated_ball.real < 0.0
        or rotated_ball.real > max_length
        or abs(rotated_ball.imag) > 0.5 * params.catchable_area_w
    ):
        return 0.0
    return (
        1.0
        if rotated_ball.real <= reliable_length
        else (max_length - rotated_ball.real) / (max_length - reliable_length)
    )
