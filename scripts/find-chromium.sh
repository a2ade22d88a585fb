#!/bin/sh
# Prints the path of a Chromium for the browser tests, and installs one if there is none.
set -eu

if [ -n "${PMEMDASH_CHROMIUM:-}" ]; then
    echo "$PMEMDASH_CHROMIUM"
    exit
fi

# The headless shell draws the same pages without a browser's own window around them, for much less CPU.
if [ -z "$(command -v chromium-headless-shell)" ] && apt-cache show chromium-headless-shell >/dev/null 2>&1; then
    scripts/system-packages.sh chromium-headless-shell fonts-dejavu-core >&2 || true
fi

# A snap has a /tmp of its own, so it cannot see Playwright's profile and downloads.
for name in chromium-headless-shell chromium chromium-browser google-chrome; do
    path=$(command -v "$name") || continue
    case $path in /snap/*) continue ;; esac
    if ! head -c 4096 "$path" | grep -aq /snap/bin/; then
        echo "$path"
        exit
    fi
done

if grep -Eq '^ID(_LIKE)?=.*ubuntu' /etc/os-release; then
    # Ubuntu packages Chromium only as a snap, so take Playwright's build. --with-deps installs system packages.
    npm="$PWD/scripts/npm.py" python="$PWD/.venv/bin/python"
    cd frontend
    locate() {
        "$python" "$npm" exec --call "node --print \"require('@playwright/test').chromium.executablePath()\""
    }
    [ -x "$(locate)" ] || "$python" "$npm" exec -- playwright install --with-deps --no-shell chromium >&2
    locate
else
    scripts/system-packages.sh chromium-headless-shell fonts-dejavu-core >&2
    command -v chromium-headless-shell
fi
