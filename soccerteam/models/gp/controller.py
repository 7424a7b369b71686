"""Evolved controllers and their file format: `(KIND VERSION (NAME TREE) ...)`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cevop.gp.language import Language, Tree
from cevop.gp.machine import Programs, assemble
from cevop.gp.text import Form, TreeSyntaxError, read_forms, to_tree, write
from soccerteam.core.errors import UserError
from soccerteam.core.files import read_limited_bytes
from soccerteam.core.records import Array
from soccerteam.models.gp import goalkeeper, keepaway
from soccerteam.skills.intent import Intent
from soccerteam.world.world_model import WorldModel

FORMAT_VERSION = 1
CONTROLLER_SUFFIX = ".tree"
MAX_FILE_BYTES = 100_000
LANGUAGES: dict[str, dict[str, Language]] = {"goalkeeper": goalkeeper.LANGUAGES, "keepaway": keepaway.LANGUAGES}
OVERRIDE_KERNELS = {"goalkeeper": goalkeeper.override_intents, "keepaway": keepaway.override_intents}


@dataclass(frozen=True)
class Controller:
    """The named trees of a goalkeeper or keepaway controller."""

    kind: str
    trees: Mapping[str, Tree]  # by name; incomplete only during evolution

    def assemble_programs(self) -> Programs:
        """Return newly assembled programs. Evaluation mutates them, so callers must not share them."""
        languages = LANGUAGES[self.kind]
        return assemble([self.trees.get(name, 0.0) for name in languages], list(languages.values()))

    def create_override(self) -> Callable[[Array[WorldModel], Array[Intent]], None]:
        """Return a function for matches that overwrites the intents of the players that the controller applies to."""
        programs = self.assemble_programs()
        return partial(_run_override, self.kind, programs)

    def to_text(self) -> str:
        """Serialise the controller in its file format."""
        trees = "".join(f"\n  {write((name, tree), 2)}" for name, tree in self.trees.items())
        return f"({self.kind} {FORMAT_VERSION}{trees})\n"


def _run_override(kind: str, programs: Any, worlds: Array[WorldModel], intents: Array[Intent]) -> None:
    OVERRIDE_KERNELS[kind](worlds, intents, programs)


def load_controller(path: Path, kind: str) -> Controller:
    """Load a controller of `kind` from `path`. Raise UserError if the file is invalid."""
    try:
        return read_controller(read_limited_bytes(path, MAX_FILE_BYTES).decode("utf-8-sig"), kind, str(path))
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: not valid UTF-8 text") from error


def read_controller(text: str, kind: str, source: str = "controller") -> Controller:
    """Parse `text` as a controller of `kind`. Raise UserError, naming `source` and the line, if it is invalid."""
    try:
        return Controller(kind, _parse_trees(read_forms("\n".join(text.splitlines())), kind))
    except TreeSyntaxError as error:
        raise UserError(f"{source}:{error.line}: {error.cause}") from error


def _parse_trees(forms: list[Form], kind: str) -> dict[str, Tree]:
    root, *trailing = forms or [Form(1)]
    match [item.atom for item in root.items[:2]]:
        case [found_kind, version] if found_kind == kind and version.isdecimal() and version != str(FORMAT_VERSION):
            raise TreeSyntaxError(root.line, f"version {version[:9]} needs a newer SoccerTeam")
        case header if header != [kind, str(FORMAT_VERSION)]:
            raise TreeSyntaxError(
                root.line, f"a {kind} controller begins with ({kind} {FORMAT_VERSION}, not {_format_prefix(root)!r}"
            )
    if trailing:
        raise TreeSyntaxError(trailing[0].line, "unexpected text after the controller's last )")
    languages, trees = LANGUAGES[kind], {}
    for entry in root.items[2:]:
        if len(entry.items) != 2 or (name := entry.items[0].atom) not in languages or name in trees:
            raise TreeSyntaxError(entry.line, f"expected (NAME TREE), once for each of: {' '.join(languages)}")
        trees[name] = to_tree(entry.items[1], languages[name])
    if missing := [name for name in languages if name not in trees]:
        raise TreeSyntaxError(root.line, f"the tree {missing[0]} is missing")
    return {name: trees[name] for name in languages}


def _format_prefix(form: Form) -> str:
    return (f"({form.items[0].atom}" if form.items else form.atom)[:30]
