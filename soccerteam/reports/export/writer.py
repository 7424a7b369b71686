"""Writes tables to Parquet files, one match at a time."""

import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from soccerteam.core.errors import UserError
from soccerteam.core.files import check_output_path, resolve_output_conflict


def write_tables(
    output_directory: Path, schemas: Mapping[str, pa.Schema], batches: Iterable[Mapping[str, pa.Table]], force: bool
) -> dict[Path, int]:
    """Write NAME.parquet for each name in `schemas`, with a row group per batch. Return each file's row count.

    The files are moved into `output_directory` once all are complete, so an error, an interruption or an empty
    `batches` leaves existing files unchanged. Replacing a file requires `force`.
    """
    if output_directory.exists() and not output_directory.is_dir():
        raise UserError(f"{output_directory}: not a directory")
    output_directory.mkdir(parents=True, exist_ok=True)
    paths = {name: output_directory / f"{name}.parquet" for name in schemas}
    for path in paths.values():
        check_output_path(path, force)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=output_directory) as temporary_directory:
        try:
            row_counts = _write_batches(Path(temporary_directory), schemas, batches)
        except OSError as error:
            raise UserError(f"{output_directory}: cannot write: {error.strerror or error}") from error
        written_files = {}
        for name, row_count in row_counts.items():
            path = resolve_output_conflict(paths[name], force)
            shutil.move(Path(temporary_directory, name), path.resolve())  # through a symbolic link, not over it
            written_files[path] = row_count
        return written_files


def _write_batches(
    directory: Path, schemas: Mapping[str, pa.Schema], batches: Iterable[Mapping[str, pa.Table]]
) -> dict[str, int]:
    """Return the row count of each table, or an empty dict if there is no batch."""
    row_counts: dict[str, int] = {}
    with ExitStack() as stack:
        writers = {}
        for name, schema in schemas.items():
            writers[name] = stack.enter_context(
                pq.ParquetWriter(
                    stack.enter_context((directory / name).open("wb")),
                    schema,
                    compression="zstd",
                    use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
                    store_schema=False,  # with it, readers would load text as categories
                )
            )
        for batch in batches:
            for name, writer in writers.items():
                if len(batch[name]):
                    writer.write_table(batch[name])
                row_counts[name] = row_counts.get(name, 0) + len(batch[name])
    return row_counts
