#!/bin/bash
# opponent.sh HOST SCRIPT: start the league team in the working directory once the server is up; exit when it stops.
# Other teams seldom wait for a server, and many scripts return at once, which would end the container.
host=$1 script=$2

# A running server replies to an unknown command with an error.
is_server_up() {
    (exec 3<> "/dev/udp/$host/6000" && printf '(hello)\0' >&3 && read -r -t 5 -n 1 -u 3) 2> /dev/null
}

[ -x "$script" ] || { echo "the opponent's directory has no executable $script: set OPPONENT_SCRIPT" >&2; exit 1; }
until is_server_up; do
    ((SECONDS < 120)) || { echo "no server answered at $host:6000" >&2; exit 1; }
    sleep 1
done

bash "$(dirname -- "$0")/start_league_team.sh" "$host" "$script" < /dev/null &
while is_server_up; do sleep 2; done
