# Migrates one VM, records its progress and keeps its deadline, with no worker. It runs in the migration's own folder.
# Arguments: VM URI DEADLINE_S OPTION... The exit status is 3 if it was aborted.
vm=$1 uri=$2 deadline_s=$3
shift 3
export LC_ALL=C XDG_CACHE_HOME="$PWD" TERM=dumb

here() {
    virsh --quiet --connect qemu:///system "$@"
}

stamp() {
    echo "$1 $(date +%s.%N)"
}

# Five times a second at first, and twice a second after a minute.
ask() {
    asked=0
    while echo "domjobinfo $vm --rawstats"; do
        if [ $((asked += 1)) -le 300 ]; then sleep 0.2; else sleep 0.5; fi
    done
}

# An answer is stamped as it arrives, since libvirt may keep a question waiting.
record() {
    while IFS= read -r line; do
        case $line in
        *"Job type: "*) printf '\n%s\nJob type: %s\n' "$(stamp at)" "${line##*: }" ;;
        *": "*) echo "$line" ;;
        esac
    done
}

# It asks until the migration is over, since there is no job to abort at first.
abort_when_told() {
    until [ -e abort ]; do sleep 0.2; done
    until [ -e over ]; do
        here domjobabort "$vm"
        sleep 0.2
    done
}

stamp began >stamps
[ ! -e abort ] || exit 3
# These are killed at the end, which their shells would report on the console.
{ ask | here | record >polls; } 2>/dev/null &
{ sleep "$deadline_s" && : >overdue && : >abort; } 2>/dev/null &
abort_when_told >/dev/null 2>&1 &

here migrate --live "$@" "--domain=$vm" "--desturi=$uri"
status=$?
: >over
stamp ended >>stamps
if [ "$status" = 0 ]; then
    # At once, before another migration can take the record's place.
    timeout 30 virsh --quiet --connect "$uri" domjobinfo "$vm" --completed --keep-completed --rawstats >completed
    exit 0
fi
[ ! -e abort ] || exit 3
exit 1
