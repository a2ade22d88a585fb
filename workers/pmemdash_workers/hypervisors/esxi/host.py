"""Reads one host, its datastores and its VMs from vSphere."""

from functools import cached_property
from typing import Any

from pmemdash.hosts.inventory import Ability, Hardware, Limit
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi.faults import VsphereFault, VsphereUnreachable
from pmemdash_workers.hypervisors.esxi.hardware import (
    DATASTORE_PATHS,
    HOST_PATHS,
    describe_hardware,
    find_limits,
    is_free_licence,
)
from pmemdash_workers.hypervisors.esxi.machines import Machine
from pmemdash_workers.hypervisors.esxi.properties import Found, read, read_all, read_linked
from pmemdash_workers.hypervisors.esxi.sdk import vim, vmodl
from pmemdash_workers.hypervisors.esxi.session import Session

_FAKE_PMEM = "VMkernel.Boot.fakePmemPct"  # the share of RAM that ESXi passes off as PMEM


class Host:
    """As it is at one moment: make a new one for each piece of work."""

    def __init__(self, session: Session, name: str, *, has_ssh: bool) -> None:
        self.session, self.name, self._has_ssh = session, name, has_ssh
        listed = read_all(session, vim.HostSystem, ["name", "runtime.connectionState"])
        # A host that stands alone is the only one, whatever it has since been named.
        found = next((one for one in listed if one.name == name or not session.is_vcenter), None)
        if found is None:
            advice = "Check that it has not been renamed or removed, and that the vSphere user has a role on it."
            raise HostError("host_missing", f"vSphere shows no host called {name}.", advice)
        # vCenter goes on serving what it last knew of a host that is down.
        if (state := found["runtime.connectionState"]) != "connected":
            raise VsphereUnreachable(f"vCenter has lost touch with {name} ({state}).", "Check that it runs ESXi.")
        self.ref = found.ref

    @cached_property
    def found(self) -> Found:
        return read(self.session, self.ref, HOST_PATHS)

    @cached_property
    def fake_pmem(self) -> bool:
        return self.option(_FAKE_PMEM) not in (None, "0")

    def option(self, key: str) -> str | None:
        """One of its advanced settings."""
        manager = read(self.session, self.ref, ["configManager.advancedOption"])["configManager.advancedOption"]
        try:
            return next((str(option.value) for option in manager.QueryOptions(key)), None) if manager else None
        except VsphereFault:  # a host need not list the option
            return None

    @cached_property
    def hardware(self) -> Hardware:
        return describe_hardware(self.found, fake_pmem=self.fake_pmem)

    @cached_property
    def limits(self) -> list[Limit]:
        vcenter = self.session.is_vcenter  # which manages no host on a free licence
        licences = None if vcenter else read(self.session, self.session.content.licenseManager, ["licenses"])
        free = licences is not None and is_free_licence(licences["licenses"] or ())
        pmem = self.hardware.pmem
        return list(find_limits(self.found, pmem, vcenter=vcenter, free_licence=free, ssh=self._has_ssh))

    def require(self, ability: Ability, doing: str) -> None:
        for limit in self.limits:
            if limit.ability == ability:
                raise HostError(f"cannot_{ability}", f"Cannot {doing} on {self.name}. {limit.reason}")

    @cached_property
    def datastores(self) -> list[Found]:
        found = read_linked(self.session, self.ref, "datastore", vim.Datastore, DATASTORE_PATHS)
        return sorted((store for store in found if store["summary"]), key=lambda store: store.name)

    @property
    def ordinary_datastores(self) -> list[Found]:
        """Those that can hold a VM's home or a plain disk."""
        return [one for one in self.datastores if one["summary"].type != "PMEM" and one["summary"].accessible]

    def ordinary_datastore(self, name: str | None) -> Found:
        for store in self.ordinary_datastores:
            if store.name == name:
                return store
        names = ", ".join(store.name for store in self.ordinary_datastores) or "none"
        message = f"{self.name} has no datastore called {name} that can hold a VM or a plain disk."
        raise HostError("no_datastore", message, f"Choose one that it has: {names}.")

    def machines(self) -> list[Machine]:
        found = read_linked(self.session, self.ref, "vm", vim.VirtualMachine, Machine.PATHS)
        readable = (one for one in found if one["config.instanceUuid"] and one["config.hardware"])
        return sorted(map(Machine, readable), key=lambda vm: vm.name)

    def read_machine(self, ref: Any) -> Machine:
        return Machine(read(self.session, ref, Machine.PATHS))

    def find_anywhere(self, vm_id: str) -> Machine | None:
        return find_machine(self.session, vm_id)

    def holds(self, vm: Machine) -> bool:
        return bool(vm.found["runtime.host"] == self.ref)


def find_machine(session: Session, vm_id: str) -> Machine | None:
    """On whichever host it is, even one that is down."""
    ref = session.content.searchIndex.FindByUuid(None, vm_id, vmSearch=True, instanceUuid=True)
    try:
        vm = Machine(read(session, ref, Machine.PATHS)) if ref else None
    except VsphereFault as error:
        if isinstance(error.fault, vmodl.fault.ManagedObjectNotFound):  # destroyed just now
            return None
        raise
    if vm and not vm.hardware:
        raise HostError("vm_inaccessible", f"vSphere cannot read the files of {vm.name}.", "Check its datastore.")
    return vm
