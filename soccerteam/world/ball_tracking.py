"""Ball tracking: the prediction and update steps of the ball's Kalman filter."""

from cevop.jit import kernel
from soccerteam.game.geometry import from_polar, limit_length, norm, norm2, to_unit_vector
from soccerteam.game.modes import Mode
from soccerteam.game.physics import compute_kick_rate, compute_max_kick_noise
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.protocol.command import Command
from soccerteam.protocol.percept import SeenObject
from soccerteam.world.kalman import UNIFORM_VARIANCE_DIVISOR, add_process_noise, predict_track, reset_track
from soccerteam.world.observation import (
    MIN_VEL_OBSERVATION_DIST,
    get_seen_ray,
    update_track_position,
    update_track_velocity,
)
from soccerteam.world.world_model import WorldModel, get_pos_error

POLAR_NOISE_SIGMA = 0.408  # along one axis, of the server's polar noise with a maximum length of 1
# Standard deviations of the ball's acceleration, in metres per cycle squared.
UNSEEN_KICK_SIGMA = 1.2  # from an unobserved kick
MIN_ACCEL_SIGMA = 0.003
CONTESTED_ACCEL_SIGMA = 0.5  # added if another player may have kicked
CONTESTED_OWN_KICK_ACCEL_SIGMA = 0.1  # added instead if the agent kicked
OWN_KICK_SIGMA_PER_ACCEL = 0.015  # from the error in the agent's estimate of its own kick

CONTEST_DIST = 1.3  # metres from the ball within which another player may have kicked it
MAX_CONTEST_POS_ERROR = 1.0  # metres: the cap on the ball's position error that is added to CONTEST_DIST
COLLISION_VEL_RATE = -0.1  # the server's factor on the velocity in a collision
COLLISION_POS_SIGMA, COLLISION_VEL_SIGMA = 0.25, 0.05  # metres, and metres per cycle
MAX_UNSEEN_KICK_AGE = 10  # cycles
NOMINAL_BALL_DECAY = 0.94  # the server's default, for the covariance of an unobserved kick
BALL_RESET_POS_SIGMA, BALL_RESET_POS_SIGMA_PER_METRE = 0.2, 0.1  # metres, and per metre of seen distance


@kernel
def apply_own_kick(world: WorldModel, last_command: Command) -> None:
    """Apply the kick in `last_command` to the ball track. Call before advancing the pose, which the kick depends on."""
    me, ball, params = world.me, world.ball, world.game.params
    relative_pos = (ball.pos - me.pose.pos) * from_polar(1.0, -me.pose.body)
    accel = from_polar(
        last_command.power * compute_kick_rate(params, me.player_type, relative_pos),
        me.pose.body + last_command.direction,
    )
    max_noise = compute_max_kick_noise(params, me.player_type, relative_pos, norm(ball.vel), last_command.power)
    sigma = POLAR_NOISE_SIGMA * max_noise + OWN_KICK_SIGMA_PER_ACCEL * norm(accel)
    ball.vel = limit_length(ball.vel + limit_length(accel, params.ball_accel_max), params.ball_speed_max)
    add_process_noise(ball, 0.0, 0.0, sigma * sigma)


@kernel
def _is_ball_contested(world: WorldModel) -> bool:
    """Return whether the ball may have been kickable for another player in the previous cycle."""
    max_dist2 = (CONTEST_DIST + min(get_pos_error(world.ball), MAX_CONTEST_POS_ERROR)) ** 2
    for i in range(PLAYER_COUNT):
        if i != world.me.index and norm2(world.players[i].pos - world.ball.pos) < max_dist2:
            return True
    return False


@kernel
def predict_ball(world: WorldModel, has_kicked: bool) -> None:
    """Advance the ball track by one cycle. `has_kicked` is whether the agent kicked in the previous cycle."""
    ball, params = world.ball, world.game.params
    sigma = POLAR_NOISE_SIGMA * params.ball_rand * norm(ball.vel) + MIN_ACCEL_SIGMA
    if _is_ball_contested(world):
        sigma += CONTESTED_OWN_KICK_ACCEL_SIGMA if has_kicked else CONTESTED_ACCEL_SIGMA
    predict_track(ball, 1.0, params.ball_decay, sigma)
    if world.mode != Mode.PLAY_ON and world.mode != Mode.GOAL_KICK and world.mode != Mode.PENALTY_TAKEN:
        ball.vel = 0j


@kernel
def apply_ball_collision(world: WorldModel) -> None:
    """Reset the ball track to the point of contact after a collision with the agent."""
    me, ball = world.me, world.ball
    contact_pos = me.pose.pos + to_unit_vector(ball.pos - me.pose.pos) * (
        me.player_type.player_size + world.game.params.ball_size
    )
    reset_track(ball, contact_pos, ball.vel * COLLISION_VEL_RATE, COLLISION_POS_SIGMA, COLLISION_VEL_SIGMA)


@kernel
def _apply_ball_observation(world: WorldModel, seen: SeenObject, ray: complex) -> bool:
    if not update_track_position(world, world.ball, seen, ray):
        return False
    return (
        not seen.has_velocity
        or seen.dist < MIN_VEL_OBSERVATION_DIST
        or update_track_velocity(world, world.ball, seen, ray, 1.0, 0.0)
    )


@kernel
def update_ball_by_see(world: WorldModel, seen: SeenObject) -> None:
    """Update the ball track from `seen`. For an outlier, assume an unobserved kick; if that fails, reset the track."""
    ball, ray = world.ball, get_seen_ray(world.me, seen)
    if not _apply_ball_observation(world, seen, ray):
        # The time of the kick is uniform over the cycles since the last observation.
        cycles = min(ball.age, MAX_UNSEEN_KICK_AGE)
        mean_kick_age, kick_variance = 0.5 * (1 + cycles), UNSEEN_KICK_SIGMA * UNSEEN_KICK_SIGMA
        add_process_noise(
            ball,
            kick_variance * (mean_kick_age * mean_kick_age + (cycles - 1) ** 2 / UNIFORM_VARIANCE_DIVISOR),
            kick_variance * mean_kick_age * NOMINAL_BALL_DECAY,
            kick_variance * NOMINAL_BALL_DECAY**2,
        )
        if not _apply_ball_observation(world, seen, ray):
            pos_sigma = BALL_RESET_POS_SIGMA + BALL_RESET_POS_SIGMA_PER_METRE * seen.dist
            reset_track(ball, world.me.pose.pos + ray * seen.dist, 0j, pos_sigma, UNSEEN_KICK_SIGMA)
            _apply_ball_observation(world, seen, ray)
    ball.vel = limit_length(ball.vel, world.game.params.ball_speed_max)
    ball.age = ball.ghost_count = 0
