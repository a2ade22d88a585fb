"""HammerDB's TPROC-C, on an existing database or on a private server."""

from pmemdash.metrics.cpu_lists import expand_cpu_list
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, OpenRun, Placement, Refusal, Tool, Workload
from pmemdash.workloads.facts import Dbms
from pmemdash.workloads.hammerdb import advice, commands, sqlserver
from pmemdash.workloads.hammerdb.dialects import DIALECTS
from pmemdash.workloads.hammerdb.login import Login, check_login, login_to, private_login
from pmemdash.workloads.hammerdb.params import HammerDbParams
from pmemdash.workloads.hammerdb.tcl import HAMMERDB
from pmemdash.workloads.placing import storage_labels
from pmemdash.workloads.sql.existing import check_choice
from pmemdash.workloads.sql.private import PrivateServer
from pmemdash.workloads.sql.tools import SERVER_TOOLS, SERVERS, has_server

_WAREHOUSE_BYTES = 100 * 2**20
_OWN_CONNECTIONS = 3  # the monitor's, the counter's and the script's


class HammerDb(Workload[HammerDbParams]):
    """It has no data set: TPROC-C only ever adds rows, so a private server is built afresh for each trial."""

    name = "hammerdb"
    title = "HammerDB TPROC-C"
    description = "Order entry after TPC-C, on Oracle, SQL Server, MySQL, MariaDB or PostgreSQL."
    params = HammerDbParams
    volume_roles: tuple[str, ...] = ("data", "log")
    tools: tuple[Tool, ...] = (HAMMERDB, *SERVER_TOOLS)
    takes_client = True
    databases: tuple[str, ...] = tuple(DIALECTS)
    metrics: tuple[str, ...] = (
        *("throughput", "database_transactions"),
        *("latency_mean", "latency_p50", "latency_p95", "latency_p99", "latency_max"),
    )

    def resolve(self, params: HammerDbParams, placement: Placement) -> HammerDbParams:
        facts = placement.of("client").facts
        cpus = len(expand_cpu_list(facts.online_cpus or "")) if facts else 0
        builders = min(params.build_users or cpus or 1, params.warehouses, 1024)
        return params.model_copy(update={"dbms": _dbms(params, placement), "build_users": builders})

    def check(self, params: HammerDbParams, placement: Placement) -> list[Finding]:
        if placement.database:
            findings = check_choice(params.dbms, params, placement)
            check_login(placement.database, placement)
            message = (
                "Each trial adds orders to the schema, which is never rebuilt, so later trials work on more data. "
                "Restore the database between trials where that matters."
            )
            findings.append(Finding("schema_grows", "info", message))
        elif params.dbms not in SERVERS:
            cause = "pmemdash does not start Oracle or SQL Server."
            raise Refusal("database_needed", cause, "Register the database with the target, and choose it.", "dbms")
        elif params.build == "never":
            cause = "A private server starts with no schema."
            raise Refusal("schema_needed", cause, "Set build to if-absent, or choose an existing database.", "build")
        else:
            findings = _private(params, placement).check(params.warehouses * _WAREHOUSE_BYTES)
        placement.of("client").require(HAMMERDB)
        if params.users > params.warehouses:
            message = "There are more users than warehouses, so they wait for each other's locks. Raise warehouses."
            findings.append(Finding("lock_contention", "warning", message))
        return findings

    def labels(self, params: HammerDbParams, placement: Placement) -> Labels:
        return {
            **storage_labels(placement, maps_pmem=params.dbms == "sqlserver"),
            **({"dbms": _dbms(params, placement)} if placement.database else _private(params, placement).labels()),
            **{key: str(getattr(params, key)) for key in ("warehouses", "users", "runtime", "ramp_time")},
            **({} if params.all_warehouses else {"all_warehouses": "no"}),
        }

    def footprint(self, params: HammerDbParams, placement: Placement) -> list[Footprint]:
        size = params.warehouses * _WAREHOUSE_BYTES
        if not placement.database:
            return _private(params, placement).footprint(size)
        schema, role = _login(params, placement).schema, "data" if "data" in placement.volumes else None
        built = Footprint(f"The TPROC-C schema in {schema}, unless it is there already", role, size, stays=True)
        grown = Footprint(f"The orders that the test adds to {schema}", role, stays=True)
        return [grown] if params.build == "never" else [built, grown]

    def summary(self, params: HammerDbParams) -> str:
        return f"HammerDB, {params.users} user{'s' if params.users > 1 else ''}"

    def prepare(self, params: HammerDbParams, placement: Placement) -> list[Command]:
        login = _login(params, placement)
        schema = commands.provide_schema(params, login, placement)
        if not placement.database:
            server = _private(params, placement)
            return [*server.build([schema]), *server.start()]
        if login.dbms == "sqlserver" and sqlserver.claimed_config(placement):  # a false label should not cost a build
            return [sqlserver.config_check("config-first", login, params.odbc_driver, placement), schema]
        return [schema]

    def run(self, params: HammerDbParams, placement: Placement) -> list[Command]:
        timed = commands.timed_run(params, _login(params, placement), placement)
        return [*_before(params, placement), timed, *_after(params, placement)]

    def run_open_ended(self, params: HammerDbParams, placement: Placement, spare_s: int) -> OpenRun:
        unprofiled = params.model_copy(update={"time_profile": False})  # only a test that runs out writes its profile
        return OpenRun(
            commands.timed_run(unprofiled, _login(params, placement), placement, spare_s),
            ramp_s=params.ramp_time,
            runtime_s=params.runtime,
            end_file=commands.END_FILE,
            before=_before(params, placement),
            after=_after(params, placement),
            hints={commands.LOG: {"ended_on_purpose": True}},
        )

    def rates(self, console: str) -> list[float]:
        return commands.rates(console)

    def advise(self, output: str) -> str | None:
        return advice.advise(output)


def _dbms(params: HammerDbParams, placement: Placement) -> Dbms:
    if params.dbms:
        return params.dbms
    if placement.database:
        return placement.database.dbms
    choices: tuple[Dbms, ...] = ("postgresql", "mysql", "mariadb")
    return next((dbms for dbms in choices if has_server(dbms, placement)), choices[0])


def _private(params: HammerDbParams, placement: Placement) -> PrivateServer:
    connections = max(params.users, params.build_users or 1) + _OWN_CONNECTIONS
    return PrivateServer(_dbms(params, placement), params, placement, connections)


def _login(params: HammerDbParams, placement: Placement) -> Login:
    if placement.database:
        return login_to(placement.database, placement)
    return private_login(_private(params, placement), _dbms(params, placement))


def _before(params: HammerDbParams, placement: Placement) -> tuple[Command, ...]:
    login = _login(params, placement)
    return (
        (sqlserver.config_check("config", login, params.odbc_driver, placement),) if login.dbms == "sqlserver" else ()
    )


def _after(params: HammerDbParams, placement: Placement) -> tuple[Command, ...]:
    return () if placement.database else (_private(params, placement).stop(),)
