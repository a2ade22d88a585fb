# PostgreSQL.
files=data/postgresql cleanly=INT at_once=QUIT

# PostgreSQL refuses root, and no other user may pass through the run's folders. So it is handed its two folders
# already open, and knows them by these names.
data=/proc/self/fd/6 log=/proc/self/fd/7

confined() {
    exec 6<data/postgresql 7<log/postgresql-log
    cd / || exit 1
    [ "$(id -u)" != 0 ] || set -- setpriv --reuid="$(id -u nobody)" --regid="$(id -g nobody)" --clear-groups "$@"
    exec "$@"
}

# initdb and its options.
do_create() {
    mkdir -m 700 data/postgresql log/postgresql-log || exit 1
    [ "$(id -u)" != 0 ] || chown nobody data/postgresql log/postgresql-log || exit 1
    (confined "$@" --pgdata="$data" --waldir="$log") || exit 1
    printf 'host all all all scram-sha-256\n' >data/postgresql/pg_hba.conf
}

launch() {
    program=$1
    shift
    # In single-user mode nothing listens, so an earlier run's password never opens this run's server.
    (confined "$program" --single -D "$data" -c exit_on_error=on -c password_encryption=scram-sha-256 postgres) \
        <.pmemdash/server-login.sql >/dev/null || exit 1
    confined "$program" -D "$data" "$@" &
}

listening() {
    [ "$(sed -n '1p;8s/ *$//p' data/postgresql/postmaster.pid 2>/dev/null | xargs)" = "$1 ready" ]
}

"do_$verb" "$@" </dev/null
