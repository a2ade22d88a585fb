"""What the ESXi driver does beyond the contract, against the vSphere simulator."""

import pytest

from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.hypervisors.esxi import hardware
from pmemdash_workers.hypervisors.esxi.properties import Found
from pmemdash_workers.hypervisors.esxi.sdk import vim
from testing.hypervisors import MIB
from testing.vcsim import change_in_vsphere, properties_of, rig_on, vm_named
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow

GIB = 1024 * MIB


def refusal(call, *args, **options):
    with pytest.raises(HostError) as raised:
        call(*args, **options)
    return raised.value.code


def changes(server):
    return [method for method, _ in server.take_calls() if method.endswith("_Task")]


def limits(rig):
    return {limit.ability: limit.reason for limit in rig.hypervisor.inventory().limits}


def configuration(server, name):
    vm = properties_of(server, name, "config.hardware", "config.extraConfig")
    return [one.key for one in vm["config.hardware"].device], {one.key: one.value for one in vm["config.extraConfig"]}


def add_disk(server, name, beside_key, unit):
    devices = properties_of(server, name, "config.hardware")["config.hardware"].device
    controller_key = next(one.controllerKey for one in devices if str(one.key) == beside_key)
    backing = vim.vm.device.VirtualDisk.FlatVer2BackingInfo(fileName="", diskMode="persistent")
    disk = vim.vm.device.VirtualDisk(
        key=-1, controllerKey=controller_key, unitNumber=unit, capacityInKB=64 * 1024, backing=backing
    )
    return vim.vm.device.VirtualDeviceSpec(operation="add", fileOperation="create", device=disk)


