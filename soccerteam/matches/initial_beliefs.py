"""The beliefs with which agents start in a scene that was set up for them."""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import from_polar, norm, normalize_angle
from soccerteam.game.modes import LEFT
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.simulator.state import SimulatorState, draw_normal
from soccerteam.world.kalman import reset_track
from soccerteam.world.world_model import Track, WorldModel

# The initial error of a belief, in metres or metres per cycle: a base, and a rate per metre from the observer.
BELIEF_BASE_SIGMA, BELIEF_POS_SIGMA_RATE, BELIEF_VEL_SIGMA_RATE = 0.05, 0.03, 0.005


@kernel
def _initialise_track(state: SimulatorState, world: WorldModel, track: Track, pos: complex, vel: complex) -> None:
    distance = norm(pos * world.frame_sign - world.me.pose.pos)
    pos_sigma = BELIEF_BASE_SIGMA + BELIEF_POS_SIGMA_RATE * distance
    vel_sigma = BELIEF_BASE_SIGMA + BELIEF_VEL_SIGMA_RATE * distance
    error = complex(draw_normal(state), draw_normal(state)) * pos_sigma
    reset_track(track, pos * world.frame_sign + error, vel * world.frame_sign, pos_sigma, vel_sigma)
    track.age = track.vel_age = track.unum_age = 1
    track.ghost_count = 0


@kernel
def initialise_beliefs(states: Array[SimulatorState], worlds: Array[WorldModel]) -> None:
    """Give each of `worlds` the belief of a player who has been watching: the scene, with errors by distance."""
    state = states[0]
    for world in worlds:
        first_index, me = 0 if world.frame_sign == LEFT else TEAM_SIZE, world.me
        player = state.players[first_index + me.index]
        me.pose.pos, me.vel = player.motion.pos * world.frame_sign, player.motion.vel * world.frame_sign
        me.pose.body = normalize_angle(player.body + 180.0 * (world.frame_sign != LEFT))
        me.face_vector = from_polar(1.0, me.pose.body + me.neck)
        world.attacking = world.frame_sign == LEFT
        _initialise_track(state, world, world.ball, state.ball.pos, state.ball.vel)
        for i in range(PLAYER_COUNT):
            motion = state.players[(first_index + i) % PLAYER_COUNT].motion
            _initialise_track(state, world, world.players[i], motion.pos, motion.vel)
