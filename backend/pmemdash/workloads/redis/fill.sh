# Waits for the server, and writes every key.
tries=0
until serves; do
    [ $((tries += 1)) -lt 6000 ] || fail "Redis did not answer within ten minutes of its start."
    sleep 0.1
done
keys fill | cli --pipe --pipe-timeout 0
stored=$(cli dbsize)
[ "$stored" = "$KEYS" ] || fail "Redis holds $stored keys after $KEYS were written."
