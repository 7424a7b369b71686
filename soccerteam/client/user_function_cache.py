"""A cache for users' numba functions. Its keys depend on content alone, so it stays valid when a pack is moved."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.core import caching
from numba.core.dispatcher import Dispatcher

from cevop import jit

LIBRARY_DIRECTORY = Path(jit.__file__).parents[1]
KERNEL_DIRECTORY = LIBRARY_DIRECTORY.with_name("kernels")
INTERNAL_PACKAGES = {"soccerteam", "cevop", "numba"}
CONSTANT_TYPES = (int, float, complex, str, bytes, Enum)


def is_user_function(function: Callable[..., Any]) -> bool:
    """Whether `function` is defined in the pack, in one of the user's modules or extra dependencies."""
    package = (function.__module__ or "").partition(".")[0]
    return package not in INTERNAL_PACKAGES and Path(inspect.getfile(function)).is_relative_to(LIBRARY_DIRECTORY)


class UserFunctionLocator(caching._CacheLocator):  # type: ignore[misc]
    """Locates the cache in the pack's `kernels` directory. Unlike numba's locators, it accepts a read-only one."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._function, self._py_file = function, file

    def get_source_stamp(self) -> str:
        return hashlib.sha256(Path(self._py_file).read_bytes()).hexdigest()

    def get_cache_path(self) -> str:
        return str(KERNEL_DIRECTORY / self._function.__module__)

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "UserFunctionLocator | None":
        return cls(function, file) if is_user_function(function) else None


class _UserFunctionCacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (UserFunctionLocator,)


class UserFunctionCache(jit._Cache):
    """The cache of the user's `dispatcher`. An entry is a miss after a change to any value that is compiled into it."""

    _impl_class = _UserFunctionCacheImpl

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher.py_func, for_python=not dispatcher.targetoptions.get("no_cpython_wrapper"))
        self._dispatcher = dispatcher

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        digest = hashlib.sha256(b"\0".join(_serialize_value(self._dispatcher, (), set()))).hexdigest()
        return signature, codegen.magic_tuple(), digest, self._for_python

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not isinstance(self._dispatcher, jit._Compiled):  # cevop.jit reports those
            print(f"compiling {self._py_func.__module__}.{self._py_func.__qualname__}", file=sys.stderr, flush=True)
        super().save_overload(signature, compiled)


def _serialize_value(value: Any, attribute_names: tuple[str, ...], visited: set[Any]) -> Iterator[bytes]:
    """Yield the parts of `value` that numba compiles in. For a module, these are its `attribute_names`."""
    if isinstance(value, (np.ndarray, np.generic)):
        yield from (repr((value.dtype, value.shape)).encode(), b"" if value.dtype.hasobject else value.tobytes())
    elif isinstance(value, CONSTANT_TYPES):
        yield repr(value).encode()
    elif isinstance(value, tuple):
        for item in value:
            yield from _serialize_value(item, attribute_names, visited)
    elif isinstance(value, ModuleType) and (value, attribute_names) not in visited:
        visited.add((value, attribute_names))
        yield from _serialize_value(tuple(map(vars(value).get, attribute_names)), attribute_names, visited)
    elif isinstance(value, Dispatcher) and value not in visited:
        visited.add(value)
        function = value.py_func
        if is_user_function(function):
            names = tuple(_list_names(function.__code__))
            cells = (cell.cell_contents for cell in function.__closure__ or ())
            yield from (Path(inspect.getfile(function)).read_bytes(), function.__code__.co_code)
            constants = function.__code__.co_consts, function.__defaults__
            yield from _serialize_value((constants, *cells, *map(function.__globals__.get, names)), names, visited)
        elif isinstance(value, jit._Compiled):
            yield value._cache._impl.locator.get_source_stamp().encode()


def _list_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in `code` and in its nested functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _list_names(constant)
