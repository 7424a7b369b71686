"""Copies into a pack: SoccerTeam, the user's modules and data files, their dependencies, and the interpreter."""

import importlib
import importlib.metadata
import logging
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from soccerteam.core.imports import import_object
from soccerteam.core.user_files import find_module_files
from soccerteam.core.user_modules import OWN_PACKAGES, find_user_modules
from soccerteam.knowledge.kb_file import PLANS_DIRECTORY
from soccerteam.tournaments.pack_interpreter import EXECUTABLE_PATH, LIBRARY_PATH, find_interpreter_files
from soccerteam.tournaments.shared_libraries import (
    GlibcVersion,
    find_link_requirements,
    is_shared_library,
    strip_binary,
)

log = logging.getLogger(__name__)

REQUIREMENT_PATTERN = re.compile(r"([\w.-]+)(?!.*\bextra\b).*")
# Outside a directory with this name, `find_user_modules` would parse numpy as the user's code at every start.
DEPENDENCY_DIRECTORY = "lib/site-packages"
IGNORE_BYTECODE = shutil.ignore_patterns("__pycache__")
# Omitted from SoccerTeam's own dependencies only: other packages may read such files at run time.
DEVELOPMENT_SUFFIXES = {".a", ".c", ".cpp", ".h", ".pxd", ".pxi", ".pyi", ".pyx"}


def find_user_contents(class_references: Sequence[str]) -> dict[Path, Path]:
    """Map each path in `lib` to the user's module or data file that it is a copy of."""
    module_names = _import_modules(class_references)
    for module in find_user_modules(module_names):
        for text in sorted(module.strings):
            if text.startswith(("/", "~")) and os.path.isfile(os.path.expanduser(text)):  # noqa: PTH111, PTH113
                log.warning("%s names the absolute path %s, which other machines may not have", module.path, text)
    return {file.path.relative_to(file.import_root): file.path for file in find_module_files(module_names)}


def list_user_modules(class_references: Sequence[str]) -> list[str]:
    """Return the names of the user's modules that `class_references` depend on."""
    return [module.name for module in find_user_modules(_import_modules(class_references))]


def copy_runtime(
    class_references: Sequence[str], user_contents: dict[Path, Path], pack_directory: Path
) -> GlibcVersion:
    """Create `lib` and `python` in `pack_directory`, and return the oldest glibc version that can load them.

    `lib` gets SoccerTeam, the packages of `class_references`, `user_contents` and all dependencies. `python` gets the
    interpreter and the shared libraries. Everything is copied as it is installed here, so no network is needed.
    """
    user_files = _prefix_paths("lib", user_contents)
    for name in {*OWN_PACKAGES, *(re.split("[.:]", reference)[0] for reference in class_references)}:
        for package in map(Path, getattr(importlib.import_module(name), "__path__", [])):
            shutil.copytree(package, pack_directory / "lib" / name, ignore=IGNORE_BYTECODE, dirs_exist_ok=True)
            user_files |= {Path("lib", name, path.relative_to(package)): path for path in package.rglob("*.so")}
    shutil.copytree(PLANS_DIRECTORY, pack_directory / "lib/soccerteam/plans", dirs_exist_ok=True)
    imported_names = _find_imported_names(class_references)
    installed_files = _prefix_paths(DEPENDENCY_DIRECTORY, _find_dependencies(imported_names))
    installed_files |= _prefix_paths("python", find_interpreter_files(imported_names))
    contents = user_files | installed_files
    copy_files(contents, pack_directory)
    binaries = [path for path in contents if is_shared_library(path) or path == "python" / EXECUTABLE_PATH]
    glibc_version = _copy_shared_libraries({pack_directory / path: contents[path] for path in binaries}, pack_directory)
    for path in installed_files.keys() & binaries:
        strip_binary(pack_directory / path)
    return glibc_version


def _prefix_paths(directory_name: str, contents: dict[Path, Path]) -> dict[Path, Path]:
    return {directory_name / path: source for path, source in contents.items()}


def _copy_shared_libraries(binaries: dict[Path, Path], pack_directory: Path) -> GlibcVersion:
    """Copy the libraries that `binaries` (copy -> source) link to, except those that a wheel has brought along."""
    requirements = find_link_requirements(binaries.values())
    resolved_libraries = find_link_requirements(binaries).libraries
    for soname, source in requirements.libraries.items():
        if not resolved_libraries.get(soname, source).resolve().is_relative_to(pack_directory.resolve()):
            path = Path("python", LIBRARY_PATH, soname)
            copy_files({path: source}, pack_directory)
            strip_binary(pack_directory / path)
    return requirements.glibc_version


def copy_files(contents: dict[Path, Path], directory: Path) -> None:
    """Copy each source path in `contents` to its key, a path in `directory`. The copies are writable."""
    for relative_path, source in contents.items():
        path = directory / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # an earlier copy may be read-only
        shutil.copyfile(source, path)
        path.chmod(source.stat().st_mode & 0o777 | 0o600)


def _import_modules(class_references: Sequence[str]) -> set[str]:
    """Return the names of the modules. Their imports include the modules that define re-exported and base classes."""
    for reference in class_references:
        import_object(reference)
    return {reference.partition(":")[0] for reference in class_references}


def _find_imported_names(class_references: Sequence[str]) -> set[str]:
    """Return the top-level modules that the user's modules import, except SoccerTeam's."""
    modules = find_user_modules(_import_modules(class_references))
    return {name.partition(".")[0] for module in modules for name in module.imports} - OWN_PACKAGES


def _find_dependencies(imported_names: set[str]) -> dict[Path, Path]:
    """Return the files of SoccerTeam's requirements, and of the distributions that provide `imported_names`."""
    own_files = _find_distribution_files(_list_requirements("soccerteam"))
    extra_names = imported_names - sys.stdlib_module_names - {path.parts[0] for path in own_files}
    projects = importlib.metadata.packages_distributions() if extra_names else {}
    extra_files = _find_distribution_files(project for name in extra_names for project in projects.get(name, []))
    return {
        path: source
        for path, source in (own_files | extra_files).items()
        if path not in own_files or path.suffix not in DEVELOPMENT_SUFFIXES
    }


def _list_requirements(project: str) -> list[str]:
    matches = map(REQUIREMENT_PATTERN.fullmatch, importlib.metadata.requires(project) or [])
    return [match[1] for match in matches if match]


def _find_distribution_files(projects: Iterable[str]) -> dict[Path, Path]:
    """Return the files of `projects` and of all that they require, without their tests and commands."""
    pending, visited, contents = list(projects), {"soccerteam"}, {}
    while pending:
        for distribution in importlib.metadata.distributions(name=pending.pop()):
            if distribution.name not in visited:
                visited.add(distribution.name)
                pending += _list_requirements(distribution.name)
                for file in distribution.files or []:
                    if not {"..", "tests", "__pycache__"} & set(file.parts):
                        contents[Path(file)] = Path(file.locate())
    return contents
