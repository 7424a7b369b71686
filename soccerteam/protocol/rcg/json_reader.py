"""Reads JSON game logs: an array of entries, which the server writes one per line.

rcssserver 19 writes an entry as {"show": {...}}, and rcssserver 17 and 18 as {"type": "show", ...}.
"""

import operator
import re
from typing import Annotated, Literal

import msgspec

from soccerteam.core.records import as_numpy, get_field_names
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.protocol.percept import CommandCounters
from soccerteam.protocol.rcg.builder import GameLogBuilder, ScoreTuple

Real = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Unum = Annotated[int, msgspec.Meta(ge=1, le=TEAM_SIZE)]
MAX_JSON_VALUES = 50_000_000  # a match has about 4,500,000
END_OF_SHOW, END_OF_TYPED_SHOW = b"]}}", b"}]}"
TYPED_ENTRY_PATTERN = re.compile(rb'\[\s*\{[^{}]{0,200}"type"\s*:')
get_counters = operator.attrgetter(*get_field_names(CommandCounters))


class _JsonCounters(msgspec.Struct, gc=False, kw_only=True):
    kick: Count = 0
    dash: Count = 0
    turn: Count = 0
    catch: Count = 0
    move: Count = 0
    turn_neck: Count = 0
    change_view: Count = 0
    say: Count = 0
    tackle: Count = 0
    pointto: Count = 0
    attentionto: Count = 0
    change_focus: Count = 0


class _JsonPlayer(_JsonCounters, gc=False):
    side: Literal["l", "r"]
    unum: Unum
    state: Count
    x: Real
    y: Real
    type: Count = 0
    vx: Real = 0.0
    vy: Real = 0.0
    body: Real = 0.0
    neck: Real = 0.0
    px: Real | None = None  # the pointto target
    py: Real = 0.0
    vw: Real = 120.0
    fdist: Real = 0.0
    fdir: Real = 0.0
    stamina: Real = 0.0
    effort: Real = 0.0
    recovery: Real = 0.0
    capacity: Real = 0.0
    fside: Literal["l", "r"] = "l"  # the attentionto target
    fnum: Unum | None = None
    count: _JsonCounters | None = None  # rcssserver 17 and 18 nest the counters


class _JsonBall(msgspec.Struct):
    x: Real
    y: Real
    vx: Real = 0.0
    vy: Real = 0.0


class _JsonShow(msgspec.Struct):
    time: Count
    ball: _JsonBall
    players: Annotated[list[_JsonPlayer], msgspec.Meta(max_length=PLAYER_COUNT)]


class _JsonTeam(msgspec.Struct):
    name: str | None = None
    score: int = 0
    pen_score: int = 0
    pen_miss: int = 0

    def to_score_tuple(self) -> ScoreTuple:
        return self.score, self.pen_score, self.pen_miss


class _JsonTeams(msgspec.Struct):
    left: _JsonTeam = msgspec.field(name="l", default_factory=_JsonTeam)
    right: _JsonTeam = msgspec.field(name="r", default_factory=_JsonTeam)


class _JsonPlayMode(msgspec.Struct):
    mode: str


class _JsonEntry(msgspec.Struct):
    show: _JsonShow | None = None
    team: _JsonTeams | None = None
    playmode: _JsonPlayMode | None = None
    server_param: dict[str, float | bool | str] | None = None
    player_type: dict[str, float | bool | str] | None = None


class _TypedEntry(msgspec.Struct):
    """The fields of a rcssserver 17 or 18 entry, other than a show's."""

    type: str
    mode: str = ""
    teams: tuple[_JsonTeam, _JsonTeam] | None = None  # left and right
    id: int = 0
    params: dict[str, float | bool | str] = {}


