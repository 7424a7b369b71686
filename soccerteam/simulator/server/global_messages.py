"""The messages that give the true state: `see_global` and `look` for coaches, and `fullstate` for players."""

import cmath
import math

import numpy as np

from soccerteam.game.modes import LEFT, Mode
from soccerteam.game.pitch import HALF_LENGTH, TEAM_SIZE
from soccerteam.game.senses import ViewWidth
from soccerteam.protocol.frame import NO_PLAYER, PlayerStatus
from soccerteam.protocol.messages import SIDE_LETTERS
from soccerteam.simulator.auxiliary_actions import get_pointto_ban_cycles, get_pointto_target
from soccerteam.simulator.server import versions
from soccerteam.simulator.server.context import ServerContext
from soccerteam.simulator.state import PlayerState, get_player_side

PRESENT, YELLOW_CARD = int(PlayerStatus.PRESENT), int(PlayerStatus.YELLOW_CARD)
FULLSTATE_COUNTERS = ("kick", "dash", "turn", "catch", "move", "turn_neck", "change_view", "say", "change_focus")
FLAT_FULLSTATE_STEP, FLAT_FULLSTATE_EFFORT_STEP = 0.001, 0.0001  # quantisation below `NESTED_FULLSTATE_VERSION`


def _format_motion(pos: complex, vel: complex) -> str:
    return f"{pos.real:g} {pos.imag:g} {vel.real:g} {vel.imag:g}"


def _format_ball(context: ServerContext, name: str = "(b)") -> str:
    ball = context.state_view["ball"]
    return f"({name} {_format_motion(ball['pos'].item(), ball['vel'].item())})"


def _format_player_flags(context: ServerContext, enabled_flags: str) -> list[str]:
    """Return each player's `enabled_flags`: t (tackling), k (kicking) or f (fouled), then y (yellow card)."""
    columns = (context.players[name].tolist() for name in ("tackle_cycles", "kick_cycles", "foul_cycles", "status"))
    tackling, kicking, fouled, yellow_card = (f" {flag}" if flag in enabled_flags else "" for flag in "tkfy")
    return [
        (tackling if tackle > 0 else kicking if kick >= 0 else fouled if foul > 0 else "")
        + (yellow_card if status & YELLOW_CARD else "")
        for tackle, kick, foul, status in zip(*columns, strict=True)
    ]


def _get_enabled_flags(version: int) -> str:
    """Return the player flags that `see_global` has in protocol `version`."""
    if version >= versions.KICK_FLAG_VERSION:
        return "tkfy" if version >= versions.FOUL_VERSION else "tk"
    return "t" if version >= versions.ARM_AND_TACKLE_VERSION else ""


def format_see_global(context: ServerContext, version: int, viewer_side: int) -> str:
    """Return the visual message of each cycle for a coach or trainer of protocol `version` and `viewer_side`."""
    message_type = "see_global" if version >= versions.SEE_GLOBAL_VERSION else "see"
    return f"({message_type} {format_global_view(context, version, viewer_side)})"


def format_global_view(context: ServerContext, version: int, viewer_side: int, look: bool = False) -> str:
    """Return the time and all objects for a client of protocol `version` and `viewer_side`.

    With `look`, the only flag is that for tackling.
    """
    players, is_short = context.players, version >= versions.SEE_GLOBAL_VERSION
    has_arm = version >= (versions.KICK_FLAG_VERSION if look else versions.ARM_AND_TACKLE_VERSION)
    player_flags = _format_player_flags(context, "t" * has_arm if look else _get_enabled_flags(version))
    goal, ball = ("g", "(b)") if is_short else ("goal", "(ball)")
    parts = [f"{context.time} (({goal} r) {HALF_LENGTH} 0) (({goal} l) -{HALF_LENGTH} 0) {_format_ball(context, ball)}"]
    columns = [players[name].tolist() for name in ("status", "body", "neck", "pointed_cycles", "pointed_at")]
    columns += [players["motion"]["pos"].tolist(), players["motion"]["vel"].tolist(), player_flags]
    for index, (status, body, neck, pointing, target, pos, vel, flags) in enumerate(zip(*columns, strict=True)):
        if status & PRESENT:
            name = context.format_player_name(index, viewer_side, is_short)
            if is_short:
                arm = f" {round(math.degrees(cmath.phase(target - pos)))}" if pointing and has_arm else ""
                flags = flags.replace(" f", "") if pointing else flags
                parts.append(f"({name} {_format_motion(pos, vel)} {round(body)} {round(neck)}{arm}{flags})")
            else:
                parts.append(f"({name} {pos.real:g} {pos.imag:g} {int(body)} {int(neck)} {vel.real:g} {vel.imag:g})")
    return " ".join(parts)


