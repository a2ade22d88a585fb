# A run's folders and processes. Arguments: VERB WORK_DIR RUN_ID ... Every verb can be repeated without harm.
verb=$1 work=$2 run=$3
shift 3
folder=$work/runs/$run
markers=$work/markers

# Scripts in the work folder run as this user, often root, so nobody else may have a hand in it.
require_private() {
    [ ! -L "$1" ] && [ -O "$1" ] && [ -z "$(find "$1" -prune -perm /022)" ] ||
        die "$1 must be a directory that only $(id -un) owns and can write"
}

alive() {
    read -r recorded 2>/dev/null <"$1/process" && [ -n "$recorded" ] && [ "$(identity "${recorded%% *}")" = "$recorded" ]
}

# The id that the volumes' sub-folders are named after, then ROLE PATH pairs.
do_open() {
    own=pmemdash-$1
    shift
    umask 077
    mkdir -p "$work" || exit 1
    require_private "$work/."
    case $work in /var/tmp/*|/tmp/*) require_private "$work" ;; esac
    [ ! -e "$markers/$run.closed" ] || die "this run has been cleaned up"
    mkdir -p "$folder/.pmemdash" "$markers" || exit 1
    while [ $# -gt 0 ]; do
        [ -d "$2/$own" ] || mkdir "$2/$own" || exit 1
        require_private "$2/$own"
        [ -L "$folder/$1" ] || ln -s "$2/$own" "$folder/$1" || exit 1
        shift 2
    done
}

do_check_room() {
    [ ! -d "$markers" ] || has_room "$markers" || die "$work: No space left on device, or it cannot be written"
}

# The command's name, then the limits that supervise.sh takes.
do_start() {
    cd "$folder" || exit 1
    [ -d "$markers/$run.$1" ] || do_check_room
    setsid sh .pmemdash/supervise "$markers/$run.$1" "$@" </dev/null >/dev/null 2>&1 &
    tries=0
    until [ -e "$markers/$run.$1/process" ] || [ -e "$markers/$run.$1/exit" ]; do
        [ $((tries += 1)) -le 500 ] || { do_check_room && die "the command did not start"; }
        sleep 0.02
    done
}

# The size of a file, then what it gained since an offset, or at least the end of that.
gained() {
    { [ -s "$1" ] && size=$(wc -c 2>/dev/null <"$1"); } || size=0
    from=$((size - 8192 > $2 ? size - 8192 : $2))
    echo "$size"
    [ "$size" -le "$from" ] || tail -c "+$((from + 1))" "$1" 2>/dev/null | head -c "$((size - from))" | base64 | tr -d '\n'
    echo
}

do_look() {
    marker=$markers/$run.$1
    [ ! -d "$marker" ] || [ -e "$marker/process" ] || [ -e "$marker/exit" ] || sleep 2 # it is just starting
    # Life is asked first: a command that ends in between has written its exit file by then.
    if [ ! -d "$marker" ]; then
        echo absent
    elif alive "$marker" && [ ! -e "$marker/exit" ]; then
        true 2>/dev/null >"$marker/seen"
        echo running
    else
        state=$(cat "$marker/exit" 2>/dev/null) # a power cut can leave it empty
        case ${state:=vanished} in vanished | terminated)
            if [ -e "$marker/process" ] && ! grep -qFf /proc/sys/kernel/random/boot_id "$marker/process"; then
                state=rebooted
            elif ! has_room "$marker"; then
                state=full
            fi
            ;;
        esac
        echo "$state"
    fi
    gained "$folder/$1.out" "$2"
    gained "$folder/$1.err" "$3"
    # Only the first line: `ended` holds an empty one until it is written over, which can happen between two reads.
    for moment in started ended; do
        read -r at 2>/dev/null <"$marker/$moment" || at=''
        printf '%s\n' "$at"
    done
}

# Command names. One that has not started never will.
do_stop() {
    [ -d "$markers" ] || return 0
    for name; do
        marker=$markers/$run.$name
        if mkdir "$marker" 2>/dev/null; then
            write_whole "$marker/exit" stopped
            continue
        fi
        [ -e "$marker/exit" ] || true >"$marker/stop"
        if alive "$marker"; then
            kill -TERM "${recorded%% *}" # gently first, so that the tool writes what it has
            waited=0
            while alive "$marker" && [ $((waited += 1)) -le 100 ]; do sleep 0.1; done
        fi
        kill_tagged "$run.$name" || die "these processes do not end, even when killed: $(tagged "$run.$name" | xargs)"
        ! alive "$marker" || kill -s KILL -- "-${recorded%% *}" 2>/dev/null || true
    done
}

do_list() {
    [ ! -d "$folder" ] || find "$folder" -maxdepth 1 -type f -size +0c -exec stat -c '%s %n' {} +
}

# An id, then volume paths.
do_discard() {
    own=pmemdash-$1
    shift
    for volume; do
        rm -rf --one-file-system "$volume/$own" || exit 1
    done
}

# Volume paths. The markers stay, so that a late start still finds them.
do_remove() {
    [ ! -d "$markers" ] || mkdir -p "$markers/$run.closed" 2>/dev/null
    do_discard "$run" "$@"
    rm -rf --one-file-system "$folder" || exit 1
    [ ! -d "$markers" ] ||
        find "$markers" -mindepth 1 -maxdepth 1 -name '????????-????-????-????-????????????.*' -mtime +30 \
            -exec rm -rf {} +
}

"do_$verb" "$@" </dev/null
