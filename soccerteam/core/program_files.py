"""The files that a third-party start script depends on: its directory, and the programs that it names elsewhere."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from platformdirs import user_state_path

from soccerteam.core.identity import DIGEST_PREFIX, compute_digest, compute_file_digest
from soccerteam.core.input_files import is_input_file, list_input_directories, list_input_files, list_input_tree

MAX_SCRIPT_BYTES = 2**20
VARIABLE_PATTERN = re.compile(r"\$\{[^}]*\}|\$\([^)]*\)|`[^`]*`|\$[\w$]+")
WORD_PATTERN = re.compile(r"""[^\s"'=:;,&|()<>]+""")
QUOTED_PATH_PATTERN = re.compile(r"""(?<=["'])/[^"'\n]+""")  # an absolute path, which may contain spaces
REDIRECT_TARGET = re.compile(r"(?:>|\btee(?: -a)? )\s*([^\s;&|<>()]+)")
CD_TARGET = re.compile(r"""\bcd\s+("[^"\n]+"|'[^'\n]+'|[^\s;&|]+)""")
SYSTEM_DIRECTORIES = ("/dev", "/proc", "/sys", "/etc", "/bin", "/sbin", "/lib", "/usr/bin", "/usr/sbin", "/usr/lib")
CONFIGURATION_SUFFIXES = {".conf", ".cfg", ".ini", ".yaml", ".yml", ".so", ".py", ".jar"}
OUTPUT_LISTS_DIRECTORY = user_state_path("soccerteam") / "program-outputs"  # a NUL-separated list of paths per script


def describe_program_files(script: Path, arguments: Sequence[str]) -> dict[str, str]:
    """Return identity entries for the files that `script` depends on, keyed by their paths relative to its directory.

    Files that the scripts redirect output to are excluded. Since programs write logs under any name, a new file is a
    change only if it is executable, configuration or named in a script.
    """
    return _describe_files(script, _find_program_files(script, arguments))


def describe_tracked_files(script: Path) -> dict[str, str]:
    """Return identity entries like `describe_program_files`, without the files that `track_outputs` has recorded."""
    outputs = _read_outputs(script)
    files = {path: _is_code_or_configuration(path) for path in _find_program_files(script, ()) if path not in outputs}
    return _describe_files(script, files)


@contextmanager
def track_outputs(script: Path) -> Iterator[None]:
    """Record as outputs of `script` the non-executable files created in the context, and the data files modified."""
    previous_times = _get_modification_times(script)
    try:
        yield
    finally:
        outputs = {
            path
            for path, modification_time in _get_modification_times(script).items()
            if modification_time != previous_times.get(path)
            and not (_is_code_or_configuration(path) if path in previous_times else os.access(path, os.X_OK))
        }
        if new_outputs := outputs - _read_outputs(script):
            with suppress(OSError):  # without the list, resuming may need --force
                OUTPUT_LISTS_DIRECTORY.mkdir(parents=True, exist_ok=True)
                with _get_output_list_path(script).open("ab", buffering=0) as file:
                    file.write(b"".join(os.fsencode(path) + b"\0" for path in new_outputs))


def _get_output_list_path(script: Path) -> Path:
    return OUTPUT_LISTS_DIRECTORY / compute_digest(os.fsencode(script)).removeprefix(DIGEST_PREFIX)


def _read_outputs(script: Path) -> set[Path]:
    try:
        return {Path(os.fsdecode(name)) for name in _get_output_list_path(script).read_bytes().split(b"\0")[:-1]}
    except OSError:
        return set()


def _get_modification_times(script: Path) -> dict[Path, int]:
    times = {}
    for path in _find_program_files(script, ()):
        with suppress(OSError):  # a concurrent match may have removed it
            times[path] = path.stat().st_mtime_ns
    return times


def _is_code_or_configuration(path: Path) -> bool:
    return path.suffix in CONFIGURATION_SUFFIXES or os.access(path, os.X_OK)


def _describe_files(script: Path, files: dict[Path, bool]) -> dict[str, str]:
    return {
        f"file {os.path.relpath(path, script.parent)}": compute_file_digest(path, not is_required)
        for path, is_required in files.items()
    }


def _find_program_files(script: Path, arguments: Sequence[str]) -> dict[Path, bool]:
    """Return each file that `script` depends on, with whether adding or removing it is a change."""
    named_files, directories, output_patterns = {script}, {script.parent}, set[str]()
    pending = [(script, _read_script(script) + "\n" + "\n".join(f'"{argument}"' for argument in arguments))]
    while pending:
        path, text = pending.pop()
        targets = REDIRECT_TARGET.findall(re.sub("[\"']", "", text))
        output_patterns |= {name for target in targets if (name := Path(target).name).strip("*.-_")}
        working_directories = {path.parent, *_find_cd_targets(text, path.parent)}
        directories |= working_directories
        for named_file in set(_find_named_files(text, working_directories)) - named_files:
            named_files.add(named_file)
            if nested_text := _read_script(named_file):
                pending.append((named_file, nested_text))
    files = named_files.union(*map(_list_program_directory, directories))
    return {
        path: path in named_files or _is_code_or_configuration(path)
        for path in sorted(files)
        if path == script
        or os.access(path, os.X_OK)
        or not any(fnmatchcase(path.name, pattern) for pattern in output_patterns)
    }


def _list_program_directory(directory: Path) -> list[Path]:
    """The size limit applies to each subdirectory, so that one large tree does not hide the others."""
    trees = map(list_input_tree, list_input_directories(directory))
    return [*list_input_files(directory), *(path for tree in trees for path in tree)]


def _read_script(path: Path) -> str:
    """Return the text without comment lines and with `*` for each shell variable, or "" if `path` is no script."""
    try:
        with path.open("rb") as file:
            text = file.read(MAX_SCRIPT_BYTES).decode(errors="replace") if file.read(2) == b"#!" else ""
    except OSError:
        return ""
    lines = [line for line in text.splitlines()[1:] if not line.lstrip().startswith("#")]
    return VARIABLE_PATTERN.sub("*", re.sub(r"\$HOME\b|\$\{HOME\}", "~", "\n".join(lines)))


def _resolve_word(word: str, directory: Path) -> Iterator[Path]:
    """A leading variable, as in `$DIR/../player`, is taken to be `directory`. Yields nothing for system paths."""
    path = Path(os.path.normpath(directory / os.path.expanduser(word.removeprefix("*/"))))  # noqa: PTH111 (never raises)
    if not any(map(path.is_relative_to, SYSTEM_DIRECTORIES)):
        yield path


def _find_cd_targets(text: str, directory: Path) -> Iterator[Path]:
    for word in CD_TARGET.findall(text):
        for path in _resolve_word(re.sub("[\"']", "", word), directory):
            if len(path.parts) > 2 and os.path.isdir(path):  # noqa: PTH112 (never raises); not / or /tmp
                yield path


def _find_named_files(text: str, directories: set[Path]) -> Iterator[Path]:
    for word in {*WORD_PATTERN.findall(text.replace('*"', "*")), *QUOTED_PATH_PATTERN.findall(text)}:
        for directory in directories:
            yield from filter(is_input_file, _resolve_word(word, directory))
