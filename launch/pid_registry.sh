# Sourced by start and kill, after environment.sh. PID_DIRECTORY has a FIFO for each launcher that this user has started
# from this copy of the team. The FIFO's name is the process id, and the launcher holds it open until it exits.
PID_DIRECTORY="${TMPDIR:-/tmp}/soccerteam-$(id -u)-$(printf %s "$ROOT" | cksum | cut -d ' ' -f 1)"

create_pid_directory() {
    mkdir -m 700 "$PID_DIRECTORY" 2> /dev/null
    [ -d "$PID_DIRECTORY" ] && [ -O "$PID_DIRECTORY" ] && [ ! -L "$PID_DIRECTORY" ] && return
    echo "soccerteam: cannot store process ids in $PID_DIRECTORY, so kill cannot stop the team" >&2
    return 1
}

# Descriptor 9 survives the exec of the launcher.
register_process() {
    rm -f "$PID_DIRECTORY/$$" && mkfifo "$PID_DIRECTORY/$$" && exec 9<> "$PID_DIRECTORY/$$"
}

# is_running FIFO: false for a later process with the same id, since a write to a FIFO with no reader fails.
# Descriptor 3 only keeps the opening of descriptor 4 from blocking.
is_running() {
    [ -p "$1" ] && (trap '' PIPE && exec 3<> "$1" 4> "$1" && exec 3<&- && echo >&4) 2> /dev/null
}
