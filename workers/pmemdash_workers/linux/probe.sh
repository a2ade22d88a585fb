# Looks at a target. Arguments: `target` with TOOL FLAG pairs, or `directory` or `device` with a path.
# Prints KEY=VALUE lines.
say() {
    [ -z "$2" ] || printf '%s=%s\n' "$1" "$(printf '%s' "$2" | tr '\n' ' ')"
}

field() {
    sed -n "/^$1[[:space:]]*:/{s/^[^:]*:[[:space:]]*//p;q;}" "$2" 2>/dev/null
}

probe_target() {
    say system "$(uname -s)"
    say hostname "$(uname -n)"
    say os "$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release 2>/dev/null | tr -d '"')"
    say kernel "$(uname -r)"
    say architecture "$(uname -m)"
    say cpu_model "$(field 'model name' /proc/cpuinfo)"
    say online_cpus "$(cat /sys/devices/system/cpu/online 2>/dev/null)"
    say numa_nodes "$(cat /sys/devices/system/node/online 2>/dev/null)"
    say memory_kib "$(field MemTotal /proc/meminfo | tr -dc 0-9)"
    ! field flags /proc/cpuinfo | grep -qw hypervisor || say hypervisor 1
    say boot_id "$(cat /proc/sys/kernel/random/boot_id 2>/dev/null)"
    say user "$(id -un)"
    say uid "$(id -u)"
    for basic in setsid tar base64 find stat grep; do
        command -v "$basic" >/dev/null || say "lacks.$basic" 1
    done
    while [ $# -gt 0 ]; do
        if version=$("$1" "$2" 2>&1); then
            say "tool.$1" "$(printf '%s\n' "${version:-unknown}" | head -n 1)"
        fi
        shift 2
    done
    if command -v fio >/dev/null; then
        say fio_engines "$(fio --enghelp 2>/dev/null | grep '^[[:space:]]')"
        ! fio --cmdhelp=numa_cpu_nodes 2>&1 | grep -q 'NUMA CPU nodes bind' || say fio_numa 1
    fi
}

probe_directory() {
    [ -e "$1" ] || { say problem "$1 does not exist, or $(id -un) may not look there"; return; }
    [ -d "$1" ] || { say problem "$1 is not a directory"; return; }
    say filesystem "$(findmnt -fn -d backward -o FSTYPE -T "$1" 2>/dev/null || stat -f -c %T "$1")"
    say mount_options "$(findmnt -fn -d backward -o OPTIONS -T "$1" 2>/dev/null)"
    say free_bytes "$(($(stat -f -c '%a * %S' "$1")))"
    source=$(findmnt -fnv -d backward -o SOURCE -T "$1" 2>/dev/null)
    number=$(findmnt -fn -d backward -o MAJ:MIN -T "$1" 2>/dev/null | tr -d ' ')
    if [ -n "$number" ] && [ -e "/sys/dev/block/$number" ]; then
        say device "$(basename "$(readlink -f "/sys/dev/block/$number")")"
    elif [ -b "$source" ]; then # btrfs makes up its device numbers
        say device "$(basename "$(readlink -f "$source")")"
    fi
    scratch=$(mktemp "$1/pmemdash-probe.XXXXXX" 2>&1) ||
        { say problem "$(id -un) cannot write in $1 (${scratch##*: })"; return; }
    # Opening is what a file system without direct I/O refuses; nothing needs to be written.
    if dd if=/dev/null of="$scratch" oflag=direct 2>/dev/null; then say direct_io 1; else say direct_io 0; fi
    ! lsattr -d "$1" 2>/dev/null | cut -d' ' -f1 | grep -q x || say dax_attribute 1
    rm -f "$scratch"
}

probe_device() {
    [ -c "$1" ] || { say problem "$1 is not a character device"; return; }
    [ -w "$1" ] || { say problem "$(id -un) cannot write $1"; return; }
    # shellcheck disable=SC2046
    set -- "$1" $(stat -L -c '%t %T' "$1")
    node=$(readlink -f "/sys/dev/char/$((0x$2)):$((0x$3))")
    [ "$(basename "$(readlink "$node/subsystem")")" = dax ] || { say problem "$1 is not a DAX device"; return; }
    size=$(cat "$node/size")
    say free_bytes "$size"
    say dax_attribute 1
    say identity "$node $size $(cat "$node/../uuid" 2>/dev/null)"
}

what=$1
shift
"probe_$what" "$@" </dev/null
