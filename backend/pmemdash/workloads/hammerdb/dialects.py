"""What differs between the database systems: HammerDB's keys, and the queries that look at a schema."""

from dataclasses import dataclass

from pmemdash.workloads.hammerdb.login import Login
from pmemdash.workloads.hammerdb.params import HammerDbParams
from pmemdash.workloads.hammerdb.tcl import Value

_ENDLESS = 10**12  # a user stops at total_iterations, even in the middle of the test
_PARTITION_FROM = 200  # warehouses, as in HammerDB's own example scripts


@dataclass(frozen=True)
class Dialect:
    prefix: str  # for dbset
    dictionary: str  # the global that holds its settings
    script: str  # in scripts/, with the procedures that query it


DIALECTS: dict[str, Dialect] = {
    "oracle": Dialect("ora", "configoracle", "oracle"),
    "sqlserver": Dialect("mssqls", "configmssqlserver", "sqlserver"),
    "mysql": Dialect("mysql", "configmysql", "mysql"),
    "mariadb": Dialect("maria", "configmariadb", "mysql"),
    "postgresql": Dialect("pg", "configpostgresql", "postgresql"),
}


def _instance(login: Login) -> str:
    return f"//{login.host}:{login.port}/{login.database}"


def _flag(value: bool) -> str:
    return str(value).lower()


def login_variables(login: Login, odbc_driver: str) -> dict[str, Value]:
    """For the script's own queries."""
    known: dict[str, Value] = {"host": login.host, "port": login.port, "database": login.database}
    known |= {"user": login.user, "admin": login.admin}
    if login.dbms == "oracle":
        known["instance"] = _instance(login)
    if login.dbms == "sqlserver":
        known["driver"] = odbc_driver
    return {"login": [item for pair in known.items() for item in pair]}


def setting_variables(params: HammerDbParams, login: Login, minutes: int) -> dict[str, Value]:
    dialect = DIALECTS[login.dbms]
    connection, tpcc, passwords = _own_settings(params, login)
    tpcc |= {
        "count_ware": params.warehouses,
        "num_vu": params.build_users or 1,
        "total_iterations": _ENDLESS,
        "rampup": params.ramp_time // 60,
        "duration": minutes,
        "allwarehouse": _flag(params.all_warehouses),
        "keyandthink": "false",
        "driver": "timed",
        "timeprofile": _flag(params.time_profile),
    }

    def key(name: str) -> str:
        bare = login.dbms == "oracle" and name not in ("driver", "timeprofile")
        return name if bare else f"{dialect.prefix}_{name}"

    groups = {"connection": connection, "tpcc": tpcc}
    return {
        "prefix": dialect.prefix,
        "dictionary": dialect.dictionary,
        "settings": [
            item for group, own in groups.items() for name, value in own.items() for item in (group, key(name), value)
        ],
        "passwords": [item for group, name, secret in passwords for item in (group, key(name), secret)],
    }


def _own_settings(
    params: HammerDbParams, login: Login
) -> tuple[dict[str, Value], dict[str, Value], list[tuple[str, str, str]]]:
    """The groups `connection` and `tpcc`, then each password's group, key and file. Keys lack their prefix."""
    partition = _flag(params.warehouses >= _PARTITION_FROM)
    if login.dbms == "oracle":
        space = params.tablespace
        return (
            {"system_user": login.admin, "instance": _instance(login)},
            {"tpcc_user": login.user, "tpcc_def_tab": space, "tpcc_ol_tab": space, "partition": partition},
            [("connection", "system_password", "admin-password"), ("tpcc", "tpcc_pass", "password")],
        )
    if login.dbms == "sqlserver":
        odbc: dict[str, Value] = {"tcp": "true", "port": login.port, "uid": login.user}
        odbc |= {"server": login.host, "authentication": "sql", "odbc_driver": params.odbc_driver}
        odbc |= {"linux_server": login.host, "linux_authent": "sql", "linux_odbc": params.odbc_driver}
        return (
            odbc,
            {"dbase": login.database, "use_bcp": "false"},  # bcp would have the password on its command line
            [("connection", "pass", "password")],
        )
    server: dict[str, Value] = {"host": login.host, "port": login.port}
    tpcc: dict[str, Value] = {"user": login.user, "dbase": login.database, "partition": partition}
    if login.dbms == "postgresql":
        passwords = [("tpcc", "pass", "password"), ("tpcc", "superuserpass", "admin-password")]
        return server, tpcc | {"superuser": login.admin, "defaultdbase": "postgres"}, passwords
    # With any other socket, HammerDB would ignore the port of a server on its own machine.
    return server | {"socket": "null"}, tpcc, [("tpcc", "pass", "password")]


def schema_queries(login: Login) -> Value:
    """The names in them have passed `check_login`."""
    name = login.schema
    if login.dbms == "oracle":
        place, tables = f"{name}.", f"dba_tables WHERE owner = '{name.upper()}'"
        procedures = f"dba_procedures WHERE owner = '{name.upper()}' AND object_name = 'NEWORD'"
    elif login.dbms == "sqlserver":
        place, tables, procedures = f"{name}.dbo.", f"{name}.sys.tables", f"{name}.sys.procedures WHERE name = 'neword'"
    elif login.dbms == "postgresql":
        place, tables, procedures = "", "pg_tables WHERE schemaname = 'public'", "pg_proc WHERE proname = 'neword'"
    else:
        place, tables = f"`{name}`.", f"information_schema.tables WHERE table_schema = '{name}'"
        procedures = f"information_schema.routines WHERE routine_schema = '{name}' AND routine_name = 'NEWORD'"
    counted = {"tables": tables, "procedures": procedures, "warehouses": f"{place}warehouse"}
    queries = {what: f"SELECT COUNT(*) AS n FROM {source}" for what, source in counted.items()}
    # Each district is built with 3,000 orders.
    queries["orders"] = f"SELECT SUM(CAST(d_next_o_id - 3001 AS DECIMAL(18))) AS n FROM {place}district"
    return [item for pair in queries.items() for item in pair]
