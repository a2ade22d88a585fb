"""The Hypervisor for one ESXi host."""

import uuid
from dataclasses import dataclass

from pmemdash.hosts.inventory import Attachment, DeviceSpec, Hardware, Inventory, StrayFile, Vm
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import CloneSpec, Recorder
from pmemdash_workers.hypervisors.esxi import cloning, devices, tasks
from pmemdash_workers.hypervisors.esxi.faults import VsphereFault, fault_text
from pmemdash_workers.hypervisors.esxi.hardware import describe_datastore, free_memory
from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.machines import Machine, file_of
from pmemdash_workers.hypervisors.esxi.notes import foreign_storage
from pmemdash_workers.hypervisors.esxi.properties import read
from pmemdash_workers.hypervisors.esxi.recorder import EsxiRecorder
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.esxi.session import VsphereLogin, session_for
from pmemdash_workers.hypervisors.esxi.shell_collectors import ShellCollectors
from pmemdash_workers.transports.base import Transport

_CANNOT_ASK = (vim.fault.ToolsUnavailable, vim.fault.InvalidState, vim.fault.TaskInProgress)


@dataclass
class Esxi:
    login: VsphereLogin
    host_name: str
    instance_id: str
    ssh: Transport | None = None

    def host(self) -> Host:
        return Host(session_for(self.login), self.host_name, has_ssh=self.ssh is not None)

    def hardware(self) -> Hardware:
        return self.host().hardware

    def inventory(self) -> Inventory:
        host = self.host()
        return Inventory(
            hardware=host.hardware,
            free_memory_bytes=free_memory(host.found),
            limits=host.limits,
            datastores=[describe_datastore(store) for store in host.datastores],
            vms=[vm.describe(fake_pmem=host.fake_pmem) for vm in host.machines()],
        )

    def find_vm(self, vm_id: str) -> Vm | None:
        host = self.host()
        vm = host.find_anywhere(vm_id)
        return vm.describe(fake_pmem=host.fake_pmem) if vm and host.holds(vm) else None

    def guest_host_keys(self, vm_id: str) -> list[str]:
        return []  # VMware Tools reads a guest's files only with a password for the guest

    def clone(self, spec: CloneSpec) -> Vm:
        host = self.host()
        return cloning.clone(host, spec, self.instance_id).describe(fake_pmem=host.fake_pmem)

    def power_on(self, vm_id: str) -> None:
        host, vm = self._settled(vm_id)
        if vm.power != "on":
            host.require("change_vms", f"power on {vm.name}")
            # With the host named, DRS does not start it on another.
            tasks.run_task(host.session, lambda: vm.ref.PowerOnVM_Task(host.ref), f"power on {vm.name}")

    def power_off(self, vm_id: str, *, patience_s: float, force: bool) -> None:
        host, vm = self._settled(vm_id)

        def is_off() -> bool:
            return bool(read(host.session, vm.ref, ["runtime.powerState"])["runtime.powerState"] == "poweredOff")

        if vm.power == "off":
            return
        cause = f"it still runs after {patience_s:g} s"
        try:
            vm.ref.ShutdownGuest()
        except VsphereFault as error:
            if not isinstance(error.fault, _CANNOT_ASK):
                raise VsphereFault(f"shut down {vm.name}", error.fault) from None
            # It may be going down already, after an earlier try, so it gets its time all the same.
            cause = f"vSphere could not ask it to ({fault_text(error.fault)})"
        if tasks.wait_until(is_off, patience_s):
            return
        if not force:
            advice = "Shut it down from inside. For pmemdash to do that, VMware Tools must run in it."
            raise HostError("shutdown_failed", f"{vm.name} did not shut down: {cause}.", advice)
        self._cut_power(host, vm)

    def destroy(self, vm_id: str) -> None:
        if self.host().find_anywhere(vm_id) is None:
            return
        host, vm = self._settled(vm_id)
        if vm.created_by != self.instance_id:
            message = f"{vm.name} was not made by this pmemdash, so it is not destroyed."
            raise HostError("not_ours", message, "If it should go, delete it in vSphere.")
        if foreign := foreign_storage(vm, self.instance_id):
            files = ", ".join(file_of(device) or f"device {device.key}" for device in foreign)
            message = f"{vm.name} is not destroyed, since it has storage that pmemdash did not make: {files}."
            raise HostError("foreign_disk", message, "Remove that from the VM in vSphere, then try again.")
        if vm.power != "off":
            self._cut_power(host, vm)
        tasks.run_task(host.session, vm.ref.Destroy_Task, f"destroy {vm.name}")

    def attach(self, vm_id: str, spec: DeviceSpec) -> Attachment:
        return devices.attach(*self._settled(vm_id), spec, self.instance_id)

    def detach(self, vm_id: str, token: str) -> None:
        devices.detach(*self._settled(vm_id), token, self.instance_id)

    def remove_stray(self, file: StrayFile) -> None:
        # vSphere makes and deletes each file in the same task as its device, so none is ever listed.
        message = f"{file.path} is not a leftover: on ESXi, pmemdash makes no file apart from a VM."
        raise HostError("not_stray", message, "Check the host again, to renew the list.")

    def recorder(self, run_id: uuid.UUID, vm_id: str) -> Recorder:
        return EsxiRecorder(self.host, vm_id, ShellCollectors(self.ssh, run_id) if self.ssh else None)

    def _settled(self, vm_id: str) -> tuple[Host, Machine]:
        """The VM, once what an earlier try may have started is over."""
        host = self.host()
        vm = host.find_anywhere(vm_id)
        if vm is None:
            raise HostError("vm_missing", f"vSphere has no VM with the id {vm_id}.", "Check the host again.")
        if not host.holds(vm):
            message = f"{vm.name} has moved from {self.host_name} to another host."
            raise HostError("vm_moved", message, "Move it back, and keep DRS from moving it.")
        tasks.await_earlier(host.session, vm.ref, "reconfig", "power")
        return host, host.read_machine(vm.ref)

    def _cut_power(self, host: Host, vm: Machine) -> None:
        try:
            tasks.run_task(host.session, vm.ref.PowerOffVM_Task, f"power off {vm.name}")
        except VsphereFault:
            if host.read_machine(vm.ref).power != "off":  # else its guest got there first
                raise
