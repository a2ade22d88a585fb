#!/bin/sh
# Creates .venv and puts uv in it. Needs neither root, pip nor python3-venv.
set -eu
python=${PYTHON:-python3}

fail() {
    echo "$1" >&2
    exit 1
}

# Debian and Ubuntu ship Python without pip, but anyone may download their pip package and unpack it.
unpack_pip() (
    cd "$1"
    if ! apt-get -qq download python3-pip-whl 2>/dev/null; then
        # The machine's package lists are missing or old, and only root may renew them. Keep our own.
        mkdir -p lists/partial cache
        set -- -qq -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/cache" -o "APT::Sandbox::User=$(id -un)"
        apt-get "$@" update 2>update.log || cat update.log >&2
        apt-get "$@" download python3-pip-whl || return 1
    fi
    dpkg-deb --extract python3-pip-whl_*.deb .
)

if [ ! -x .venv/bin/python ]; then
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "pmemdash needs Python 3.11 or later. Name one with: make PYTHON=python3.12 run"
    echo "Creating .venv"
    "$python" -m venv --without-pip .venv
fi

if [ -x .venv/bin/uv ]; then
    set -- .venv/bin/uv pip install --python .venv/bin/python
elif .venv/bin/python -m ensurepip >/dev/null 2>&1; then
    set -- .venv/bin/python -m pip --disable-pip-version-check install
else
    [ -e /etc/ssl/certs/ca-certificates.crt ] || scripts/system-packages.sh ca-certificates
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    unpack_pip "$scratch" || fail "This Python has no pip. Install the system package python3-venv, then try again."
    set -- "$scratch"/usr/share/python-wheels/pip-*.whl
    set -- .venv/bin/python "$1/pip" --disable-pip-version-check install
fi
"$@" --quiet --require-hashes --requirement requirements/installer.txt
