"""The server options of a series: which ones the runner reserves, and which included ones it leaves out."""

import re
from collections.abc import Iterable

from soccerteam.core.errors import UserError
from soccerteam.core.records import get_field_names
from soccerteam.game.params import ServerParams
from soccerteam.protocol.option_syntax import OPTION_DEFAULTS, Option, create_option_error, parse_options
from soccerteam.protocol.parameters import PARAMETER_TABLE

RESERVED_NAME_PATTERN = re.compile(
    r"(coach_|olcoach_)?port|auto_mode|synch_mode|connect_wait|team_[lr]_start|game_logging|\w+_log_dir"
)
# Options for a server's output, clock and connections, which do not affect an in-process match.
SERVER_PROCESS_NAME_PATTERN = re.compile(
    r"(game|text|keepaway)_log\w+|log_date_format|log_times|profile|record_messages|send_comms|landmark_file"
    r"|kick_off_wait|game_over_wait|slow_down_factor|synch_offset|max_monitors|coach_w_referee"
)
BOOLEAN_NUMBERS = {"true": 1.0, "false": 0.0}


def resolve_options(words: Iterable[str], in_process: bool) -> tuple[str, ...]:
    """Return `words`, in any spelling and with `include=FILE`, as the `section::name=value` words that a match uses.

    A reserved option is left out if it comes from a file, and raises UserError otherwise. With `in_process`, a file's
    options that such a match lacks are left out if they have their defaults or no effect, and raise UserError if not.
    """
    options = parse_options(words)
    last_options = {(option.section, option.name): option for option in options}
    resolved = []
    for option in options:
        if RESERVED_NAME_PATTERN.fullmatch(option.name):
            if not option.location:
                hint = "; for real time, use --real-time" if option.name == "synch_mode" else ""
                raise UserError(f"server::{option.name} is set by the runner{hint}")
        elif not (in_process and option.location) or is_in_process_option(option):
            resolved.append(option.format_word())
        elif option is last_options[option.section, option.name] and not _has_no_effect(option):
            raise create_unsupported_error(option)
    return tuple(resolved)


def is_in_process_option(option: Option) -> bool:
    """Return whether an in-process match implements `option`."""
    return option.section == "server" and option.name in get_field_names(ServerParams)


def create_unsupported_error(option: Option) -> UserError:
    """Return the error for an `option` that an in-process match does not implement."""
    message = f"{option.format_word()}: not an option of an in-process match; --udp supports more options"
    return create_option_error(option.location, message)


def parse_number(option: Option) -> float | None:
    """Return the value of `option`, with 1.0 and 0.0 for booleans, or None if it is neither a number nor a boolean."""
    try:
        return float(BOOLEAN_NUMBERS.get(option.value, option.value))
    except ValueError:
        return None


def _has_no_effect(option: Option) -> bool:
    default = OPTION_DEFAULTS[option.section].get(option.name)
    if default is None:
        return False
    return bool(
        option.section == "CSVSaver"
        or option.name in PARAMETER_TABLE[option.section]["inert"]
        or SERVER_PROCESS_NAME_PATTERN.fullmatch(option.name)
        or default == (option.value if option.is_string else parse_number(option))
    )
