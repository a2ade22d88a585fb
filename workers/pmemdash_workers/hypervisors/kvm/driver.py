"""The driver for KVM: virsh on the host, over SSH."""

import uuid
from collections.abc import Callable

from pmemdash.hosts.inventory import Attachment, DeviceSpec, Hardware, Inventory, StrayFile, Vm
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import CloneSpec, Recorder
from pmemdash_workers.hypervisors.kvm import disks, files, guests, marks, nvdimms, power
from pmemdash_workers.hypervisors.kvm.cloning import Cloning
from pmemdash_workers.hypervisors.kvm.domains import NVDIMMS, Domain, all_domains, find_domain
from pmemdash_workers.hypervisors.kvm.elements import Element, remove, serialise
from pmemdash_workers.hypervisors.kvm.files import PoolFile
from pmemdash_workers.hypervisors.kvm.host import Host, read_host
from pmemdash_workers.hypervisors.kvm.media import take_survey
from pmemdash_workers.hypervisors.kvm.pools import pool_for_device, read_pools
from pmemdash_workers.hypervisors.kvm.recorder import KvmRecorder
from pmemdash_workers.hypervisors.kvm.shell import HostShell
from pmemdash_workers.hypervisors.kvm.vms import backing_of, describe
from pmemdash_workers.hypervisors.kvm.volumes import Volumes
from pmemdash_workers.linux.probe import probe_target
from pmemdash_workers.systems import TargetProbe
from pmemdash_workers.transports.base import Transport

_UNDEFINE = ("--keep-nvram", "--managed-save", "--snapshots-metadata", "--checkpoints-metadata")


