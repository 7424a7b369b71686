"""Self-localisation: odometry from sense_body, corrected by every landmark in the see message."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import (
    RAD2DEG,
    clamp,
    cross,
    dot,
    from_polar,
    get_angle,
    look_up_unit_vector,
    norm,
    norm2,
    normalize_angle,
    to_unit_vector,
)
from soccerteam.game.params import ServerParams
from soccerteam.game.physics import compute_dash_rotation, compute_leg_accel, compute_turn_rate
from soccerteam.game.senses import LANDMARKS
from soccerteam.protocol.command import BodyCommandType, Command
from soccerteam.protocol.percept import BodySensor, SeenLandmark, VisualSensor
from soccerteam.world.distance_bounds import compute_true_distance_range
from soccerteam.world.kalman import compute_truncation_gains, is_outlier
from soccerteam.world.world_model import Pose, SelfState

UNIFORM_SIGMA = 0.57735  # of the uniform distribution on [-1, 1]
# Standard deviations of one cycle's displacement, in metres.
ODOMETRY_SIGMA = 0.007  # the speed is rounded to 0.01 after decay, and its direction to a degree
STATIONARY_SIGMA = 0.002
COLLISION_SIGMA = 0.2
MOVE_SIGMA = 0.01  # after a move command

LATE_COMMAND_BODY_SIGMA = 60.0  # degrees
BODY_VARIANCE_PER_CYCLE = 1e-5  # square degrees
NECK_RESET_BODY_VARIANCE = 0.3  # square degrees
# Degrees from the centre of a truncation interval to its boundary, with a margin. The interval at 0 is twice as wide.
NECK_TOLERANCE, ZERO_NECK_TOLERANCE = 0.501, 1.001

SEEN_DIR_ERROR = 0.5  # degrees: directions are rounded to a degree
LANDMARK_DIST_SIGMA, LANDMARK_DIR_SIGMA = 0.005, 0.02  # metres, and degrees
MIN_LANDMARK_DIR_DIST = 1.5  # metres; the direction of a nearer landmark is too nonlinear in the position
RELOCALISATION_POS_SIGMAS = (2.0, 0.5)  # metres; two passes, since the first linearises about a poor estimate
RELOCALISATION_BODY_SIGMA_RATE = 3.0  # degrees per metre of position sigma


@kernel
def update_self_by_sense_body(
    me: SelfState, params: ServerParams, sense_body: BodySensor, last_command: Command, can_move: bool
) -> None:
    """Advance `me` by one cycle. The counters in `sense_body` show whether `last_command` was executed.

    `can_move` is False in a play mode in which the server does not update positions.
    """
    pose, accel, rotation = me.pose, 0j, 0.0
    if last_command.action == BodyCommandType.TURN and sense_body.counters.turn > me.counters.turn:
        rotation = last_command.direction * compute_turn_rate(me.player_type, norm(me.vel))
    elif last_command.action == BodyCommandType.DASH and sense_body.counters.dash > me.counters.dash:
        left_accel = compute_leg_accel(params, me.player_type, me.effort, last_command.power, last_command.direction)
        right_accel = compute_leg_accel(
            params, me.player_type, me.effort, last_command.right_power, last_command.right_direction
        )
        accel = (left_accel + right_accel) * from_polar(0.5, pose.body)
        rotation = compute_dash_rotation(me.player_type, left_accel, right_accel)
    elif sense_body.counters.turn > me.counters.turn or sense_body.counters.dash > me.counters.dash:
        pose.cov_aa += LATE_COMMAND_BODY_SIGMA**2  # the server executed a late command instead of `last_command`
    if last_command.action == BodyCommandType.MOVE and sense_body.counters.move > me.counters.move:
        _reset_pose(pose, last_command.move_pos, pose.body, MOVE_SIGMA, math.sqrt(pose.cov_aa))
    pose.body = normalize_angle(pose.body + rotation)
    pose.cov_aa += (rotation * params.player_rand * UNIFORM_SIGMA) ** 2 + BODY_VARIANCE_PER_CYCLE
    _update_neck(me, params, sense_body, last_command)
    expected_displacement = me.vel + accel
    me.vel = from_polar(sense_body.speed, pose.body + me.neck + _untruncate_angle(sense_body.speed_dir))
    if sense_body.collided_with_ball or sense_body.collided_with_player or sense_body.collided_with_post:
        _translate_pose(pose, expected_displacement, COLLISION_SIGMA)
    elif can_move:
        sigma = ODOMETRY_SIGMA if norm2(expected_displacement) > 0.0 else STATIONARY_SIGMA
        _translate_pose(pose, me.vel * (1.0 / me.player_type.player_decay), sigma)


@kernel
def _untruncate_angle(degrees: float) -> float:
    """Return the centre of the interval that truncates to `degrees`."""
    return degrees + (0.5 if degrees > 0.0 else -0.5 if degrees < 0.0 else 0.0)


@kernel
def _update_neck(me: SelfState, params: ServerParams, sense_body: BodySensor, last_command: Command) -> None:
    """turn_neck has no noise, so the sum of the commands is used while it agrees with the truncated sensor value."""
    if sense_body.counters.turn_neck > me.counters.turn_neck:
        me.neck = clamp(me.neck + last_command.turn_neck, -params.maxneckang, params.maxneckang)
    if abs(me.neck - _untruncate_angle(sense_body.neck)) > (
        ZERO_NECK_TOLERANCE if sense_body.neck == 0.0 else NECK_TOLERANCE
    ):
        me.neck = _untruncate_angle(sense_body.neck)
        me.pose.cov_aa += NECK_RESET_BODY_VARIANCE


@kernel
def _translate_pose(pose: Pose, displacement: complex, sigma: float) -> None:
    """`displacement` is sensed relative to the body, so the body angle's error propagates to the position."""
    jacobian = displacement * (1j / RAD2DEG)
    pose.pos += displacement
    pose.cov_xx += jacobian.real * (2.0 * pose.cov_xa + jacobian.real * pose.cov_aa) + sigma * sigma
    pose.cov_yy += jacobian.imag * (2.0 * pose.cov_ya + jacobian.imag * pose.cov_aa) + sigma * sigma
    pose.cov_xy += (
        jacobian.real * pose.cov_ya + jacobian.imag * pose.cov_xa + jacobian.real * jacobian.imag * pose.cov_aa
    )
    pose.cov_xa += jacobian.real * pose.cov_aa
    pose.cov_ya += jacobian.imag * pose.cov_aa


