"""A player's sensors after a step. They fill the same record that the protocol parser fills from UDP."""

import math

from cevop.jit import kernel
from soccerteam.game.geometry import RAD2DEG, from_polar, get_angle, norm, norm2, normalize_angle, ramp
from soccerteam.game.pitch import HALF_LENGTH, HALF_WIDTH, PLAYER_COUNT, TEAM_SIZE
from soccerteam.game.senses import LANDMARKS, quantize_distance, quantize_linear
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.protocol.parameters import MAX_OBSERVATION_LENGTH
from soccerteam.protocol.percept import (
    OURS,
    THEIRS,
    UNKNOWN,
    BodySensor,
    Percept,
    SeenObject,
    VisualSensor,
    begin_cycle,
)
from soccerteam.simulator.state import (
    MovableObject,
    PlayerState,
    SimulatorState,
    draw_normal,
    draw_uniform,
    get_first_index,
    get_player_half_view_angle,
    get_player_side,
    is_playing,
)

# Metres. Between these distances the probability of seeing the unum and other details falls from 1 to 0.
UNUM_FAR_LENGTH, UNUM_TOO_FAR_LENGTH = 20.0, 40.0
TEAM_FAR_LENGTH, TEAM_TOO_FAR_LENGTH = 40.0, 60.0  # likewise for the team name, below protocol version 18
# For `gaussian_see`: the standard deviation per metre of distance from the observer and from the focus point.
NOISE_RATE, LANDMARK_NOISE_RATE = 0.0125, 0.00125
LINE_NORMALS = (180.0, 0.0, -90.0, 90.0)  # degrees, outwards, in the order of LINE_NAMES


@kernel
def fill_percept(state: SimulatorState, index: int, percept: Percept) -> None:
    """Fill `percept` for the player at `index`, except for referee messages, which are the same for all players."""
    player = state.players[index]
    begin_cycle(percept, state.time)
    fill_sense_body(player, percept.body)
    speaker = select_speaker(state, index, get_player_side(index))
    if speaker != NO_PLAYER:
        percept.speaker, percept.speech = speaker % TEAM_SIZE + 1, state.players[speaker].spoke
    if advance_see_timer(player):
        fill_sight(state, index, percept.sight)


@kernel
def advance_see_timer(player: PlayerState) -> bool:
    """Advance the timer of `player` by a cycle (37.5 ms if asynchronous), and return whether a `see` is due."""
    interval = (
        1 << (player.view_width - player.eyes.is_low_quality) if player.eyes.is_asynchronous else player.view_width
    )
    player.since_sight = player.since_sight + 1 if player.since_sight + 1 < interval else 0
    return player.since_sight == 0


@kernel
def fill_sense_body(player: PlayerState, body: BodySensor) -> None:
    """Fill `body` with the quantised `sense_body` values of `player`."""
    body.view_width, body.counters = player.view_width, player.counters
    body.stamina, body.effort, body.capacity = player.stamina, player.effort, player.capacity
    body.speed, body.neck = quantize_linear(norm(player.motion.vel), 0.01), math.trunc(player.neck)
    vel_angle = get_angle(player.motion.vel) if player.motion.vel != 0j else 0.0  # a collision leaves a negative zero
    body.speed_dir = math.trunc(normalize_angle(vel_angle - player.body - player.neck))
    body.tackle_expires = player.tackle_cycles
    body.foul_expires = player.foul_cycles
    body.has_yellow_card = player.cards > 0
    body.collided_with_ball = player.shown & PlayerStatus.BALL_CONTACT.value != 0
    body.collided_with_player = player.shown & PlayerStatus.PLAYER_CONTACT.value != 0
    body.collided_with_post = player.shown & PlayerStatus.POST_CONTACT.value != 0
    body.focus_dist, body.focus_dir = player.focus_dist, player.focus_dir


