"""Infrastructure for every layer: records, errors, files and worker processes."""
