"""Match entrants (a Team, a start script or a league team), and the team specifications that select them."""

import dataclasses
import difflib
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from soccerteam.agents.config import DEFAULT_CONFIG_PATH, load_config
from soccerteam.agents.team import SHIPPED_PLANS_NAME, Team, join_plans, load_plans
from soccerteam.core.errors import UserError
from soccerteam.core.files import read_limited_bytes
from soccerteam.core.program_files import describe_program_files, describe_tracked_files
from soccerteam.formation.formation_set import get_file_name, list_directory_files
from soccerteam.knowledge import kb_file
from soccerteam.matches.league_layout import SCRIPT_CANDIDATES, find_team_script, is_agent_script, read_declared_name

STYLES_DIRECTORY = DEFAULT_CONFIG_PATH.with_name("styles")
BUILTIN_TEAM_NAMES = {"team": "SoccerTeam", "no-plans": "NoPlans", "baseline": "Baseline"}
YAML_SUFFIXES = (".yaml", ".yml")
PLANS_KEY_PATTERN = re.compile(rb"^(\xef\xbb\xbf)?plans\s*:", re.MULTILINE)
FORMATION_NAME_PATTERN = re.compile(r"\.(conf([._]\d[-\d]*)?|json|csv)$", re.IGNORECASE)  # with fedit2's backups
GENERIC_PATH_PARTS = {"start", "run", "team", "launch", "src", "bin", "build"}  # not usable as a team name
MAX_TEAM_NAME_LENGTH = 15


@dataclass(frozen=True)
class StartScript:
    """A start script. It runs in its own directory, with the league's -h, -p, -P and -t after `arguments`."""

    name: str
    path: Path
    arguments: tuple[str, ...] = ()

    def describe_files(self) -> dict[str, str]:
        """Return identity entries for the files that the script uses. Cluster workers are also compared by these."""
        return describe_program_files(self.path, self.arguments)


@dataclass(frozen=True)
class LeagueTeam(StartScript):
    """A team in the league's layout, which knows only the default ports and its own name.

    `path` is its `start HOST BASEDIR NUM`, or else a script that takes `-h HOST`. `name` is a label: the name that the
    team plays under is known only once it has joined a server.
    """

    def describe_files(self) -> dict[str, str]:
        """Return identity entries for the team's files, except those that it has written during matches."""
        return describe_tracked_files(self.path)


Entrant = Team | StartScript


def read_entrant(text: str) -> Entrant:
    """Parse `text`: a league team's directory or `start` file, a start script with arguments, or parts joined by `+`.

    An example of the last is `no-plans+my.yaml+mine:Striker`.
    """
    if text and text not in BUILTIN_TEAM_NAMES and (script := find_team_script(Path(text))):
        return _create_league_team(script)
    try:
        program, *arguments = [text] if _is_file(text) else shlex.split(text)
    except ValueError:
        program, arguments = text, []
    if (
        _is_file(program)
        and Path(program).suffix.lower() not in (*YAML_SUFFIXES, ".kb")
        and not FORMATION_NAME_PATTERN.search(Path(program).name)
        and os.access(program, os.X_OK)
    ):
        path = Path(program).absolute()
        if not arguments and is_agent_script(path):
            return _create_league_team(path)
        return StartScript(_derive_script_name(path), path, tuple(arguments))
    return _build_team([text] if _is_file(text) else [part.strip() for part in text.split("+")])


def read_team(text: str) -> Team:
    """Parse `text` like `read_entrant`, but raise UserError for a start script, which cannot run in process."""
    entrant = read_entrant(text)
    if isinstance(entrant, StartScript):
        raise UserError(f"{text} is a start script or a league team, but this command needs an in-process team")
    return entrant


def make_names_unique(left: Entrant, right: Entrant) -> tuple[Entrant, Entrant]:
    """Return `left` and `right`, with a suffix on one name if they are equal: the server identifies teams by name.

    The suffix goes to `right`, unless it alone is a league team, which cannot be renamed.
    """
    if isinstance(right, LeagueTeam) and not isinstance(left, LeagueTeam):
        return avoid_team_name(left, right.name), right
    return left, avoid_team_name(right, left.name)


