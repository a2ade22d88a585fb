"""The database programs. Which of them a run needs depends on its parameters."""

from pmemdash.workloads.base import Placement, Tool

_MYSQL_FOLDERS = ("/usr/libexec", "/usr/local/mysql/bin")
_POSTGRESQL_FOLDERS = ("/usr/pgsql-*/bin", "/usr/lib/postgresql/*/bin")


def _tool(name: str, package: str, purpose: str, folders: tuple[str, ...], flag: str = "--version") -> Tool:
    return Tool(name, flag, package, purpose, required=False, also_in=folders)


MYSQLD = _tool("mysqld", "mysql-server", "is the private MySQL server", _MYSQL_FOLDERS)
MYSQL = _tool("mysql", "mysql-client", "sends SQL to MySQL", _MYSQL_FOLDERS)
MARIADBD = _tool("mariadbd", "mariadb-server", "is the private MariaDB server", _MYSQL_FOLDERS)
MARIADB = _tool("mariadb", "mariadb-client", "sends SQL to MariaDB", _MYSQL_FOLDERS)
POSTGRES = _tool("postgres", "postgresql", "is the private PostgreSQL server", _POSTGRESQL_FOLDERS)
INITDB = _tool("initdb", "postgresql", "makes a private PostgreSQL server", _POSTGRESQL_FOLDERS)
PSQL = _tool("psql", "postgresql", "sends SQL to PostgreSQL", _POSTGRESQL_FOLDERS)
PGBENCH = _tool("pgbench", "postgresql-contrib", "runs the pgbench workload", _POSTGRESQL_FOLDERS)
SYSBENCH = _tool("sysbench", "sysbench", "runs the sysbench workload", ())

SERVERS = {"mysql": MYSQLD, "mariadb": MARIADBD, "postgresql": POSTGRES}
POSTGRESQL_TOOLS = (POSTGRES, INITDB, PSQL)
SERVER_TOOLS = (MYSQLD, MYSQL, MARIADBD, MARIADB, *POSTGRESQL_TOOLS)
TITLES = {"mysql": "MySQL", "mariadb": "MariaDB", "postgresql": "PostgreSQL"}


def client_tool(dbms: str, placement: Placement) -> Tool:
    """MySQL's client and MariaDB's each talk to both servers."""
    if dbms == "postgresql":
        return PSQL
    own, other = (MYSQL, MARIADB) if dbms == "mysql" else (MARIADB, MYSQL)
    return other if placement.has(other) and not placement.has(own) else own


def has_server(dbms: str, placement: Placement) -> bool:
    """MariaDB installs itself as mysqld too."""
    if dbms == "mysql" and placement.facts:
        versions = placement.facts.tools
        if "MariaDB" in (version := versions.get(MYSQLD.name, "")) or version == versions.get(MARIADBD.name):
            return False
    return placement.has(SERVERS[dbms])
