"""The records of binary game logs, versions 1 to 3: rcssserver's C structs, big-endian and naturally aligned."""

from enum import IntEnum

import numpy as np

from soccerteam.game.pitch import PLAYER_COUNT

INT16, UINT16, INT32 = ">i2", ">u2", ">i4"
SHORT_SCALE, LONG_SCALE = 16.0, 65536.0  # the fixed-point factors of a real in 16 and in 32 bits


class RecordType(IntEnum):
    """The 16-bit tag that precedes each record."""

    EMPTY = 0
    SHOW = 1
    MESSAGE = 2
    DRAWING = 3
    BLANK = 4
    PLAY_MODE = 5
    TEAMS = 6
    PLAYER_TYPE = 7
    SERVER_PARAM = 8
    PLAYER_PARAM = 9


def _define_struct(**fields: object) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


TEAM = _define_struct(name="S16", goals=INT16)
# Versions 1 and 2. `body` is in degrees.
SHORT_OBJECT = _define_struct(status=UINT16, side=INT16, unum=INT16, body=INT16, x=INT16, y=INT16)
SHORT_SHOW = _define_struct(
    mode_id="u1", teams=(TEAM, 2), ball=SHORT_OBJECT, players=(SHORT_OBJECT, PLAYER_COUNT), time=UINT16
)
# Version 3. Angles are in radians.
COUNTER_NAMES = ("kick", "dash", "turn", "say", "turn_neck", "catch", "move", "change_view")
LONG_PLAYER = _define_struct(
    status=UINT16,
    kind=INT16,
    **dict.fromkeys(("x", "y", "vx", "vy", "body", "neck", "view_angle"), INT32),
    view_quality=INT16,
    **dict.fromkeys(("stamina", "effort", "recovery"), INT32),
    **dict.fromkeys(COUNTER_NAMES, UINT16),
)
LONG_SHOW = _define_struct(
    ball=_define_struct(x=INT32, y=INT32, vx=INT32, vy=INT32), players=(LONG_PLAYER, PLAYER_COUNT), time=UINT16
)
PLAYER_TYPE_FIELDS = (
    "player_speed_max", "stamina_inc_max", "player_decay", "inertia_moment", "dash_power_rate", "player_size",
    "kickable_margin", "kick_rand", "extra_stamina", "effort_max", "effort_min",
)  # fmt: skip
# Older servers write 0 for these.
OPTIONAL_PLAYER_TYPE_FIELDS = ("kick_power_rate", "foul_detect_probability", "catchable_area_l_stretch")
PLAYER_TYPE = _define_struct(
    id=INT16, **dict.fromkeys(PLAYER_TYPE_FIELDS + OPTIONAL_PLAYER_TYPE_FIELDS, INT32), spare=(INT32, 7)
)

# The byte offsets of the server parameters that `ServerParams` has.
REAL_PARAMETER_OFFSETS = {
    "goal_width": 0, "player_rand": 16, "player_accel_max": 28, "stamina_max": 32, "recover_dec_thr": 44,
    "recover_min": 48, "recover_dec": 52, "effort_dec_thr": 60, "effort_dec": 68, "effort_inc_thr": 72,
    "effort_inc": 76, "ball_size": 104, "ball_decay": 108, "ball_rand": 112, "ball_speed_max": 120,
    "ball_accel_max": 124, "maxpower": 148, "maxmoment": 156, "maxneckang": 172, "visible_distance": 184,
    "catchable_area_l": 208, "catchable_area_w": 212, "catch_probability": 216, "ckick_margin": 224,
    "offside_active_area_size": 228, "offside_kick_margin": 284, "audio_cut_dist": 288, "quantize_step": 292,
    "quantize_step_l": 296,
}  # fmt: skip
INTEGER_PARAMETER_OFFSETS = {
    "goalie_max_moves": 220, "clang_win_size": 240, "clang_mess_delay": 250, "half_time": 254, "simulator_step": 256,
    "catch_ban_cycle": 274, "use_offside": 278, "forbid_kick_off_offside": 280, "drop_ball_time": 384,
    "synch_mode": 386, "point_to_ban": 392, "point_to_duration": 394,
}  # fmt: skip

# The bytes that follow a tag. In versions 2 and 3, a message's text follows its board and length.
VERSION_1_BODY_BYTES = 2050
_COMMON_BODY_BYTES: dict[int, int] = {
    RecordType.EMPTY: 0,
    RecordType.MESSAGE: 4,
    RecordType.DRAWING: 74,
    RecordType.BLANK: 0,
}
BODY_BYTES: dict[int, dict[int, int]] = {
    1: dict.fromkeys(range(RecordType.BLANK + 1), VERSION_1_BODY_BYTES),
    2: {**_COMMON_BODY_BYTES, RecordType.SHOW: SHORT_SHOW.itemsize},
    3: {
        **_COMMON_BODY_BYTES,
        RecordType.SHOW: LONG_SHOW.itemsize,
        RecordType.PLAY_MODE: 1,
        RecordType.TEAMS: 2 * TEAM.itemsize,
        RecordType.PLAYER_TYPE: PLAYER_TYPE.itemsize,
        RecordType.SERVER_PARAM: 396,
        RecordType.PLAYER_PARAM: 132,
    },
}
