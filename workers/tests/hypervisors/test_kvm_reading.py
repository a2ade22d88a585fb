"""What the KVM driver makes of a host's answers. Those about PMEM hardware are written, not captured."""

import json

import pytest

from pmemdash.hosts.inventory import DeviceSpec
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import CloneSpec
from pmemdash_workers.hypervisors.kvm import blueprints, domains, nvdimms
from pmemdash_workers.hypervisors.kvm.elements import parse, size_of
from pmemdash_workers.hypervisors.kvm.guests import read_addresses
from pmemdash_workers.hypervisors.kvm.media import Ground, read_ground
from pmemdash_workers.hypervisors.kvm.pmem import read_pmem
from pmemdash_workers.hypervisors.kvm.pools import Pool, pool_for_device
from pmemdash_workers.hypervisors.kvm.vms import Surroundings
from pmemdash_workers.linux.survey import ND, Survey
from testing.samples import SAMPLES

GIB = 2**30
CAPTURED = SAMPLES / "lab" / "domain-nvdimm.xml"
needs_sample = pytest.mark.skipif(not CAPTURED.exists(), reason="the samples are absent")
PLAIN = """<domain type='kvm'><name>a</name><memory>1048576</memory><currentMemory>524288</currentMemory>
    <vcpu>2</vcpu><cpu mode='host-passthrough'/><devices/></domain>"""


def region(module_id=None):
    lines = [f"{ND}/region0/size:{256 * GIB}"]
    return lines + ([f"{ND}/region0/mapping0:nmem0,0,1,0", f"{ND}/nmem0/nfit/id:{module_id}"] if module_id else [])


def pool(name, ground):
    return Pool(name, "dir", f"/{name}", 100 * GIB, 60 * GIB, ground)


@needs_sample
def test_the_captured_domain_gives_the_expected_values():
    cases = json.loads(CAPTURED.with_name("expected.json").read_text())
    expected = next(case["expect"] for case in cases if case["file"] == CAPTURED.name)
    root = parse(CAPTURED.read_text())
    vm = Surroundings([], {}, has_real_pmem=False).vm(domains.Domain("id", "running", True, root, root), [], {})
    [nvdimm] = vm.devices
    assert expected == {
        "memory_kib": (vm.memory_bytes + nvdimm.size_bytes) / 1024,
        "numa_cell_kib": vm.memory_bytes / 1024,
        "nvdimm_kib": nvdimm.size_bytes / 1024,
        "vcpus": vm.vcpus,
    }
    assert (vm.emulated_cpu, nvdimm.emulated, vm.created_by) == (True, True, None)


@needs_sample
def test_a_template_that_forwards_a_port_by_hand_is_refused():
    with pytest.raises(HostError, match="hostfwd"):
        blueprints.from_template(parse(CAPTURED.read_text()))


@pytest.mark.parametrize(
    ("sysfs", "volatile_gib", "mode", "capacity_gib"),
    [
        ([], None, "none", 0),
        (region("8089-a2-1837-00000bb3"), 0, "app_direct", 256),
        (region("8089-a2-1837-00000bb3"), 128, "mixed", 384),
        ([], 512, "memory_mode", 512),
        (region(), None, "emulated", 256),
        (region("8680-56341200"), None, "emulated", 256),
    ],
)
def test_the_mode_of_the_hosts_pmem(sysfs, volatile_gib, mode, capacity_gib):
    ipmctl = "" if volatile_gib is None else f"Capacity={512 * GIB} B\nMemoryCapacity={volatile_gib * GIB} B"
    found = read_pmem(Survey("\n".join(sysfs)), ipmctl, [])
    assert (found.mode, found.capacity_bytes) == (mode, capacity_gib * GIB)


@pytest.mark.parametrize(("bus", "emulated"), [("LNXSYSTM:00/ACPI0012:00", False), ("platform/e820_pmem", True)])
def test_a_folder_on_a_dax_mount_is_pmem(bus, emulated):
    survey = Survey(
        f"place.pmem0=/sys/devices/{bus}/ndbus0/region0/pfn0.1/block/pmem0\n"
        "/sys/class/block/pmem0/size:2048\n/sys/class/block/pmem0/dev:259:0\n"
        "/proc/self/mountinfo:1 0 0:30 / / rw - nfs4 filer:/root rw\n"
        "/proc/self/mountinfo:2 1 259:0 / /mnt/pmem rw - xfs /dev/pmem0 rw,dax=always"
    )
    assert read_ground(survey, "/mnt/pmem/vms") == Ground("pmem", emulated=emulated, dax=True)
    assert read_ground(survey, "/mnt/pmem2") == Ground("network", shared=True)


def test_an_nvdimm_needs_dax_and_a_pmem_disk_does_not():
    pools = [pool("default", Ground("ssd")), pool("cached", Ground("pmem"))]
    spec = DeviceSpec(token="0" * 16, kind="pmem_disk", size_bytes=GIB)
    assert pool_for_device(pools, spec).name == "cached"
    assert pool_for_device(pools, spec.model_copy(update={"kind": "disk"})).name == "default"
    nvdimm = spec.model_copy(update={"kind": "nvdimm"})
    with pytest.raises(HostError, match="DAX"):
        pool_for_device(pools, nvdimm)
    assert pool_for_device([*pools, pool("dax", Ground("pmem", dax=True))], nvdimm).name == "dax"


@pytest.mark.parametrize("on_dax", [True, False])
def test_only_an_nvdimm_on_dax_is_promised_to_be_persistent(on_dax):
    domain = parse(PLAIN)
    nvdimms.add_nvdimm(domain, "/dax/file", 4 * GIB, on_dax=on_dax)
    assert (domain.find("devices/memory/source/pmem") is not None) == on_dax
    assert size_of(domain, "devices/memory/source/alignsize") == (2 * 2**20 if on_dax else 0)
    assert (domains.ram_bytes(domain), size_of(domain, "currentMemory")) == (GIB, 4.5 * GIB)


@pytest.mark.parametrize(("kvm_works", "expected"), [(True, ("kvm", "host-passthrough")), (False, ("qemu", "maximum"))])
def test_a_clone_is_emulated_only_where_kvm_does_not_work(kvm_works, expected):
    domain = blueprints.from_template(parse(PLAIN))
    blueprints.shape(domain, CloneSpec("id", "b"), [], kvm_works=kvm_works)
    assert (domain.get("type"), domain.find("cpu").get("mode")) == expected


def test_the_likeliest_address_comes_first():
    tables = """
     lo        00:00:00:00:00:00   ipv4   127.0.0.1/8
     docker0   02:42:00:00:00:01   ipv4   172.17.0.1/16
     Ethernet 2  52:54:00:aa:bb:cc   ipv6   2001:db8::7/64
     -         -                   ipv6   fe80::1/64
     -         -                   ipv4   192.0.2.7/24
     vnet0     52:54:00:aa:bb:cc   ipv4   192.0.2.7/0
    """
    assert read_addresses(tables, {"52:54:00:aa:bb:cc"}) == ["192.0.2.7", "2001:db8::7", "172.17.0.1"]
