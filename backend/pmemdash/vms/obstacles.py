"""What an inventory shows cannot work. The API asks with the stored one, and a job again with a fresh one.

Nothing is refused for want of a figure.
"""

from collections import Counter
from collections.abc import Collection, Sequence

from pmemdash.hosts.inventory import Ability, Datastore, DeviceSpec, Inventory, Vm
from pmemdash.metrics.labels import spell_size
from pmemdash.vms.schemas import Clone
from pmemdash.workloads.base import Refusal

_MIB = 2**20
# Linux lays out namespaces in steps of 16 MiB, and their metadata takes the first of them.
_NVDIMM_STEP, _SMALLEST_NVDIMM = 16 * _MIB, 64 * _MIB
_SAME_SIZE = 32 * _MIB  # what a label area and alignment can take from the size that a guest sees
_SMALLEST_DISK = 16 * _MIB
_FIRST_VMX_WITH_NVDIMM = 14


def check_ability(inventory: Inventory, ability: Ability) -> None:
    if limit := inventory.limit(ability):
        raise Refusal(f"cannot_{ability}", "The host cannot do this.", limit.reason)


def check_changeable(inventory: Inventory, vm: Vm) -> None:
    check_ability(inventory, "change_vms")
    if vm.is_template:
        raise Refusal("vm_is_template", f"{vm.name} is a template.", "Create a VM from it instead.")
    if vm.power == "suspended":
        advice = "Resume it or shut it down on its host, then check the host again."
        raise Refusal("vm_suspended", f"{vm.name} is suspended, and a change would lose its saved state.", advice)


def check_clone(
    inventory: Inventory, clone: Clone, devices: Sequence[DeviceSpec] = (), promised: Sequence[DeviceSpec] = ()
) -> None:
    """`devices` are for the new VM. `promised` ones are on their way to other VMs, and take room too."""
    if any(vm.id == clone.vm_id for vm in inventory.vms):
        return  # an earlier attempt made it
    check_ability(inventory, "change_vms")
    check_ability(inventory, "clone")
    if any(vm.name == clone.name for vm in inventory.vms):
        raise Refusal("vm_name_taken", f"The host already has a VM {clone.name}.", "Pick another name.", "name")
    if clone.image and _is_vsphere(inventory):
        raise Refusal("no_images", "ESXi makes no VM from a disk image.", "Give a template.", "image")
    # vCenter also clones from its other hosts, which this inventory does not show.
    elsewhere = _is_vsphere(inventory) and all(vm.name != clone.template for vm in inventory.vms)
    template = find_template(inventory, clone.template) if clone.template and not elsewhere else None
    _check_shape(inventory, clone)
    if clone.datastore:
        _refuse_reserved(inventory, _datastore(inventory, clone.datastore))
    for spec in devices:
        _check_spec(inventory, spec)
        if template:
            _check_fit(inventory, template, spec, ours=())
    nvdimms = [spec for spec in devices if spec.kind == "nvdimm" and _is_vsphere(inventory)]
    for index, spec in enumerate(nvdimms):
        _refuse_look_alike(spec, [each.size_bytes for each in nvdimms[:index]], "Two new NVDIMMs have about one size")
    copied = [each for each in template.devices if each.kind != "disk" and not each.emulated] if template else []
    _check_room(inventory, [*devices, *promised], sum(each.size_bytes or 0 for each in copied))


def check_device(
    inventory: Inventory, vm: Vm, spec: DeviceSpec, ours: Collection[str] = (), promised: Sequence[DeviceSpec] = ()
) -> None:
    """`ours` has the keys of the VM's devices that pmemdash attached."""
    check_changeable(inventory, vm)
    _check_spec(inventory, spec)
    _check_fit(inventory, vm, spec, ours)
    _check_room(inventory, [spec, *promised])


def find_template(inventory: Inventory, name: str) -> Vm:
    template = next((vm for vm in inventory.vms if vm.name == name), None)
    if template is None:
        usable = _listed([vm.name for vm in inventory.vms if vm.power == "off"])
        advice = f"Those that can be cloned are: {usable}. If it is new, check the host again."
        raise Refusal("no_such_template", f"The host has no VM or template {name!r}.", advice, "template")
    if template.power != "off":
        cause = f"{name} is {'running' if template.power == 'on' else 'suspended'}, so its disks cannot be copied."
        raise Refusal("template_running", cause, "Shut it down, then check the host again.", "template")
    return template


def _is_vsphere(inventory: Inventory) -> bool:
    return inventory.hardware.product.startswith("VMware")


def _listed(names: Sequence[object]) -> str:
    return ", ".join(str(name) for name in names[:20]) or "none"


def amount(size_bytes: int) -> str:
    return f"{size_bytes / 2**30:,.1f} GiB" if size_bytes >= 10 * 2**30 else f"{size_bytes // _MIB:,} MiB"


