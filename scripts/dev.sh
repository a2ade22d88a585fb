#!/bin/sh
# Runs `pmemdash up` with an API that reloads, and Vite's development server in front of it.
# PMEMDASH_PORT moves the API, and Vite follows it.
set -eu
export PMEMDASH_RELOAD=1 PMEMDASH_DATA_DIR="${PMEMDASH_DATA_DIR:-$PWD/.dev}"
export PMEMDASH_PUBLIC_URL="${PMEMDASH_PUBLIC_URL:-http://127.0.0.1:5173}"

# Vite gets a process group of its own, so that it can be stopped together with the npm and the shell above it.
(cd frontend && exec setsid ../.venv/bin/python ../scripts/npm.py run --silent dev -- \
    --host 127.0.0.1 --port 5173 --strictPort --clearScreen false) &
vite=$!
.venv/bin/pmemdash up &
up=$!

trap 'kill -TERM "$up" 2>/dev/null || true' INT TERM HUP
trap 'kill -TERM "-$vite" 2>/dev/null || true' EXIT
while kill -0 "$up" 2>/dev/null; do
    wait "$up" || true # returns early when a signal arrives
done
wait "$up"
