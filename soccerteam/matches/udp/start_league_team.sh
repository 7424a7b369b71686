#!/bin/bash
# start_league_team.sh HOST SCRIPT [INTERVAL [GOALIE_TIMEOUT]]: run the league team in the working directory.
# Used by `soccerteam match` and by docker/opponent.sh, whose image may have no Python.
#
# A SCRIPT named `start` is called as `start HOST BASEDIR NUM` for each agent; any other is called once with -h HOST.
# The next agent starts on a line of standard input, or else after INTERVAL seconds (by default the league's 2).
# The second waits up to GOALIE_TIMEOUT seconds, since the goalie must get unum 1.
host=$1 script=$2 interval=${3:-2}
timeout=${4:-$interval}

[ "${script##*/}" = start ] || exec "./$script" -h "$host" < /dev/null

base_directory=$PWD
[[ $PWD != *[[:space:]]* ]] || base_directory=.  # most scripts do not quote BASEDIR
[[ -d $PWD ]] || base_directory=/proc/self/cwd  # the team's user has no access to a parent directory

for agent_number in {1..12}; do
    { "./$script" "$host" "$base_directory" "$agent_number" || echo "start $agent_number exited with status $?"; } < /dev/null &
    ((agent_number < 12)) || break
    deadline=$((SECONDS + timeout))
    read -r -t "$timeout" || sleep $((deadline > SECONDS ? interval : 0))  # the input may be at its end
    timeout=$interval
done
wait
