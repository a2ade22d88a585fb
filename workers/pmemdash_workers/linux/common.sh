# Put before each of the other scripts. POSIX sh; nothing is installed on a target.
set -u
LC_ALL=C
PATH=$PATH:/usr/local/bin:/usr/local/sbin:/usr/sbin:/sbin
export LC_ALL PATH

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

# Tells a process from any other that had or will have its pid. Empty for one that has ended.
identity() {
    stat=$(cat "/proc/$1/stat" 2>/dev/null) || return 0
    pid=$1
    # shellcheck disable=SC2086
    set -- ${stat##*) }
    [ "$1" = Z ] || echo "$pid ${20} $(cat /proc/sys/kernel/random/boot_id)"
}

# Every process of a command carries its tag in the environment, and has a file of that name open. A process group would
# not do: fio's jobs leave it. PostgreSQL and Redis write over their environment, but keep the file. What sudo starts has
# neither, so descendants count too.
tagged() {
    roots=$(
        grep -lszxF "PMEMDASH_COMMAND=$1" /proc/[0-9]*/environ | cut -d/ -f3
        # shellcheck disable=SC2010
        ls -l /proc/[0-9]*/fd/9 2>/dev/null | grep -F "/$1/tag" | sed 's|.* /proc/\([0-9]*\)/fd/9 -> .*|\1|'
    )
    [ -n "$roots" ] || return 0
    grep -sE '^(PPid:|State:.Z)' /proc/[0-9]*/status | awk -F '[/:\t ]+' -v roots="$(echo "$roots" | xargs)" '
        $5 == "State" { dead[$3] = 1 }
        $5 == "PPid" { parent[$3] = $6 }
        END {
            for (n = split(roots, root, " "); n; n--) found[root[n]] = 1
            do {
                more = 0
                for (pid in parent) if (!(pid in found) && (parent[pid] in found)) found[pid] = more = 1
            } while (more)
            for (pid in found) if (!(pid in dead)) print pid
        }' | sort -n # parents first, or sar would report that its child has died
}

# Fails if some process is still there after five seconds, stuck in the kernel.
kill_tagged() {
    tries=0
    while pids=$(tagged "$1") && [ -n "$pids" ]; do
        [ "$tries" -lt 100 ] || return 1
        # shellcheck disable=SC2086
        kill -KILL $pids 2>/dev/null
        tries=$((tries + 1))
        sleep 0.05
    done
}

write_whole() {
    echo "$2" >"$1.new" && mv "$1.new" "$1"
}

# By trying, since df knows nothing of quotas. Zeros would be compressed away.
has_room() {
    head -c 65536 /dev/urandom 2>/dev/null >"$1/room.$$"
    fits=$?
    rm -f "$1/room.$$"
    return "$fits"
}
