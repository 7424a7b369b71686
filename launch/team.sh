#!/bin/sh
# Start eleven players and the coach. See: launch/team.sh --help
. "$(dirname -- "$0")/environment.sh"
exec_launcher "$@"
