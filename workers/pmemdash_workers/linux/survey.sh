# Put before the scripts that report on a target. Forks are slow in an emulated guest, so the shell and one grep do it.
say() {
    case $2 in
        '') ;;
        *'
'*) printf '%s=%s\n' "$1" "$(printf '%s' "$2" | tr '\n' ' ')" ;;
        *) printf '%s=%s\n' "$1" "$2" ;;
    esac
}

# Prints FILE:LINE for each line of the files that can be read.
show() {
    grep -asH '' "$@" /dev/null || true
}

# Where a device is in the kernel's tree, its nearest NUMA node, and what it is stacked with.
place_of() {
    cd -P "$1" 2>/dev/null || return 0
    say "place.${1##*/}" "$PWD"
    above=$PWD
    while [ -n "$above" ] && [ ! -e "$above/numa_node" ]; do above=${above%/*}; done
    [ -z "$above" ] || { read -r node <"$above/numa_node" && say "node.${1##*/}" "$node"; }
    for other in holders/* slaves/*; do
        [ ! -e "$other" ] || say "stack.${1##*/}/$other" 1
    done
}

survey() {
    say uid "$(id -u)"
    block=/sys/class/block nd=/sys/bus/nd/devices
    for device in "$block"/* /sys/bus/dax/devices/* /sys/class/dax/*; do place_of "$device"; done
    cd / || exit 1
    set -- /proc/self/mountinfo /proc/swaps
    for name in dev size ro start hidden serial wwid queue/rotational queue/iostats dm/uuid dm/name md/uuid \
        loop/backing_file loop/offset device/model device/vendor device/serial device/wwid device/vpd_pg80 \
        device/transport device/uuid device/resource; do
        set -- "$@" "$block"/*/"$name"
    done
    for name in dev size align resource uevent; do
        set -- "$@" /sys/bus/dax/devices/*/"$name" /sys/class/dax/*/"$name"
    done
    for name in size uevent mapping0 mapping1 mode holder alt_name uuid align nfit/handle nfit/id; do
        set -- "$@" "$nd"/*/"$name"
    done
    show "$@"
}
