"""The running Python interpreter, as the files of a pack's `python` directory."""

import sys
import sysconfig
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

EXECUTABLE_PATH = Path("bin/python3")
LIBRARY_PATH = Path("lib")  # for shared libraries; launch/pack/python names both paths
EXCLUDED_PATTERNS = ("__pycache__", "*-packages", "config-*", "sitecustomize.py", "test", "tests", "_test*", "*xx*.so")
# Included only if the user's modules import them. Each name also covers its extension module, such as `_tkinter`.
OPTIONAL_MODULES = {
    *("curses", "curses_panel", "dbm", "distutils", "ensurepip", "gdbm", "idlelib", "lib2to3", "nis", "pydoc_data"),
    *("readline", "tkinter", "turtledemo"),
}


def find_interpreter_files(imported_names: Collection[str]) -> dict[Path, Path]:
    """Map each path in `python` to its source: the executable, and the standard library without development tools.

    `imported_names` are the top-level modules that the user's code imports.
    """
    omitted_modules = OPTIONAL_MODULES.difference(imported_names)
    library_path = Path(sys.platlibdir, "python{}.{}".format(*sys.version_info) + sys.abiflags.replace("d", ""))
    contents = {EXECUTABLE_PATH: Path(getattr(sys, "_base_executable", sys.executable)).resolve()}
    for name in ("stdlib", "platstdlib"):
        directory = Path(sysconfig.get_path(name, vars={"platbase": sys.base_exec_prefix}))
        contents |= {
            library_path / path.relative_to(directory): path for path in _list_files(directory, omitted_modules)
        }
    return contents


def _list_files(directory: Path, omitted_modules: Collection[str]) -> Iterator[Path]:
    for path in directory.iterdir():
        is_excluded = any(fnmatchcase(path.name, pattern) for pattern in EXCLUDED_PATTERNS)
        if not is_excluded and path.name.lstrip("_").partition(".")[0] not in omitted_modules:
            if path.is_dir():
                yield from _list_files(path, omitted_modules)
            elif path.is_file():  # not a dangling symbolic link
                yield path
