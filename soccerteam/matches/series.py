"""The specification of a series, and the sides, seed and server options of each of its matches."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from soccerteam.core.errors import UserError
from soccerteam.core.identity import compute_file_digest
from soccerteam.game.option_ranges import RANGES, check_server_options, has_periods
from soccerteam.matches.entrant_identity import describe_entrant
from soccerteam.matches.entrants import Entrant, LeagueTeam, StartScript, make_names_unique
from soccerteam.matches.server_options import (
    create_unsupported_error,
    is_in_process_option,
    parse_number,
    resolve_options,
)
from soccerteam.protocol.option_syntax import Option, parse_options

MAX_MATCHES_WITH_LOGS = 10  # a longer series keeps logs and pages only on request
SEED_STRIDE = 2**32  # so that series with different small seeds share no match
FULL_TIME_OPTIONS = ("server::nr_extra_halfs=0", "server::penalty_shoot_outs=false")


@dataclass(frozen=True)
class Series:
    """`count` matches between `left` and `right`, who swap sides after each match."""

    left: Entrant
    right: Entrant
    count: int = 1
    seed: int = 0
    options: Sequence[str] = ()  # such as "server::half_time=100" or "include=server.conf"
    server: Literal["embedded", "rcssserver"] = "embedded"
    udp: bool = False  # use UDP even if the match could run in process
    real_time: bool = False
    isolated: bool = True  # run the official server and league teams in a private network namespace, where possible
    trace: bool = False
    keep_logs: bool = False  # even above MAX_MATCHES_WITH_LOGS
    time_limit: float | None = None  # seconds per match

    def __post_init__(self) -> None:
        # Files are read once, so that workers need no copy of them and the identity covers their content.
        object.__setattr__(self, "options", resolve_options(self.options, self.in_process))
        self._check_option_values()
        if len(teams := self.league_teams) == 2 and teams[0].path.parent == teams[1].path.parent:
            raise UserError(
                f"{teams[0].path.parent} cannot play against itself: a league team always joins under its own name, "
                "and the server needs two names. Copy the directory and change the team name in the copy"
            )
        if self.server == "rcssserver":
            find_official_server()
        elif self.in_process:
            self.parse_server_params()

    def _check_option_values(self) -> None:
        """Range-check the numeric and boolean options, on any server."""
        values = {}
        for option in parse_options(self.server_options):
            # Other options may be strings.
            if option.name in RANGES or not (option.is_string or parse_number(option) is None):
                values[f"{option.section}::{option.name}".removeprefix("server::")] = _require_number(option)
        check_server_options(values)
        if not (self.in_process or has_periods(values)):
            raise UserError("server::nr_normal_halfs=0 needs extra time over UDP, or the server never kicks off")

    @property
    def names(self) -> tuple[str, str]:
        """The unique names of `left` and `right`. A league team may play under another, which the results give."""
        left, right = self.get_entrants(1)
        return left.name, right.name

    @property
    def in_process(self) -> bool:
        """Whether the matches run in process, with no sockets."""
        has_script = isinstance(self.left, StartScript) or isinstance(self.right, StartScript)
        return self.server == "embedded" and not (has_script or self.udp or self.real_time)

    @property
    def league_teams(self) -> list[LeagueTeam]:
        """The league teams among `left` and `right`. With any, each match needs the default ports."""
        return [entrant for entrant in (self.left, self.right) if isinstance(entrant, LeagueTeam)]

    @property
    def keeps_logs(self) -> bool:
        """Whether game logs and match pages are written."""
        return self.keep_logs or self.trace or self.count <= MAX_MATCHES_WITH_LOGS

    @property
    def server_options(self) -> list[str]:
        """The default options followed by `options`. A later option overrides an earlier one."""
        return [*FULL_TIME_OPTIONS, *self.options]

    def parse_server_params(self) -> dict[str, float]:
        """Return the options as values of `ServerParams` fields, for an in-process match."""
        params = {}
        for option in parse_options(self.server_options):
            if not is_in_process_option(option):
                raise create_unsupported_error(option)
            params[option.name] = _require_number(option)
        return params

    def is_swapped(self, number: int) -> bool:
        """Return whether `left` plays on the right in match `number`, counted from 1."""
        return number % 2 == 0

    def get_entrants(self, number: int) -> tuple[Entrant, Entrant]:
        """Return the entrants on the left and the right side in match `number`."""
        left, right = make_names_unique(self.left, self.right)
        return (right, left) if self.is_swapped(number) else (left, right)

    def get_match_seed(self, number: int) -> int:
        """Return the seed of match `number`. A series with this seed has that match as its first."""
        return self.seed + (number - 1) * SEED_STRIDE

    def compute_identity(self) -> dict[str, str]:
        """Return the identity entries, which must be equal for results to be pooled."""
        timing = "in process" if self.in_process else "in real time" if self.real_time else "in synch mode"
        return {
            "seed": str(self.seed),
            "server": f"{self.server} {timing}",
            "set of options": " ".join(self.options),
            **(describe_official_server() if self.server == "rcssserver" else {}),
            **describe_entrant("left team", self.left),
            **describe_entrant("right team", self.right),
        }


def find_official_server() -> Path:
    """Return the path of the rcssserver binary, from RCSSSERVER or PATH. Raise UserError if there is none."""
    name = os.environ.get("RCSSSERVER") or "rcssserver"
    if path := shutil.which(name):
        return Path(path).absolute()
    raise UserError(f"cannot run {name}: put the official server on PATH, or name its binary in RCSSSERVER")


def describe_official_server() -> dict[str, str]:
    """Return the identity entry of the rcssserver binary."""
    return {"server binary": compute_file_digest(find_official_server())}


def _require_number(option: Option) -> float:
    if (number := parse_number(option)) is None:
        raise UserError(f"{option.format_word()}: not a number, true or false")
    return number
