"""Serialisation of `sense_body` and `see`, from the records that an in-process agent receives plus what those omit.

Each `_write_` kernel writes into `out` at `offset`, and returns the offset after its output.
"""

import math
from collections.abc import Iterable

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Bytes, Record
from soccerteam.game.geometry import from_polar, get_angle, norm, norm2, normalize_angle
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.game.senses import LANDMARK_NAMES, LANDMARKS, LINE_NAMES, quantize_linear
from soccerteam.protocol.ascii_io import write_literal
from soccerteam.protocol.command import write_view_width
from soccerteam.protocol.decimals import write_real
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.protocol.messages import PROTOCOL_VERSION
from soccerteam.protocol.parameters import MAX_OBSERVATION_LENGTH
from soccerteam.protocol.percept import UNKNOWN, BodySensor, SeenObject, VisualSensor
from soccerteam.simulator.auxiliary_actions import get_pointto_ban_cycles, get_pointto_target
from soccerteam.simulator.sensors import (
    UNUM_FAR_LENGTH,
    UNUM_TOO_FAR_LENGTH,
    advance_see_timer,
    compute_seen_changes,
    compute_seen_distance,
    draw_detail_visibility,
    fill_sense_body,
    fill_sight,
)
from soccerteam.simulator.server.versions import (
    ALL_COUNTERS_VERSION,
    ARM_AND_TACKLE_VERSION,
    BODY_DIRECTION_VERSION,
    COLLISION_VERSION,
    FOCUS_VERSION,
    FOUL_VERSION,
    KICK_FLAG_VERSION,
    NECK_VERSION,
    OUTER_FLAGS_VERSION,
    ROUNDED_ANGLES_VERSION,
    SEEN_OBJECTS_VERSION,
    SHORT_NAMES_VERSION,
    SPEED_DIRECTION_VERSION,
    STAMINA_CAPACITY_VERSION,
)
from soccerteam.simulator.state import PlayerState, SimulatorState, draw_normal, is_playing


def encode_names(names: Iterable[str]) -> Bytes:
    """Return a table with one NUL-terminated row for each of `names`."""
    return np.array([[f"{name}\0".encode()] for name in names]).view(np.uint8)


def _encode_prefixes(short_names: Iterable[str]) -> Bytes:
    """Return two rows for each of `short_names`: the start of its entry in `see`, with the long and the short name."""
    long_words = {"f": "flag", "g": "goal", "l": "line", "F": "Flag", "G": "Goal"}
    return encode_names(f" (({word}{name[1:]})" for name in short_names for word in (long_words[name[0]], name[0]))


MAX_MESSAGE_BYTES = 8192  # above the maximum length of either message
LANDMARK_PREFIXES = _encode_prefixes(LANDMARK_NAMES)
CLOSE_LANDMARK_PREFIXES = _encode_prefixes(name[0].upper() for name in LANDMARK_NAMES)  # outside the view cone
LINE_PREFIXES = _encode_prefixes(f"l {name}" for name in LINE_NAMES)
IS_OUTER_FLAG = np.array([name[-1].isdigit() for name in LANDMARK_NAMES])


class SensorReport(Record):
    """One player's sensor values and message lengths. A length is in bytes, and 0 if no message is due."""

    version: int = PROTOCOL_VERSION
    body: BodySensor
    sight: VisualSensor
    body_length: int
    sight_length: int


@kernel
def write_sense_body_messages(states: Array[SimulatorState], reports: Array[SensorReport], buffers: Bytes) -> None:
    """Write each player's `sense_body` into its row of `buffers`, and the length into `reports`."""
    for index in range(PLAYER_COUNT):
        player, report = states[0].players[index], reports[index]
        fill_sense_body(player, report.body)
        report.body_length = _write_sense_body(buffers[index], states[0], player, report.body, report.version)


