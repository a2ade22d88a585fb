"""sysbench's OLTP tests."""

import re
from dataclasses import replace
from typing import Literal

from pydantic import Field

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Placement, Refusal, Tool
from pmemdash.workloads.fields import ADVANCED
from pmemdash.workloads.programs import shipped
from pmemdash.workloads.sql import tools as programs
from pmemdash.workloads.sql.login import Login
from pmemdash.workloads.sql.params import LoadParams, OpenDbms
from pmemdash.workloads.sql.workload import END_FILE, GRACE_S, SqlWorkload

_ROW_BYTES = 250  # with its indexes
_RATE = re.compile(r"^\[ \d+s \] thds: \d+ tps: (\d+\.\d+) ", re.MULTILINE)
_UNTIL_ENDED = ".pmemdash/until-ended.lua"


class SysbenchParams(LoadParams):
    mix: Literal["read-only", "read-write", "write-only"] = Field(
        "read-write", title="Test", description="oltp_read_only, oltp_read_write or oltp_write_only."
    )
    dbms: OpenDbms | None = Field(
        None, title="Database server", description="Unless given, the first of these that the target has."
    )
    tables: int = Field(4, ge=1, le=1000, title="Tables", description="They are loaded side by side.")
    rows: int = Field(
        1_000_000, ge=100, le=2_000_000_000, title="Rows", description="In each table. A million take about 250 MB."
    )
    threads: int = Field(4, ge=1, le=4096, title="Threads", description="Each has a connection of its own.")
    distribution: Literal["uniform", "special", "gaussian", "pareto"] = Field(
        "uniform",
        title="Choice of rows",
        description="sysbench's rand-type. All but uniform favour a few rows, which then stay in the cache.",
        json_schema_extra=dict(ADVANCED),
    )
    percentile: int = Field(
        95,
        ge=1,
        le=99,
        title="Latency percentile",
        description="sysbench reports one.",
        json_schema_extra=dict(ADVANCED),
    )


class Sysbench(SqlWorkload[SysbenchParams]):
    name = "sysbench"
    title = "sysbench OLTP"
    description = "Short transactions on MySQL, MariaDB or PostgreSQL: throughput and latency."
    params = SysbenchParams
    tool = programs.SYSBENCH
    tools: tuple[Tool, ...] = (programs.SYSBENCH, *programs.SERVER_TOOLS)
    databases: tuple[str, ...] = tuple(programs.SERVERS)
    metrics: tuple[str, ...] = ("throughput", "queries", "latency_mean", "latency_max", "latency_p95")

    def resolve(self, params: SysbenchParams, placement: Placement) -> SysbenchParams:
        installed = (dbms for dbms in programs.SERVERS if programs.has_server(dbms, placement))
        found = placement.database.dbms if placement.database else next(installed, "mariadb")
        return super().resolve(params.model_copy(update={"dbms": params.dbms or found}), placement)

    def check(self, params: SysbenchParams, placement: Placement) -> list[Finding]:
        findings = super().check(params, placement)
        client = placement.of("client")
        if client.facts and client.facts.tools.get(self.tool.name, "").startswith("0."):
            cause = f"sysbench on {client.target} is older than 1.0."
            raise Refusal("tool_too_old", cause, "Install a newer one, then check the host again.")
        return findings

    def summary(self, params: SysbenchParams) -> str:
        return f"sysbench {params.mix} on {programs.TITLES[self.dbms(params)]}"

    def dbms(self, params: SysbenchParams) -> str:
        return params.dbms or "mariadb"

    def connections(self, params: SysbenchParams) -> int:
        return max(params.threads, _loaders(params))

    def writes(self, params: SysbenchParams) -> bool:
        return params.mix != "read-only"

    def contents(self, params: SysbenchParams) -> Labels:
        return {"tables": str(params.tables), "rows": str(params.rows)}

    def load_labels(self, params: SysbenchParams) -> Labels:
        return {"mix": params.mix, "threads": str(params.threads), "distribution": params.distribution}

    def tables(self, params: SysbenchParams) -> list[str]:
        return [f"sbtest{number}" for number in range(1, params.tables + 1)]

    def data_bytes(self, params: SysbenchParams) -> int:
        return params.tables * params.rows * _ROW_BYTES

    def load(self, params: SysbenchParams, placement: Placement, login: Login, deadline_s: int) -> Command:
        options = ["--rand-type=uniform", f"--threads={_loaders(params)}", _test(params), "prepare"]
        return self._command("load", "Loading the tables", params, placement, login, options, deadline_s)

    def warm_up(self, params: SysbenchParams, placement: Placement, login: Login, seconds: int) -> Command:
        options = [*_running(params, seconds), "--report-interval=10", _test(params), "run"]
        return self._command("warm-up", "Warming up", params, placement, login, options, seconds + GRACE_S)

    def measure(self, params: SysbenchParams, placement: Placement, login: Login, spare_s: int | None) -> Command:
        seconds = params.runtime + (spare_s or 0)
        report = ["--report-interval=1", f"--percentile={params.percentile}", "--histogram=on"]
        options = [*_running(params, seconds), *report, _test(params) if spare_s is None else _UNTIL_ENDED, "run"]
        command = self._command("sysbench", "Running sysbench", params, placement, login, options, seconds + GRACE_S)
        if spare_s is not None:
            env = {**command.env, "PMEMDASH_TEST": _test(params), "PMEMDASH_END_FILE": END_FILE}
            command = replace(command, env=env, files={_UNTIL_ENDED: shipped("sql", "scripts/until-ended.lua")})
        return replace(command, measured=True, expected_s=params.runtime, results=("sysbench.out",))

    def rates(self, console: str) -> list[float]:
        return [float(rate) for rate in _RATE.findall(console)]

    def _command(
        self,
        name: str,
        title: str,
        params: SysbenchParams,
        placement: Placement,
        login: Login,
        options: list[str],
        deadline_s: int,
    ) -> Command:
        driver = "pgsql" if login.dbms == "postgresql" else "mysql"
        place = {"host": login.host, "port": login.port, "user": login.user, "db": login.database}
        argv = (
            placement.of("client").path(self.tool),
            *(["--config-file=.pmemdash/sysbench.conf"] if driver == "mysql" else []),
            f"--db-driver={driver}",
            *(f"--{driver}-{key}={value}" for key, value in place.items()),
            *(f"--tables={params.tables}", f"--table-size={params.rows}", *options),
        )
        command = login.command(name, title, argv, deadline_s)
        return (
            replace(command, secret_files={"sysbench.conf": _config(login.password)}) if driver == "mysql" else command
        )


def _test(params: SysbenchParams) -> str:
    return "oltp_" + params.mix.replace("-", "_")


def _loaders(params: SysbenchParams) -> int:
    return min(params.tables, 16)


def _running(params: SysbenchParams, seconds: int) -> list[str]:
    return [f"--rand-type={params.distribution}", f"--threads={params.threads}", f"--time={seconds}"]


def _config(password: str) -> str:
    """sysbench reads a value in either kind of quotes, and knows no escapes."""
    quote = "'" if '"' in password else '"'
    if quote in password:
        cause = "sysbench cannot read a password that has both kinds of quotation mark."
        raise Refusal("bad_password", cause, "Give the database's user another password.")
    return f"mysql-password={quote}{password}{quote}\n"
