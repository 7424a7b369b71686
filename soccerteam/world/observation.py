"""The measurement model: how an observation of the ball or a player updates its track."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import RAD2DEG, dot, look_up_unit_vector, norm
from soccerteam.game.senses import get_half_view_angle
from soccerteam.protocol.percept import SeenObject
from soccerteam.world.distance_bounds import compute_true_distance_range
from soccerteam.world.kalman import update_track
from soccerteam.world.world_model import SelfState, Track, WorldModel, get_pos_error

HALF_DEGREE = 0.5 / RAD2DEG  # radians
SELF_POS_SIGMA, SELF_VEL_SIGMA = 0.012, 0.005  # of the observer, in metres and in metres per cycle
RAY_SIGMA = 0.007  # radians: the ray has an error of up to half a degree
DIR_CHANGE_STEP = 0.1  # degrees per cycle: the quantisation step of dir_change
DIST_CHANGE_STEP = 0.02  # per cycle: the quantisation step of dist_change / dist
MIN_VEL_OBSERVATION_DIST = 0.05  # metres; a smaller seen distance is 0, and gives no velocity
# Metres inside the visible region: the base margin, and the cap on the position error that is added to it.
VISIBILITY_MARGIN, MAX_VISIBILITY_POS_ERROR = 0.2, 2.0


@kernel
def get_seen_ray(me: SelfState, seen: SeenObject) -> complex:
    """Return the unit vector from the agent towards `seen`, in the team frame."""
    return me.face_vector * look_up_unit_vector(seen.dir)


@kernel
def update_track_position(world: WorldModel, track: Track, seen: SeenObject, ray: complex) -> bool:
    """Bound `track.pos` to the annular sector of `seen` around the unit vector `ray`. Return False for an outlier."""
    pose = world.me.pose
    min_dist, max_dist = compute_true_distance_range(world.me, seen.dist, seen.dir, world.game.params.quantize_step)
    radial, lateral = dot(ray, pose.pos), dot(ray * 1j, pose.pos)
    half_width, face_error = max_dist * HALF_DEGREE, seen.dist * math.sqrt(pose.cov_aa) / RAD2DEG
    return update_track(
        track, ray * 1j, 0j, lateral - half_width, lateral + half_width, SELF_POS_SIGMA + face_error
    ) and update_track(track, ray, 0j, radial + min_dist, radial + max_dist, SELF_POS_SIGMA)


@kernel
def update_track_velocity(
    world: WorldModel, track: Track, seen: SeenObject, ray: complex, vel_scale: float, sigma: float
) -> bool:
    """Apply dist_change and dir_change of `seen`, with extra noise `sigma`. Return False for an outlier.

    The server reports `vel_scale` times `track.vel`. Both rates depend on the true distance, so they update `pos` too.
    """
    me = world.me
    distance = norm(track.pos - me.pose.pos)
    radial_rate, angular_rate = seen.dist_change / seen.dist, seen.dir_change / RAD2DEG
    sigma += SELF_VEL_SIGMA + RAY_SIGMA * distance * (abs(radial_rate) + abs(angular_rate))
    for axis, rate, step in ((ray * 1j, angular_rate, DIR_CHANGE_STEP / RAD2DEG), (ray, radial_rate, DIST_CHANGE_STEP)):
        centre, half_width = dot(axis, me.vel) - rate * dot(ray, me.pose.pos), 0.5 * step * distance
        if not update_track(track, ray * -rate, axis * vel_scale, centre - half_width, centre + half_width, sigma):
            return False
    track.vel_age = 0
    return True


@kernel
def should_be_visible(world: WorldModel, track: Track) -> bool:
    """Return whether `track` is so far inside this cycle's visible region that it is a ghost if it is not seen."""
    offset = (track.pos - world.me.pose.pos) * world.me.face_vector.conjugate()
    margin = min(get_pos_error(track), MAX_VISIBILITY_POS_ERROR) + VISIBILITY_MARGIN
    if norm(offset) < world.game.params.visible_distance - margin:
        return True
    cone_edge = look_up_unit_vector(get_half_view_angle(world.me.view_width))
    return offset.real * cone_edge.imag - abs(offset.imag) * cone_edge.real > margin
