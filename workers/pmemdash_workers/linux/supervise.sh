# Runs one command with its collectors and its deadline, detached from any connection, in the run's folder.
marker=$1 name=$2 deadline_s=$3
tag=${marker##*/}

# Whoever makes the marker decides: a second start, or a start after a cancel, ends here.
mkdir "$marker" 2>/dev/null || exit 0
child=
trap 'kill -TERM "$child" 2>/dev/null' TERM
write_whole "$marker/process" "$(identity $$)" || exit 1
if [ -e "$marker/stop" ]; then
    write_whole "$marker/exit" stopped
    exit 0
fi

for collector in ".pmemdash/$name".collector.*; do
    [ ! -e "$collector" ] || PMEMDASH_COMMAND=$tag sh "$collector" &
done
date +%s.%N >"$marker/started"
PMEMDASH_COMMAND=$tag sh ".pmemdash/$name.command" >"$name.out" 2>"$name.err" 9>"$marker/tag" &
child=$!
# When the command ends, this sleep may be killed just before its shell. That is no deadline.
# shellcheck disable=SC2016
PMEMDASH_COMMAND=$tag sh -c 'sleep "$1" || exit; : >"$2/overdue"; kill -TERM "$3"; sleep 10; kill -KILL "$3"' \
    deadline "$deadline_s" "$marker" "$child" &

wait "$child"
status=$?
while kill -0 "$child" 2>/dev/null; do # a signal ends `wait` early
    wait "$child"
    status=$?
done
date +%s.%N >"$marker/ended"

kill_tagged "$tag"
[ ! -e "$marker/overdue" ] || status=overdue
[ ! -e "$marker/stop" ] || status=stopped
write_whole "$marker/exit" "$status"
kill -KILL 0 # the rest of this process group, and this script
