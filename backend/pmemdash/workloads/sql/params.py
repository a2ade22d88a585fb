"""The parameters that the SQL workloads share."""

from typing import Annotated, Literal

from pydantic import Field

from pmemdash.workloads.base import Parameters
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, ADVANCED, Size

OpenDbms = Literal["mysql", "mariadb", "postgresql"]


class ServerParams(Parameters):
    """Of a private server. An existing database keeps its own settings."""

    buffer_pool: Size | None = Field(
        None,
        title="Buffer pool",
        description="The private server's cache (shared_buffers on PostgreSQL), such as 24g. 256m unless given.",
    )
    log_size: Size | None = Field(
        None,
        title="Log size",
        description="The private server's redo log or WAL. As large as the buffer pool unless given, up to 16g.",
        json_schema_extra=dict(ADVANCED),
    )
    port: int | None = Field(
        None,
        ge=1024,
        le=65535,
        title="Port",
        description="For the private server, where a firewall needs a fixed one. Else each run has its own.",
        json_schema_extra=dict(ADVANCED),
    )


class LoadParams(ServerParams):
    ramp_time: Annotated[int | None, Field(ge=0, le=86400), ACCEPTS_TIME_SUFFIX] = Field(
        None, title="Warm-up", description="Seconds of load before measuring. Half the runtime unless given, up to 300."
    )
    runtime: Annotated[int, Field(ge=1, le=7 * 86400), ACCEPTS_TIME_SUFFIX] = Field(
        60, title="Runtime", description="Seconds that are measured."
    )
    reload: bool = Field(
        False,
        title="Load for each trial",
        description="Never reuse a data set. Tests that write on PostgreSQL never do.",
        json_schema_extra=dict(ADVANCED),
    )
