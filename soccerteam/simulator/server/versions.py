"""The protocol versions that rcssserver 19 accepts, and the first version that has each feature."""

from soccerteam.protocol.messages import PROTOCOL_VERSION

CLIENT_VERSIONS, COACH_VERSIONS = range(1, PROTOCOL_VERSION + 1), range(5, PROTOCOL_VERSION + 1)
MONITOR_VERSIONS = range(3, 6)
DEFAULT_CLIENT_VERSION, DEFAULT_COACH_VERSION = 3, 5  # for an init without a version

SEEN_OBJECTS_VERSION = 3  # before it, `see` is empty
OUTER_FLAGS_VERSION = 4  # the flags outside the pitch
BODY_DIRECTION_VERSION = 4  # of a seen player
NECK_VERSION = 5  # in `sense_body` and `see`
FULLSTATE_VERSION = 5
SHORT_NAMES_VERSION = 6  # in a player's `see`: (p "Left" 1 goalie) instead of (player Left 1)
SPEED_DIRECTION_VERSION = 6
COACH_SIDE_VERSION = 6  # in the reply to an online coach's init
ROUNDED_ANGLES_VERSION = 7  # before it, angles are truncated
QUOTED_AUDIO_VERSION = 7  # also names the trainer `coach` instead of `referee`
SEE_GLOBAL_VERSION = 7  # with short names, for coaches and trainers
CLANG_VERSION = 7  # before it, an online coach says plain text
SUBSTITUTION_VERSION = 7
ALL_COUNTERS_VERSION = 7  # catch, move and change_view in `sense_body`
DEDICATED_PORT_VERSION = 8  # before it, the listening port accepts commands, and a datagram needs no NUL
QUEUED_AUDIO_VERSION = 8  # a player hears in the next cycle instead of at once
CLANG_REPORT_VERSION = 8  # an online coach receives the players' coach language versions
ARM_AND_TACKLE_VERSION = 8
NESTED_FULLSTATE_VERSION = 8  # ((p l 1 0) ...) instead of (l_1 ...)
COLLISION_VERSION = 12
TACKLE_DIRECTION_VERSION = 12  # before it, the argument of tackle is a power
STAMINA_CAPACITY_VERSION = 13
KICK_FLAG_VERSION = 13  # also adds flags to `fullstate` and `look`
FOUL_VERSION = 14
GOALIE_TYPE_VERSION = 14  # the goalie's player type in `fullstate`
GOALIE_CHANGE_VERSION = 16
FOCUS_VERSION = 18
SYNCH_SEE_VERSION = 18  # the synchronous visual sensor is the default
