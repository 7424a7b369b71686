"""Every official parameter, and the messages that carry them: server_param, player_param and player_type."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from soccerteam.core.records import get_field_names, new
from soccerteam.game.params import Game, PlayerType, ServerParams, get_half_cycles
from soccerteam.game.pitch import HALF_LENGTH, HALF_WIDTH
from soccerteam.protocol.messages import PROTOCOL_VERSION

ParameterValues = Mapping[str, Any]  # by the official name, without `server::` or `player::`

PARAMETER_TABLE = yaml.load(Path(__file__).with_suffix(".yaml").read_text(), yaml.CSafeLoader)
VERSION_TABLE = yaml.load(Path(__file__).with_name("parameter_versions.yaml").read_text(), yaml.CSafeLoader)
POSITIONAL_PARAMETERS_VERSION, NAMED_PARAMETERS_VERSION = 7, 8  # the first protocol versions with each format
UNFILTERED_VERSION = 999  # pseudo-version for monitors and game logs, which get every parameter
POSITIONAL_NAMES = VERSION_TABLE["positional"]
MIN_VERSIONS = {  # by message type and parameter name
    message_type: {name: version for version, names in names_by_version.items() for name in names}
    for message_type, names_by_version in VERSION_TABLE["added"].items()
}
# The server options that describe player type 0, and their fields in it.
TYPE_OPTIONS = {
    "effort_init" if name == "effort_max" else name: name
    for name in get_field_names(PlayerType)
    if name != "catchable_area_l_stretch"
}
MAX_OBSERVATION_LENGTH = 2.0 * math.hypot(HALF_LENGTH, HALF_WIDTH)  # metres: the pitch diagonal
OBSERVATION_LENGTHS = {
    "unum_far_length": 20,
    "unum_too_far_length": 40,
    "team_far_length": MAX_OBSERVATION_LENGTH,
    "team_too_far_length": MAX_OBSERVATION_LENGTH,
    "player_max_observation_length": MAX_OBSERVATION_LENGTH,
    "ball_vel_far_length": 20,
    "ball_vel_too_far_length": 40,
    "ball_max_observation_length": MAX_OBSERVATION_LENGTH,
    "flag_chg_far_length": 20,
    "flag_chg_too_far_length": 40,
    "flag_max_observation_length": MAX_OBSERVATION_LENGTH,
}
NOISE_RATES = {name: value for name, value in PARAMETER_TABLE["server"]["fixed"].items() if name.endswith("noise_rate")}


def get_server_options(game: Game) -> dict[str, Any]:
    """Return the server options stored in `game`, by name."""
    params = {name: getattr(game.params, name).item() for name in get_field_names(ServerParams)}
    return params | {option: getattr(game.types[0], field).item() for option, field in TYPE_OPTIONS.items()}


def _get_section_defaults(section: str) -> dict[str, Any]:
    return {name: value for group in PARAMETER_TABLE[section].values() for name, value in group.items()}


SERVER_DEFAULTS: ParameterValues = _get_section_defaults("server") | get_server_options(new(Game))
PLAYER_DEFAULTS: ParameterValues = _get_section_defaults("player")


def format_parameter_messages(
    game: Game,
    version: int = PROTOCOL_VERSION,
    server: ParameterValues = SERVER_DEFAULTS,
    player: ParameterValues = PLAYER_DEFAULTS,
) -> list[str]:
    """Return the messages that follow an init reply of protocol `version`, or the header of a game log.

    `server` and `player` supply the options that `game` does not store.
    """
    if version < POSITIONAL_PARAMETERS_VERSION:
        return []
    server_values = dict(sorted({**server, **get_server_options(game)}.items()))
    if version < NAMED_PARAMETERS_VERSION:
        server_values |= _compute_derived_values(game, server_values)
    messages = [
        _format_message("server_param", server_values, version),
        _format_message("player_param", dict(sorted(player.items())), version),
    ]
    for type_id, player_type in enumerate(game.types):
        fields = {name: getattr(player_type, name).item() for name in get_field_names(PlayerType)}
        messages.append(
            _format_message("player_type", {"id": type_id, **fields, **OBSERVATION_LENGTHS, **NOISE_RATES}, version)
        )
    return messages


def _compute_derived_values(game: Game, server: ParameterValues) -> dict[str, Any]:
    """Return the values of the positional server_param that are not options, or that differ from the options."""
    steps = {
        name: server[name] * server["slow_down_factor"]
        for name in ("simulator_step", "send_step", "sense_body_step", "send_vi_step", "synch_offset")
    }
    periods = [step for name, step in steps.items() if name != "synch_offset" or server["synch_mode"]]
    return steps | {
        "lcm_step": math.lcm(server["recv_step"], *periods),
        "half_time": get_half_cycles(game.params),
        "control_radius_width": server["control_radius"] - server["player_size"],
        "kickable_area": server["player_size"] + server["kickable_margin"] + server["ball_size"],
        "unused": -1,
    }


def format_parameter_value(value: float | str) -> str:
    """Format `value` as in a parameter message."""
    return f'"{value}"' if isinstance(value, str) else f"{value:g}" if isinstance(value, float) else f"{value:d}"


def _format_message(message_type: str, values: ParameterValues, version: int) -> str:
    if version < NAMED_PARAMETERS_VERSION:
        tokens = (format_parameter_value(values[name]) for name in POSITIONAL_NAMES[message_type])
        return f"({message_type} {' '.join(tokens)})"
    pairs = (
        f"({name} {format_parameter_value(value)})"
        for name, value in values.items()
        if MIN_VERSIONS[message_type].get(name, 0) <= version
    )
    return f"({message_type} {''.join(pairs)})"
