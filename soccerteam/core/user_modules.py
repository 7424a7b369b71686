"""Finding the user's modules that some modules import, by reading their source. Nothing is imported."""

import ast
import importlib.util
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder
from pathlib import Path

OWN_PACKAGES = {"soccerteam", "cevop"}
INSTALL_DIRECTORIES = {"site-packages", "dist-packages"}
IMPORT_FUNCTIONS = {"import_module", "__import__"}


@dataclass(frozen=True)
class UserModule:
    """The result of parsing one of the user's modules."""

    name: str
    path: Path
    strings: frozenset[str]  # its string literals, with `*` for each field of an f-string
    imports: frozenset[str] = frozenset()  # the absolute names that it imports

    @property
    def package(self) -> str:
        """The name of the module's package, or "" for a top-level module."""
        return self.name if self.path.stem == "__init__" else self.name.rpartition(".")[0]

    @property
    def import_root(self) -> Path:
        """The directory on sys.path that contains the module or its top-level package."""
        return self.path.parents[len(self.package.split(".")) if self.package else 0]


def find_user_modules(module_names: Iterable[str]) -> list[UserModule]:
    """Return the named modules and all that they import, transitively and inside functions too.

    The standard library, SoccerTeam and installed packages are excluded, except the packages of `module_names`.
    """
    pending = list(module_names)
    root_packages = {name.partition(".")[0] for name in pending}
    visited: set[str] = set()
    modules = []
    while pending:
        name = pending.pop()
        if not name or name in visited or name.partition(".")[0] in OWN_PACKAGES:
            continue
        visited.add(name)
        pending.append(name.rpartition(".")[0])
        path = locate_module(name)[0]
        if path and _is_user_file(path, name.partition(".")[0] in root_packages):
            nodes = _parse_nodes(path)
            module = UserModule(name, path, frozenset(_find_strings(nodes)))
            modules.append(replace(module, imports=frozenset(_find_imports(module, nodes))))
            pending += modules[-1].imports
    return sorted(modules, key=lambda module: module.name)


def is_installed(module_name: str) -> bool:
    """Whether the module is in the standard library or in an installed package."""
    path = locate_module(module_name)[0]
    if path is None:
        return module_name.partition(".")[0] in sys.stdlib_module_names
    return not _is_user_file(path, allow_installed=False)


def locate_module(name: str) -> tuple[Path | None, list[str]]:
    """Return (the module's file, the search path of its submodules)."""
    parent, _, child = name.rpartition(".")
    if (module := sys.modules.get(name)) is not None:
        attributes = getattr(module, "__dict__", {})  # avoids the `__getattr__` of a lazy module
        file, search_path = attributes.get("__file__"), attributes.get("__path__")
    else:
        spec = PathFinder.find_spec(child, locate_module(parent)[1]) if parent else importlib.util.find_spec(name)
        file, search_path = (spec.origin, spec.submodule_search_locations) if spec else (None, None)
        if spec and not file and parent:  # a nested namespace package, whose lazy search path needs its parent imported
            search_path = [str(Path(directory, child)) for directory in locate_module(parent)[1]]
    return Path(file).absolute() if file and Path(file).is_file() else None, list(search_path or [])


def _is_user_file(path: Path, allow_installed: bool) -> bool:
    if INSTALL_DIRECTORIES.intersection(path.parts):
        return allow_installed
    return not path.is_relative_to(sysconfig.get_path("stdlib"))


def _parse_nodes(path: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(path.read_bytes()))) if path.suffix == ".py" else []
    except (OSError, SyntaxError, ValueError):  # importing the module reports this, if it is ever imported
        return []


def _find_strings(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.JoinedStr):
            yield "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)


def _find_imports(module: UserModule, nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield absolute names. Some, such as `a.b` from `from a import b`, may not be modules."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts = module.package.split(".")
            prefix = parts[: max(len(parts) - node.level + 1, 0)] if node.level else []
            for alias in node.names:
                yield ".".join(filter(None, [*prefix, node.module, alias.name]))
        elif isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in IMPORT_FUNCTIONS:
            argument = node.args[0] if node.args else None
            if isinstance(argument, ast.Constant) and str(argument.value)[:1].isidentifier():
                yield str(argument.value)
            else:  # a computed or relative name can be any module in the same directory
                stems = (path.stem for path in module.path.parent.glob("*.py") if path.stem.isidentifier())
                yield from (f"{module.package}.{stem}".lstrip(".") for stem in stems if not stem.startswith("__"))