def test_the_inventory(vcenter, esxi_rig):
    vcenter.turn(Knobs(guest_address="127.0.0.1"))
    esxi_rig.hypervisor.attach(vm_named(esxi_rig, "spare").id, esxi_rig.device_spec("nvdimm", size_bytes=16 * GIB))
    inventory = esxi_rig.hypervisor.inventory()
    pmem = inventory.hardware.pmem
    assert inventory.hardware.product.startswith("VMware ESXi")
    assert (pmem.mode, pmem.capacity_bytes, pmem.free_bytes) == ("app_direct", 256 * GIB, 240 * GIB)
    assert [(node.id, node.cpus, node.memory_bytes // GIB) for node in inventory.hardware.numa] == [
        (0, "0-3", 32),
        (1, "4-7", 32),
    ]
    assert [(one.name, one.medium, one.shared) for one in inventory.datastores] == [
        ("local-esx-1", None, False),
        ("pmem-esx-1", "pmem", False),
        ("shared", None, True),
    ]
    assert [(vm.name, vm.power, vm.is_template, vm.addresses, vm.guest_os) for vm in inventory.vms] == [
        ("db-1", "on", False, ["127.0.0.1"], "linux"),
        ("linux-template", "off", True, [], "linux"),
        ("old", "off", False, [], "linux"),
        ("spare", "off", False, [], "linux"),
    ]
    assert {limit.ability for limit in inventory.limits} == {"host_collectors", "host_logs"}


@pytest.mark.parametrize(
    ("tiering", "app_direct_gib", "fake", "mode", "limited"),
    [
        ("noTiering", 128, False, "app_direct", False),
        (None, 128, False, "app_direct", False),
        (None, 128, True, "emulated", False),
        ("hardwareTiering", 128, False, "mixed", False),
        ("hardwareTiering", 0, False, "memory_mode", True),
        ("softwareTiering", 0, False, "none", True),
        ("noTiering", 0, False, "none", True),
        (None, 0, False, "unknown", True),
    ],
)
def test_the_pmem_mode(tiering, app_direct_gib, fake, mode, limited):
    info = vim.host.PersistentMemoryInfo(capacityInMB=app_direct_gib * 1024)
    host = Found(None, {"hardware": vim.host.HardwareInfo(memoryTieringType=tiering, persistentMemoryInfo=info)})
    pmem = hardware.describe_pmem(host, fake=fake)
    found = hardware.find_limits(host, pmem, vcenter=True, free_licence=False, ssh=True)
    assert (pmem.mode, [limit.ability for limit in found]) == (mode, ["pmem"] if limited else [])


def test_a_host_alone_cannot_clone_and_on_a_free_licence_is_sent_no_change(lone_esxi):
    rig = rig_on(lone_esxi)
    spare = vm_named(rig, "spare").id
    assert "vCenter" in limits(rig)["migrate"]
    assert "change_vms" not in limits(rig)
    assert refusal(rig.hypervisor.clone, rig.clone_spec(template="spare")) == "cannot_clone"
    lone_esxi.turn(Knobs(free_licence=True))
    assert "free ESXi licence" in limits(rig)["change_vms"]
    assert refusal(rig.hypervisor.power_on, spare) == "cannot_change_vms"
    assert refusal(rig.hypervisor.attach, spare, rig.device_spec("nvdimm")) == "cannot_change_vms"
    assert changes(lone_esxi) == []
    assert refusal(rig.hypervisor.power_off, vm_named(rig, "db-1").id, patience_s=0, force=True) == "free_licence"


def test_a_host_in_maintenance_says_so_and_a_disconnected_one_is_unreachable(vcenter, esxi_rig):
    vcenter.turn(Knobs(maintenance=["esx-1"], disconnected=["esx-2"]))
    assert "maintenance mode" in limits(esxi_rig)["change_vms"]
    with pytest.raises(HostUnreachable, match="notResponding"):
        rig_on(vcenter, "esx-2").hypervisor.hardware()
    assert refusal(rig_on(vcenter, "esx-3").hypervisor.hardware) == "host_missing"


def test_what_the_simulator_would_let_through_is_refused_unsent(vcenter, esxi_rig):
    ids = {vm.name: vm.id for vm in esxi_rig.hypervisor.inventory().vms}
    for vm, kind, given, code in [
        ("db-1", "nvdimm", {}, "vm_not_off"),
        ("old", "nvdimm", {}, "hardware_too_old"),
        ("spare", "nvdimm", {"size_bytes": 257 * GIB}, "no_capacity"),
        ("spare", "pmem_disk", {"size_bytes": 257 * GIB}, "no_capacity"),
        ("spare", "pmem_disk", {"datastore": "shared"}, "no_datastore"),
        ("spare", "disk", {"size_bytes": 2048 * GIB}, "no_capacity"),
        ("spare", "disk", {"datastore": "pmem-esx-1"}, "no_datastore"),
        ("spare", "disk", {"size_bytes": MIB + 1}, "bad_size"),
    ]:
        assert refusal(esxi_rig.hypervisor.attach, ids[vm], esxi_rig.device_spec(kind, **given)) == code
    assert refusal(esxi_rig.hypervisor.clone, esxi_rig.clone_spec(numa_node=2)) == "no_numa_node"
    assert refusal(esxi_rig.hypervisor.clone, esxi_rig.clone_spec(datastore="pmem-esx-1")) == "no_datastore"
    assert changes(vcenter) == []


def test_a_vpmemdisk_that_lands_on_ordinary_storage_is_removed_again(vcenter, esxi_rig):
    before = configuration(vcenter, "spare")
    vcenter.turn(Knobs(misplace_pmem=True))
    spare = vm_named(esxi_rig, "spare").id
    assert refusal(esxi_rig.hypervisor.attach, spare, esxi_rig.device_spec("pmem_disk")) == "wrong_backing"
    assert configuration(vcenter, "spare") == before


def test_an_existing_vm_is_put_back_whichever_device_goes_first(vcenter, esxi_rig):
    change_in_vsphere(vcenter, "spare", extraConfig=[vim.option.OptionValue(key="disk.EnableUUID", value="FALSE")])
    before, spare = configuration(vcenter, "spare"), vm_named(esxi_rig, "spare").id
    first, second = esxi_rig.device_spec("pmem_disk"), esxi_rig.device_spec("disk")
    for spec in (first, second):
        esxi_rig.hypervisor.attach(spare, spec)
    esxi_rig.hypervisor.detach(spare, first.token)
    assert configuration(vcenter, "spare")[1]["disk.EnableUUID"] == "TRUE"
    esxi_rig.hypervisor.detach(spare, second.token)
    assert configuration(vcenter, "spare") == before


@pytest.mark.parametrize("kind", ["nvdimm", "pmem_disk"])
def test_an_attach_that_was_cut_off_finds_its_device(vcenter, esxi_rig, kind):
    spare, spec = vm_named(esxi_rig, "spare").id, esxi_rig.device_spec(kind)
    earlier = esxi_rig.hypervisor.attach(spare, esxi_rig.device_spec(kind))
    vcenter.turn(Knobs(lose_answers=["ReconfigVM_Task"], task_delay_ms={"ReconfigVM_Task": 700}))
    with pytest.raises(HostUnreachable):
        esxi_rig.hypervisor.attach(spare, spec)
    vcenter.turn(Knobs())
    found = esxi_rig.hypervisor.attach(spare, spec)
    assert vm_named(esxi_rig, "spare").devices[1:] == [earlier.device, found.device]


def test_a_disk_that_took_the_place_of_ours_is_not_detached(vcenter, esxi_rig):
    spare, spec = vm_named(esxi_rig, "spare").id, esxi_rig.device_spec("disk")
    ours = esxi_rig.hypervisor.attach(spare, spec).device
    adding = add_disk(vcenter, "spare", ours.key, unit=0)
    device = properties_of(vcenter, "spare", "config.hardware")["config.hardware"].device[-1]
    removing = vim.vm.device.VirtualDeviceSpec(operation="remove", fileOperation="destroy", device=device)
    change_in_vsphere(vcenter, "spare", deviceChange=[removing, adding])
    swapped = vm_named(esxi_rig, "spare")
    esxi_rig.hypervisor.detach(spare, spec.token)
    assert len(swapped.devices) == 2
    assert vm_named(esxi_rig, "spare") == swapped


def test_a_vm_is_destroyed_with_our_devices_and_not_with_anothers_disk(vcenter, esxi_rig):
    driver = esxi_rig.hypervisor
    ours, shared = (driver.clone(esxi_rig.clone_spec()) for _ in range(2))
    driver.attach(ours.id, esxi_rig.device_spec("pmem_disk"))
    driver.power_on(ours.id)
    driver.destroy(ours.id)
    assert driver.find_vm(ours.id) is None

    change_in_vsphere(vcenter, shared.name, deviceChange=[add_disk(vcenter, shared.name, shared.devices[0].key, 1)])
    assert refusal(driver.destroy, shared.id) == "foreign_disk"
    assert len(driver.find_vm(shared.id).devices) == 2


def test_a_copied_mark_marks_nothing(vcenter, esxi_rig):
    made = esxi_rig.hypervisor.clone(esxi_rig.clone_spec())
    options = properties_of(vcenter, made.name, "config.extraConfig")["config.extraConfig"]
    change_in_vsphere(vcenter, "spare", extraConfig=[one for one in options if one.key.startswith("pmemdash.")])
    assert "pmemdash.mark" in configuration(vcenter, "spare")[1]
    assert refusal(esxi_rig.hypervisor.destroy, vm_named(esxi_rig, "spare").id) == "not_ours"


def test_power_is_cut_only_by_force_and_only_if_the_guest_stays_up(vcenter, esxi_rig):
    driver, running = esxi_rig.hypervisor, vm_named(esxi_rig, "db-1").id
    for knobs in (Knobs(), Knobs(guest_address="127.0.0.1", ignore_shutdown=True)):
        vcenter.turn(knobs)
        assert refusal(driver.power_off, running, patience_s=0.05, force=False) == "shutdown_failed"
    vcenter.turn(Knobs(guest_address="127.0.0.1"))
    driver.power_off(running, patience_s=30, force=True)
    assert (driver.find_vm(running).power, changes(vcenter)) == ("off", [])
