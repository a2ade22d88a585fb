# Looks at a target. Arguments: `target` with TOOL FLAG GLOBS for each tool, or `directory` or `device` with a path.
field() {
    sed -n "/^$1[[:space:]]*:/{s/^[^:]*:[[:space:]]*//p;q;}" "$2" 2>/dev/null
}

# Arguments: name, program, version flag. One with no flag is not started.
try_tool() {
    banner=
    [ -z "$3" ] || banner=$($limit "$2" "$3" 2>&1) || return 1
    banner=$(printf '%s\n' "$banner" | grep -v '^Picked up ' | grep '[0-9]' | head -n 1 | cut -c1-200)
    say "tool.$1" "${banner:-unknown}"
    [ "$1" = "$2" ] || say "path.$1" "$2"
}

# PATH comes first. Among the folders that the globs match, one a line, the last is taken: 15 comes after 9.6.
probe_tool() {
    if command -v "$1" >/dev/null && try_tool "$1" "$1" "$2"; then return; fi
    found=$(printf '%s\n' "$3" | while IFS= read -r glob; do
        case $glob in \~/*) glob=${HOME:-}/${glob#??} ;; esac
        IFS=
        for folder in $glob; do
            [ ! -f "$folder/$1" ] || [ ! -x "$folder/$1" ] || printf '%s\n' "$folder/$1"
        done | { sort -V 2>/dev/null || sort; }
    done | tail -n 1)
    [ -z "$found" ] || try_tool "$1" "$found" "$2"
}

probe_target() {
    say system "$(uname -s)"
    say hostname "$(uname -n)"
    say os "$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release 2>/dev/null | tr -d '"')"
    say kernel "$(uname -r)"
    say architecture "$(uname -m)"
    say cpu_model "$(field 'model name' /proc/cpuinfo)"
    say memory_kib "$(field MemTotal /proc/meminfo | tr -dc 0-9)"
    ! field flags /proc/cpuinfo | grep -qw hypervisor || say hypervisor 1
    ! command -v systemd-detect-virt >/dev/null || say detected_virtualization "$(systemd-detect-virt --vm)"
    system=/sys/devices/system
    show $system/cpu/online $system/node/online $system/cpu/cpufreq/*/scaling_governor $system/cpu/vulnerabilities/* \
        $system/clocksource/clocksource0/available_clocksource /sys/class/dmi/id/bios_version \
        /sys/class/dmi/id/sys_vendor /sys/kernel/mm/hugepages/*/nr_hugepages \
        /sys/kernel/mm/transparent_hugepage/enabled /proc/cmdline /proc/sys/kernel/random/boot_id
    say user "$(id -un)"
    say uid "$(id -u)"
    for basic in setsid tar base64 find stat grep; do
        command -v "$basic" >/dev/null || say "lacks.$basic" 1
    done
    limit='timeout -s KILL 20'
    $limit true 2>/dev/null || limit=
    wants_fio=
    while [ $# -gt 0 ]; do
        [ "$1" != fio ] || wants_fio=1
        probe_tool "$1" "$2" "$3" &
        shift 3
    done
    wait
    if [ -n "$wants_fio" ] && command -v fio >/dev/null; then
        say fio_engines "$(fio --enghelp 2>/dev/null | grep '^[[:space:]]')"
        ! fio --cmdhelp=numa_cpu_nodes 2>&1 | grep -q 'NUMA CPU nodes bind' || say fio_numa 1
    fi
}

probe_directory() {
    [ -e "$1" ] || { say problem "$1 does not exist, or $(id -un) may not look there"; return; }
    [ -d "$1" ] || { say problem "$1 is not a directory"; return; }
    say statfs "$(stat -f -c '%a %S %T' "$1")"
    say mount_options "$(findmnt -fn -d backward -o OPTIONS -T "$1" 2>/dev/null)"
    cd -P "$1" 2>/dev/null && say folder "$PWD"
    survey
    scratch=$(mktemp "$1/pmemdash-probe.XXXXXX" 2>&1) ||
        { say problem "$(id -un) cannot write in $1 (${scratch##*: })"; return; }
    # Opening is what a file system without direct I/O refuses; nothing needs to be written.
    if dd if=/dev/null of="$scratch" oflag=direct 2>/dev/null; then say direct_io 1; else say direct_io 0; fi
    ! lsattr -d "$1" 2>/dev/null | cut -d' ' -f1 | grep -q x || say dax_attribute 1
    rm -f "$scratch"
}

probe_device() {
    [ -e "$1" ] || { say problem "$1 does not exist"; return; }
    [ -b "$1" ] || [ -c "$1" ] || { say problem "$1 is not a block or DAX device"; return; }
    [ -r "$1" ] && [ -w "$1" ] || { say problem "$(id -un) cannot read and write $1"; return; }
    [ ! -b "$1" ] || say block 1
    say number "$(stat -L -c '%t:%T' "$1")"
    survey
}

what=$1
shift
"probe_$what" "$@" </dev/null
