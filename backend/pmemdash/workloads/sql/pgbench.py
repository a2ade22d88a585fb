"""pgbench's built-in scripts."""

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
from pmemdash.workloads.sql.params import LoadParams
from pmemdash.workloads.sql.workload import END_FILE, GRACE_S, SqlWorkload

_BYTES_PER_SCALE = 16 * 2**20
_SAMPLED_S = 10  # latencies are logged for as many transactions as this many seconds hold
_RATE = re.compile(r"^progress: [\d.]+ s, (\d+\.\d+) tps", re.MULTILINE)
_LATENCIES = ".pmemdash/latencies"
_WRAPPER = ".pmemdash/pgbench.sh"


class PgbenchParams(LoadParams):
    script: Literal["tpcb-like", "simple-update", "select-only"] = Field(
        "tpcb-like", title="Script", description="simple-update leaves out the updates that clients contend for."
    )
    scale_factor: int = Field(
        64, ge=1, le=1_000_000, title="Scale factor", description="Each unit is 100,000 accounts, about 16 MB."
    )
    clients: int = Field(4, ge=1, le=4096, title="Clients", description="Connections that work at once.")
    threads: int | None = Field(
        None, ge=1, le=256, title="Threads", description="Of pgbench itself. One for each client unless given, up to 8."
    )
    query_mode: Literal["simple", "extended", "prepared"] = Field(
        "prepared", title="Query mode", description="How statements are sent.", json_schema_extra=dict(ADVANCED)
    )


class Pgbench(SqlWorkload[PgbenchParams]):
    name = "pgbench"
    title = "pgbench"
    description = "PostgreSQL's own benchmark, after TPC-B: throughput and latency of small commits."
    params = PgbenchParams
    tool = programs.PGBENCH
    tools: tuple[Tool, ...] = (programs.PGBENCH, *programs.POSTGRESQL_TOOLS)
    databases: tuple[str, ...] = ("postgresql",)
    metrics: tuple[str, ...] = ("throughput", "latency_mean", "latency_p50", "latency_p95", "latency_p99")

    def resolve(self, params: PgbenchParams, placement: Placement) -> PgbenchParams:
        threads = params.threads or min(params.clients, 8)
        return super().resolve(params.model_copy(update={"threads": threads}), placement)

    def check(self, params: PgbenchParams, placement: Placement) -> list[Finding]:
        if (params.threads or 1) > params.clients:
            cause = "pgbench has no work for more threads than clients."
            raise Refusal("too_many_threads", cause, "Lower threads, or leave it out.", "threads")
        findings = super().check(params, placement)
        if params.script == "tpcb-like" and params.clients > params.scale_factor:
            message = "There are more clients than branches, so they wait for each other's locks. Raise scale_factor."
            findings.append(Finding("lock_contention", "warning", message))
        return findings

    def summary(self, params: PgbenchParams) -> str:
        return f"pgbench {params.script}"

    def dbms(self, params: PgbenchParams) -> str:
        return "postgresql"

    def connections(self, params: PgbenchParams) -> int:
        return params.clients

    def writes(self, params: PgbenchParams) -> bool:
        return params.script != "select-only"

    def contents(self, params: PgbenchParams) -> Labels:
        return {"scale_factor": str(params.scale_factor)}

    def load_labels(self, params: PgbenchParams) -> Labels:
        return {key: str(getattr(params, key)) for key in ("script", "clients", "threads", "query_mode")}

    def tables(self, params: PgbenchParams) -> list[str]:
        return [f"pgbench_{name}" for name in ("accounts", "branches", "tellers", "history")]

    def data_bytes(self, params: PgbenchParams) -> int:
        return params.scale_factor * _BYTES_PER_SCALE

    def load(self, params: PgbenchParams, placement: Placement, login: Login, deadline_s: int) -> Command:
        argv = self._argv(placement, login, "--initialize", "--quiet", f"--scale={params.scale_factor}")
        return login.command("load", "Loading the tables", argv, deadline_s)

    def warm_up(self, params: PgbenchParams, placement: Placement, login: Login, seconds: int) -> Command:
        argv = self._argv(placement, login, *_running(params, seconds), "--progress=10")
        return login.command("warm-up", "Warming up", argv, seconds + GRACE_S)

    def measure(self, params: PgbenchParams, placement: Placement, login: Login, spare_s: int | None) -> Command:
        seconds = params.runtime + (spare_s or 0)
        # Under a migration it ends long before its time, but nobody knows when.
        share = min(1, _SAMPLED_S / (params.runtime + min(spare_s or 0, 600)))
        report = ("--progress=1", "--progress-timestamp", "--log", f"--sampling-rate={share:.6f}")
        pgbench = self._argv(placement, login, *_running(params, seconds), *report, f"--log-prefix={_LATENCIES}")
        argv = ("sh", _WRAPPER, _LATENCIES, "" if spare_s is None else END_FILE, *pgbench)
        return replace(
            login.command("pgbench", "Running pgbench", argv, seconds + GRACE_S),
            files={_WRAPPER: shipped("sql", "scripts/pgbench.sh")},
            measured=True,
            expected_s=params.runtime,
            results=("pgbench.out",),
        )

    def rates(self, console: str) -> list[float]:
        return [float(rate) for rate in _RATE.findall(console)]

    def _argv(self, placement: Placement, login: Login, *options: str) -> tuple[str, ...]:
        return (placement.of(login.part).path(self.tool), *login.options, *options, str(login.database))


def _running(params: PgbenchParams, seconds: int) -> tuple[str, ...]:
    return (
        *(f"--builtin={params.script}", f"--protocol={params.query_mode}", "--no-vacuum"),
        *(f"--client={params.clients}", f"--jobs={params.threads}", f"--time={seconds}"),
    )
