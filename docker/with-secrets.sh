#!/bin/sh
# Runs a command with the settings that come from the generated secrets. A setting that is already given wins.
set -eu
secrets=${PMEMDASH_SECRETS_DIR:-/secrets}

if [ -z "${PMEMDASH_DATABASE_URL:-}" ] && [ -e "$secrets/postgres/password" ]; then
    PMEMDASH_DATABASE_URL="postgresql://pmemdash:$(cat "$secrets/postgres/password")@postgres/pmemdash"
    export PMEMDASH_DATABASE_URL
fi
if [ -z "${PMEMDASH_REDIS_URL:-}" ] && [ -e "$secrets/redis/password" ]; then
    PMEMDASH_REDIS_URL="redis://:$(cat "$secrets/redis/password")@redis:6379/0"
    export PMEMDASH_REDIS_URL
fi
if [ -z "${PMEMDASH_SECRET_KEY:-}${PMEMDASH_SECRET_KEY_FILE:-}" ] && [ -e "$secrets/app/key" ]; then
    export PMEMDASH_SECRET_KEY_FILE="$secrets/app/key"
fi
exec "$@"
