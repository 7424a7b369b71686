"""A pack's `kernels` directory: filled during the smoke test, and loaded before the agents connect.

While `soccerteam pack` runs, CEVOP_CACHE_DIR is a build cache that outlives the pack. Only the kernels that Python
calls are exported from it, since each contains the machine code of its callees.
"""

import gc
import importlib
import inspect
import logging
import os
import re
import typing
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec
import numba
from numba.core import caching
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaError

from cevop import jit
from soccerteam.client.user_function_cache import (
    KERNEL_DIRECTORY,
    UserFunctionCache,
    UserFunctionLocator,
    is_user_function,
)
from soccerteam.core.records import SCALAR_DTYPES, Array, Record, get_dtype

log = logging.getLogger(__name__)

BUILD_CACHE_VARIABLE = "SOCCERTEAM_BUILD_CACHE"  # set by `soccerteam pack`, and read by the pack's environment.sh
USER_MODULES_VARIABLE = "SOCCERTEAM_USER_MODULES"  # module names, separated by spaces
IS_BUILDING = BUILD_CACHE_VARIABLE in os.environ

_compile_signature = Dispatcher.compile


def enable_pack_cache() -> None:
    """Cache users' numba functions in the pack, with or without `cache=True`. The pack's sitecustomize calls this."""
    caching.CacheImpl._locator_classes.insert(0, UserFunctionLocator)
    Dispatcher.compile = _compile_with_pack_cache


def load_packed_kernels() -> None:
    """Load every signature that the pack has for the imported modules. Outside a pack, do nothing."""
    if Dispatcher.compile is not _compile_with_pack_cache:
        return
    _compile_unreached_functions()
    for dispatcher in [item for item in gc.get_objects() if issubclass(type(item), Dispatcher)]:
        if dispatcher._can_compile and (cache_file := _open_pack_entries(dispatcher)):
            for key in cache_file._load_index():
                if key == _get_cache_key(dispatcher, key[0]):
                    dispatcher.compile(key[0])


def _compile_with_pack_cache(dispatcher: Any, signature: Any) -> Any:
    is_user_defined = _attach_user_cache(dispatcher)
    entry_point = _compile_signature(dispatcher, signature)
    if IS_BUILDING and not is_user_defined and (cache_file := _open_pack_entries(dispatcher)):
        key = _get_cache_key(dispatcher, signature)
        if (entry := dispatcher._cache._cache_file.load(key)) is not None:  # the caller holds the build cache's lock
            Path(cache_file._cache_path).mkdir(parents=True, exist_ok=True)
            cache_file.save(key, entry)
    return entry_point


def _attach_user_cache(dispatcher: Any) -> bool:
    """Give `dispatcher` a `UserFunctionCache` if its function is the user's, and return whether it is."""
    if not isinstance(dispatcher._cache, UserFunctionCache) and is_user_function(dispatcher.py_func):
        dispatcher._cache = UserFunctionCache(dispatcher)
    return isinstance(dispatcher._cache, UserFunctionCache)


def _get_cache_key(dispatcher: Any, signature: Any) -> Any:
    return dispatcher._cache._index_key(signature, dispatcher.targetctx.codegen())


def _open_pack_entries(dispatcher: Any) -> Any:
    """Return the pack's cache file for `dispatcher`, or None if it is neither the user's nor a kernel for Python."""
    if _attach_user_cache(dispatcher):
        return dispatcher._cache._cache_file
    if not isinstance(dispatcher, jit._Kernel):
        return None
    cache = dispatcher._cache
    directory = KERNEL_DIRECTORY / Path(cache.cache_path).name
    return jit._CacheFile(str(directory), cache._impl.filename_base, cache._impl.locator.get_source_stamp())


def _compile_unreached_functions() -> None:
    """Compile, from their annotations, the functions that users' modules name and the smoke test has not called."""
    for dispatcher in dict.fromkeys(_find_referenced_dispatchers()):
        cache_file = _open_pack_entries(dispatcher)
        if cache_file is None or cache_file._load_index():
            continue
        with suppress(NameError, TypeError, KeyError, NumbaError):
            dispatcher.compile(_infer_signature(dispatcher.py_func))
        if not dispatcher.signatures:
            log.warning(
                "the smoke test did not call %s.%s, and its annotations give no signature: "
                "a call from Python will compile it during the match",
                dispatcher.py_func.__module__,
                dispatcher.py_func.__qualname__,
            )


def _find_referenced_dispatchers() -> Iterator[Any]:
    """Yield the dispatchers that the user's modules name, as globals or as attributes of imported modules."""
    for name in os.environ.get(USER_MODULES_VARIABLE, "").split():
        try:
            module = importlib.import_module(name)
        except Exception as error:  # the smoke test has passed, so only an unreached branch imports it
            log.warning("cannot import %s from the pack: %r", name, error)
            continue
        words = set(re.findall(r"\w+", Path(str(module.__file__)).read_text(errors="replace")))
        namespaces = [module, *(value for value in vars(module).values() if isinstance(value, ModuleType))]
        for namespace in namespaces:
            yield from (
                value for key, value in vars(namespace).items() if key in words and isinstance(value, Dispatcher)
            )


def _infer_signature(function: Any) -> tuple[Any, ...]:
    """Return the numba types of `function`'s parameters, from their annotations."""
    hints = typing.get_type_hints(function)
    return tuple(_infer_type(hints[name]) for name in inspect.signature(function).parameters)


def _infer_type(hint: Any) -> Any:
    if typing.get_origin(hint) is Array:
        return numba.types.Array(_infer_type(typing.get_args(hint)[0]), 1, "C")
    if not issubclass(hint, (Record, msgspec.Struct, *SCALAR_DTYPES)):
        raise TypeError(f"{hint} is neither a scalar type, a record nor a config section")
    return numba.from_dtype(get_dtype(hint))
