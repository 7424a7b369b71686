"""Game logs and traces as Parquet tables. docs/export.md defines the columns."""