@kernel
def write_see_messages(
    states: Array[SimulatorState], synchronised: bool, team_names: Bytes, reports: Array[SensorReport], buffers: Bytes
) -> None:
    """Write `see` into `buffers` for each player whose sensor matches `synchronised` and is due.

    `team_names` holds the two names as the left team sees them, then as the right team does. The lengths go into
    `reports`.
    """
    state = states[0]
    for index in range(PLAYER_COUNT):
        player, report, out = state.players[index], reports[index], buffers[index]
        report.sight_length = 0
        if is_playing(player) and player.eyes.is_asynchronous != synchronised and advance_see_timer(player):
            seen_mask, offset = fill_sight(state, index, report.sight), _write_integer(out, 0, b"(see", state.time)
            if report.version < ROUNDED_ANGLES_VERSION:
                _truncate_directions(state, player, report.sight, seen_mask)
            if report.version >= SEEN_OBJECTS_VERSION:
                offset = _write_landmarks(out, offset, state, player, report)
                offset = _write_ball(out, offset, player, report)
                offset = _write_players(
                    out, offset, state, player, report, seen_mask, team_names[index // TEAM_SIZE * 2 :]
                )
                offset = _write_lines(out, offset, player, report)
            report.sight_length = write_literal(out, offset, b")\0")


@kernel
def _truncate_directions(state: SimulatorState, observer: PlayerState, sight: VisualSensor, seen_mask: int) -> None:
    """Replace each rounded direction in `sight` by the truncated one."""
    pos, face, seen_count = observer.motion.pos, observer.body + observer.neck, 0
    for landmark in sight.landmarks[: sight.landmark_count]:
        landmark.dir = _truncate_angle(get_angle(LANDMARKS[landmark.index] - pos) - face)
    sight.ball.dir = _truncate_angle(get_angle(state.ball.pos - pos) - face)
    for index in range(PLAYER_COUNT):
        if seen_mask >> index & 1:
            other, seen, seen_count = state.players[index], sight.players[seen_count], seen_count + 1
            seen.dir = _truncate_angle(get_angle(other.motion.pos - pos) - face)
            seen.body, seen.head = _truncate_angle(other.body - face), _truncate_angle(other.body + other.neck - face)
    for line in sight.lines[: sight.line_count]:  # a line's own angle is an integer, so only `face` was rounded
        line.dir = _truncate_angle(line.dir + quantize_linear(face, 1.0) - face)


@kernel
def _truncate_angle(angle: float) -> float:
    return float(math.trunc(normalize_angle(angle)))


@kernel
def _write_integer(out: Bytes, offset: int, prefix: bytes, value: float) -> int:
    """Write `prefix` and the integer `value`, never as -0."""
    return write_real(out, write_literal(out, offset, prefix), value + 0.0)


@kernel
def _write_name(out: Bytes, offset: int, name: Bytes) -> int:
    for byte in name:
        if byte == 0:
            break
        out[offset], offset = byte, offset + 1
    return offset


@kernel
def _write_prefix(out: Bytes, offset: int, prefixes: Bytes, index: int, version: int) -> int:
    """Write the entry `index` of `prefixes`, a table from `_encode_prefixes`, for protocol `version`."""
    return _write_name(out, offset, prefixes[2 * index + (version >= SHORT_NAMES_VERSION)])


@kernel
def _write_sense_body(out: Bytes, state: SimulatorState, player: PlayerState, body: BodySensor, version: int) -> int:
    """Each field is written without its closing parenthesis, which the prefix of the next one supplies."""
    offset = _write_integer(out, 0, b"(sense_body", state.time)
    offset = write_view_width(
        out,
        write_literal(out, offset, b" (view_mode low " if player.eyes.is_low_quality else b" (view_mode high "),
        body.view_width,
    )
    offset = write_real(out, write_real(out, write_literal(out, offset, b") (stamina"), body.stamina), body.effort)
    if version >= STAMINA_CAPACITY_VERSION:
        offset = write_real(out, offset, body.capacity)
    offset = write_real(out, write_literal(out, offset, b") (speed"), body.speed)
    counters = body.counters
    for prefix, value, min_version in (
        (b"", int(body.speed_dir), SPEED_DIRECTION_VERSION),
        (b") (head_angle", int(body.neck), NECK_VERSION),
        (b") (kick", counters.kick, 0),
        (b") (dash", counters.dash, 0),
        (b") (turn", counters.turn, 0),
        (b") (say", counters.say, 0),
        (b") (turn_neck", counters.turn_neck, NECK_VERSION),
        (b") (catch", counters.catch, ALL_COUNTERS_VERSION),
        (b") (move", counters.move, ALL_COUNTERS_VERSION),
        (b") (change_view", counters.change_view, ALL_COUNTERS_VERSION),
        (b") (change_focus", counters.change_focus, FOCUS_VERSION),
    ):
        if version >= min_version:
            offset = _write_integer(out, offset, prefix, value)
    if version >= ARM_AND_TACKLE_VERSION:
        offset = _write_tackle_collision_foul(out, _write_arm_and_attention(out, offset, state, player), body, version)
    if version >= FOCUS_VERSION:
        offset = write_real(
            out, write_real(out, write_literal(out, offset, b") (focus_point"), body.focus_dist), body.focus_dir
        )
    return write_literal(out, offset, b"))\0")


@kernel
def _write_arm_and_attention(out: Bytes, offset: int, state: SimulatorState, player: PlayerState) -> int:
    target = get_pointto_target(player)
    offset = _write_integer(
        out,
        _write_integer(out, offset, b") (arm (movable", get_pointto_ban_cycles(state, player)),
        b") (expires",
        player.pointed_cycles,
    )
    offset = write_real(out, write_literal(out, offset, b") (target"), quantize_linear(norm(target), 0.1))
    offset = _write_integer(out, offset, b"", math.trunc(quantize_linear(get_angle(target), 0.1)))
    offset = write_literal(
        out, _write_integer(out, offset, b") (count", player.counters.pointto), b")) (focus (target "
    )
    if player.attention == NO_PLAYER:
        offset = write_literal(out, offset, b"none")
    else:
        offset = _write_integer(
            out, offset, b"l" if player.attention < TEAM_SIZE else b"r", player.attention % TEAM_SIZE + 1
        )
    return _write_integer(out, offset, b") (count", player.counters.attentionto)


@kernel
def _write_tackle_collision_foul(out: Bytes, offset: int, body: BodySensor, version: int) -> int:
    offset = _write_integer(
        out, _write_integer(out, offset, b")) (tackle (expires", body.tackle_expires), b") (count", body.counters.tackle
    )
    offset = write_literal(out, offset, b")")
    if version >= COLLISION_VERSION:
        has_collided = body.collided_with_ball or body.collided_with_player or body.collided_with_post
        offset = write_literal(out, offset, b") (collision" if has_collided else b") (collision none")
        for hit, label in (
            (body.collided_with_ball, b" (ball)"),
            (body.collided_with_player, b" (player)"),
            (body.collided_with_post, b" (post)"),
        ):
            offset = write_literal(out, offset, label) if hit else offset
    if version >= FOUL_VERSION:
        offset = _write_integer(out, offset, b") (foul (charged", body.foul_expires)
        offset = write_literal(out, offset, b") (card yellow)" if body.has_yellow_card else b") (card none)")
    return offset


@kernel
def _write_polar_position(out: Bytes, offset: int, observer: PlayerState, distance: float, direction: float) -> int:
    return _write_integer(
        out, offset if observer.eyes.is_low_quality else write_real(out, offset, distance), b"", direction
    )


@kernel
def _write_motion(out: Bytes, offset: int, observer: PlayerState, seen: SeenObject) -> int:
    offset = _write_polar_position(out, offset, observer, seen.dist, seen.dir)
    if seen.has_velocity and not observer.eyes.is_low_quality:
        offset = write_real(out, write_real(out, offset, seen.dist_change), seen.dir_change)
    return offset


@kernel
def _write_landmarks(
    out: Bytes, offset: int, state: SimulatorState, observer: PlayerState, report: SensorReport
) -> int:
    """Write the landmarks of `report`, plus what it omits: change rates, and near landmarks outside the view cone."""
    sight, version, written_count = report.sight, report.version, 0
    for landmark_index in range(len(LANDMARKS)):
        if version < OUTER_FLAGS_VERSION and IS_OUTER_FLAG[landmark_index]:
            break  # all remaining landmarks are outer flags
        to_landmark = LANDMARKS[landmark_index] - observer.motion.pos
        if written_count < sight.landmark_count and sight.landmarks[written_count].index == landmark_index:
            landmark, written_count = sight.landmarks[written_count], written_count + 1
            offset = _write_polar_position(
                out,
                _write_prefix(out, offset, LANDMARK_PREFIXES, landmark_index, version),
                observer,
                landmark.dist,
                landmark.dir,
            )
            if not observer.eyes.is_low_quality and draw_detail_visibility(
                state, landmark.dist, UNUM_FAR_LENGTH, UNUM_TOO_FAR_LENGTH
            ):
                dist_change, dir_change = compute_seen_changes(observer, to_landmark, 0j, landmark.dist)
                offset = write_real(out, write_real(out, offset, dist_change), dir_change)
            offset = write_literal(out, offset, b")")
        elif norm2(to_landmark) <= state.game.params.visible_distance**2:
            relative_pos = to_landmark * from_polar(1.0, -observer.body - observer.neck)
            distance = compute_seen_distance(state, observer, relative_pos, True)
            angle = get_angle(relative_pos)
            direction = quantize_linear(angle, 1.0) if version >= ROUNDED_ANGLES_VERSION else _truncate_angle(angle)
            offset = _write_prefix(out, offset, CLOSE_LANDMARK_PREFIXES, landmark_index, version)
            offset = write_literal(out, _write_polar_position(out, offset, observer, distance, direction), b")")
    return offset


@kernel
def _write_ball(out: Bytes, offset: int, observer: PlayerState, report: SensorReport) -> int:
    if not report.sight.ball_seen:
        return offset
    offset = write_literal(out, offset, b" ((b" if report.sight.ball.in_view_cone else b" ((B")
    offset = write_literal(out, offset, b")" if report.version >= SHORT_NAMES_VERSION else b"all)")
    return write_literal(out, _write_motion(out, offset, observer, report.sight.ball), b")")


@kernel
def _write_lines(out: Bytes, offset: int, observer: PlayerState, report: SensorReport) -> int:
    for line in report.sight.lines[: report.sight.line_count]:
        offset = _write_prefix(out, offset, LINE_PREFIXES, line.index, report.version)
        offset = write_literal(out, _write_polar_position(out, offset, observer, line.dist, line.dir), b")")
    return offset


@kernel
def _write_players(
    out: Bytes,
    offset: int,
    state: SimulatorState,
    observer: PlayerState,
    report: SensorReport,
    seen_mask: int,
    team_names: Bytes,
) -> int:
    written_count = 0
    for index in range(PLAYER_COUNT):
        if seen_mask >> index & 1:
            seen, written_count = report.sight.players[written_count], written_count + 1
            offset = _write_player_name(out, offset, seen, team_names[index // TEAM_SIZE], report.version)
            offset = _write_motion(out, offset, observer, seen)
            if seen.team != UNKNOWN and not observer.eyes.is_low_quality:
                offset = _write_pose(out, offset, state, observer, state.players[index], seen, report.version)
            offset = write_literal(out, offset, b")")
    return offset


@kernel
def _write_player_name(out: Bytes, offset: int, seen: SeenObject, team_name: Bytes, version: int) -> int:
    is_short = version >= SHORT_NAMES_VERSION
    offset = write_literal(out, offset, b" ((p" if seen.in_view_cone else b" ((P")
    offset = offset if is_short else write_literal(out, offset, b"layer")
    if seen.team != UNKNOWN:
        offset = _write_name(out, write_literal(out, offset, b' "' if is_short else b" "), team_name)
        offset = write_literal(out, offset, b'"') if is_short else offset
    offset = _write_integer(out, offset, b"", seen.unum) if seen.has_velocity else offset
    return write_literal(out, offset, b" goalie)" if seen.goalie and is_short else b")")


@kernel
def _write_pose(
    out: Bytes,
    offset: int,
    state: SimulatorState,
    observer: PlayerState,
    other: PlayerState,
    seen: SeenObject,
    version: int,
) -> int:
    if seen.has_velocity and version >= BODY_DIRECTION_VERSION:
        offset = _write_integer(out, offset, b"", seen.body)
    if seen.has_velocity and version >= NECK_VERSION:
        offset = _write_integer(out, offset, b"", seen.head)
    if version < ARM_AND_TACKLE_VERSION:
        return offset
    if other.pointed_cycles > 0:
        deviation = 1.25 + 178.75 * (norm(other.motion.pos - observer.motion.pos) / MAX_OBSERVATION_LENGTH) ** 4
        arm = get_angle(other.pointed_at - other.motion.pos) + deviation * draw_normal(state)
        offset = _write_integer(
            out, offset, b"", quantize_linear(normalize_angle(arm - observer.body - observer.neck), 1.0)
        )
    has_kick_flag = seen.kicked and version >= KICK_FLAG_VERSION
    return write_literal(out, offset, b" t" if seen.tackling else b" k" if has_kick_flag else b"")
