import pytest

from pmemdash.hosts.inventory import DeviceSpec, Limit, VmDevice
from pmemdash.vms.obstacles import check_clone, check_device
from pmemdash.vms.schemas import Clone
from pmemdash.workloads.base import Refusal
from testing.inventories import GIB, make_inventory, make_vm

KVM, ESXI = make_inventory(), make_inventory("VMware ESXi 8.0.2")
NO_PMEM = make_inventory(limits=[Limit(ability="pmem", reason="It is in Memory Mode.")])
FREE = make_inventory(limits=[Limit(ability="change_vms", reason="Its licence is free.")])
LONE = make_inventory(limits=[Limit(ability="clone", reason="It has no vCenter.")])
WITH_NVDIMM = {"devices": [VmDevice(key="1", kind="nvdimm", size_bytes=GIB)]}


def device(gib=1, kind="nvdimm", **fields):
    return DeviceSpec(token="0" * 16, kind=kind, size_bytes=int(gib * GIB), **fields)


def clone(**fields):
    return Clone(**{"vm_id": "new", "name": "new", "template": "base"} | fields)


@pytest.mark.parametrize(
    ("inventory", "change", "devices", "words"),
    [
        (FREE, {}, [], "licence is free"),
        (LONE, {}, [], "no vCenter"),
        (KVM, {"name": "win"}, [], "already has a VM win"),
        (KVM, {"template": "bass"}, [], "cloned are: base, win"),
        (KVM, {"template": "db 1"}, [], "is running"),
        (KVM, {"numa_node": 1}, [], "no NUMA node 1"),
        (KVM, {"memory_bytes": 65 * GIB}, [], "only 64.0 GiB"),
        (KVM, {"datastore": "x"}, [], "It has: disks, fast"),
        (KVM, {}, [device(20), device(20, "pmem_disk")], "PMEM has 32.0 GiB free, and 40.0 GiB"),
        (KVM, {}, [device(60, "disk", datastore="disks")] * 2, "disks has 100.0 GiB free, and 120.0 GiB"),
        (KVM, {}, [device(101, emulate=True)], "emptiest datastore"),
        (ESXI, {"template": None, "image": "/a.qcow2"}, [], "Give a template"),
        (ESXI, {"vcpus": 9}, [], "only 8 logical CPUs"),
        (ESXI, {"datastore": "fast"}, [], "holds only vPMEM"),
        (ESXI, {}, [device(), device()], "could not tell the two apart"),
    ],
)
def test_a_clone_is_refused_with_what_is_missing(inventory, change, devices, words):
    with pytest.raises(Refusal, match=words):
        check_clone(inventory, clone(**change), devices)


@pytest.mark.parametrize(
    ("inventory", "vm", "spec", "words"),
    [
        (FREE, {}, device(), "licence is free"),
        (NO_PMEM, {}, device(kind="pmem_disk"), "Memory Mode"),
        (KVM, {"power": "suspended"}, device(), "suspended"),
        (KVM, {}, device(100 / 1024), "Use 112m"),
        (KVM, {}, device(16 / 1024), "Use 64m"),
        (KVM, {}, device(datastore="disks"), "not on PMEM"),
        (ESXI, {"hardware_version": "vmx-13"}, device(), "needs vmx-14"),
        (ESXI, {}, device(emulate=True), "cannot emulate"),
        (ESXI, WITH_NVDIMM, device(), "pmemdash did not add"),
    ],
)
def test_a_device_is_refused_with_what_is_missing(inventory, vm, spec, words):
    with pytest.raises(Refusal, match=words):
        check_device(inventory, make_vm("vm", **vm), spec)


def test_the_nearest_possible_requests_pass():
    check_clone(KVM, clone(numa_node=0, vcpus=9), [device(16), device(16)])
    check_clone(KVM, clone(vm_id="id-win", name="win"))  # a repeated job finds its own VM
    check_device(NO_PMEM, make_vm("vm"), device(40, emulate=True))
    check_device(ESXI, make_vm("vm", hardware_version="vmx-14"), device())
    check_device(ESXI, make_vm("vm", hardware_version="vmx-11"), device(kind="pmem_disk"))
    check_device(ESXI, make_vm("vm", **WITH_NVDIMM), device(), ours={"1"})
    check_device(ESXI, make_vm("vm", **WITH_NVDIMM), device(2))
    check_device(KVM, make_vm("vm", **WITH_NVDIMM), device())
