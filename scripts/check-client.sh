#!/bin/sh
# Fails if the generated API client is not what the API would produce now. It generates into a copy.
set -eu
root=$PWD
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

tar --create --exclude=node_modules --exclude='frontend/src/api/generated/*' frontend | tar --extract --directory "$copy"
ln -s "$root/.venv" "$copy/.venv"
ln -s "$root/frontend/node_modules" "$copy/frontend/node_modules"
cd "$copy/frontend"
"$root/.venv/bin/python" "$root/scripts/npm.py" run --silent client

if ! diff --recursive --unified "$root/frontend/src/api/generated" src/api/generated >"$copy/changes"; then
    head -n 40 "$copy/changes"
    echo "The API client is stale. Run: make client" >&2
    exit 1
fi
