"""Importing the user's code that a command line names."""

import importlib
import os
import sys
from pathlib import Path

from soccerteam.core.errors import UserError
from soccerteam.core.user_modules import OWN_PACKAGES, find_user_modules, is_installed, locate_module


def import_object(reference: str) -> object:
    """Return the object that `reference` (MODULE:NAME) names. The module may be in the working directory."""
    module_name, _, name = reference.partition(":")
    if module_name.endswith(".py"):
        raise UserError(f"{reference!r} names a file; write it as Python imports it, as in examples.striker:Striker")
    if not (name.isidentifier() and all(part.isidentifier() for part in module_name.split("."))):
        raise UserError(f"{reference!r} is not of the form MODULE:NAME, such as myteam:Striker")
    add_working_directory()
    _check_name_clashes(module_name)
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise  # an error inside the user's module, so keep its traceback
        raise UserError(f"no module named {module_name} in the working directory or on PYTHONPATH") from error
    if not hasattr(module, name):
        raise UserError(f"{getattr(module, '__file__', None) or module_name} has no {name}")
    return getattr(module, name)


def add_working_directory() -> None:
    """Append the working directory to sys.path, where it cannot shadow a module that SoccerTeam imports."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def _check_name_clashes(module_name: str) -> None:
    """Raise UserError if the module, or one that it imports, is a user's file with the name of a library module."""
    modules = find_user_modules([] if is_installed(module_name) else [module_name])
    names = {
        name.partition(".")[0]
        for name in [module_name, *(name for user_module in modules for name in user_module.imports)]
    }
    directories = {Path.cwd(), *(module.import_root for module in modules)}
    for name in sorted(names - OWN_PACKAGES - {""}):
        is_standard = name in sys.stdlib_module_names
        for path in (directory / file for directory in directories for file in (f"{name}.py", f"{name}/__init__.py")):
            if os.path.isfile(path) and (is_standard or _is_shadowed(path, name)):  # noqa: PTH113 (never raises)
                owner = "Python's standard module" if is_standard else "the installed module"
                raise UserError(f"{path}: the module name {name} clashes with {owner} {name}; rename your module")


def _is_shadowed(path: Path, name: str) -> bool:
    """Whether importing `name` gives an installed module that is not a copy of `path`."""
    module_path = locate_module(name)[0]
    return module_path is not None and is_installed(name) and module_path.read_bytes() != path.read_bytes()
