# MySQL and MariaDB.
files=data/mysql cleanly=TERM at_once=KILL

# Followed by the folders of the data and of the log, a program and its options.
placed() {
    data=$1 log=$2 program=$3
    shift 3
    exec "$program" --no-defaults --datadir="$data/mysql" --tmpdir="$data/mysql-tmp" \
        --innodb-log-group-home-dir="$log/mysql-log" "$@"
}

real() {
    (cd -P "$1" && pwd)
}

# The server refuses root unless it is told so.
as_root=
[ "$(id -u)" != 0 ] || as_root=--user=root

# mysql or mariadb, the program that makes a new instance, and its options.
do_create() {
    dbms=$1
    shift
    mkdir data/mysql data/mysql-tmp log/mysql-log || exit 1
    if [ "$dbms" = mariadb ]; then
        # This installer is a script that splits paths at spaces, so it gets paths that have none.
        (placed "/proc/$$/cwd/data" "/proc/$$/cwd/log" "$@" $as_root)
    else
        ! "$1" --version | grep -q MariaDB || die "mysqld is MariaDB's here."
        placed "$(real data)" "$(real log)" "$@" $as_root
    fi
}

launch() {
    placed "$(real data)" "$(real log)" "$@" $as_root --init-file="$PWD/.pmemdash/server-login.sql" \
        --secure-file-priv="$(real data)/mysql-tmp" --socket=server.sock --pid-file=server.pid &
}

listening() {
    grep -q 'ready for connections' "${state##*/}.err"
}

"do_$verb" "$@" </dev/null
