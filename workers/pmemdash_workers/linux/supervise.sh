# Runs one command with its collectors and its limits, detached from any connection, in the run's folder.
marker=$1 name=$2 deadline_s=$3 console_bytes=$4 unattended_slice_s=$5
tag=${marker##*/}

# Whoever makes the marker decides: a second start, or a start after a cancel, ends here.
mkdir "$marker" 2>/dev/null || exit 0
child='' signalled=''
trap 'signalled=1; kill -TERM "$child" 2>/dev/null' TERM
trap 'kill -KILL "$child" 2>/dev/null' USR1
# These two take their room now and are written over in place, so that a full disk cannot hide how the command ended.
echo >"$marker/ended" && echo >"$marker/exit.new" || exit 1
write_whole "$marker/process" "$(identity $$)" || exit 1
sync "$marker/process" "$marker" "${marker%/*}" # a marker lost in a power cut would allow a second start
if [ -e "$marker/stop" ]; then
    write_whole "$marker/exit" stopped
    exit 0
fi
mkfifo ".pmemdash/$name.out" ".pmemdash/$name.err" || exit 1

# The console passes through cat, which fails at the size limit and on a full disk. Many tools would not notice either.
# shellcheck disable=SC2016
keep='
    (trap "" XFSZ; ulimit -f $(($3 / 512)); exec cat >"$1") <".pmemdash/$1" && exit
    if [ "$(wc -c <"$1")" -ge "$3" ]; then
        true >"$2/flooded"
        dd if=/dev/null of="$1" bs=1024 seek=$(($3 / 1024 < 1024 ? $3 / 1024 : 1024))
        printf "\n[pmemdash cut this console here. It had grown to %s bytes.]\n" "$3" >>"$1"
    else
        true >"$2/full"
    fi
    kill -USR1 "$PPID"'
sh -c "$keep" keep "$name.out" "$marker" "$console_bytes" &
keepers=$!
sh -c "$keep" keep "$name.err" "$marker" "$console_bytes" &
keepers="$keepers $!"

for collector in ".pmemdash/$name".collector.*; do
    [ ! -e "$collector" ] || PMEMDASH_COMMAND=$tag sh "$collector" &
done
date +%s.%N >"$marker/started"
PMEMDASH_COMMAND=$tag sh ".pmemdash/$name.command" >".pmemdash/$name.out" 2>".pmemdash/$name.err" 9>"$marker/tag" &
child=$!

# When the command ends, a sleep may be killed just before its shell. That is no deadline.
# shellcheck disable=SC2016
{
    end='true >"$2/$0"; kill -TERM "$3"; sleep 10; kill -KILL "$3"'
    PMEMDASH_COMMAND=$tag sh -c 'sleep "$1" || exit;'"$end" overdue "$deadline_s" "$marker" "$child" &
    # Each look leaves the file `seen`. No clock is read, since a target's may jump.
    [ "$unattended_slice_s" = 0 ] || PMEMDASH_COMMAND=$tag sh -c '
        missed=0
        while [ $((missed += 1)) -le 24 ]; do
            sleep "$1" || exit
            ! rm "$2/seen" || missed=0
        done;'"$end" abandoned "$unattended_slice_s" "$marker" "$child" &
}

outlast() {
    wait "$1"
    result=$?
    while kill -0 "$1" 2>/dev/null; do # a signal ends `wait` early
        wait "$1"
        result=$?
    done
}

outlast "$child"
status=$result child=''
date +%s.%N 1<>"$marker/ended"

kill_tagged "$tag"
# shellcheck disable=SC2016,SC2086
sh -c 'sleep 20; kill -KILL "$@"' drain $keepers & # a process that cannot be killed keeps the console open
for keeper in $keepers; do
    outlast "$keeper"
done
find . -maxdepth 1 -type f -exec sync {} + # the exit file must not outlive the results that it vouches for

[ -z "$signalled" ] || status=terminated
has_room "$marker" || status=full
for reason in overdue abandoned full flooded; do
    [ ! -e "$marker/$reason" ] || status=$reason
done
[ ! -e "$marker/stop" ] || status=stopped
echo "$status" 1<>"$marker/exit.new" && mv "$marker/exit.new" "$marker/exit"
kill -KILL 0 # the rest of this process group, and this script
