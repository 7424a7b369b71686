"""One step of free movement: dashes, speed limits, noise and the goalposts."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import clamp, dot, from_polar, limit_length, norm, norm2, normalize_angle, to_unit_vector
from soccerteam.game.params import ServerParams
from soccerteam.game.physics import compute_dash_rotation, compute_leg_accel
from soccerteam.game.pitch import HALF_LENGTH
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.simulator.state import MovableObject, PlayerState, SimulatorState, draw_noise, draw_turn_noise

POST_RADIUS = 0.06  # metres
POST_X = HALF_LENGTH - POST_RADIUS  # metres: the absolute x of the centre of each goalpost


@kernel
def get_post_y(params: ServerParams) -> float:
    """Return the absolute y of the centre of each goalpost, in metres."""
    return 0.5 * params.goal_width + POST_RADIUS


@kernel
def _compute_dash_cost(power: float) -> float:
    """Return the stamina that a dash of `power` with both legs consumes."""
    return power if power >= 0.0 else -2.0 * power


@kernel
def apply_dash(state: SimulatorState, player: PlayerState) -> None:
    """Apply the pending dash of `player`; each leg consumes half its power in stamina, or all of a negative power.

    With insufficient stamina the official server gives the right leg more power, so the dash rotates the body.
    """
    params, left, right = state.game.params, player.left_leg, player.right_leg
    player.counters.dash += 1
    left_cost, right_cost = _compute_dash_cost(left.power), _compute_dash_cost(right.power)
    required_stamina = 0.5 * (left_cost + right_cost)
    if required_stamina < 1e-5:
        return
    consumed_stamina = min(required_stamina, player.stamina + player.kind.extra_stamina)
    left_cost = consumed_stamina * left_cost / required_stamina
    right_cost = 2.0 * consumed_stamina * right_cost / (left_cost + right_cost + 1e-300)
    left_power = left_cost if left.power >= 0.0 else -0.5 * left_cost
    right_power = clamp(
        right_cost if right.power >= 0.0 else -0.5 * right_cost, params.min_dash_power, params.max_dash_power
    )
    left_accel = compute_leg_accel(params, player.kind, player.effort, left_power, left.direction)
    right_accel = compute_leg_accel(params, player.kind, player.effort, right_power, right.direction)
    player.motion.push += (left_accel + right_accel) * from_polar(0.5, player.body)
    if left.is_dashing:  # the right leg alone does not rotate the body
        player.next_body = normalize_angle(
            player.body + draw_turn_noise(state) * compute_dash_rotation(player.kind, left_accel, right_accel)
        )
    player.stamina = max(0.0, player.stamina - consumed_stamina)


@kernel
def move_player(state: SimulatorState, player: PlayerState) -> None:
    """Apply the pending turns and acceleration of `player`, and integrate one step."""
    params, player_type = state.game.params, player.kind
    player.body, player.neck = player.next_body, player.next_neck
    _apply_acceleration(player.motion, params.player_accel_max, player_type.player_speed_max)
    if _integrate_motion(state, player.motion, params.player_rand, player_type.player_decay):
        player.status |= PlayerStatus.POST_CONTACT.value


@kernel
def move_ball(state: SimulatorState) -> None:
    """Apply the ball's pending acceleration, and integrate one step."""
    params = state.game.params
    _apply_acceleration(state.ball, params.ball_accel_max, params.ball_speed_max)
    _integrate_motion(state, state.ball, params.ball_rand, params.ball_decay)


@kernel
def _apply_acceleration(motion: MovableObject, max_accel: float, max_speed: float) -> None:
    if motion.push != 0j:
        motion.vel = limit_length(motion.vel + limit_length(motion.push, max_accel), max_speed)
        motion.push = 0j


@kernel
def _integrate_motion(state: SimulatorState, motion: MovableObject, noise_rate: float, decay: float) -> bool:
    """Move `motion` by one step, with noise and `decay`. Return whether it hit a goalpost."""
    motion.vel += draw_noise(state, noise_rate * norm(motion.vel))
    near_goal_line = abs(abs(motion.pos.real) - POST_X) < abs(motion.vel.real) + motion.radius + POST_RADIUS
    has_hit_post = near_goal_line and _bounce_off_post(motion, get_post_y(state.game.params))
    if not has_hit_post:
        motion.pos += motion.vel
    motion.vel *= decay
    return has_hit_post


@kernel
def _bounce_off_post(motion: MovableObject, post_y: float) -> bool:
    """If the path of `motion` hits a goalpost, complete the step with an elastic reflection and return True."""
    post = complex(math.copysign(POST_X, motion.pos.real), math.copysign(post_y, motion.pos.imag))
    radius, start, fraction = POST_RADIUS + motion.radius, motion.pos - post, 0.0
    if norm2(start) >= radius * radius:
        approach, speed2 = -dot(start, motion.vel), norm2(motion.vel)
        discriminant = approach * approach - speed2 * (norm2(start) - radius * radius)
        if approach <= 0.0 or discriminant < 0.0 or approach - math.sqrt(discriminant) > speed2:
            return False
        fraction = (approach - math.sqrt(discriminant)) / speed2  # of the step, before the contact
    outward = to_unit_vector(start + motion.vel * fraction)
    motion.vel -= outward * (2.0 * dot(motion.vel, outward))
    motion.pos = post + outward * (radius + 1e-10) + motion.vel * (1.0 - fraction)
    return True
