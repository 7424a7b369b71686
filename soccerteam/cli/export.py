"""`soccerteam export`."""

import argparse
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from soccerteam.cli.arguments import Subparsers, show_progress
from soccerteam.cli.error_messages import describe_os_error
from soccerteam.core.errors import UserError
from soccerteam.core.signals import exit_on_signals


def add_commands(subparsers: Subparsers) -> None:
    """Add the `export` command to `subparsers`."""
    parser = subparsers.add_parser("export", help="tracking, events and (observation, action) pairs as Parquet")
    parser.add_argument("logs", metavar="LOG", type=Path, nargs="+", help="version 1 to 6 or JSON, gzipped or not")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="the directory for the tables")
    parser.add_argument("--trace", metavar="PATH", type=Path, help="the agents' trace file or directory, for one log")
    parser.add_argument("--force", action="store_true", help="overwrite the tables in DIR")
    parser.set_defaults(run=run_export)


def run_export(options: argparse.Namespace) -> int:
    """Export `options.logs`. Return 1 if any log or trace fails, otherwise 0."""
    if find_spec("pyarrow") is None:
        raise UserError("export needs PyArrow: pip install 'soccerteam[export]'")
    if len(options.logs) > 1 and options.trace:
        raise UserError(f"--trace requires exactly one log, got {len(options.logs)}")

    from soccerteam.reports.export.log_tables import SCHEMAS
    from soccerteam.reports.export.writer import write_tables

    failed_logs: list[Path] = []
    with exit_on_signals():
        batches = _convert_logs(options.logs, options.trace, failed_logs)
        row_counts = write_tables(options.output, SCHEMAS, batches, options.force)
    for path, row_count in row_counts.items():
        hint = " (requires a full trace, recorded with --trace)" if path.stem == "pairs" and not row_count else ""
        print(f"{path}: {row_count:,} {'row' if row_count == 1 else 'rows'}{hint}")
    return int(bool(failed_logs))


def _convert_logs(logs: list[Path], trace_path: Path | None, failed_logs: list[Path]) -> Iterator[dict[str, Any]]:
    """Yield the tables of each readable log. Report each failure, and append its log to `failed_logs`."""
    from tqdm import tqdm

    from soccerteam.reports.export.log_tables import build_log_tables

    def report_failure(log: Path, error: Exception, prefix: str = "") -> None:
        cause = describe_os_error(error) if isinstance(error, OSError) else error
        tqdm.write(f"soccerteam: {prefix}{cause}", sys.stderr)
        failed_logs.append(log)

    for match_index, log in enumerate(show_progress(logs, len(logs), "log")):
        try:
            result = build_log_tables(match_index, log, trace_path)
        except (UserError, OSError) as error:
            report_failure(log, error)
            continue
        if result.cut_short:
            tqdm.write(f"soccerteam: {log}: truncated; exporting the steps that it contains", sys.stderr)
        if result.trace_error:
            report_failure(log, result.trace_error, f"{log}: exported without pairs: ")
        yield result.tables
