"""Reports on game logs and stored plans."""
