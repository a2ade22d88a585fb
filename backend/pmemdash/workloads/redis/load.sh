# Keeps up a load for SECONDS_TO_RUN, or until redis.end appears, and prints the server's own counts meanwhile.
#
# redis-benchmark has no time limit and no mix. So one copy sends SETs and another GETs, each on its share of the
# connections, and both are ended from here. Its progress lines, which give the latency, follow the counts.
tools=
start() {
    name=$1
    shift
    "$@" >"$name.progress" 2>&1 &
    tools="$tools $!"
}

benchmark() {
    [ "$2" -gt 0 ] || return 0
    start "$1" "$PROGRAM" -h "$ADDRESS" -p "$PORT" -a "$REDISCLI_AUTH" -t "$1" -c "$2" --threads "$3" \
        -P "$PIPELINE" -d "$VALUE_SIZE" -r "$KEYS" -n 2000000000 -l
}

count() {
    answer=$(cli info commandstats)
    now=$(now_ms) sets=0 gets=0
    case $answer in *cmdstat_*) ;; *) fail "Redis gave no counts: $answer" ;; esac
    case $answer in *cmdstat_set:calls=*) sets=${answer#*cmdstat_set:calls=} ;; esac
    case $answer in *cmdstat_get:calls=*) gets=${answer#*cmdstat_get:calls=} ;; esac
    sets=${sets%%,*} gets=${gets%%,*}
    total=$((sets + gets))
    for tool in $tools; do
        kill -0 "$tool" 2>/dev/null || { tail -q -c 400 ./*.progress >&2; fail "$PROGRAM ended early."; }
    done
}

echo "pmemdash-redis-load 1"
echo "case $CASE"
count
idle=$total
if [ $# -gt 0 ]; then
    start mix "$PROGRAM" "$@" --authenticate="$REDISCLI_AUTH"
else
    benchmark set "$SET_CONNECTIONS" "$SET_THREADS"
    benchmark get "$GET_CONNECTIONS" "$GET_THREADS"
fi
while [ "$total" = "$idle" ]; do
    sleep 0.1
    count
done

count
end=$((now + SECONDS_TO_RUN * 1000)) rate_at=$now rate_total=$total
while echo "sample $now $total $sets" && [ "$now" -lt "$end" ] && [ ! -e redis.end ]; do
    sleep "$INTERVAL"
    count
    if [ $((now - rate_at)) -ge 950 ]; then
        echo "rate $(((total - rate_total) * 1000 / (now - rate_at)))"
        rate_at=$now rate_total=$total
    fi
done
# shellcheck disable=SC2086
kill $tools
wait 2>/dev/null
cat ./*.progress | tr '\r' '\n' | grep msec || :
rm ./*.progress
echo end
