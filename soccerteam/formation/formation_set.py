"""The `formations` section of a config: which formation file applies to which situation."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from soccerteam.core.errors import UserError
from soccerteam.core.records import Array, allocate, as_numpy, assign
from soccerteam.core.yamlfile import Section
from soccerteam.formation.formation_file import load_formation, parse_formation
from soccerteam.formation.formation_table import (
    CONTESTED_PHASE,
    GOALIE_CATCH_PHASE,
    LINE_UP_PHASE,
    PHASE_COUNT,
    FormationTable,
    create_table,
)
from soccerteam.formation.json_format import format_json_formation
from soccerteam.formation.player_formation import Formation
from soccerteam.game.modes import Mode

LINES = "lines"  # as a value: the line-based formation
FILE_SUFFIX = ".conf"
MAX_DISTRIBUTION_COUNT = 8
DISTRIBUTION_PATTERN = re.compile(r"(\d\d?)-(\d\d?)-(\d\d?)")
OPEN_PLAY_KEYS = ("normal", "attack", "defence")
RESTART_PHASES = {"goalie_catch": GOALIE_CATCH_PHASE} | {
    mode.name.lower(): mode.value for mode in Mode if Mode.KICK_OFF <= mode <= Mode.GOAL_KICK
}
HELIOS_FILE_NAMES = {
    "normal": "normal-formation.conf",
    "attack": "offense-formation.conf",
    "defence": "defense-formation.conf",
    "before_kick_off": "before-kick-off.conf",
    "our_set_play": "setplay-our-formation.conf",
    "their_set_play": "setplay-opp-formation.conf",
    "our_kick_in": "kickin-our-formation.conf",
    "our_goal_kick": "goal-kick-our.conf",
    "their_goal_kick": "goal-kick-opp.conf",
    "our_goalie_catch": "goalie-catch-our.conf",
    "their_goalie_catch": "goalie-catch-opp.conf",
    "our_indirect_free_kick": "indirect-freekick-our-formation.conf",
    "their_indirect_free_kick": "indirect-freekick-opp-formation.conf",
}


class FormationSet(Section, frozen=True, omit_defaults=True):
    """`formations`. Each is a path relative to the YAML file, JSON text or LINES; once loaded, never a path."""

    directory: str | None = None  # supplies the keys that are not given; None once loaded
    prefix: str = ""  # of the file names in `directory`
    offsets: bool = False  # whether the learned offsets and those of the plans are added
    distributions: Annotated[dict[str, str], Meta(max_length=MAX_DISTRIBUTION_COUNT)] = {}  # noqa: RUF012
    normal: str | None = None
    attack: str | None = None
    defence: str | None = None
    before_kick_off: str | None = None
    our_set_play: str | None = None
    our_kick_off: str | None = None
    our_kick_in: str | None = None
    our_free_kick: str | None = None
    our_indirect_free_kick: str | None = None
    our_corner_kick: str | None = None
    our_goal_kick: str | None = None
    our_goalie_catch: str | None = None
    their_set_play: str | None = None
    their_kick_off: str | None = None
    their_kick_in: str | None = None
    their_free_kick: str | None = None
    their_indirect_free_kick: str | None = None
    their_corner_kick: str | None = None
    their_goal_kick: str | None = None
    their_goalie_catch: str | None = None

    def __post_init__(self) -> None:
        for key in self.distributions:
            if sum(_parse_distribution(key)) != 10:
                raise ValueError(f"a key of `distributions` is BACK-MIDDLE-FRONT and adds up to 10, got {key!r:.60}")
        if self.prefix and self.directory is None:
            raise ValueError("`prefix` requires `directory`")


SITUATION_KEYS = FormationSet.__struct_fields__[FormationSet.__struct_fields__.index("normal") :]


def _parse_distribution(key: str) -> list[int]:
    match = DISTRIBUTION_PATTERN.fullmatch(key)
    return list(map(int, match.groups())) if match else []


def get_file_name(key: str) -> str:
    """Return the name in a formation directory of the file for `key`, a situation or a distribution."""
    return HELIOS_FILE_NAMES.get(key, key + FILE_SUFFIX)


def list_directory_files(directory: Path, prefix: str = "") -> dict[str, Path]:
    """Return the formation files in `directory` by key. Other files are ignored."""
    files = {
        path.name.removeprefix(prefix): path for path in sorted(directory.iterdir()) if path.name.startswith(prefix)
    }
    stems = [name.removesuffix(FILE_SUFFIX) for name in files]
    keys = [*SITUATION_KEYS, *(stem for stem in stems if sum(_parse_distribution(stem)) == 10)]
    paths = {key: files[get_file_name(key)] for key in keys if get_file_name(key) in files}
    if "our_kick_in" in paths:  # helios-base uses one file for both
        paths.setdefault("our_corner_kick", paths["our_kick_in"])
    return paths


def resolve_formations(setting: str | Path | FormationSet, base_directory: Path) -> FormationSet:
    """Return `setting` with its files, relative to `base_directory`, loaded. A path is `directory` or `normal`."""
    if not isinstance(setting, FormationSet):
        path = base_directory / Path(setting).expanduser()
        if not path.is_dir():
            return FormationSet(normal=_resolve_value("normal", path, base_directory))
        setting = FormationSet(directory=str(setting))
    values: dict[str, str | Path] = {}
    if setting.directory is not None:
        directory = base_directory / Path(setting.directory).expanduser()
        values |= list_directory_files(directory, setting.prefix)
        if not values:
            raise UserError(
                f"{directory}: no file has a name of helios-base's, such as {setting.prefix}{get_file_name('attack')}; "
                "give `formations.prefix` or each file in a config"
            )
    values |= _get_values(setting)
    return _create_set({key: _resolve_value(key, value, base_directory) for key, value in values.items()}, setting)


def override_formations(base: FormationSet, override: FormationSet) -> FormationSet:
    """Return the loaded `base` with the formations of `override`. Those for open play are replaced together."""
    values, new_values = _get_values(base), _get_values(override)
    if new_values.keys() & OPEN_PLAY_KEYS:
        values = {key: value for key, value in values.items() if key not in OPEN_PLAY_KEYS}
    return _create_set(values | new_values, base)


def parse_formations(formations: FormationSet) -> dict[str, Formation | None]:
    """Return the loaded `formations` by key. None stands for the line-based formation."""
    return {key: _parse_value(key, value) for key, value in _get_values(formations).items()}


def create_tables(formations: FormationSet) -> Array[FormationTable]:
    """Return the tables of the loaded `formations`, in order of priority."""
    parsed, rows = parse_formations(formations), [as_numpy(allocate(FormationTable, 0))]
    for key, phases, sides in _list_priorities(formations):
        if key in parsed:
            formation = parsed[key]
            row = as_numpy(create_table(formation) if formation else allocate(FormationTable, 1))
            row["situations"][0][np.ix_(phases, sides)] = 1
            row["distribution"]["accepts_offsets"] = formations.offsets
            if line_sizes := _parse_distribution(key):
                assign(row[0], {"advised_back": line_sizes[0], "advised_front": line_sizes[2]})
            rows.append(row)
    return np.concatenate(rows, dtype=rows[0].dtype)


def _list_priorities(formations: FormationSet) -> list[tuple[str, list[int], list[int]]]:
    """Return (key, its phases, its sides), from the most specific key to the least. Side 1 is ours, and 0 theirs."""
    sides, both_sides, all_phases = {"our": [1], "their": [0]}, [0, 1], list(range(PHASE_COUNT))
    # `normal` takes the contested ball from `attack` and `defence`, and otherwise comes last.
    owned_phases = [phase for phase in all_phases if phase != CONTESTED_PHASE or formations.normal is None]
    return [
        *((f"{team}_{name}", [phase], side) for team, side in sides.items() for name, phase in RESTART_PHASES.items()),
        ("before_kick_off", [LINE_UP_PHASE, Mode.KICK_OFF.value], both_sides),
        *((f"{team}_set_play", list(RESTART_PHASES.values()), side) for team, side in sides.items()),
        *((key, all_phases, both_sides) for key in formations.distributions),
        ("attack", owned_phases, sides["our"]),
        ("defence", owned_phases, sides["their"]),
        ("normal", all_phases, both_sides),
    ]


def _get_values(formations: FormationSet) -> dict[str, str]:
    values = {key: getattr(formations, key) for key in SITUATION_KEYS}
    return {key: value for key, value in values.items() if value is not None} | formations.distributions


def _create_set(values: dict[str, str], options: FormationSet) -> FormationSet:
    distributions = {key: value for key, value in values.items() if key not in SITUATION_KEYS}
    situations = {key: value for key, value in values.items() if key in SITUATION_KEYS}
    return msgspec.structs.replace(FormationSet(offsets=options.offsets, distributions=distributions), **situations)


def _resolve_value(key: str, value: str | Path, base_directory: Path) -> str:
    if isinstance(value, Path):
        return format_json_formation(load_formation(value))
    if value == LINES or value.startswith("{"):
        _parse_value(key, value)
        return value
    return _resolve_value(key, base_directory / Path(value).expanduser(), base_directory)


def _parse_value(key: str, value: str) -> Formation | None:
    return None if value == LINES else parse_formation(value, f"formations.{key}")