def _check_shape(inventory: Inventory, clone: Clone) -> None:
    hardware = inventory.hardware
    nodes = [node.id for node in hardware.numa]
    if clone.numa_node is not None and nodes and clone.numa_node not in nodes:
        cause = f"The host has no NUMA node {clone.numa_node}."
        raise Refusal("no_such_node", cause, f"It has: {_listed(nodes)}.", "numa_node")
    if clone.memory_bytes and hardware.memory_bytes and clone.memory_bytes > hardware.memory_bytes:
        cause = f"The host has only {amount(hardware.memory_bytes)} of RAM."
        raise Refusal("not_enough_memory", cause, "Give the VM less.", "memory")
    if _is_vsphere(inventory) and clone.vcpus and hardware.threads and clone.vcpus > hardware.threads:
        cause = f"The host has only {hardware.threads} logical CPUs, and ESXi starts no VM with more."
        raise Refusal("not_enough_cpus", cause, "Give the VM fewer.", "vcpus")


def _datastore(inventory: Inventory, name: str) -> Datastore:
    found = next((each for each in inventory.datastores if each.name == name), None)
    if found is None:
        known = _listed([each.name for each in inventory.datastores])
        raise Refusal("no_such_datastore", f"The host has no datastore {name!r}.", f"It has: {known}.", "datastore")
    return found


def _refuse_reserved(inventory: Inventory, datastore: Datastore) -> None:
    if _is_vsphere(inventory) and datastore.medium == "pmem":
        cause = f"{datastore.name} is the host's PMEM, which holds only vPMEM and vPMEMDisk devices."
        raise Refusal("wrong_datastore", cause, "Pick another datastore.", "datastore")


def _check_spec(inventory: Inventory, spec: DeviceSpec) -> None:
    step, least = (_NVDIMM_STEP, _SMALLEST_NVDIMM) if spec.kind == "nvdimm" else (_MIB, _SMALLEST_DISK)
    if spec.size_bytes < least or spec.size_bytes % step:
        what = "An NVDIMM" if spec.kind == "nvdimm" else "A disk"
        cause = f"{what} needs at least {spell_size(least)}, in steps of {spell_size(step)}."
        raise Refusal("bad_size", cause, f"Use {spell_size(max(least, -(-spec.size_bytes // step) * step))}.", "size")
    datastore = _datastore(inventory, spec.datastore) if spec.datastore else None
    if spec.kind == "disk":
        if datastore:
            _refuse_reserved(inventory, datastore)
    elif spec.emulate:
        if _is_vsphere(inventory):
            raise Refusal("cannot_emulate", "ESXi cannot emulate PMEM.", "Use its real PMEM, or a KVM host.", "emulate")
    elif limit := inventory.limit("pmem"):
        raise Refusal("no_pmem", "The host cannot give a VM real PMEM.", limit.reason, "storage")
    elif datastore and datastore.medium != "pmem":
        advice = "Leave the datastore out" + ("." if _is_vsphere(inventory) else ", or allow emulation.")
        raise Refusal("wrong_datastore", f"{datastore.name} is not on PMEM.", advice, "datastore")


def _check_fit(inventory: Inventory, vm: Vm, spec: DeviceSpec, ours: Collection[str]) -> None:
    if spec.kind != "nvdimm" or not _is_vsphere(inventory):
        return
    version = (vm.hardware_version or "").removeprefix("vmx-")
    if version.isdecimal() and int(version) < _FIRST_VMX_WITH_NVDIMM:
        cause = f"{vm.name} has hardware version {vm.hardware_version}, and vPMEM needs vmx-{_FIRST_VMX_WITH_NVDIMM}."
        raise Refusal("old_hardware", cause, "Upgrade its compatibility in vSphere, or use pmem-disk.", "storage")
    foreign = [each.size_bytes for each in vm.devices if each.kind == "nvdimm" and each.key not in ours]
    _refuse_look_alike(spec, foreign, f"{vm.name} has an NVDIMM of about this size that pmemdash did not add")


def _refuse_look_alike(spec: DeviceSpec, others: Sequence[int | None], finding: str) -> None:
    """libvirt says which ACPI handle an NVDIMM gets. vSphere does not, so there a guest goes by the size."""
    if any(size is None or abs(size - spec.size_bytes) <= _SAME_SIZE for size in others):
        advice = f"Use a size that differs by more than {spell_size(_SAME_SIZE)}."
        raise Refusal("nvdimm_ambiguous", f"{finding}, and the guest could not tell the two apart.", advice, "size")


def _check_room(inventory: Inventory, specs: Sequence[DeviceSpec], copied_pmem_bytes: int = 0) -> None:
    on_pmem = copied_pmem_bytes
    on_datastore: Counter[str | None] = Counter()
    for spec in specs:
        is_real_pmem = spec.kind != "disk" and not spec.emulate
        on_pmem += spec.size_bytes if is_real_pmem else 0
        if spec.datastore or not is_real_pmem:
            on_datastore[spec.datastore] += spec.size_bytes
    _refuse_shortage("not_enough_pmem", "The host's PMEM", on_pmem, inventory.hardware.pmem.free_bytes)
    free = {each.name: each.free_bytes for each in inventory.datastores}
    for name, needed in on_datastore.items():
        if name is not None:
            _refuse_shortage("not_enough_space", f"The datastore {name}", needed, free.get(name))
        elif free and None not in free.values():
            most = max(size or 0 for size in free.values())
            _refuse_shortage("not_enough_space", "The emptiest datastore", needed, most)


def _refuse_shortage(code: str, subject: str, needed: int, free: int | None) -> None:
    if free is not None and needed > free:
        cause = f"{subject} has {amount(free)} free, and {amount(needed)} is needed in all."
        raise Refusal(code, cause, "Ask for less, or free some and check the host again.", "size")
