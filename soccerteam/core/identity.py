"""Identities: mappings from the name of each input of a run to its value or digest, and their comparison."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

DIGEST_PREFIX = "sha256:"
OPTIONAL_PREFIX = "optional "  # marks an entry that is compared only if both identities have it
MAX_VALUE_LENGTH = 60
MAX_REPORTED_CHANGES = 5
PACKAGE_DIRECTORY = Path(__file__).parents[1]
IGNORED_SUFFIXES = {".pyc", ".orig", ".html", ".css", ".js"}  # bytecode, merge leftovers and the pages' assets


def compute_digest(data: bytes) -> str:
    """Return `DIGEST_PREFIX` and the first 16 hexadecimal digits of the SHA-256 of `data`."""
    return DIGEST_PREFIX + hashlib.sha256(data).hexdigest()[:16]


def compute_file_digest(path: Path, optional: bool = False) -> str:
    """Return the digest of the file `path`, or "unreadable".

    An `optional` file may be unrelated to the run, so adding or removing it is not a change. Editing it is.
    """
    try:
        with path.open("rb") as file:
            digest = DIGEST_PREFIX + hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        digest = "unreadable"
    return OPTIONAL_PREFIX * optional + digest


def describe_settings(name: str, settings: object) -> dict[str, str]:
    """Return one entry for each leaf of `settings`, with a key such as `{name} play.value.goal`."""
    entries: dict[str, str] = {}

    def add_entries(keys: tuple[str, ...], value: object) -> None:
        if isinstance(value, dict):
            for key, child in value.items():
                add_entries((*keys, str(key)), child)
        else:
            encoded = msgspec.json.encode(value, order="deterministic")
            text = encoded.decode() if len(encoded) <= MAX_VALUE_LENGTH else compute_digest(encoded)
            entries[f"{name} {'.'.join(keys)}".strip()] = text

    add_entries((), msgspec.to_builtins(settings))
    return entries


def describe_own_code() -> dict[str, str]:
    """Return the digests of SoccerTeam's and cevop's sources and data, with equal keys in a checkout and a wheel."""
    root = PACKAGE_DIRECTORY.parent
    files: dict[str, Path] = {}
    for package in (PACKAGE_DIRECTORY, root / "cevop"):
        for directory, subdirectories, names in os.walk(package):
            excluded = {"__pycache__", *(("plans", "launch") if directory == str(PACKAGE_DIRECTORY) else ())}
            subdirectories[:] = [name for name in subdirectories if name not in excluded]
            for path in (Path(directory, name) for name in names if name[0] not in ".#" and name[-1] != "~"):
                if path.suffix not in IGNORED_SUFFIXES:
                    files[path.relative_to(root).as_posix()] = path
    plans = PACKAGE_DIRECTORY / "plans" if (PACKAGE_DIRECTORY / "plans").is_dir() else root / "plans"
    files |= {f"plans/{path.name}": path for path in (*plans.glob("*.yaml"), *plans.glob("shipped.*"))}
    return {f"SoccerTeam file {name}": compute_file_digest(path) for name, path in sorted(files.items())}


def find_changes(stored: Mapping[str, str], current: Mapping[str, str], added: bool = True) -> list[str]:
    """Return a noun phrase for each entry that differs. With `added` false, ignore keys that `stored` lacks."""
    changes = []
    for key in {**current, **stored}:
        old, new = stored.get(key), current.get(key)
        if old is None or new is None:
            if not (old or new or "").startswith(OPTIONAL_PREFIX) and (added or new is None):
                changes.append(f"a different {key} ({'added' if old is None else 'removed'})")
        elif old.removeprefix(OPTIONAL_PREFIX) != new.removeprefix(OPTIONAL_PREFIX):
            values = "" if DIGEST_PREFIX in old + new else f" (was {old or 'empty'}, now {new or 'empty'})"
            changes.append(f"a different {key}{values}")
    return changes


def summarize_changes(changes: Sequence[str]) -> str:
    """Join the first `MAX_REPORTED_CHANGES` of `changes` into one phrase, with a count of the rest."""
    omitted_count = len(changes) - MAX_REPORTED_CHANGES
    return "; ".join(changes[:MAX_REPORTED_CHANGES]) + (f"; and {omitted_count} more" if omitted_count > 0 else "")
