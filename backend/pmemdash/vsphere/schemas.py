from typing import Literal

from pydantic import Field

from pmemdash.core.schemas import Failure, Output


class FoundHost(Output):
    name: str = Field(description="As vSphere knows it.")
    cluster: str | None = None
    product: str | None = None
    connected: bool
    pmem_bytes: int | None = None


class VsphereReport(Output):
    reachable: bool
    failure: Failure | None = None
    kind: Literal["vcenter", "esxi"] | None = None
    product: str | None = None
    hosts: list[FoundHost] = []
