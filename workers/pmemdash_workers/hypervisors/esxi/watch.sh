# Runs one collector until it is told to stop or its time is up. Arguments: STATE TOOL DEADLINE_S COMMAND...
state=$1 tool=$2 end=$(($(date +%s) + $3))
shift 3

alive() {
    kill -0 "$child" 2>/dev/null
}

{
    "$@" 2>"$state/files/$tool.err" &
    child=$!
    while alive && [ -d "$state" ] && [ ! -e "$state/stop" ] && [ "$(date +%s)" -lt "$end" ]; do sleep 1; done
    for signal in TERM TERM TERM KILL; do
        alive || break
        kill -s "$signal" "$child"
        sleep 1
    done
    wait
} | gzip >"$state/files/$tool.gz"
true >"$state/$tool/ended"