@kernel
def _reset_pose(pose: Pose, pos: complex, body: float, pos_sigma: float, body_sigma: float) -> None:
    pose.pos, pose.body = pos, body
    pose.cov_xx = pose.cov_yy = pos_sigma * pos_sigma
    pose.cov_aa = body_sigma * body_sigma
    pose.cov_xy = pose.cov_xa = pose.cov_ya = 0.0


@kernel
def _update_pose(pose: Pose, pos_weight: complex, body_weight: float, low: float, high: float, sigma: float) -> bool:
    """Apply a residual within [`low`, `high`] of dot(pos_weight, pos) + body_weight * body. False for an outlier."""
    x_cov = pose.cov_xx * pos_weight.real + pose.cov_xy * pos_weight.imag + pose.cov_xa * body_weight
    y_cov = pose.cov_xy * pos_weight.real + pose.cov_yy * pos_weight.imag + pose.cov_ya * body_weight
    body_cov = pose.cov_xa * pos_weight.real + pose.cov_ya * pos_weight.imag + pose.cov_aa * body_weight
    variance = max(0.0, dot(complex(x_cov, y_cov), pos_weight) + body_cov * body_weight) + sigma * sigma
    if is_outlier(variance, low, high):
        return False
    mean_gain, cov_gain = compute_truncation_gains(variance, low, high)
    pose.pos += complex(x_cov, y_cov) * mean_gain
    pose.body += body_cov * mean_gain
    pose.cov_xx -= x_cov * x_cov * cov_gain
    pose.cov_xy -= x_cov * y_cov * cov_gain
    pose.cov_yy -= y_cov * y_cov * cov_gain
    pose.cov_xa -= x_cov * body_cov * cov_gain
    pose.cov_ya -= y_cov * body_cov * cov_gain
    pose.cov_aa -= body_cov * body_cov * cov_gain
    return True


