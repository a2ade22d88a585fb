# The keys and their values, which follow from a key's number. `job` is fill, ask or verify.
function key(n) { return sprintf(pattern, first + n) }
function value(n) { return substr(sprintf("%.0f:", n) substr(pool, n % 1021 + 1, size), 1, size) }

BEGIN {
    # Random letters, so that neither Redis nor the device can compress much.
    state = 1
    while (length(pool) < size + 1021) {
        piece = ""
        for (i = 0; i < 1024; i++) {
            state = state * 16807 % 2147483647
            piece = piece sprintf("%c", 48 + state % 75)
        }
        pool = pool piece
    }
    if (job == "fill")
        for (n = 0; n < keys; n++)
            printf "*3\r\n$3\r\nSET\r\n$%d\r\n%s\r\n$%d\r\n%s\r\n", length(key(n)), key(n), size, value(n)
    if (job == "ask")
        for (n = 0; n < keys; n++)
            printf "%s %s%s", (n % 200 ? "" : "MGET"), key(n), (n % 200 == 199 || n == keys - 1 ? "\n" : "")
    if (job != "verify") exit
}

$0 == value(NR - 1) { intact++; next }
$0 != "" { wrong++ }

END { if (job == "verify") printf "verified %.0f %.0f %.0f\n", keys, intact, wrong }