@kernel
def select_speaker(state: SimulatorState, index: int, side: int) -> int:
    """Return the index of the one player of `side` whom the player at `index` hears, or NO_PLAYER.

    The attentionto target has priority; otherwise the choice among the audible speakers is uniform.
    """
    listener, heard, count = state.players[index], NO_PLAYER, 0
    for i in range(get_first_index(side), get_first_index(side) + TEAM_SIZE):
        if listener.earshot >> i & 1:
            if i == listener.attention:
                return i
            count += 1
            heard = i if count == 1 or draw_uniform(state) * count < 1.0 else heard
    return heard


@kernel
def compute_seen_distance(
    state: SimulatorState, player: PlayerState, relative_pos: complex, is_landmark: bool
) -> float:
    """Return the noisy distance, in metres, of `relative_pos` in the face frame of `player`.

    Half of the error depends on the distance from the focus point.
    """
    distance, focus_distance = norm(relative_pos), norm(relative_pos - player.focus)
    if player.eyes.is_gaussian:
        deviation = (LANDMARK_NOISE_RATE if is_landmark else NOISE_RATE) * (distance + focus_distance)
        return max(0.0, distance + deviation * draw_normal(state))
    step = state.game.params.quantize_step_l if is_landmark else state.game.params.quantize_step
    error = quantize_distance(distance, step) - distance
    if focus_distance != distance:
        error = 0.5 * (error + quantize_distance(focus_distance, step) - focus_distance)
    return quantize_linear(max(0.0, distance + error), 0.1)


@kernel
def draw_detail_visibility(state: SimulatorState, distance: float, near: float, far: float) -> bool:
    """Return True with a probability that falls linearly from 1 at `distance` = `near` to 0 at `far`."""
    return distance <= near or (distance < far and draw_uniform(state) >= ramp(distance, near, far))


@kernel
def compute_seen_changes(
    player: PlayerState, offset: complex, vel: complex, seen_distance: float
) -> tuple[float, float]:
    """Return the quantised (dist_change, dir_change) of an object, in metres and degrees per cycle.

    Its `offset` from `player` and its `vel` are in the server's frame.
    """
    change = (vel - player.motion.vel) * offset.conjugate() * (1.0 / max(norm2(offset), 1e-20))
    dist_change = (
        quantize_linear(seen_distance * change.real, 0.01)
        if player.eyes.is_gaussian
        else seen_distance * quantize_linear(change.real, 0.02)
    )
    return dist_change, quantize_linear(change.imag * RAD2DEG, 0.1)


@kernel
def fill_sight(state: SimulatorState, index: int, sight: VisualSensor) -> int:
    """Fill `sight` for the player at `index`, and return the mask of the players in it."""
    player, seen_mask = state.players[index], 0
    face_rotation = from_polar(1.0, -player.body - player.neck)
    half_angle = get_player_half_view_angle(player)
    cos_half_angle = math.cos(half_angle / RAD2DEG) if half_angle <= 180.0 else -2.0  # -2: every direction is visible
    player.focus = 0j if player.eyes.is_legacy else from_polar(player.focus_dist, player.focus_dir)
    sight.is_current, sight.landmark_count, sight.player_count = True, 0, 0
    for landmark_index in range(len(LANDMARKS)):
        relative_pos = (LANDMARKS[landmark_index] - player.motion.pos) * face_rotation
        if (relative_pos.real > 0.0 or half_angle > 90.0) and _is_in_view_cone(
            relative_pos, norm(relative_pos), cos_half_angle
        ):
            landmark = sight.landmarks[sight.landmark_count]
            landmark.index = landmark_index
            landmark.dir = quantize_linear(get_angle(relative_pos), 1.0)
            landmark.dist = compute_seen_distance(state, player, relative_pos, True)
            sight.landmark_count += 1
    sight.ball_seen = _observe_object(state, player, state.ball, face_rotation, cos_half_angle, sight.ball)
    for i in range(PLAYER_COUNT):
        other, seen = state.players[i], sight.players[sight.player_count]
        if (
            i != index
            and is_playing(other)
            and _observe_object(state, player, other.motion, face_rotation, cos_half_angle, seen)
        ):
            _identify_player(state, index, i, seen)
            sight.player_count, seen_mask = sight.player_count + 1, seen_mask | 1 << i
    _observe_lines(state, player, sight)
    return seen_mask


