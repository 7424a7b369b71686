"""Parses the per-cycle messages (sense_body, see, a teammate's hear) directly from the receive buffer."""

from enum import IntEnum

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Bytes
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.game.senses import LANDMARK_NAMES, LINE_NAMES, ViewWidth
from soccerteam.protocol.ascii_io import (
    CLOSE_PAREN,
    QUOTE,
    SPACE,
    is_number_start,
    peek_byte,
    read_integer,
    read_number,
    skip_past,
    starts_with,
)
from soccerteam.protocol.percept import (
    MAX_TEAM_NAME_LENGTH,
    OURS,
    THEIRS,
    UNKNOWN,
    BodySensor,
    CommandCounters,
    Percept,
    SeenLandmark,
    SeenObject,
    begin_cycle,
)
from soccerteam.protocol.say_encoding import encode_say_message


class MessageKind(IntEnum):
    """The result of `parse_sensor_message`."""

    NO_ACTION = 0  # a player's say message, or a truncated message: the caller does nothing
    SENSE_BODY = 1
    SEE = 2
    THINK = 3
    UNPARSED = 4  # the caller passes it to `messages.parse_s_expression`


NAME_TABLE_SIZE = 523  # a name as an integer, modulo this, is a perfect hash of the landmarks and lines
MAX_SENSE_BODY_DELAY = 10  # cycles; an older sense_body means that the stored time was wrong
BALL_TAG, NEAR_BALL_TAG, PLAYER_TAG, NEAR_PLAYER_TAG, FLAG_TAG, GOAL_TAG, LINE_TAG, KICKED_TAG, TACKLING_TAG = (
    b"bBpPfglkt"
)


def _build_name_table() -> Bytes:
    """Return a table from a name's hash to 1 + its index among the landmarks or the lines."""
    table = np.zeros(NAME_TABLE_SIZE, np.uint8)
    for names in (LANDMARK_NAMES, [f"l {name}" for name in LINE_NAMES]):
        for index, name in enumerate(names):
            table[int.from_bytes(name.encode()) % NAME_TABLE_SIZE] = index + 1
    return table


NAME_TABLE = _build_name_table()


@kernel
def parse_sensor_message(percepts: Array[Percept], buffer: Bytes, length: int) -> int:
    """Parse the datagram `buffer[:length]` into `percepts[0]`, and return its `MessageKind`."""
    percept, text = percepts[0], buffer[:length]
    if starts_with(text, 0, b"(think)"):
        return MessageKind.THINK
    if starts_with(text, 0, b"(see "):
        return MessageKind.SEE if _read_see(percept, text) else MessageKind.NO_ACTION
    if starts_with(text, 0, b"(sense_body "):
        return MessageKind.SENSE_BODY if _read_sense_body(percept, text) else MessageKind.NO_ACTION
    if starts_with(text, 0, b"(hear ") and _read_player_hear(percept, text):
        return MessageKind.NO_ACTION
    # agents ignore fullstate
    return MessageKind.NO_ACTION if starts_with(text, 0, b"(fullstate ") else MessageKind.UNPARSED


@kernel
def _read_player_hear(percept: Percept, text: Bytes) -> bool:
    """Return whether the `hear` message `text` is from a player. Only a teammate's message is stored."""
    offset = read_number(text, 0)[1] + 1
    if not is_number_start(text, offset):
        return starts_with(text, offset, b"self ")
    offset = read_number(text, offset)[1]
    if starts_with(text, offset, b" our "):
        speaker, offset = read_integer(text, offset)
        end = skip_past(text, offset + 2, b'"')
        if 1 <= speaker <= TEAM_SIZE and end <= len(text):
            percept.speaker, percept.speech = speaker, encode_say_message(text[offset + 2 : end - 1])
    return True


@kernel
def _read_sense_body(percept: Percept, text: Bytes) -> bool:
    focus_offset = skip_past(text, 0, b"(focus_point")
    if skip_past(text, focus_offset, b"))") > len(text):
        return False
    time, offset = read_integer(text, 0)
    elapsed = time - percept.time
    if -MAX_SENSE_BODY_DELAY <= elapsed < 0 or (
        elapsed == 0 and percept.announced.mode == Mode.PLAY_ON
    ):  # late, or a duplicate
        return False
    percept.cycle += max(0, elapsed - 1)  # cycles whose sense_body was lost
    begin_cycle(percept, time)
    body = percept.body
    offset = skip_past(text, offset + len(b" (view_mode "), b" ")
    body.view_width = (
        ViewWidth.NARROW
        if starts_with(text, offset, b"na")
        else ViewWidth.NORMAL
        if starts_with(text, offset, b"no")
        else ViewWidth.WIDE
    )
    body.stamina, offset = read_number(text, offset)
    body.effort, offset = read_number(text, offset)
    body.capacity, offset = read_number(text, offset)
    body.speed, offset = read_number(text, offset)
    body.speed_dir, offset = read_number(text, offset)
    body.neck, offset = read_number(text, offset)
    _read_tackle_collision_and_foul(body, text[:focus_offset], _read_counters(body.counters, text, offset))
    body.focus_dist, offset = read_number(text, focus_offset)
    body.focus_dir, offset = read_number(text, offset)
    return True


