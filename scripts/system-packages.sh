#!/bin/sh
# Installs those of the named Debian or Ubuntu packages that are missing. No other script uses sudo.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Make sure that the equivalents of these are installed: $*" >&2
    exit 0
fi

for package; do
    shift
    [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
    sudo=$(command -v sudo) || {
        echo "Some system packages are missing, and there is no sudo. As root, run: apt-get install $*" >&2
        exit 1
    }
fi

echo "Installing system packages: $*"
$sudo apt-get -qq update || echo "Some package lists could not be renewed. Going on with the others." >&2
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "$@"
