# Restarts a killed server, times it until it serves, and reads every key back. Arguments: the server's command.
echo "pmemdash-redis-recovery 1"
echo "case $CASE"
if [ "$PAGE_CACHE" = cold ]; then
    find data/ -type f -exec sh -c 'for file; do sync "$file" && dd if="$file" iflag=nocache count=0 status=none || exit; done' - {} +
fi
if command -v fincore >/dev/null; then
    find data/ -type f -exec fincore --bytes --noheadings --output RES,SIZE {} + |
        awk '{ cached += $1; size += $2 } END { printf "cached %.0f %.0f\n", cached, size }'
fi

began=$(now_ms)
"$@" >redis-restart.log 2>&1 &
server=$!
tries=0
until serves; do
    kill -0 "$server" 2>/dev/null || { tail -n 20 redis-restart.log >&2; fail "Redis did not start again."; }
    # Often at first, for a server that recovers at once. Then seldom enough not to slow it.
    if [ $((tries += 1)) -lt 200 ]; then sleep 0.002; else sleep 0.05; fi
done
echo "recovered $began $(now_ms)"

keys ask | cli | keys verify
cli shutdown nosave >/dev/null 2>&1 || :
wait "$server" || :
# The collectors need more than a second to write their first sample.
[ $(($(now_ms) - began)) -ge 1500 ] || sleep 1.5
