"""YAML files checked against a msgspec schema, with errors that give the file, the line and the cause."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from soccerteam.core.errors import UserError
from soccerteam.core.files import read_limited_bytes

T = TypeVar("T")
MAX_YAML_BYTES = 1_000_000
MAX_NESTING_DEPTH = 20
SYNTAX_HINTS = {
    "\t": "a tab; indent with spaces",
    "\xa0": "a no-break space; type an ordinary one",
    "```": "a Markdown fence; remove it",
}


class Section(msgspec.Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """Base class of every schema: an unknown key is an error, not silently ignored."""


def load_yaml(path: Path, schema: type[T], defaults: Sequence[Path] = (), max_bytes: int = MAX_YAML_BYTES) -> T:
    """Load `path`, of at most `max_bytes`, as `schema`.

    A missing key comes from the last file in `defaults` that has it. Lists are replaced, not merged.
    """
    root, document = _parse_file(path, max_bytes)
    for default in reversed(defaults):
        document = _merge_defaults(_parse_file(default, max_bytes)[1], document)
    try:
        # Not strict: YAML 1.1 reads 1e-3 as text.
        return msgspec.convert({} if document is None else document, schema, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(f"{path}:{_find_error_line(root, str(error))}: {_reword_error(str(error))}") from error


@contextmanager
def _disable_gc() -> Iterator[None]:
    """Disable the garbage collector, whose repeated scans of a large file's nodes would dominate the load time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_disable_gc()
def _parse_file(path: Path, max_bytes: int) -> tuple[yaml.Node | None, Any]:
    data = read_limited_bytes(path, max_bytes)
    if data.count(b",") + data.count(b"\n") > max_bytes // 8:  # each value takes hundreds of bytes in memory
        raise UserError(f"{path}: more lines and commas than the limit of {max_bytes // 8:,}")
    try:
        _check_nesting_and_aliases(path, data)
        root = yaml.compose(data, yaml.CSafeLoader)
        if root is None:
            return None, None
        _check_duplicate_keys(path, root)
        return root, yaml.constructor.SafeConstructor().construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}:{line}: not valid YAML: {_find_syntax_hint(data, line) or error.problem}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(f"{path}: not valid YAML in UTF-8: {str(error).splitlines()[0]}") from error


def _find_syntax_hint(data: bytes, line: int) -> str | None:
    """Return a hint for invalid text that libyaml does not name. It may report `line` one after the actual line."""
    nearby_text = b"".join(data.splitlines()[max(0, line - 2) : line])
    return next(
        (
            f"this line or the previous one contains {hint}"
            for text, hint in SYNTAX_HINTS.items()
            if text.encode() in nearby_text
        ),
        None,
    )


def _check_nesting_and_aliases(path: Path, data: bytes) -> None:
    """Deep nesting overflows the parser's stack, and aliases of aliases grow exponentially."""
    depth = 0
    for event in yaml.parse(data, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if depth > MAX_NESTING_DEPTH:
            raise UserError(f"{path}:{line}: nested deeper than the limit of {MAX_NESTING_DEPTH}")
        if isinstance(event, yaml.AliasEvent):
            raise UserError(f"{path}:{line}: aliases are not supported; write the value out")


def _check_duplicate_keys(path: Path, node: yaml.Node) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _check_duplicate_keys(path, item)
    elif isinstance(node, yaml.MappingNode):
        seen_keys = set()
        for key, value in node.value:
            if str(key.value) in seen_keys:
                raise UserError(f"{path}:{key.start_mark.line + 1}: the key `{key.value}` is given twice")
            seen_keys.add(str(key.value))
            _check_duplicate_keys(path, value)


def _merge_defaults(default: Any, override: Any) -> Any:
    if isinstance(default, dict) and override is None:  # an empty section
        return default
    if isinstance(default, dict) and isinstance(override, dict):
        return default | {key: _merge_defaults(default.get(key), value) for key, value in override.items()}
    return override


def _find_error_line(node: yaml.Node | None, message: str) -> int:
    """Return the line of the deepest node on the path in the msgspec `message`, such as `$.coach.rules[2]`."""
    path_parts = re.findall(r"\w+", message.partition(" - at ")[2]) + re.findall(r"unknown field `(.*?)`", message)
    line = 0
    for part in path_parts:
        if isinstance(node, yaml.SequenceNode) and part.isdigit():
            node = node.value[int(part)]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == part:
                    node, line = value, key.start_mark.line
    return line + 1


def _reword_error(message: str) -> str:
    message = message.replace("Object contains unknown field", "unknown key").replace("`$.", "`")
    return message.replace("Object missing required field", "missing key").replace(" - at ", " in ")