@kernel
def _apply_landmark(
    me: SelfState, seen: SeenLandmark, frame_sign: int, quantize_step: float, initial_body: float
) -> bool:
    """Bound the position to an annulus and the face angle to a degree. `me.face_vector` is for `initial_body`."""
    pose, landmark_pos = me.pose, LANDMARKS[seen.index] * frame_sign
    min_dist, max_dist = compute_true_distance_range(me, seen.dist, seen.dir, quantize_step)
    distance = norm(landmark_pos - pose.pos)
    if not _update_pose(
        pose,
        to_unit_vector(pose.pos - landmark_pos),
        0.0,
        min_dist - distance,
        max_dist - distance,
        LANDMARK_DIST_SIGMA,
    ):
        return False
    if distance < MIN_LANDMARK_DIR_DIST:
        return True
    offset, ray = landmark_pos - pose.pos, me.face_vector * look_up_unit_vector(seen.dir)
    residual = cross(ray, offset) / distance * RAD2DEG - (pose.body - initial_body)
    pos_weight = offset * (1j * RAD2DEG / (distance * distance))
    return dot(ray, offset) > 0.0 and _update_pose(
        pose, pos_weight, 1.0, residual - SEEN_DIR_ERROR, residual + SEEN_DIR_ERROR, LANDMARK_DIR_SIGMA
    )


@kernel
def _apply_landmarks(me: SelfState, see: VisualSensor, frame_sign: int, quantize_step: float) -> bool:
    """Apply the first line and all landmarks of `see`. Return False at the first outlier."""
    if see.line_count > 0:
        line = see.lines[0]
        face_angle = (90.0 if line.index < 2 else 0.0) - line.dir  # modulo 180 degrees
        residual = normalize_angle(2.0 * (face_angle - me.pose.body - me.neck)) / 2.0
        if not _update_pose(me.pose, 0j, 1.0, residual - SEEN_DIR_ERROR, residual + SEEN_DIR_ERROR, LANDMARK_DIR_SIGMA):
            return False
    initial_body, me.face_vector = me.pose.body, from_polar(1.0, me.pose.body + me.neck)
    for i in range(see.landmark_count):
        if not _apply_landmark(me, see.landmarks[i], frame_sign, quantize_step, initial_body):
            return False
    return True


@kernel
def _estimate_initial_pose(me: SelfState, see: VisualSensor, frame_sign: int) -> None:
    """Set the pose from the nearest landmark and the landmark farthest from that one."""
    near, far = see.landmarks[0], see.landmarks[1]
    for seen in see.landmarks[: see.landmark_count]:
        if seen.dist < near.dist:
            near = seen
    for seen in see.landmarks[: see.landmark_count]:
        if norm2(LANDMARKS[seen.index] - LANDMARKS[near.index]) > norm2(LANDMARKS[far.index] - LANDMARKS[near.index]):
            far = seen
    seen_offset = from_polar(far.dist, far.dir) - from_polar(near.dist, near.dir)
    face_angle = get_angle((LANDMARKS[far.index] - LANDMARKS[near.index]) * frame_sign) - get_angle(seen_offset)
    me.pose.pos = LANDMARKS[near.index] * frame_sign - from_polar(near.dist, face_angle + near.dir)
    me.pose.body = normalize_angle(face_angle - me.neck)


@kernel
def localise_self(me: SelfState, params: ServerParams, see: VisualSensor, frame_sign: int) -> None:
    """Correct `me.pose` from `see`. `frame_sign` converts the server frame to the team frame."""
    pose = me.pose
    previous_body = pose.body
    if (
        not (pose.is_valid and _apply_landmarks(me, see, frame_sign, params.quantize_step_l))
        and see.landmark_count >= 2
    ):
        _estimate_initial_pose(me, see, frame_sign)  # the agent has just connected, or the referee has moved it
        for pos_sigma in RELOCALISATION_POS_SIGMAS:
            _reset_pose(pose, pose.pos, pose.body, pos_sigma, RELOCALISATION_BODY_SIGMA_RATE * pos_sigma)
            pose.is_valid = _apply_landmarks(me, see, frame_sign, params.quantize_step_l)
    me.vel *= from_polar(1.0, pose.body - previous_body)
    me.face_vector = from_polar(1.0, pose.body + me.neck)
