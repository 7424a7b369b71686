"""One-line messages for exceptions that reach the command line."""

import io
import traceback


def describe_os_error(error: OSError) -> str:
    """Describe `error` with its path. A failed `write` or `close` has none, so it is taken from the raising frame."""
    paths = [str(path) for path in (error.filename, error.filename2) if path is not None] or _find_output_paths(error)
    reason = error.strerror or str(error) or type(error).__name__
    return f"{' -> '.join(paths)}: {reason}" if paths else f"{reason} (at {_get_source_location(error)})"


def describe_system_exit(error: SystemExit) -> str:
    """Describe `error` with the source line that called `sys.exit`."""
    argument = "" if error.code is None else repr(error.code)
    return f"{_get_source_location(error)}: sys.exit({argument}) was called before the command finished"


def _get_source_location(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<frozen")]
    return f"{frames[-1].filename}:{frames[-1].lineno}"


def _find_output_paths(error: OSError) -> list[str]:
    """Return the path of the only writable file among the innermost frame's locals and attributes of `self`, if any."""
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    values = [*frame.f_locals.values(), *getattr(frame.f_locals.get("self"), "__dict__", {}).values()]
    files = [
        value for value in values if isinstance(value, io.IOBase) and set(str(getattr(value, "mode", ""))) & set("wax+")
    ]
    paths = {str(name) for file in files if not isinstance(name := getattr(file, "name", 0), int)}
    return list(paths) if len(paths) == 1 else []
