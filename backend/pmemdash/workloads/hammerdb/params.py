"""The parameters of HammerDB's TPROC-C."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pmemdash.workloads.base import Parameters
from pmemdash.workloads.facts import Dbms
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, ADVANCED
from pmemdash.workloads.sql.params import ServerParams


def _whole_minutes(seconds: int) -> int:
    if seconds % 60:
        raise ValueError("HammerDB counts in whole minutes; give a time such as 60, 120 or 5m")
    return seconds


_WHOLE_MINUTES = AfterValidator(_whole_minutes)

OdbcDriver = Annotated[
    str,
    Field(
        pattern=r"^[A-Za-z][A-Za-z0-9 .]{0,78}[A-Za-z0-9]$",
        title="ODBC driver",
        description="For SQL Server: its name on the machine that runs HammerDB.",
        json_schema_extra=dict(ADVANCED),
    ),
]
ODBC_DRIVER = "ODBC Driver 18 for SQL Server"


class HammerDbParams(ServerParams):
    dbms: Dbms | None = Field(
        None, title="Database system", description="That of the existing database, or of the private server to start."
    )
    warehouses: int = Field(
        10, ge=1, le=100_000, title="Warehouses", description="About 100 MB each. An existing schema must have as many."
    )
    users: int = Field(4, ge=1, le=4096, title="Users", description="Virtual users, with no keying or thinking time.")
    ramp_time: Annotated[int, Field(ge=0, le=86400), ACCEPTS_TIME_SUFFIX, _WHOLE_MINUTES] = Field(
        120, title="Ramp-up", description="Seconds before measuring, in whole minutes."
    )
    runtime: Annotated[int, Field(ge=60, le=7 * 86400), ACCEPTS_TIME_SUFFIX, _WHOLE_MINUTES] = Field(
        300, title="Runtime", description="Seconds that are measured, in whole minutes."
    )
    all_warehouses: bool = Field(
        True, title="Use all warehouses", description="Otherwise each user keeps to one, and far less is read."
    )
    build: Literal["if-absent", "never"] = Field(
        "if-absent", title="Build the schema", description="On an existing database. It is never built over tables."
    )
    build_users: int | None = Field(
        None,
        ge=1,
        le=1024,
        title="Users that build",
        description="As many as the client has CPUs unless given, and at most one for each warehouse.",
        json_schema_extra=dict(ADVANCED),
    )
    time_profile: bool = Field(
        True,
        title="Time profile",
        description="Record latencies. It costs the client CPU time and memory.",
        json_schema_extra=dict(ADVANCED),
    )
    tablespace: str = Field(
        "users",
        pattern=r"^[A-Za-z][A-Za-z0-9_]{0,29}$",
        title="Tablespace",
        description="For Oracle: where the schema is built.",
        json_schema_extra=dict(ADVANCED),
    )
    odbc_driver: OdbcDriver = ODBC_DRIVER


class SqlServerCheckParams(Parameters):
    odbc_driver: OdbcDriver = ODBC_DRIVER