def read_json_log(data: bytes) -> GameLogBuilder:
    """Parse the JSON log `data`. Raise ValueError if it is invalid; a truncated log gives its complete entries."""
    builder = GameLogBuilder(data.count(b'"show"'))
    has_typed_entries = TYPED_ENTRY_PATTERN.match(data) is not None
    decode = _decode_typed_entry if has_typed_entries else msgspec.json.Decoder(_JsonEntry).decode
    end_of_show = END_OF_TYPED_SHOW if has_typed_entries else END_OF_SHOW
    try:
        for entry in _split_entries(builder, data, end_of_show):
            _apply_entry(builder, decode(entry))
    except (msgspec.DecodeError, RecursionError, LookupError, OverflowError) as error:
        raise ValueError(f"not a game log in JSON: {error}") from error
    return builder


def _decode_typed_entry(text: msgspec.Raw) -> _JsonEntry:
    entry = msgspec.json.decode(text, type=_TypedEntry)
    match entry.type:
        case "show":
            return _JsonEntry(show=msgspec.json.decode(text, type=_JsonShow))
        case "playmode":
            return _JsonEntry(playmode=_JsonPlayMode(entry.mode))
        case "team" if entry.teams:
            return _JsonEntry(team=_JsonTeams(*entry.teams))
        case "server_param":
            return _JsonEntry(server_param=entry.params)
        case "player_type":
            return _JsonEntry(player_type={**entry.params, "id": entry.id})
    return _JsonEntry()


def _split_entries(builder: GameLogBuilder, data: bytes, end_of_show: bytes) -> list[msgspec.Raw]:
    if data.count(b",") > MAX_JSON_VALUES:
        raise ValueError(f"more JSON values than the limit of {MAX_JSON_VALUES:,}")
    try:
        return msgspec.json.decode(data, type=list[msgspec.Raw])
    except msgspec.DecodeError:
        builder.is_truncated = True
        end = max(data.rfind(b",\n"), data.rfind(b",\r\n"), data.rfind(end_of_show) + len(end_of_show))
        return msgspec.json.decode(data[:end] + b"]", type=list[msgspec.Raw])


def _apply_entry(builder: GameLogBuilder, entry: _JsonEntry) -> None:
    if entry.show:
        _apply_show(builder, entry.show)
    elif entry.playmode:
        builder.set_mode(entry.playmode.mode)
    elif entry.team:
        left, right = entry.team.left, entry.team.right
        builder.set_teams((left.name or "", right.name or ""), left.to_score_tuple(), right.to_score_tuple())
    elif entry.server_param:
        builder.set_parameters(["server_param", *map(list, entry.server_param.items())])
    elif entry.player_type:
        builder.set_parameters(["player_type", *map(list, entry.player_type.items())])


def _apply_show(builder: GameLogBuilder, show: _JsonShow) -> None:
    frame = builder.frames[builder.frame_count]
    frame.time = show.time
    frame.ball_pos, frame.ball_vel = complex(show.ball.x, show.ball.y), complex(show.ball.vx, show.ball.vy)
    players = as_numpy(frame.players)
    for player in show.players:
        players[_get_player_index(player.side, player.unum)] = _to_frame_player(player)
    builder.frame_count += 1


def _to_frame_player(player: _JsonPlayer) -> tuple[object, ...]:
    """Return the fields of a FramePlayer, in declaration order."""
    body = (
        player.type,
        player.state,
        complex(player.x, player.y),
        complex(player.vx, player.vy),
        player.body,
        player.neck,
    )
    arm = (player.px is not None, complex(player.px or 0.0, player.py))
    attention = _get_player_index(player.fside, player.fnum) if player.fnum else NO_PLAYER
    return (
        *body,
        *arm,
        player.vw,
        player.fdist,
        player.fdir,
        player.stamina,
        player.effort,
        player.recovery,
        player.capacity,
        attention,
        get_counters(player.count or player),
    )


def _get_player_index(side: str, unum: int) -> int:
    return unum - 1 + (TEAM_SIZE if side == "r" else 0)
