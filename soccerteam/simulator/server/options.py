"""The `server::name=value` and `player::name=value` options."""

import difflib
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from soccerteam.core.errors import UserError
from soccerteam.game.option_ranges import MAX_VALUE, OptionRange, check_server_option, get_range, has_periods
from soccerteam.protocol.option_syntax import OPTION_DEFAULTS, create_option_error, parse_options
from soccerteam.protocol.parameters import PARAMETER_TABLE, ParameterValues, format_parameter_value

OPTION_NAMES = [f"{section}::{name}" for section, defaults in OPTION_DEFAULTS.items() for name in defaults]
BOOLEAN_VALUES = {"true": True, "1": True, "false": False, "0": False}
# Where `serve` differs from the ranges of a match: a `half_time` of 0 or less disables the clock, as in rcssserver.
SERVE_RANGES = {
    "game_log_version": OptionRange(4, 6, is_integer=True),
    "half_time": get_range("half_time")._replace(low=-MAX_VALUE),
}


class ServerOptions(NamedTuple):
    """The values of the `server::` and `player::` options, by name."""

    server: ParameterValues
    player: ParameterValues


def read_options(arguments: Sequence[str], port: int | None = None) -> ServerOptions:
    """Parse `arguments`, which are options and `include=FILE`; a later option overrides an earlier one.

    `port` sets the default of the three consecutive listening ports.
    """
    values = {section: dict(defaults) for section, defaults in OPTION_DEFAULTS.items()}
    if port is not None:
        values["server"] |= {"port": port, "coach_port": port + 1, "olcoach_port": port + 2}
    for option in parse_options(arguments):
        try:
            value = _parse_option(option.section, option.name, option.value)
        except UserError as error:
            raise create_option_error(option.location, str(error)) from None
        values[option.section][option.name] = value
    _check_termination(values["server"])
    return ServerOptions(values["server"], values["player"])


def _check_termination(server: ParameterValues) -> None:
    """With `auto_mode` the server runs until `time_over`, which only the clock or a trainer can announce."""
    if server["auto_mode"] and not (server["coach"] or server["coach_w_referee"]):
        check_server_option("half_time", server["half_time"])
        if not has_periods(server):
            raise UserError("server::nr_normal_halfs=0 needs extra time, or server::auto_mode would never kick off")


def _parse_option(section: str, name: str, text: str) -> Any:
    option = f"{section}::{name}"
    if option not in OPTION_NAMES:
        suggestion = "".join(
            f" Did you mean {close_match}?" for close_match in difflib.get_close_matches(option, OPTION_NAMES, 1, 0.85)
        )
        raise UserError(f"{option} is not an option (server::help lists them).{suggestion}")
    default = OPTION_DEFAULTS[section][name]
    value = _convert_value(option, name, text, type(default))
    if name in PARAMETER_TABLE[section]["fixed"] and value != default:
        raise UserError(f"{option} is not implemented: only its default, {_format_value(default)}, is accepted")
    return value


def _convert_value(option: str, name: str, text: str, value_type: type) -> Any:
    if value_type is str:
        return text
    if value_type is bool:
        if text not in BOOLEAN_VALUES:
            raise UserError(f"{option}: {text!r} is not true, false, on or off")
        return BOOLEAN_VALUES[text]
    limits = SERVE_RANGES.get(name) or get_range(name)
    try:
        value = value_type(text)
    except ValueError:
        raise UserError(f"{option}: {text!r} is not {limits.describe_values()}") from None
    limits.check_value(option, value)
    return value


def _format_value(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else format_parameter_value(value)


def describe_options() -> str:
    """Return the text of `server::help`."""
    paragraphs = []
    for section, defaults in OPTION_DEFAULTS.items():
        inert, fixed = PARAMETER_TABLE[section]["inert"], PARAMETER_TABLE[section]["fixed"]
        groups = {
            "implemented": defaults.keys() - inert.keys() - fixed.keys(),
            "accepted, but without effect": inert,
            "not implemented, so only the default is accepted": fixed,
        }
        for title, names in filter(lambda group: group[1], groups.items()):
            listing = "  ".join(f"{name}={_format_value(defaults[name])}" for name in sorted(names))
            paragraphs.append(f"{section}::NAME=VALUE, {title}:\n{textwrap.indent(textwrap.fill(listing, 100), '  ')}")
    return "\n\n".join(paragraphs)