def format_fullstate_objects(context: ServerContext, version: int) -> str:
    """Return the part of `fullstate` that is common to all players of protocol `version`."""
    if version < versions.NESTED_FULLSTATE_VERSION:
        return _format_flat_fullstate_objects(context)
    enabled_flags = _get_enabled_flags(version) if version >= versions.KICK_FLAG_VERSION else ""
    players = enumerate(zip(context.state.players, _format_player_flags(context, enabled_flags), strict=True))
    return _format_ball(context) + "".join(
        f" ({_format_fullstate_player(index, player, version)}{flags})"
        for index, (player, flags) in players
        if player.status & PRESENT
    )


def _format_quantized(step: float, *values: float) -> str:
    return " ".join(f"{value:g}" for value in np.rint(np.divide(values, step)) * step)


def _format_flat_fullstate_objects(context: ServerContext) -> str:
    pos, vel = context.state.ball.pos, context.state.ball.vel
    parts = [f"(ball {_format_quantized(FLAT_FULLSTATE_STEP, pos.real, pos.imag, vel.real, vel.imag)})"]
    for index, player in enumerate(context.state.players):
        if player.status & PRESENT:
            name = f"{SIDE_LETTERS[get_player_side(index)]}_{index % TEAM_SIZE + 1}"
            pos, vel = player.motion.pos, player.motion.vel
            pose = _format_quantized(
                FLAT_FULLSTATE_STEP, pos.real, pos.imag, vel.real, vel.imag, player.body, player.neck
            )
            effort_and_recovery = _format_quantized(FLAT_FULLSTATE_EFFORT_STEP, player.effort, player.recovery)
            parts.append(f"({name} {pose} {int(player.stamina)} {effort_and_recovery})")
    return " ".join(parts)


def _format_fullstate_player(index: int, player: PlayerState, version: int) -> str:
    side_letter, role = SIDE_LETTERS[get_player_side(index)], str(player.type_id)
    if player.goalie:
        role = f"g {role}" if version >= versions.GOALIE_TYPE_VERSION else "g"
    name = f"(p {side_letter} {index % TEAM_SIZE + 1} {role})"
    text = f"{name} {_format_motion(player.motion.pos, player.motion.vel)} {player.body:g} {player.neck:g}"
    if player.pointed_cycles > 0:
        text += " {:g} {:g}".format(*cmath.polar(get_pointto_target(player)))  # in radians, unlike every other angle
    if version >= versions.FOCUS_VERSION:
        text += f" (focus_point {player.focus_dist:g} {player.focus_dir:g})"
    capacity = f" {player.capacity:g}" if version >= versions.STAMINA_CAPACITY_VERSION else ""
    return f"{text} (stamina {player.stamina:g} {player.effort:g} {player.recovery:g}{capacity})"


def format_fullstate(context: ServerContext, index: int, version: int, objects: str) -> str:
    """Return `fullstate` of protocol `version` for the player at `index`, with `format_fullstate_objects`' result."""
    state, player = context.state, context.state.players[index]
    is_ball_held = state.mode == Mode.FREE_KICK and state.referee.ball_holder != NO_PLAYER
    mode = f"goalie_catch_ball_{SIDE_LETTERS[state.side]}" if is_ball_held else context.mode
    view = f"{'low' if player.eyes.is_low_quality else 'high'} {ViewWidth(player.view_width).name.lower()}"
    header = f"fullstate {state.time} (pmode {mode}) (vmode {view})"
    if version < versions.NESTED_FULLSTATE_VERSION:  # the official server sends the right team's goals, then 0
        return f"({header} (score {state.right.goals} 0) {objects})"
    counts = " ".join(
        str(getattr(player.counters, name))
        for name in FULLSTATE_COUNTERS[: 9 if version >= versions.FOCUS_VERSION else 8]
    )
    target = get_pointto_target(player)
    distance, heading = abs(target), round(math.degrees(cmath.phase(target)))
    ban_cycles, goals = get_pointto_ban_cycles(state, player), format_score(context, get_player_side(index))
    arm = f"(movable {ban_cycles}) (expires {player.pointed_cycles}) (target {distance:g} {heading})"
    return f"({header} (count {counts}) (arm {arm} (count {player.counters.pointto})) (score {goals}) {objects})"


def format_score(context: ServerContext, side: int) -> str:
    """Return both teams' goals, those of `side` first."""
    left, right = context.state.left.goals, context.state.right.goals
    return f"{left} {right}" if side == LEFT else f"{right} {left}"
