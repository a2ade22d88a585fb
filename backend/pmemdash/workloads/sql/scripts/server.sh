# A private server's life, in the run's folder. Arguments: VERB NAME, then what the verb takes.
# The part for one kind of server follows. It sets $files and the two signals, and defines the rest.
set -u
verb=$1 state=$PWD/.pmemdash/$2
shift 2

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

# The server's program and its options.
do_serve() {
    # Every trial starts as cold as any other, whether its data was loaded just now or by an earlier one.
    find "$files/" -type f -size +64k -exec sh -c 'for file; do dd if="$file" iflag=nocache count=0; done' evict {} + 2>/dev/null
    launch "$@"
    server=$!
    # A run that is cancelled keeps nothing, so nothing needs to be written out.
    trap 'kill -s "$at_once" "$server"' TERM
    echo "$server" >"$state.pid"
    wait "$server"
    status=$?
    while kill -0 "$server" 2>/dev/null; do # a signal ends `wait` early
        wait "$server"
        status=$?
    done
    echo "$status" >"$state.new" && mv "$state.new" "$state.exit"
    exit "$status"
}

# A client's command that prints `durable` or `volatile`, then the settings behind that word.
do_await() {
    until [ -s "$state.pid" ] && listening "$(cat "$state.pid")"; do
        [ ! -e "$state.exit" ] || die "The server ended while it was starting. $(tail -n 8 "${state##*/}.err")"
        sleep 0.1
    done
    answer=$("$@") || exit 1
    printf '%s\n' "$answer"
    case $answer in durable*) ;; *) die "The server does not commit durably." ;; esac
}

do_stop() {
    [ ! -e "$state.exit" ] || die "The server had ended already."
    kill -s "$cleanly" "$(cat "$state.pid")" || exit 1
    until [ -e "$state.exit" ]; do sleep 0.1; done
    [ "$(cat "$state.exit")" = 0 ] || die "The server did not shut down cleanly. $(tail -n 8 "${state##*/}.err")"
}
