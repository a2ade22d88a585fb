# One run's collectors, in ESXi's BusyBox shell. Arguments: VERB RAM_DISK NAME ...
set -u
verb=$1 ram_disk=$2 name=$3
shift 3
# It stays small, and goes with a reboot as the collectors do. Its link `files` leads to the recordings.
state=$ram_disk/$name

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

# esxtop would soon fill the RAM disk, to which /scratch leads on a host that has no scratch partition.
make_folder() {
    for place; do
        real=$(cd "$place" 2>/dev/null && pwd -P) || continue
        case $real/ in "$ram_disk"/*) continue ;; esac
        mkdir -p "$real/$name" 2>/dev/null && ln -s "$real/$name" "$state/files" && return
    done
    mkdir "$state/files"
}

# TOOL, then its command. Whoever makes its folder decides, so nothing starts twice.
launch() {
    tool=$1
    shift
    if mkdir "$state/$tool" 2>/dev/null; then
        TZ=UTC $detach sh -c "$watch" watch "$state" "$tool" "$deadline_s" "$@" >/dev/null 2>&1 &
        echo $! >"$state/$tool/pid"
    fi
    echo "$tool"
}

# WATCH_SCRIPT DEADLINE_S PCM_OPTION PLACE...
do_start() {
    watch=$1 deadline_s=$2 pcm_option=$3
    shift 3
    esxtop=$(which esxtop 2>/dev/null)
    pcm=$(which pcm-memory 2>/dev/null || which pcm-memory.x 2>/dev/null)
    [ -n "$esxtop$pcm" ] || return 0
    umask 077
    mkdir -p "$state" || exit 1
    # shellcheck disable=SC3067
    [ ! -L "$state" ] && [ -O "$state" ] || die "$state belongs to someone else"
    [ -e "$state/files" ] || make_folder "$@" || exit 1
    detach=$(which setsid 2>/dev/null)
    trap '' HUP
    [ -z "$esxtop" ] || launch esxtop "$esxtop" -b -a -d 2 -n $((deadline_s / 2 + 1))
    # shellcheck disable=SC2086
    [ -z "$pcm" ] || launch pcm-memory "$pcm" 1 $pcm_option -csv
}

# Each watcher ends its own child. There is no /proc to prove that a stored pid is still ours, so none is signalled.
do_stop() {
    [ -d "$state" ] || return 0
    true >"$state/stop"
    waited=0
    for tool in esxtop pcm-memory; do
        [ -s "$state/$tool/pid" ] || continue
        while [ ! -e "$state/$tool/ended" ] && kill -0 "$(cat "$state/$tool/pid")" 2>/dev/null; do
            [ "$waited" -lt 20 ] || die "$tool does not end"
            waited=$((waited + 1))
            sleep 1
        done
    done
}

do_fetch() {
    [ ! -f "$state/files/$1" ] || cat "$state/files/$1"
}

do_remove() {
    do_stop
    if real=$(cd "$state/files" 2>/dev/null && pwd -P); then
        case $real in */"$name") rm -rf "$real" || exit 1 ;; esac
    fi
    rm -rf "$state"
}

"do_$verb" "$@" </dev/null
