"""The files that the user's classes depend on: their modules, and the data files beside those."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from soccerteam.core.identity import compute_file_digest
from soccerteam.core.input_files import is_input_file, list_input_directories, list_input_files, list_input_tree
from soccerteam.core.user_modules import OWN_PACKAGES, UserModule, find_user_modules, is_installed

MAX_UNREFERENCED_BYTES = 2**26  # a larger file counts only if the source names it


@dataclass(frozen=True)
class UserFile:
    """A module or data file of the user's."""

    path: Path
    import_root: Path  # the directory on sys.path that contains it
    is_referenced: bool  # the source imports or names it; otherwise it is only in a module's directory


def find_user_files(classes: Iterable[type | None]) -> list[Path]:
    """Return the absolute paths of the user's modules and data files for `classes` and their base classes."""
    return [file.path for file in find_module_files(get_module_names(classes))]


def get_module_names(classes: Iterable[type | None]) -> set[str]:
    """Return the modules of `classes` and their bases. An installed class counts only if it extends one of ours."""
    bases = {base for user_class in classes if user_class for base in user_class.__mro__}
    return {base.__module__ for base in bases if _extends_own_class(base) or not is_installed(base.__module__)}


def _extends_own_class(user_class: type) -> bool:
    return any(base.__module__.partition(".")[0] in OWN_PACKAGES for base in user_class.__mro__)


def find_module_files(module_names: Iterable[str]) -> list[UserFile]:
    """Return the files of the user's modules among `module_names` and their imports, with their data files."""
    return _collect_files(find_user_modules(module_names))


def describe_user_files(module_names: Iterable[str]) -> dict[str, str]:
    """Return identity entries for `find_module_files`, and for files elsewhere whose path is a string literal."""
    modules = find_user_modules(module_names)
    files = {file.path: file for file in _collect_files(modules)}
    entries = {
        f"file {path.relative_to(file.import_root)}": compute_file_digest(path, optional=not file.is_referenced)
        for path, file in files.items()
    }
    for module in modules:
        for text in sorted(module.strings):
            for path in (module.path.parent / text, Path.cwd() / text):
                if path not in files and path.suffix not in ("", ".py") and is_input_file(path):
                    entries.setdefault(f"file {os.path.normpath(text)}", compute_file_digest(path))
    return entries


def _collect_files(modules: list[UserModule]) -> list[UserFile]:
    names = {part for module in modules for text in module.strings for part in text.split("/")}
    patterns = [name for name in names if "*" in name and any(map(str.isalnum, name))]

    def is_referenced(path: Path) -> bool:
        return bool({path.name, path.stem} & names) or any(fnmatchcase(path.name, pattern) for pattern in patterns)

    def find_data_files(module: UserModule) -> Iterator[UserFile]:
        for path in list_input_files(module.path.parent):
            if is_referenced(path) or path.stat().st_size <= MAX_UNREFERENCED_BYTES:
                yield UserFile(path, module.import_root, is_referenced(path))
        for directory in list_input_directories(module.path.parent):
            if (referenced := is_referenced(directory)) or module.package:
                yield from (UserFile(path, module.import_root, referenced) for path in list_input_tree(directory))

    files = {module.path: UserFile(module.path, module.import_root, True) for module in modules}
    for module in {module.path.parent: module for module in modules}.values():
        for file in find_data_files(module):
            if file.path.suffix != ".py" and (file.is_referenced or file.path not in files):
                files[file.path] = file
    return [files[path] for path in sorted(files)]
