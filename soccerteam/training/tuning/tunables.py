"""Numeric config parameters as the coordinates of an optimiser."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import inspect

from soccerteam.agents.config import TeamConfig
from soccerteam.core.errors import UserError
from soccerteam.strategies.config import PlayConfig


class Tunable(NamedTuple):
    """One scalar parameter of the play config, with its bounds."""

    path: tuple[str, ...]  # under `play`
    schema: inspect.FloatType | inspect.IntType

    @property
    def name(self) -> str:
        """The dotted key under `play`, such as `value.loss`."""
        return ".".join(self.path)

    def get_value(self, config: TeamConfig) -> float:
        """Return this parameter's value in `config`."""
        value = msgspec.to_builtins(config.play)
        for key in self.path:
            value = value[key]
        return float(value)

    def scale_value(self, value: float, factor: float) -> float:
        """Return `value * factor` to three significant digits, clamped. At or past an open bound, return `value`."""
        schema, scaled = self.schema, float(f"{value * factor:.3g}")
        if (schema.gt is not None and scaled <= schema.gt) or (schema.lt is not None and scaled >= schema.lt):
            return value
        scaled = min(
            max(scaled, -math.inf if schema.ge is None else schema.ge), math.inf if schema.le is None else schema.le
        )
        return round(scaled) if isinstance(schema, inspect.IntType) else scaled


def find_tunables(keys: Sequence[str]) -> list[Tunable]:
    """Return every scalar parameter at or under `keys`, such as `risk` or `value.loss`. Lists are skipped."""
    all_tunables = list(_iterate_tunables(inspect.type_info(PlayConfig), ()))
    tunables_by_key = {
        key: [tunable for tunable in all_tunables if f"{tunable.name}.".startswith(f"{key}.")] for key in keys
    }
    for key, tunables in tunables_by_key.items():
        if not tunables:
            raise UserError(f"there is no scalar parameter at or under play.{key} to tune")
    return list({tunable.name: tunable for tunables in tunables_by_key.values() for tunable in tunables}.values())


def scale_config(config: TeamConfig, tunables: Sequence[Tunable], point: Sequence[float]) -> TeamConfig:
    """Return `config` with each of `tunables` multiplied by the exponential of its coordinate in `point`.

    So all coordinates share one scale, signs are preserved, and a value of 0 stays 0.
    """
    document = msgspec.to_builtins(config)
    for tunable, coordinate in zip(tunables, point, strict=True):
        section = document["play"]
        for key in tunable.path[:-1]:
            section = section[key]
        section[tunable.path[-1]] = tunable.scale_value(section[tunable.path[-1]], math.exp(coordinate))
    return msgspec.convert(document, TeamConfig)


def _iterate_tunables(schema: inspect.Type, path: tuple[str, ...]) -> Iterator[Tunable]:
    if isinstance(schema, inspect.StructType):
        for field in schema.fields:
            yield from _iterate_tunables(field.type, (*path, field.encode_name))
    elif isinstance(schema, inspect.FloatType | inspect.IntType):
        yield Tunable(path, schema)