class Kvm:
    def __init__(self, transport: Transport, instance_id: str) -> None:
        self._shell = HostShell(transport)
        self._instance_id = instance_id
        self._probe: TargetProbe | None = None

    def hardware(self) -> Hardware:
        return self._host(afresh=True).hardware

    def inventory(self) -> Inventory:
        host, domains = self._host(afresh=True), all_domains(self._shell)
        return Inventory(
            hardware=host.hardware,
            free_memory_bytes=host.free_memory_bytes,
            limits=list(host.limits()),
            datastores=[pool.datastore() for pool in host.pools],
            vms=sorted(describe(self._shell, host, domains), key=lambda vm: vm.name),
            stray_files=files.stray_files(self._shell, host.pools, domains),
        )

    def find_vm(self, vm_id: str) -> Vm | None:
        domain = find_domain(self._shell, vm_id)
        return self._describe(self._host(), domain) if domain else None

    def guest_host_keys(self, vm_id: str) -> list[str]:
        return guests.read_host_keys(self._shell, self._domain(vm_id))

    def clone(self, spec: CloneSpec) -> Vm:
        host = self._host()
        if (domain := find_domain(self._shell, spec.vm_id)) is None:
            self._define(Cloning(self._shell, host, self._instance_id, spec).prepare())
            domain = self._domain(spec.vm_id)
        self._require_mark(domain)
        return self._describe(host, domain)

    def power_on(self, vm_id: str) -> None:
        power.power_on(self._shell, self._domain(vm_id))

    def power_off(self, vm_id: str, *, patience_s: float, force: bool) -> None:
        power.power_off(self._shell, _persistent(self._domain(vm_id)), patience_s, force)

    def destroy(self, vm_id: str) -> None:
        if (domain := find_domain(self._shell, vm_id)) is None:
            # On shared storage the files may be those of a VM that has moved to another host.
            self._delete(lambda file: file.owner[1] == vm_id and not file.pool.ground.shared)
            return
        self._require_mark(domain)
        power.cut_power(self._shell, domain)
        self._delete(lambda file: file.owner[1] == vm_id, despite=vm_id)
        if domain.persistent:
            self._shell.virsh("undefine", vm_id, *_UNDEFINE, doing=f"remove {domain.name}")

    def attach(self, vm_id: str, spec: DeviceSpec) -> Attachment:
        host, domain = self._host(), self._domain(vm_id)
        if self._attached(domain, spec.token) is None:
            self._add(host, _switched_off(domain), spec)
            domain = self._domain(vm_id)
        element = self._attached(domain, spec.token)
        backing = None if element is None else backing_of(element, ())
        device = next((each for each in self._describe(host, domain).devices if each.backing == backing), None)
        if element is None or device is None:
            raise HostError("vm_changed", f"Someone changed {domain.name} at the same time.", "Try again.")
        if spec.kind == "nvdimm":
            return Attachment(spec=spec, device=device, nvdimm_handle=nvdimms.acpi_handle(element))
        return Attachment(spec=spec, device=device, serial=spec.token)

    def detach(self, vm_id: str, token: str) -> None:
        domain = find_domain(self._shell, vm_id)
        if domain and (element := self._attached(domain, token)) is not None:
            definition = _switched_off(domain).definition
            if element.tag == "memory":
                nvdimms.remove_nvdimm(definition, element)
            else:
                remove(element)
            left = {each.tag for each in _devices(domain) if _token(each)}
            if "memory" not in left:
                nvdimms.give_back_room(definition)
            if "disk" not in left:
                disks.give_back_ports(definition)
            self._define(definition)
        self._delete(
            lambda file: (
                file.owner[1] == vm_id
                and files.role_of(file.name).endswith(f"-{token}")
                and (domain is not None or not file.pool.ground.shared)
            )
        )

    def remove_stray(self, file: StrayFile) -> None:
        if not files.role_of(file.path) or f"/pmemdash-{self._instance_id}-" not in file.path:
            raise HostError(
                "not_ours", f"This pmemdash did not make {file.path}.", "Remove it by hand if it should go."
            )
        if self._delete(lambda found: found.path == file.path):
            raise HostError("file_in_use", f"A VM uses {file.path}, so it stays.", "Check the host again.")

    def recorder(self, run_id: uuid.UUID, vm_id: str) -> Recorder:
        return KvmRecorder(self._shell, run_id, vm_id)

    def _host(self, *, afresh: bool = False) -> Host:
        if afresh or self._probe is None:
            self._probe = probe_target(self._shell.transport, ())
        return read_host(self._shell, self._probe)

    def _add(self, host: Host, domain: Domain, spec: DeviceSpec) -> None:
        pool = pool_for_device(host.pools, spec)
        if spec.kind == "nvdimm":
            nvdimms.check(domain.definition)
        size_bytes = -(-spec.size_bytes // nvdimms.ALIGNMENT_BYTES) * nvdimms.ALIGNMENT_BYTES
        file = PoolFile(pool, files.file_name(self._instance_id, domain.id, f"{spec.kind}-{spec.token}", "raw"))
        Volumes(self._shell, host.work_dir).make_zeroed(file, size_bytes)
        definition = _switched_off(self._domain(domain.id)).definition  # that may have taken long
        if spec.kind == "nvdimm":
            nvdimms.add_nvdimm(definition, file.path, size_bytes, on_dax=pool.is_pmem_for("nvdimm"))
        else:
            disks.add_disk(definition, file.path, spec.token, direct=pool.ground.medium != "ram")
        self._define(definition)

    def _attached(self, domain: Domain, token: str) -> Element | None:
        own = f"/pmemdash-{self._instance_id}-{domain.id}-"
        return next((x for x in _devices(domain) if _token(x) == token and own in (backing_of(x, ()) or "")), None)

    def _delete(self, wanted: Callable[[PoolFile], bool], despite: str | None = None) -> list[PoolFile]:
        """Delete this instance's files that are wanted. Returns those that stay, because a VM uses them."""
        listed = files.list_files(self._shell, read_pools(self._shell, take_survey(self._shell)))
        chosen = [file for file in listed if file.owner[0] == self._instance_id and wanted(file)]
        users = [domain for domain in all_domains(self._shell) if domain.id != despite] if chosen else []
        unused = files.unused(self._shell, chosen, users)
        for file in unused:
            files.delete(self._shell, file)
        return [file for file in chosen if file not in unused]

    def _define(self, definition: Element) -> None:
        doing = f"define {definition.findtext('name')}"
        self._shell.virsh("define", "--file=/dev/stdin", stdin=serialise(definition), doing=doing)

    def _describe(self, host: Host, domain: Domain) -> Vm:
        return describe(self._shell, host, [domain])[0]

    def _domain(self, vm_id: str) -> Domain:
        if (domain := find_domain(self._shell, vm_id)) is None:
            raise HostError("vm_not_found", f"The host has no VM with the id {vm_id}.", "Check the host again.")
        return domain

    def _require_mark(self, domain: Domain) -> None:
        if marks.creator(domain.definition) != self._instance_id:
            cause = f"This pmemdash did not create {domain.name}, so it leaves it alone."
            raise HostError("not_ours", cause, "Remove it with virsh if it should go.")


def _devices(domain: Domain) -> list[Element]:
    return domain.definition.findall("devices/disk") + domain.definition.findall(NVDIMMS)


def _token(device: Element) -> str:
    """Empty unless pmemdash attached it."""
    return files.role_of(backing_of(device, ()) or "").partition("-")[2]


def _persistent(domain: Domain) -> Domain:
    if not domain.persistent:
        cause = f"{domain.name} is transient: libvirt forgets it when it powers off, so pmemdash does not change it."
        raise HostError("vm_transient", cause, "Make it lasting with `virsh dumpxml` and `virsh define`.")
    return domain


def _switched_off(domain: Domain) -> Domain:
    if _persistent(domain).power != "off":
        raise HostError("vm_running", f"{domain.name} is not powered off.", "Power it off, then change its devices.")
    return domain
