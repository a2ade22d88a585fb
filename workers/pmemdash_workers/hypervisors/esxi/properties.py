"""Reads many objects' properties in one request. Reading them as attributes would take a request each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from pmemdash_workers.hypervisors.esxi.faults import VsphereFault
from pmemdash_workers.hypervisors.esxi.sdk import vim, vmodl
from pmemdash_workers.hypervisors.esxi.session import Session

PAGE_SIZE = 100
_Collector = vmodl.query.PropertyCollector


@dataclass(frozen=True)
class Found:
    ref: Any
    values: dict[str, Any]

    def __getitem__(self, path: str) -> Any:
        """None if it is unset, or hidden from this user."""
        return self.values.get(path)

    @property
    def name(self) -> str:
        return unquote(self["name"] or "")  # vSphere escapes %, / and \ in names


def read(session: Session, ref: Any, paths: Sequence[str]) -> Found:
    found = _retrieve(session, _Collector.ObjectSpec(obj=ref), type(ref), paths)
    return found[0] if found else Found(ref, {})


def read_linked(session: Session, ref: Any, link: str, kind: Any, paths: Sequence[str]) -> list[Found]:
    """The objects that a property of `ref` refers to."""
    step = _Collector.TraversalSpec(type=type(ref), path=link, skip=False)
    return _retrieve(session, _Collector.ObjectSpec(obj=ref, skip=True, selectSet=[step]), kind, paths)


def read_all(session: Session, kind: Any, paths: Sequence[str]) -> list[Found]:
    """Every host, cluster or VM that this user may see."""
    links = [(vim.Folder, "childEntity"), (vim.Datacenter, "hostFolder"), (vim.ComputeResource, "host")]
    if kind is vim.VirtualMachine:
        links[1:] = [(vim.Datacenter, "vmFolder")]
    onwards = [_Collector.SelectionSpec(name=path) for _, path in links]
    steps = [_Collector.TraversalSpec(name=path, type=owner, path=path, selectSet=onwards) for owner, path in links]
    return _retrieve(session, _Collector.ObjectSpec(obj=session.content.rootFolder, selectSet=steps), kind, paths)


def _retrieve(session: Session, start: Any, kind: Any, paths: Sequence[str]) -> list[Found]:
    spec = _Collector.FilterSpec(objectSet=[start], propSet=[_Collector.PropertySpec(type=kind, pathSet=list(paths))])
    collector = session.content.propertyCollector
    logins = session.logins
    try:
        return _pages(collector, spec)
    except VsphereFault as error:
        # A page's token ends with its login, so all is read again.
        if session.logins == logins and not isinstance(error.fault, vim.fault.NotAuthenticated):
            raise
    session.renew(logins)
    return _pages(collector, spec)


def _pages(collector: Any, spec: Any) -> list[Found]:
    found = []
    page = collector.RetrievePropertiesEx([spec], _Collector.RetrieveOptions(maxObjects=PAGE_SIZE))
    while page is not None:
        for one in page.objects:
            for missing in one.missingSet:
                # An expired login shows only here: the request itself succeeds.
                if isinstance(missing.fault, vim.fault.NotAuthenticated):
                    raise VsphereFault(f"read {missing.path}", missing.fault)
            found.append(Found(one.obj, {value.name: value.val for value in one.propSet}))
        page = collector.ContinueRetrievePropertiesEx(page.token) if page.token else None
    return found
