"""What the failures of the database servers, their clients, sysbench and pgbench mean."""

import re

_ADVICE = (
    (r"No space left|Disk quota|is full", "Free space on the data and log volumes, or load fewer rows."),
    (r"Address already in use", "Another program has the port. Give another port, or launch again with none."),
    (r"mysqld is MariaDB's", "Set dbms to mariadb, or install MySQL."),
    (
        r"permission denied to create database|Access denied for user .* to database",
        "Let the database's user create databases: CREATEDB on PostgreSQL, all rights on `pmemdash\\_%` on MySQL.",
    ),
    (
        r"Access denied for user|authentication failed|no pg_hba.conf entry|no password supplied",
        "Check the database's user and password, and that it may log in from where the load runs.",
    ),
    (r"Too many connections|too many clients|connection slots", "Use fewer connections, or raise max_connections."),
    (r"max_prepared_stmt_count", "Raise max_prepared_stmt_count on the server, or use fewer threads or tables."),
    (r"caching_sha2_password", "The client's MySQL library is too old for this server. Install a newer sysbench."),
    (r"invalid database driver|invalid option: --(my|pg)sql", "Install a sysbench that was built for this database."),
    (r"Cannot allocate memory|could not map anonymous|out of memory", "Lower buffer_pool, or free memory."),
    (r"setpriv", "Install util-linux's setpriv, and let the user nobody run PostgreSQL's programs."),
    (
        r"Can't connect to|Connection refused|Connection timed out|No route to host",
        "Check that the server runs, and that the client can reach its address and port through any firewall.",
    ),
    (r"Lost connection|server closed the connection", "The server ended. Look at its log, and at dmesg."),
    (r"Permission denied|[Ee]rrno:? 13", "Check that AppArmor or SELinux lets the server use the volumes."),
)


def advise(output: str) -> str | None:
    return next((advice for pattern, advice in _ADVICE if re.search(pattern, output)), None)
