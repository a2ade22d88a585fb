# Changes a guest's storage, then reports on its devices. Arguments: VERB FOLDER ..., where FOLDER is the mount point.
need() {
    command -v "$1" >/dev/null || { say lacks "$1" && exit 0; }
}

# A worker that died may have left this script running, so what its successor saw a moment ago may no longer hold.
require_blank_or_own() {
    need wipefs
    found=$(wipefs --no-act --parsable "$1") || exit 1
    while read -r line; do
        case $line in 0x*,"$2",*) ;; 0x*) die "$1 holds a signature of type ${line##*,}" ;; esac
    done <<END
$found
END
}

do_look() {
    true
}

# A region, then its namespaces.
do_enable() {
    need ndctl
    ndctl enable-region "$1" >&2
    ndctl enable-namespace --region "$1" all >&2
}

# REGION MODE NAME, and for one that exists, NAMESPACE BLOCK_DEVICE.
do_namespace() {
    need ndctl
    [ $# -le 3 ] || require_blank_or_own "$5" none
    # ndctl refuses a size that is no multiple of the region's 16 MiB, as a label area leaves it. 2 MiB is enough.
    align=/sys/bus/nd/devices/$1/align
    [ ! -w "$align" ] || echo 2097152 >"$align"
    if [ $# -gt 3 ]; then
        ndctl create-namespace --force --reconfig "$4" --mode "$2" --name "$3" >&2 || exit 1
    else # here --force only accepts a region that starts off a multiple of 16 MiB
        ndctl create-namespace --force --region "$1" --mode "$2" --name "$3" >&2 || exit 1
    fi
}

# DEVICE UUID PROGRAM OPTION...
do_format() {
    device=$1 uuid=$2
    shift 2
    need "$1"
    require_blank_or_own "$device" "$uuid"
    "$@" "$device" >&2 || exit 1
}

# DEVICE TYPE OPTION OLD_OPTION. Kernels before 5.8 know only the old one.
do_mount() {
    mkdir -p "$folder" || exit 1
    ! mountpoint -q "$folder" || return 0
    mount -t "$2" -o "$3" "$1" "$folder" || mount -t "$2" -o "$4" "$1" "$folder" || exit 1
}

do_unmount() {
    ! mountpoint -q "$folder" || umount "$folder" || exit 1
    rmdir "$folder" 2>/dev/null
}

do_count() {
    echo 1 >"/sys/class/block/$1/queue/iostats" || exit 1
}

verb=$1 folder=$2
shift 2
if [ "$verb" != look ]; then
    exec 9>/run/pmemdash-storage.lock
    flock 9 || exit 1
fi
"do_$verb" "$@" </dev/null
! cd -P "$folder" 2>/dev/null || say folder "$PWD"
survey
