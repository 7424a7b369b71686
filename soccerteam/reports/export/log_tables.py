"""Builds all tables of one log file."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from soccerteam.core.errors import UserError
from soccerteam.protocol.gamelog import read_log
from soccerteam.reports.export.events import EVENTS_SCHEMA, build_event_table
from soccerteam.reports.export.matches import MATCHES_SCHEMA, build_match_table
from soccerteam.reports.export.pairs import PAIRS_SCHEMA, build_pair_table
from soccerteam.reports.export.tracking import TRACKING_SCHEMA, build_tracking_table
from soccerteam.reports.log_analysis import load_log_traces

SCHEMAS = {"matches": MATCHES_SCHEMA, "tracking": TRACKING_SCHEMA, "events": EVENTS_SCHEMA, "pairs": PAIRS_SCHEMA}


@dataclass(frozen=True)
class LogTables:
    """The rows of one log."""

    tables: dict[str, pa.Table]  # keyed as SCHEMAS
    cut_short: bool
    trace_error: Exception | None  # if set, `pairs` is empty and the other tables are complete


def build_log_tables(match_index: int, log_path: Path, trace_path: Path | None) -> LogTables:
    """Convert the log at `log_path`, and the traces at `trace_path` or else next to the log.

    Raises UserError or OSError if the log cannot be read.
    """
    log, trace_error = read_log(log_path), None
    try:
        tables = {
            "matches": build_match_table(match_index, log, log_path),
            "tracking": build_tracking_table(match_index, log),
            "events": build_event_table(match_index, log),
        }
    except pa.ArrowInvalid as error:
        raise UserError(f"{log_path}: a value does not fit its column: {error}") from error
    try:
        tables["pairs"] = build_pair_table(match_index, log, load_log_traces(trace_path, log_path))
    except (UserError, OSError, pa.ArrowException) as error:
        tables["pairs"], trace_error = PAIRS_SCHEMA.empty_table(), error
    return LogTables(tables, log.cut_short, trace_error)
