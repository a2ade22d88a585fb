"""What every driver must do: KVM on real libvirt in the lab, ESXi on the vSphere simulator."""

import secrets
import uuid

import pytest

from pmemdash.hosts.inventory import StrayFile
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.contract import read_only_checks
from testing.hypervisors import MIB

pytestmark = pytest.mark.slow


@pytest.fixture(params=[pytest.param("kvm", marks=pytest.mark.lab), "esxi"])
def rig(request):
    return request.getfixturevalue(f"{request.param}_rig")


@pytest.fixture
def vm(rig):
    made = rig.hypervisor.clone(rig.clone_spec())
    yield made
    rig.hypervisor.destroy(made.id)


def strays(rig):
    return [file for file in rig.hypervisor.inventory().stray_files if file.created_by == rig.instance_id]


def test_the_read_only_checks_pass_and_change_nothing(rig):
    before = rig.template_vm()
    results = read_only_checks(rig.hypervisor)
    assert [result for result in results if not result.passed] == []
    assert len(results) > 1
    assert rig.template_vm() == before


def test_the_read_only_checks_notice_a_vm_that_cannot_be_found(rig, monkeypatch):
    monkeypatch.setattr(rig.hypervisor, "find_vm", lambda vm_id: None)
    assert [result.name for result in read_only_checks(rig.hypervisor) if not result.passed] == ["lookup"]


def test_a_clone_has_the_given_shape_and_is_made_and_destroyed_once(rig):
    template = rig.template_vm()
    spec = rig.clone_spec(vcpus=2, memory_bytes=512 * MIB, numa_node=0)
    made = rig.hypervisor.clone(spec)
    assert (made.id, made.name, made.power, made.created_by) == (spec.vm_id, spec.name, "off", rig.instance_id)
    assert (made.vcpus, made.memory_bytes, made.numa_nodes) == (2, 512 * MIB, "0")
    assert rig.hypervisor.clone(spec) == made
    assert [vm for vm in rig.hypervisor.inventory().vms if vm.name == spec.name] == [made]

    rig.hypervisor.destroy(made.id)
    rig.hypervisor.destroy(made.id)
    assert rig.hypervisor.find_vm(made.id) is None
    assert strays(rig) == []
    assert rig.template_vm() == template


def test_a_clone_needs_a_template_that_exists_and_a_free_name(rig):
    template = rig.template_vm()
    with pytest.raises(HostError, match="no-such-template"):
        rig.hypervisor.clone(rig.clone_spec(template="no-such-template"))
    taken = rig.clone_spec(name=rig.template)
    with pytest.raises(HostError):
        rig.hypervisor.clone(taken)
    assert rig.hypervisor.find_vm(taken.vm_id) is None
    assert rig.template_vm() == template


def test_only_this_instances_vms_are_destroyed(rig, vm):
    template = rig.template_vm()
    assert template.created_by is None
    with pytest.raises(HostError):
        rig.hypervisor.destroy(template.id)
    with pytest.raises(HostError):
        rig.connect(secrets.token_hex(8)).destroy(vm.id)
    assert rig.hypervisor.find_vm(template.id) == template
    assert rig.hypervisor.find_vm(vm.id) == vm


def test_power_can_be_switched_twice_and_a_running_vm_gets_no_device(rig, vm):
    for _ in range(2):
        rig.hypervisor.power_on(vm.id)
    with pytest.raises(HostError):
        rig.hypervisor.attach(vm.id, rig.device_spec("nvdimm"))
    assert rig.hypervisor.find_vm(vm.id).power == "on"
    for _ in range(2):
        rig.hypervisor.power_off(vm.id, patience_s=0, force=True)
    after = rig.hypervisor.find_vm(vm.id)
    assert (after.power, after.devices) == ("off", vm.devices)


def test_an_unknown_vm_cannot_be_powered_on(rig):
    with pytest.raises(HostError):
        rig.hypervisor.power_on(str(uuid.uuid4()))


@pytest.mark.parametrize("kind", ["disk", "pmem_disk", "nvdimm"])
def test_a_device_is_attached_once_and_detached_without_a_trace(rig, vm, kind):
    spec = rig.device_spec(kind)
    attachment = rig.hypervisor.attach(vm.id, spec)
    assert (attachment.spec, attachment.device.kind, attachment.device.size_bytes) == (spec, kind, spec.size_bytes)
    assert attachment.device.emulated == spec.emulate
    assert rig.hypervisor.attach(vm.id, spec) == attachment
    changed = rig.hypervisor.find_vm(vm.id)
    assert [device for device in changed.devices if device not in vm.devices] == [attachment.device]
    assert changed.memory_bytes == vm.memory_bytes

    for _ in range(2):
        rig.hypervisor.detach(vm.id, spec.token)
    assert rig.hypervisor.find_vm(vm.id) == vm
    assert strays(rig) == []


def test_detaching_one_device_leaves_the_other(rig, vm):
    first, second = (rig.hypervisor.attach(vm.id, rig.device_spec("nvdimm")) for _ in range(2))
    rig.hypervisor.detach(vm.id, first.spec.token)
    assert [device for device in rig.hypervisor.find_vm(vm.id).devices if device not in vm.devices] == [second.device]


def test_a_file_in_use_is_not_removed_as_a_stray(rig, vm):
    device = rig.hypervisor.attach(vm.id, rig.device_spec("disk")).device
    with pytest.raises(HostError):
        rig.hypervisor.remove_stray(StrayFile(path=device.backing, vm_id=vm.id, created_by=rig.instance_id))
    assert device in rig.hypervisor.find_vm(vm.id).devices
