"""Tells which of the five SQL Server configurations of the 2018 study is in force."""

from dataclasses import replace

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Placement, Refusal, Workload
from pmemdash.workloads.hammerdb import tcl
from pmemdash.workloads.hammerdb.dialects import login_variables
from pmemdash.workloads.hammerdb.login import Login, check_login, login_to
from pmemdash.workloads.hammerdb.params import SqlServerCheckParams
from pmemdash.workloads.placing import storage_labels

ANSWER = "sqlserver-config.txt"
_SSD, _PMEM = ("ssd", "nvme"), ("pmem", "pmem-aware")
# The storage of the data files, that of the log files, and whether there is a persistent log buffer.
CONFIGS = {
    "ssd": (_SSD, _SSD, 0),
    "logs-vpmemdisk": (_SSD, ("pmem-disk",), 0),
    "logs-vpmem": (_SSD, _PMEM, 0),
    "tofl": (_SSD, _SSD, 1),
    "vpmem-tofl": (_PMEM, _PMEM, 1),
}


def claimed_config(placement: Placement) -> str | None:
    config = (placement.config or "").lower()
    return config if config in CONFIGS else None


def config_check(name: str, login: Login, odbc_driver: str, placement: Placement, *, alone: bool = False) -> Command:
    volumes = placement.volumes
    variables: dict[str, tcl.Value] = {
        **login_variables(login, odbc_driver),
        "log_name": "config.log",
        "alone": int(alone),
        "answer_name": ANSWER,
        "expected": claimed_config(placement) or "",
        "configs": [item for label, config in CONFIGS.items() for item in (label, *config)],
        "volumes": [item for volume in volumes.values() for item in (volume.path, volume.storage)],
        "roles": [item for role, volume in volumes.items() for item in (role, volume.storage)],
    }
    text = tcl.script(variables, ("sqlserver", "sqlserver_config"), ("check_config",))
    command = tcl.command(name, "Check SQL Server's configuration", text, placement, login.secrets, 300)
    return replace(command, results=(ANSWER,), expected_s=5)


class SqlServerCheck(Workload[SqlServerCheckParams]):
    name = "sqlserver-check"
    title = "SQL Server's configuration"
    description = "Tells where a database's files are, and whether the tail of its log is on PMEM. Writes nothing."
    params = SqlServerCheckParams
    volume_roles = ("data", "log")
    tools = (tcl.HAMMERDB,)
    takes_client = True
    databases = ("sqlserver",)

    def check(self, params: SqlServerCheckParams, placement: Placement) -> list[Finding]:
        if placement.database is None or placement.database.dbms != "sqlserver":
            cause = "The check looks at an existing SQL Server database, and none was chosen."
            raise Refusal("database_needed", cause, "Register it with the target, and choose it.")
        placement.of("client").require(tcl.HAMMERDB)
        check_login(placement.database, placement)
        return []

    def labels(self, params: SqlServerCheckParams, placement: Placement) -> Labels:
        return {"dbms": "sqlserver", **storage_labels(placement, maps_pmem=True)}

    def summary(self, params: SqlServerCheckParams) -> str:
        return "SQL Server's configuration"

    def run(self, params: SqlServerCheckParams, placement: Placement) -> list[Command]:
        assert placement.database
        return [
            config_check("config", login_to(placement.database, placement), params.odbc_driver, placement, alone=True)
        ]
