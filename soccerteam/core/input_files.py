"""Listing the files of a directory that can be inputs of a run, as opposed to its output, logs and caches."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

MAX_TREE_FILES = 20_000  # a packed team with its dependencies has about a quarter of this
MAX_TREE_BYTES = 2**31
NON_INPUT_FILE = re.compile(
    r"""[.#].* | .*~
    | .*\.(log|out|err|rcg|rcl|ocl|dcl)(\.\d+)?(\.gz)?
    | .*\.(pid|lock|tmp|bak|swp|pyc|nbi|nbc|prof|html|md|rst|pdf|ipynb|trace\.npz)
    | (.*[-_.])?(logs?|stdout|stderr)([-_.]?\d[-_.\d]*)?(\.(txt|csv|jsonl?))?
    | core(\.\d+)? | results\.jsonl | progress\.json | match-\d+\..*""",
    re.VERBOSE | re.IGNORECASE,
)
NON_INPUT_DIRECTORY = re.compile(r"\..*|(.*[-_])?logs?|__pycache__|node_modules|results|tmp|cache", re.IGNORECASE)
# A directory with one of these files is the output of a run, a virtual environment or a cache.
NON_INPUT_MARKERS = ("results.jsonl", "training.lock", "evolving.lock", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


def list_input_files(directory: Path) -> list[Path]:
    """Return the regular files directly in `directory` whose names are not those of logs, results or documents."""
    return [path for path in _list_entries(directory) if is_input_file(path)]


def is_input_file(path: Path) -> bool:
    """Return whether `path` is a regular file that is not named like an output and is not this process's output."""
    if NON_INPUT_FILE.fullmatch(path.name) or not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return False
    with suppress(OSError):  # standard output or standard error may be closed
        return not any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in (1, 2))
    return True


def list_input_directories(directory: Path) -> list[Path]:
    """Return the subdirectories of `directory`, except logs, results, caches and virtual environments."""
    return [
        path
        for path in _list_entries(directory)
        if os.path.isdir(path)  # noqa: PTH112 (never raises)
        and not NON_INPUT_DIRECTORY.fullmatch(path.name)
        and not any(os.path.lexists(path / marker) for marker in NON_INPUT_MARKERS)
    ]


def list_input_tree(directory: Path) -> list[Path]:
    """Return the input files under `directory` at any depth, or none, with a warning, if the tree exceeds a limit."""
    files = list(islice(_walk_tree(directory, set()), MAX_TREE_FILES + 1))
    if len(files) > MAX_TREE_FILES or sum(path.stat().st_size for path in files) > MAX_TREE_BYTES:
        logging.getLogger(__name__).warning(
            "%s is ignored: it has over %d files or %d bytes", directory, MAX_TREE_FILES, MAX_TREE_BYTES
        )
        return []
    return files


def _walk_tree(directory: Path, visited: set[Path]) -> Iterator[Path]:
    """Follows symbolic links, each target once."""
    if (resolved := directory.resolve()) not in visited:
        visited.add(resolved)
        yield from list_input_files(directory)
        for subdirectory in list_input_directories(directory):
            yield from _walk_tree(subdirectory, visited)


def _list_entries(directory: Path) -> list[Path]:
    try:
        return sorted(directory.iterdir())
    except OSError:  # a run cannot read this directory either
        return []