def avoid_team_name(entrant: Entrant, *taken_names: str) -> Entrant:
    """Return `entrant`, with a suffix on its name if that is one of `taken_names` (at most two)."""
    if entrant.name not in taken_names:
        return entrant
    candidates = (entrant.name[: MAX_TEAM_NAME_LENGTH - 2] + suffix for suffix in ("_2", "_3", "_4"))
    return dataclasses.replace(entrant, name=next(name for name in candidates if name not in taken_names))


def _create_league_team(script: Path) -> LeagueTeam:
    path = script.parent.resolve() / script.name
    declared_name = read_declared_name(path.parent)
    return LeagueTeam(_to_team_name(declared_name) if declared_name else _derive_script_name(path), path)


def _derive_script_name(path: Path) -> str:
    name_candidates = (
        path_part
        for path_part in (path.stem, *path.parent.parts[:0:-1])
        if len(path_part) > 1 and path_part not in GENERIC_PATH_PARTS
    )
    return _to_team_name(next(name_candidates, "Script"))


def _build_team(parts: list[str]) -> Team:
    sources, plan_sources = dict[str, str](), list[str]()
    classes = [part for part in parts if ":" in part and not _is_file(part)]
    for part in parts:
        if part != "team" and part not in classes:
            component, source = _classify_part(part)
            is_joined = component == "set of plans" and "none" not in (source, *plan_sources)
            if component in sources and not is_joined:
                raise UserError(f"{'+'.join(parts)}: a team has one {component}, and {part} is a second")
            sources[component] = source
            plan_sources += [source] if component == "set of plans" else []
    paths = {component: Path(source) for component, source in sources.items()}
    config = load_config(paths.get("configuration"), paths.get("formation"))
    name = BUILTIN_TEAM_NAMES.get(parts[-1]) or _to_team_name(Path(parts[-1].rpartition(":")[2]).stem)
    plans = join_plans(plan_sources) if len(plan_sources) > 1 else load_plans(sources.get("set of plans"))
    team = Team(name, config, plans, baseline="baseline" in parts)
    for reference in classes:
        team = team.copy_with_class(reference)
    return team


def _classify_part(part: str) -> tuple[str, str]:
    """Return (the team component that `part` specifies, the source to load it from)."""
    styles = {style.stem: style for style in sorted(STYLES_DIRECTORY.glob("*.yaml"))}
    path = Path(part)
    if part in BUILTIN_TEAM_NAMES:
        return "set of plans", "none"
    if part == SHIPPED_PLANS_NAME:
        return "set of plans", part
    if not _is_file(part):
        if style := styles.get(part.removesuffix(".yaml")):
            return "configuration", str(style)
        if os.path.isdir(part):  # noqa: PTH112 (never raises)
            if list_directory_files(path):
                return "formation", part
            raise UserError(
                f"{part}: a league team's directory needs an executable {' or '.join(SCRIPT_CANDIDATES)}, "
                f"and takes no other parts; a formation directory needs a file such as {get_file_name('attack')}"
            )
        close_matches = difflib.get_close_matches(part, [*BUILTIN_TEAM_NAMES, *styles], 1)
        hint = (
            f"did you mean {close_matches[0]}?"
            if close_matches
            else f"nor is it {', '.join([*BUILTIN_TEAM_NAMES, *styles])} or MODULE:CLASS"
        )
        raise UserError(f"{part!r} is not a file; {hint}")
    if path.suffix.lower() in YAML_SUFFIXES:
        return "set of plans" if PLANS_KEY_PATTERN.search(
            read_limited_bytes(path, kb_file.MAX_FILE_BYTES)
        ) else "configuration", part
    if FORMATION_NAME_PATTERN.search(path.name):
        return "formation", part
    if path.suffix == ".kb" or kb_file.is_knowledge_base(path):
        return "set of plans", part
    hint = f"name a class in it, as {path.stem}:CLASS" if path.suffix == ".py" else "a start script needs chmod +x"
    raise UserError(f"{part}: neither YAML, a knowledge base, a formation (.conf) nor executable; {hint}")


def _is_file(name: str) -> bool:
    """Return False for a built-in team name even if such a file exists; ./team refers to the file."""
    return name not in BUILTIN_TEAM_NAMES and os.path.isfile(name)  # noqa: PTH113 (Path.is_file raises on a name that is too long)


def _to_team_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", text).lstrip("-")[:MAX_TEAM_NAME_LENGTH] or "Team"
