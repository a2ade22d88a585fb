#!/bin/sh
# Generates the secrets that do not exist yet. Each folder is a volume that only the services which need it mount.
set -eu
secrets=${PMEMDASH_SECRETS_DIR:-/secrets}
umask 077

# create FILE MODE TEXT
create() {
    [ ! -e "$1" ] || return 0
    printf '%s' "$3" >"$1.new"
    sync "$1.new"
    chmod "$2" "$1.new"
    mv "$1.new" "$1"
    echo "Created $1"
}

key=$(python -c 'import secrets; print(secrets.token_hex(32))')
postgres=$(python -c 'import secrets; print(secrets.token_hex(32))')
redis=$(python -c 'import secrets; print(secrets.token_hex(32))')

create "$secrets/app/key" 400 "$key"
# PostgreSQL and Redis run as users of their own.
create "$secrets/postgres/password" 444 "$postgres"
create "$secrets/redis/password" 444 "$redis"
create "$secrets/redis/redis.conf" 444 "requirepass $(cat "$secrets/redis/password")"