@kernel
def _is_in_view_cone(relative_pos: complex, distance: float, cos_half_angle: float) -> bool:
    """Return whether `relative_pos`, in the face frame and of length `distance`, is visible in the view cone."""
    return relative_pos.real > cos_half_angle * distance and distance < MAX_OBSERVATION_LENGTH


@kernel
def _observe_object(
    state: SimulatorState,
    player: PlayerState,
    target: MovableObject,
    face_rotation: complex,
    cos_half_angle: float,
    seen: SeenObject,
) -> bool:
    """Fill `seen` for `target`. Return False if it is outside both the view cone and `visible_distance`."""
    offset = target.pos - player.motion.pos
    relative_pos, distance = offset * face_rotation, norm(offset)
    in_cone = _is_in_view_cone(relative_pos, distance, cos_half_angle)
    if not in_cone and distance > state.game.params.visible_distance:
        return False
    seen.in_view_cone = in_cone
    seen.dir = quantize_linear(get_angle(relative_pos), 1.0)
    seen.dist = compute_seen_distance(state, player, relative_pos, False)
    seen.has_velocity = in_cone and draw_detail_visibility(state, seen.dist, UNUM_FAR_LENGTH, UNUM_TOO_FAR_LENGTH)
    seen.dist_change = seen.dir_change = seen.body = seen.head = 0.0
    if seen.has_velocity:
        seen.dist_change, seen.dir_change = compute_seen_changes(player, offset, target.vel, seen.dist)
    return True


@kernel
def _identify_player(state: SimulatorState, observer_index: int, index: int, seen: SeenObject) -> None:
    other, observer = state.players[index], state.players[observer_index]
    is_team_known = seen.in_view_cone and (
        not observer.eyes.is_legacy or draw_detail_visibility(state, seen.dist, TEAM_FAR_LENGTH, TEAM_TOO_FAR_LENGTH)
    )
    seen.team = (
        UNKNOWN if not is_team_known else OURS if get_player_side(index) == get_player_side(observer_index) else THEIRS
    )
    seen.unum, seen.goalie = index % TEAM_SIZE + 1 if seen.has_velocity else 0, seen.has_velocity and other.goalie
    seen.tackling = is_team_known and other.tackle_cycles > 0
    seen.kicked = is_team_known and other.kick_cycles >= 0 and not seen.tackling
    if seen.has_velocity:
        seen.body = quantize_linear(normalize_angle(other.body - observer.body - observer.neck), 1.0)
        seen.head = quantize_linear(normalize_angle(other.body + other.neck - observer.body - observer.neck), 1.0)


@kernel
def _observe_lines(state: SimulatorState, player: PlayerState, sight: VisualSensor) -> None:
    """Add to `sight` the pitch lines that the ray in the face direction of `player` crosses."""
    sight.line_count = 0
    face = player.body + player.neck
    ray = from_polar(1.0, face)
    for line_index, outward in enumerate((-1.0 + 0j, 1.0 + 0j, -1j, 1j)):
        line_distance, half_extent = (HALF_LENGTH, HALF_WIDTH) if line_index < 2 else (HALF_WIDTH, HALF_LENGTH)
        # with the line ahead, along x
        pos = player.motion.pos * outward.conjugate()
        local_ray = ray * outward.conjugate()
        distance = (line_distance - pos.real) / local_ray.real
        ahead = local_ray.real < 0.0 if pos.real > line_distance else local_ray.real > 0.0
        if ahead and distance < 1e6 and abs(pos.imag + local_ray.imag * distance) <= half_extent:
            angle = normalize_angle(LINE_NORMALS[line_index] + (180.0 if pos.real > line_distance else 0.0) - face)
            line = sight.lines[sight.line_count]
            line.index, line.dir = line_index, quantize_linear(angle - 90.0 if angle > 0.0 else angle + 90.0, 1.0)
            line.dist = quantize_linear(quantize_distance(distance, state.game.params.quantize_step_l), 0.1)
            sight.line_count += 1
