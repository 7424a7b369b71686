"""The one way this project compiles a function: `@kernel`.

A kernel allocates nothing and counts no references. It writes into records and arrays that its caller owns.
It is compiled on first use, under a lock that all processes share, into a cache that cannot be stale:
the cache directory is named after a digest of the kernel's module and of everything that module imports.
A cache failure is never fatal: a corrupt or unreadable entry is recompiled, and an unwritable one is not saved.
"""

import functools
import hashlib
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from filelock import FileLock
from numba.core import caching, event, types
from numba.core.registry import CPUDispatcher

F = TypeVar("F", bound=Callable[..., Any])

CACHE_ROOT = Path(os.environ.get("CEVOP_CACHE_DIR") or platformdirs.user_cache_dir("cevop"))
KEEP_SECONDS = 14 * 24 * 3600  # other checkouts share the cache, so other versions are not deleted immediately
OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "fastmath": False, "no_cfunc_wrapper": True}
IMPORT = re.compile(rb"^\s*(?:from|import)\s+([\w.]+)", re.MULTILINE)
CHECKSUM_BYTES = hashlib.sha256().digest_size

_roots = {"cevop": Path(__file__).parents[1]}  # each top-level package with kernels -> its parent directory


def kernel(function: F) -> F:
    """Compile `function` with numba. With NUMBA_DISABLE_JIT=1 it stays plain Python, for a debugger."""
    if numba.config.DISABLE_JIT:
        return function
    return cast(F, _Kernel(function))


@functools.cache
def _read_source(path: Path) -> bytes:
    return path.read_bytes()


@functools.cache
def _find_imported_files(path: Path) -> tuple[Path, ...]:
    """The files that `path` imports from packages with kernels. Importing from a package counts as all of it."""
    files: list[Path] = []
    for name in IMPORT.findall(_read_source(path)):
        parts = name.decode().split(".")
        if parts[0] in _roots:
            target = _roots[parts[0]].joinpath(*parts)
            module = target.with_suffix(".py")
            files.extend([module] if module.is_file() else target.rglob("*.py"))
    return tuple(files)


@functools.cache
def _compute_source_digest(path: Path) -> str:
    """A digest of a module, of all that it imports, and of the settings that change compiled code."""
    found, pending = {Path(__file__)}, [path]
    while pending:
        file = pending.pop()
        if file not in found:
            found.add(file)
            pending.extend(_find_imported_files(file))
    settings = (numba.__version__, numba.config.BOUNDSCHECK, int(numba.config.OPT), numba.config.CPU_NAME)
    return hashlib.sha256(b"".join(sorted(map(_read_source, found))) + repr(settings).encode()).hexdigest()[:20]


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Derives a kernel's cache path from its sources' content alone, so a moved or copied checkout still hits."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        self._module = function.__module__
        _roots[self._module.partition(".")[0]] = Path(file).parents[self._module.count(".")]

    def get_source_stamp(self) -> str:
        return _compute_source_digest(Path(self._py_file))

    def get_cache_path(self) -> str:
        return str(CACHE_ROOT / f"{self._module}-{self.get_source_stamp()}")

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _CacheFile(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Reports a corrupt or unreadable entry as a cache miss, so that the next `save` replaces it."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        """The index is written first, so after a failed or concurrent `save` it may name another key's data file."""
        stored_key, data = super().load(key) or (None, None)
        return data if stored_key == key else None

    def _load_index(self) -> Any:
        with suppress(Exception):  # unpickling corrupt bytes can raise any exception type
            return super()._load_index()
        return {}

    def _dump(self, value: Any) -> bytes:
        """Append a checksum, which pickle ignores. Corrupt machine code would unpickle, and then crash the process."""
        payload: bytes = super()._dump(value)
        return payload + hashlib.sha256(payload).digest()

    def _load_data(self, name: str) -> Any:
        content = Path(self._data_path(name)).read_bytes()
        payload, checksum = content[:-CHECKSUM_BYTES], content[-CHECKSUM_BYTES:]
        return pickle.loads(payload) if hashlib.sha256(payload).digest() == checksum else None


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheImpl

    def __init__(self, function: Callable[..., Any], for_python: bool) -> None:
        super().__init__(function)
        self._for_python = for_python
        self._cache_file = _CacheFile(self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp())

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), self._for_python

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _warn_unwritable_cache(error.strerror)


@functools.cache
def _warn_unwritable_cache(reason: str | None) -> None:
    """Print once for each `reason`."""
    consequence = "missing kernels are compiled at every start; set CEVOP_CACHE_DIR to a writable directory"
    print(f"cannot write the kernel cache {CACHE_ROOT}: {reason} ({consequence})", file=sys.stderr, flush=True)


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], for_python: bool) -> None:
        super().__init__(function, targetoptions={**OPTIONS, "no_cpython_wrapper": not for_python})
        self._cache = _Cache(function, for_python)

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        """Compile one version for all integers. numba would make one for each literal and each enum."""
        plain = tuple(types.int64 if isinstance(arg, types.IntEnumMember) else types.unliteral(arg) for arg in args)
        return super().get_call_template(plain, kws)

    def compile(self, signature: Any) -> Any:
        with ExitStack() as stack:
            # The lock only avoids duplicate work, so a read-only cache or another user's lock file is not an error.
            with suppress(OSError, NotImplementedError):
                CACHE_ROOT.mkdir(parents=True, exist_ok=True)
                stack.enter_context(_get_process_lock(os.getpid()))
            return super().compile(signature)


class _Kernel(_Compiled):
    """Other kernels call a second dispatcher without the CPython wrapper, which few need and is slow to compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, for_python=True)

    @functools.cached_property
    def _unwrapped_dispatcher(self) -> _Compiled:
        return _Compiled(self.py_func, for_python=False)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._unwrapped_dispatcher)


@functools.cache
def _get_process_lock(pid: int) -> FileLock:
    """Return one re-entrant lock per `pid`: a forked child must not use its parent's."""
    return FileLock(CACHE_ROOT / "compile.lock", thread_local=False)


class _CompilationListener(event.Listener):  # type: ignore[misc]
    """Prints each module's name to standard error at its first compilation, and deletes its expired cache entries."""

    def __init__(self) -> None:
        self._announced: set[str] = set()

    def on_start(self, compilation: Any) -> None:
        dispatcher = compilation.data["dispatcher"]
        module = dispatcher.py_func.__module__
        if isinstance(dispatcher, _Compiled) and module not in self._announced:
            self._announced.add(module)
            print(f"compiling {module} (once)", file=sys.stderr, flush=True)
            with suppress(OSError):
                for directory in CACHE_ROOT.glob(f"{module}-*"):
                    if directory.stat().st_mtime < time.time() - KEEP_SECONDS:
                        shutil.rmtree(directory, ignore_errors=True)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompilationListener())
