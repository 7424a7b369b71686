"""A formation by player, as librcsc defines it: eleven roles, and their positions for sample ball positions."""

import cmath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from soccerteam.game.pitch import TEAM_SIZE

MAX_SAMPLE_COUNT = 128  # librcsc's limit, as is the next
MIN_BALL_DISTANCE = 0.5  # metres between the ball positions of two samples
MAX_COORDINATE = 200.0  # metres
PRECISION = 0.01  # metres
LINE_NAME_PATTERNS = ("back|sweeper|defender", "half|midfield", "forward|striker")

RoleType = Literal["G", "DF", "MF", "FW", "Unknown"]
RoleSide = Literal["L", "C", "R"]
LINE_TYPES: tuple[RoleType, ...] = ("DF", "MF", "FW")  # by line index


class Role(NamedTuple):
    """One player's role. `type` gives its line. `side` and `pair`, the mirror-image unum or 0, are for fedit2."""

    name: str
    type: RoleType = "Unknown"
    side: RoleSide = "C"
    pair: int = 0


class Sample(NamedTuple):
    """The positions of unums 1 to 11 with the ball at `ball`, in metres in the team's frame."""

    ball: complex
    players: Sequence[complex]


class SampleError(ValueError):
    """The sample at `index` is invalid."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"sample {index}: {cause}")
        self.index = index


@dataclass(frozen=True)
class Formation:
    """The `roles` of unums 1 to 11, and 1 to 128 `samples`. With one sample the formation is static.

    Invalid values raise ValueError.
    """

    roles: Sequence[Role]
    samples: Sequence[Sample]

    def __post_init__(self) -> None:
        if len(self.roles) != TEAM_SIZE:
            raise ValueError(f"a formation needs {TEAM_SIZE} roles, got {len(self.roles)}")
        if not self.samples:
            raise ValueError("a formation needs at least one sample")
        for index, sample in enumerate(self.samples):
            if cause := _find_sample_error(sample, self.samples[:index]):
                raise SampleError(index, cause)


def _find_sample_error(sample: Sample, earlier_samples: Sequence[Sample]) -> str | None:
    if len(earlier_samples) == MAX_SAMPLE_COUNT:
        return f"more samples than the limit of {MAX_SAMPLE_COUNT}"
    if len(sample.players) != TEAM_SIZE:
        return f"expected {TEAM_SIZE} players, got {len(sample.players)}"
    for point in (sample.ball, *sample.players):
        if not cmath.isfinite(point) or max(abs(point.real), abs(point.imag)) > MAX_COORDINATE:
            return f"({point.real:g}, {point.imag:g}) has a coordinate outside ±{MAX_COORDINATE:g} m"
    for index, other in enumerate(earlier_samples):
        if abs(other.ball - sample.ball) < MIN_BALL_DISTANCE - PRECISION**2:
            return f"its ball is within {MIN_BALL_DISTANCE} m of the ball of sample {index}"
    return None


def round_point(point: complex) -> complex:
    """Return `point` rounded to PRECISION, bit for bit as librcsc does: the last bits break triangulation ties."""
    return complex(round(point.real / PRECISION) * PRECISION, round(point.imag / PRECISION) * PRECISION)


def list_role_columns(formation: Formation) -> list[int]:
    """Return, for each role from 0 (the goalie) to 10, its index in `formation`. The goalie swaps with unum 1."""
    columns = list(range(TEAM_SIZE))
    goalie_column = next((column for column in columns if formation.roles[column].type == "G"), 0)
    columns[0], columns[goalie_column] = goalie_column, 0
    return columns


def compute_mean_positions(formation: Formation) -> list[complex]:
    """Return each player's mean position over the samples, by unum - 1."""
    return [complex(point) for point in np.mean([sample.players for sample in formation.samples], axis=0)]


def infer_role_types(formation: Formation) -> list[RoleType]:
    """Return G, DF, MF or FW for each player, by unum - 1.

    An unknown type comes from the role's name, or else from the third of the team's depth that has its mean x.
    """
    goalie_column, *outfield_columns = list_role_columns(formation)
    mean_x = np.real(compute_mean_positions(formation))
    boundaries = np.linspace(mean_x[outfield_columns].min(), mean_x[outfield_columns].max(), len(LINE_TYPES) + 1)[1:-1]
    role_types: dict[int, RoleType] = {goalie_column: "G"}
    for column in outfield_columns:
        role = formation.roles[column]
        line_indices = [
            *(index for index, line_type in enumerate(LINE_TYPES) if line_type == role.type),
            *(index for index, pattern in enumerate(LINE_NAME_PATTERNS) if re.search(pattern, role.name.lower())),
            int(np.searchsorted(boundaries, mean_x[column])),
        ]
        role_types[column] = LINE_TYPES[line_indices[0]]
    return [role_types[column] for column in range(TEAM_SIZE)]