@kernel
def _read_counters(counters: CommandCounters, text: Bytes, offset: int) -> int:
    counters.kick, offset = read_integer(text, offset)
    counters.dash, offset = read_integer(text, offset)
    counters.turn, offset = read_integer(text, offset)
    counters.say, offset = read_integer(text, offset)
    counters.turn_neck, offset = read_integer(text, offset)
    counters.catch, offset = read_integer(text, offset)
    counters.move, offset = read_integer(text, offset)
    counters.change_view, offset = read_integer(text, offset)
    counters.change_focus, offset = read_integer(text, offset)
    counters.pointto, offset = read_integer(text, skip_past(text, offset, b"(count"))
    counters.attentionto, offset = read_integer(text, skip_past(text, offset, b"(count"))
    return offset


@kernel
def _read_tackle_collision_and_foul(body: BodySensor, text: Bytes, offset: int) -> None:
    body.tackle_expires, offset = read_integer(text, offset)
    body.counters.tackle, offset = read_integer(text, offset)
    body.collided_with_ball = skip_past(text, offset, b"(ball)") <= len(text)
    body.collided_with_player = skip_past(text, offset, b"(player)") <= len(text)
    body.collided_with_post = skip_past(text, offset, b"(post)") <= len(text)
    body.foul_expires, offset = read_integer(text, offset)
    body.has_yellow_card = skip_past(text, offset, b"yellow") <= len(text)


@kernel
def _read_see(percept: Percept, text: Bytes) -> bool:
    """Return whether `text` is for the current cycle. A truncated message gives its complete objects."""
    time, offset = read_integer(text, 0)
    if time != percept.time:  # late, or before its sense_body: it would be combined with the wrong pose
        return False
    visual = percept.sight
    visual.is_current, visual.ball_seen = True, False
    visual.landmark_count = visual.line_count = visual.player_count = 0
    while starts_with(text, offset, b" (("):
        name_end = skip_past(text, offset, b")")
        offset, start = skip_past(text, name_end, b")"), offset + 3
        if offset <= len(text):
            _read_object(percept, text[start:name_end], text[name_end:offset])
    return True


@kernel
def _read_object(percept: Percept, name: Bytes, values: Bytes) -> None:
    visual, tag = percept.sight, peek_byte(name, 0)
    if tag in (FLAG_TAG, GOAL_TAG) and visual.landmark_count < len(visual.landmarks):
        visual.landmark_count += _read_landmark(
            visual.landmarks[visual.landmark_count], name, values, len(visual.landmarks)
        )
    elif tag == LINE_TAG and visual.line_count < len(visual.lines):
        visual.line_count += _read_landmark(visual.lines[visual.line_count], name, values, len(visual.lines))
    elif tag in (BALL_TAG, NEAR_BALL_TAG):
        visual.ball_seen = True
        _read_seen_object(visual.ball, values, tag == BALL_TAG)
    elif tag in (PLAYER_TAG, NEAR_PLAYER_TAG) and visual.player_count < len(visual.players):
        player = visual.players[visual.player_count]
        visual.player_count += 1
        _read_seen_object(player, values, tag == PLAYER_TAG)
        _read_identity(player, name, percept.team_name)


@kernel
def _read_landmark(landmark: SeenLandmark, name: Bytes, values: Bytes, valid_count: int) -> bool:
    name_hash = 0
    for i in range(len(name) - 1):
        name_hash = (name_hash * 256 + peek_byte(name, i)) % NAME_TABLE_SIZE
    landmark.index = peek_byte(NAME_TABLE, name_hash) - 1
    landmark.dist, offset = read_number(values, 0)
    landmark.dir, offset = read_number(values, offset)
    return 0 <= landmark.index < valid_count and offset <= len(values)


@kernel
def _read_seen_object(seen: SeenObject, values: Bytes, in_view_cone: bool) -> None:
    seen.in_view_cone = in_view_cone
    seen.dist, offset = read_number(values, 0)
    seen.dir, offset = read_number(values, offset)
    seen.dist_change, offset = read_number(values, offset)  # or, if it is the last value, the pointing direction
    seen.dir_change, offset = read_number(values, offset)
    seen.has_velocity = offset <= len(values)
    if not seen.has_velocity:
        seen.dist_change = 0.0
    seen.body, offset = read_number(values, offset)
    seen.head, offset = read_number(values, offset)
    tag = peek_byte(values, max(0, len(values) - 2))
    seen.kicked, seen.tackling = tag == KICKED_TAG, tag == TACKLING_TAG


@kernel
def _read_identity(seen: SeenObject, name: Bytes, team_name: Array[int]) -> None:
    """Parse `name`, such as `p "Team" 1 goalie)`, into `seen`. Trailing parts are absent for distant players."""
    seen.team, seen.unum, seen.goalie = UNKNOWN, 0, False
    if peek_byte(name, 1) != SPACE:
        return
    prefix_length = 0
    while (
        prefix_length < MAX_TEAM_NAME_LENGTH
        and team_name[prefix_length] != 0
        and peek_byte(name, 3 + prefix_length) == team_name[prefix_length]
    ):
        prefix_length += 1
    seen.team = OURS if team_name[prefix_length] == 0 and peek_byte(name, 3 + prefix_length) == QUOTE else THEIRS
    unum, offset = read_integer(name, skip_past(name, 3, b'"'))
    if 1 <= unum <= TEAM_SIZE:
        seen.unum, seen.goalie = unum, peek_byte(name, offset) != CLOSE_PAREN
