"""Keeps the addresses of hosts out of what leaves the instance."""

import ipaddress
import re
from collections.abc import Iterable
from typing import Any

from sqlalchemy import CompoundSelect, select, union
from sqlalchemy.orm import Session

from pmemdash.databases.models import Database
from pmemdash.hosts.models import Host, SshEndpoint
from pmemdash.results.models import Artifact
from pmemdash.runs.models import RunTarget
from pmemdash.vsphere.models import VsphereServer

_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"
_IPV6 = r"[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}"
_PRIVATE = [ipaddress.ip_network(net) for net in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]
# Such a word tells nothing of a network, and hiding it would change what a figure says.
_LABEL_VALUES = {"native", "kvm", "esxi", "pmem", "nvme", "san", "ram", "cxl", "ssd", "data", "log", "read", "write"}
# Fields that hold a word of the API, never a user's text.
_FIXED = {"chart", "code", "reason_code", "severity", "verdict", "bound", "kind", "unit", "better", "qualifier"}


def _known(db: Session) -> list[str]:
    registered: CompoundSelect[str | None] = union(
        select(SshEndpoint.address),  # of hosts, guests and jump hosts
        select(VsphereServer.address),
        select(Database.address),
        select(Host.vsphere_host),
        select(Host.migration_address),
        select(RunTarget.address),
        select(RunTarget.database["address"].astext),
    )
    reported = union(select(RunTarget.environment["hostname"].astext), select(Artifact.facts["hostname"].astext))
    inventories = db.scalars(select(Host.inventory).where(Host.inventory.is_not(None)))
    vms = [vm for inventory in inventories for vm in (inventory or {}).get("vms", ())]
    return [
        *filter(None, db.scalars(registered)),
        *(name for name in db.scalars(reported) if name and "." in name),
        *(address for vm in vms for address in vm.get("addresses", ())),
    ]


def _is_surely_address(text: str) -> bool:
    """A version such as Oracle's 12.2.0.1 looks like a public IPv4 address, so those count only when registered."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return any(map(str.isdigit, text)) if address.version == 6 else any(address in net for net in _PRIVATE)


class Addresses:
    """Each address gets a stand-in of its own, such as `[address 2]`, so two sides never become one."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = {address.lower().rstrip(".") for address in known} - _LABEL_VALUES - {""}
        names = [re.escape(address) for address in sorted(self._known, key=len, reverse=True)]
        # Only whole ones: 10.0.0.1 is not in 10.0.0.12. In a file's name they may follow `_` or `-`.
        self._pattern = re.compile(
            rf"(?<![^\W_])(?<!\d\.)(?:{'|'.join([*names, _IPV4, _IPV6])})(?![^\W_]|\.\d)", re.IGNORECASE
        )
        self._numbers: dict[str, int] = {}

    @classmethod
    def of(cls, db: Session) -> "Addresses":
        return cls(_known(db))

    def _stand_in(self, match: re.Match[str]) -> str:
        address = match[0].lower()
        if address not in self._known and not _is_surely_address(address):
            return match[0]
        return f"[address {self._numbers.setdefault(address, len(self._numbers) + 1)}]"

    def hide(self, text: str) -> str:
        return self._pattern.sub(self._stand_in, text)

    def hide_in(self, document: Any) -> Any:
        """In every text of a JSON document. Its keys stay."""
        if isinstance(document, str):
            return self.hide(document)
        if isinstance(document, list):
            return [self.hide_in(item) for item in document]
        if isinstance(document, dict):
            return {key: value if _is_fixed(key, value) else self.hide_in(value) for key, value in document.items()}
        return document


def _is_fixed(key: str, value: object) -> bool:
    """A label may have such a name too, so anything that is more than a plain word is searched."""
    return key in _FIXED and isinstance(value, str) and re.fullmatch("[a-z_]+", value) is not None
