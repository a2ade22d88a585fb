"""What a private server is started with. It reads no configuration of the system's."""

_SPARE_CONNECTIONS = 20

# Each prints `durable` or `volatile`, then the settings that matter most, as the running server has them.
_INNODB_CHECK = (
    "SELECT IF(@@innodb_flush_log_at_trx_commit = 1 AND NOT @@log_bin, 'durable', 'volatile')",
    "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'log_bin', 'innodb_flush_log_at_trx_commit', "
    "'innodb_flush_method', 'innodb_doublewrite', 'innodb_buffer_pool_size', 'innodb_log_file_size', "
    "'innodb_redo_log_capacity', 'innodb_log_group_home_dir', 'innodb_io_capacity')",
)
_POSTGRESQL_CHECK = (
    "SELECT CASE WHEN current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' "
    "THEN 'durable' ELSE 'volatile' END",
    "SELECT name, current_setting(name) FROM pg_settings WHERE name IN ('server_version', 'fsync', "
    "'synchronous_commit', 'full_page_writes', 'wal_sync_method', 'shared_buffers', 'max_wal_size')",
)


def durability_check(dbms: str) -> tuple[str, ...]:
    return _POSTGRESQL_CHECK if dbms == "postgresql" else _INNODB_CHECK


def innodb_files(dbms: str, log_bytes: int) -> list[str]:
    """The options that a new instance needs too. A server ignores a `loose` option that its version lacks."""
    if dbms == "mariadb":
        return [f"--innodb-log-file-size={log_bytes}"]
    return [f"--loose-innodb-redo-log-capacity={log_bytes}", f"--loose-innodb-log-file-size={log_bytes // 2}"]


def innodb(*, listen: str, port: int, connections: int, pool_bytes: int, direct: bool) -> list[str]:
    return [
        *([] if listen == "*" else [f"--bind-address={listen}"]),
        f"--port={port}",
        "--loose-mysqlx=OFF",  # it would take the system's second port and socket
        "--skip-name-resolve",
        f"--max-connections={connections + _SPARE_CONNECTIONS}",
        "--max-prepared-stmt-count=1048576",
        "--skip-log-bin",
        "--innodb-flush-log-at-trx-commit=1",
        f"--innodb-flush-method={'O_DIRECT' if direct else 'fsync'}",
        f"--innodb-buffer-pool-size={pool_bytes}",
        # No trial inherits a warm cache, or purging that is left to do.
        "--innodb-buffer-pool-dump-at-shutdown=OFF",
        "--innodb-buffer-pool-load-at-startup=OFF",
        "--innodb-fast-shutdown=0",
    ]


def postgresql(*, listen: str, port: int, connections: int, pool_bytes: int, log_bytes: int) -> list[str]:
    settings = {
        "listen_addresses": listen,
        "port": port,
        "unix_socket_directories": "",
        "dynamic_shared_memory_type": "mmap",  # systemd empties a user's /dev/shm when the last session closes
        "logging_collector": "off",
        "max_connections": connections + _SPARE_CONNECTIONS,
        "fsync": "on",
        "synchronous_commit": "on",
        "full_page_writes": "on",
        "shared_buffers": f"{pool_bytes // 1024}kB",
        "max_wal_size": f"{log_bytes // 2**20}MB",
        "min_wal_size": f"{log_bytes // 2**20}MB",  # so that the segments which loading made are used again
    }
    return [f"--{name}={value}" for name, value in settings.items()]


def login_sql(dbms: str, user: str, password: str) -> str:
    """Run at every start. It leaves one account that can log in, with this run's password."""
    quoted = password.replace("'", "''")
    if dbms == "postgresql":
        return f"ALTER ROLE {user} PASSWORD '{quoted}'\n"
    quoted = quoted.replace("\\", "\\\\")
    return (
        f"CREATE USER IF NOT EXISTS '{user}'@'%' IDENTIFIED BY '{quoted}';\n"
        f"ALTER USER '{user}'@'%' IDENTIFIED BY '{quoted}';\n"
        f"GRANT ALL ON *.* TO '{user}'@'%' WITH GRANT OPTION;\n"
        "DROP USER IF EXISTS 'root'@'localhost';\n"
    )
