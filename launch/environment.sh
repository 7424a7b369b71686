# Sourced by the other scripts. Sets ROOT and PYTHON, and creates or updates .venv when pyproject.toml has changed.
ROOT=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
PYTHON="$ROOT/.venv/bin/python"

# install_checkout EXTRAS, as in: install_checkout '[test]'
install_checkout() {
    expected_stamp="$ROOT $(cksum < "$ROOT/pyproject.toml")"
    stamp_path="$ROOT/.venv/installed$1"
    [ "$(cat "$stamp_path" 2> /dev/null)" = "$expected_stamp" ] && return
    python3 "$ROOT/launch/install.py" "$1" "$stamp_path" "$expected_stamp" >&2 || exit 1
}

# exec_launcher FLAGS: replace this shell with the team's launcher
exec_launcher() {
    install_checkout ''
    exec "$PYTHON" -P -m soccerteam team "$@"
}
