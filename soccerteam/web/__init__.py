"""Self-contained HTML pages: the writer and its assets."""
