# Runs pgbench, then counts the latencies that it sampled.
# Arguments: the prefix of its logs, the file that ends it early or nothing, and its command.
set -u
logs=$1 end_file=$2
shift 2
"$@" 2>&1 &
pgbench=$!
# pgbench takes the alarm for the end of its time, and reports as usual.
if [ -n "$end_file" ]; then
    (
        until [ -e "$end_file" ]; do sleep 0.2; done
        kill -s ALRM "$pgbench"
    ) &
    watcher=$!
fi
wait "$pgbench"
status=$?
[ -z "$end_file" ] || kill "$watcher" 2>/dev/null
[ "$status" = 0 ] || exit "$status"

# The third field is microseconds, or a word for a transaction that failed. Three digits of it are kept.
LC_ALL=C awk '
    $3 ~ /^[0-9]+$/ { count[sprintf("%.2e", $3)]++ }
    END { for (us in count) printf "sampled latency: %.0f us, %d times\n", us, count[us] }
' "$logs".* | sort -n -k 3 | awk '{ print; all += $5 } END { printf "sampled latencies: %d in all\n", all }'
rm -f "$logs".*
