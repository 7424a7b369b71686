#!/bin/sh
# Run the tests. Arguments go to pytest: `-n 0` runs them sequentially, in one process.
. "$(dirname -- "$0")/environment.sh"
install_checkout '[test]'
cd "$ROOT" && exec "$PYTHON" -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile "$@"
