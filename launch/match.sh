#!/bin/sh
# Play a match or a series. See: launch/match.sh --help
. "$(dirname -- "$0")/environment.sh"
install_checkout ''
exec "$PYTHON" -P -m soccerteam match "$@"
