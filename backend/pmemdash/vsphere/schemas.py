import uuid
from datetime import datetime
from typing import Literal

from pydantic import Field, SecretStr

from pmemdash.core.queue import DEFAULT_SITE
from pmemdash.core.schemas import Failure, Input, Line, Output, Slug, examples
from pmemdash.hosts.login_schemas import Address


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


class VsphereServerIn(Input):
    name: Slug
    address: Address = Field(description="A host name or an IP address.")
    port: int = Field(443, ge=1, le=65535)
    username: Line
    password: SecretStr = Field(min_length=1, max_length=1000)
    ca_certificate: str | None = Field(
        None, max_length=100_000, description="PEM. Without one, an admin confirms the server's own certificate."
    )
    site: Slug = Field(DEFAULT_SITE, description="Which workers reach it.")

    model_config = examples(
        {"name": "lab", "address": "vcenter.example.com", "username": "bench", "password": "its password"}
    )


class VsphereServerPatch(Input):
    address: Address | None = Field(None, description="Its certificate must be confirmed again.")
    port: int | None = Field(None, ge=1, le=65535)
    username: Line | None = None
    password: SecretStr | None = Field(
        None, min_length=1, max_length=1000, description="Needed with a new CA, and with a new address under a CA."
    )
    ca_certificate: str | None = Field(None, max_length=100_000, description="Null removes it.")
    site: Slug | None = None

    model_config = examples({"site": "lab-2"})


class ConfirmCertificateIn(Input):
    fingerprint: Line = Field(description="SHA-256, as hex digits with or without colons.")

    model_config = examples({"fingerprint": ":".join(["AB"] * 32)})


class Certificate(Output):
    fingerprint: str = Field(description="SHA-256: AA:BB:...")
    subject: str
    issuer: str
    expires_at: datetime


class OfferedCertificate(Certificate):
    replaces: str | None = Field(description="The fingerprint that is trusted now, if the certificate has changed.")


class VsphereServerOut(Output):
    """The password is never returned."""

    id: uuid.UUID
    name: str
    site: str
    address: str
    port: int
    username: str
    state: Literal["needs_certificate", "unchecked", "ready", "needs_attention", "unreachable"]
    ca_certificate: str | None
    certificate: Certificate | None
    offered_certificate: OfferedCertificate | None
    report: VsphereReport | None
    checked_at: datetime | None
    checking: bool = Field(description="A job for this server is queued or running.")
    registered_hosts: dict[str, str] = Field(description="From a host's name in vSphere to its name in pmemdash.")
