#!/bin/sh
# Usage: sh hammerdb.sh HAMMERDBCLI NAME, to run NAME.tcl.
set -eu
program=$(readlink -f "$(command -v "$1")")
export PMEMDASH_FOLDER="$PWD"
# HammerDB saves its settings in TMP, passwords included, and appends to the logs that it finds there.
export TMP="$PWD/.pmemdash/hammerdb/$2"
(umask 077 && mkdir -p "$TMP")
# Before 5.0 it starts only from its own folder.
cd "$(dirname "$program")"
"$program" auto "$PMEMDASH_FOLDER/$2.tcl"
# Its exit status is 0 after most errors.
if [ ! -e "$TMP/succeeded" ]; then
    echo "HammerDB ended before $2.tcl did." >&2
    exit 1
fi
