# Looks at what a raw device holds and who uses it. Nothing is written to it. Prints KEY=VALUE lines.
# Arguments: `block` DEVICE WHOLE_DISK BACKING_FILE CLAIM, or `dax` DEVICE ALIGNMENT. The last three may be empty.
give_up() {
    say unseen "$*"
    exit 0
}

signatures() {
    found=$(wipefs --no-act --parsable "$2" 2>&1) || give_up "$found"
    count=0
    while read -r line; do
        case $line in 0x*) say "$1.$((count += 1))" "$line" ;; esac
    done <<END
$found
END
}

# wipefs takes a read error for a blank device; od does not.
first_sector() {
    bytes=$(od -An -v -w512 -tx1 -N512 "$1" 2>&1) || give_up "$bytes"
    say first_sector "$bytes"
}

# Paths in /proc. udev and other checks look at a device in passing, and pmemdash's own runs take turns.
users() {
    for entry; do
        pid=${entry#/proc/} && pid=${pid%%/*}
        read -r program 2>/dev/null <"/proc/$pid/comm" || continue
        case $program in *udev*|wipefs|blkid|od) continue ;; esac
        grep -qsz ^PMEMDASH_COMMAND= "/proc/$pid/environ" || say "user.$pid" "$program"
    done
}

openers() {
    find /proc/[0-9]*/fd -maxdepth 1 -lname "$1" 2>/dev/null
}

look_block() {
    [ -z "$3" ] || [ ! -f "$3" ] || say backing "$(stat -c 'inode %i born %.9W' "$3")"
    first_sector "$1"
    signatures signature "$1"
    [ -z "$2" ] || signatures outer "$2"
    [ -n "$4" ] || return 0
    # shellcheck disable=SC2046
    users $(openers "$1") $([ -z "$2" ] || openers "$2")
    # The one common tool that opens a device exclusively. It does not act, and no signature is of this type.
    refusal=$(wipefs --no-act --all --types unmatchable "$1" 2>&1) || say unclaimed "${refusal##*: }"
}

# A DAX device cannot be read, only mapped.
copy_start() {
    for python in python3 /usr/libexec/platform-python; do
        command -v "$python" >/dev/null || continue
        "$python" -I -c 'import mmap, os, sys
start = mmap.mmap(os.open(sys.argv[1], os.O_RDWR), int(sys.argv[2]), prot=mmap.PROT_READ)
sys.stdout.buffer.write(start[:2**21])' "$1" "$2"
        return
    done
    if ! command -v perl >/dev/null || [ "$(uname -m)" != x86_64 ]; then
        die "a DAX device can only be mapped, which takes python3"
    fi
    # shellcheck disable=SC2016
    perl -e 'open(my $device, "+<", $ARGV[0]) or die "$!\n";
        my $start = syscall(9, 0, $ARGV[1] + 0, 1, 1, fileno($device), 0); # mmap, PROT_READ, MAP_SHARED
        $start != -1 or die "$!\n";
        print unpack("P2097152", pack("Q", $start))' "$1" "$2"
}

look_dax() {
    copy=$(mktemp 2>&1) || give_up "$copy"
    trap 'rm -f "$copy"' EXIT
    refusal=$(copy_start "$1" "$2" 2>&1 >"$copy") || give_up "$refusal"
    first_sector "$copy"
    signatures signature "$copy"
    # shellcheck disable=SC2046
    users $(openers "$1") $(grep -ls " $1\$" /proc/[0-9]*/maps)
}

command -v wipefs >/dev/null || give_up "wipefs is missing; install util-linux"
what=$1
shift
"look_$what" "$@" </dev/null
