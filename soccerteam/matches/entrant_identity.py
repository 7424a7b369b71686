"""The identity entries of an entrant."""

import dataclasses
import inspect
import marshal
import shlex
from collections.abc import Iterator
from pathlib import PurePath
from types import FunctionType

import numpy as np

from soccerteam.core.identity import compute_digest, describe_settings
from soccerteam.core.records import as_numpy
from soccerteam.core.user_files import describe_user_files, get_module_names
from soccerteam.core.user_modules import OWN_PACKAGES
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.matches.entrants import Entrant, StartScript

OUTPUT_FIELDS = {"trace_directory", "full_trace"}  # the only fields of a Team that do not affect play
MAX_VALUE_DEPTH = 6  # also ends reference cycles


def describe_entrant(label: str, entrant: Entrant) -> dict[str, str]:
    """Return identity entries for everything that determines how `entrant` plays. Each key starts with `label`."""
    if isinstance(entrant, StartScript):
        entries = {"name": entrant.name, "script": entrant.path.name, "arguments": shlex.join(entrant.arguments)}
        entries |= entrant.describe_files()
    else:
        names = [field.name for field in dataclasses.fields(entrant) if field.name not in OUTPUT_FIELDS]
        values = {name: getattr(entrant, name) for name in names}
        values |= {f"restricted {index + 1}": value for index, value in enumerate(values.pop("restricted_classes"))}
        entries = {key: text for name, value in values.items() for key, text in _describe_field(name, value).items()}
        entries |= describe_user_files(get_module_names(value for value in values.values() if isinstance(value, type)))
    return {f"{label} {key}": value for key, value in entries.items()}


def _describe_field(name: str, value: object) -> dict[str, str]:
    if isinstance(value, type):
        definition = compute_digest(b"\0".join(_encode_class(value)))
        return {f"{name} class": f"{value.__module__}:{value.__qualname__}", f"{name} class definition": definition}
    if isinstance(value, KnowledgeBase):
        plans = compute_digest(as_numpy(value.plans).tobytes() + as_numpy(value.steps).tobytes())
        metadata = compute_digest(repr(sorted(describe_settings("", value.metadata).items())).encode())
        return {"set of plans": plans, "plan metadata": metadata}
    if isinstance(value, np.ndarray):
        return {name: compute_digest(value.tobytes())}
    return describe_settings(name, value)


def _encode_class(agent_class: type) -> Iterator[bytes]:
    """Yield what files cannot show: the attributes, closures and code of a class that was built at run time."""
    for base in agent_class.__mro__:
        if base.__module__.partition(".")[0] not in {*OWN_PACKAGES, "builtins"}:
            # Class-level containers are mutable state, so they are encoded only for classes that no file defines.
            is_dynamic = "<locals>" in base.__qualname__ or not _is_in_module(base)
            for name, value in sorted(vars(base).items()):
                if not name.startswith("__") or isinstance(value, FunctionType):
                    yield name.encode()
                    yield from _encode_value(value, is_dynamic, MAX_VALUE_DEPTH)


def _is_in_module(agent_class: type) -> bool:
    module = inspect.getmodule(agent_class)
    return hasattr(module, "__file__") and getattr(module, agent_class.__qualname__, None) is agent_class


def _encode_value(value: object, is_dynamic: bool, depth: int) -> Iterator[bytes]:
    children: list[object] = []
    if value is None or isinstance(value, (int, float, complex, str, bytes, PurePath, np.generic)):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield value.tobytes()
    elif isinstance(value, tuple) or (is_dynamic and isinstance(value, list)):
        children = list(value)
    elif is_dynamic and isinstance(value, dict):
        children = list(value.items())
    elif is_dynamic and isinstance(value, FunctionType):
        code = value.__code__
        yield code.co_code + marshal.dumps(code.co_names, 0)
        children = [code.co_consts, value.__defaults__, value.__kwdefaults__, inspect.getclosurevars(value).nonlocals]
    for child in children if depth else []:
        yield from _encode_value(child, is_dynamic, depth - 1)
