# What the scripts share. They get their settings from the environment.
set -eu
REDISCLI_AUTH=$(cat .pmemdash/redis-password)
export REDISCLI_AUTH LC_ALL=C

cli() { "$CLI" -h "$ADDRESS" -p "$PORT" "$@"; }
now_ms() { date +%s%3N; }
fail() { echo "$1" >&2; exit 1; }
keys() { awk -v job="$1" -v keys="$KEYS" -v size="$VALUE_SIZE" -v pattern="$KEY_PATTERN" -v first="$FIRST_KEY" -f redis-keys.awk; }

# A server that is loading accepts connections, and answers a request for data with LOADING.
serves() {
    case $(cli exists probe 2>/dev/null) in 0 | 1) ;; *) return 1 ;; esac
}
