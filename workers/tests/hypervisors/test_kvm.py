"""The KVM driver on real libvirt and QEMU, beyond the contract that it shares with ESXi."""

import io
import secrets
import time
import uuid
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from lxml import etree

from pmemdash.formats import registry
from pmemdash.formats.base import Hints
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.hypervisors.kvm.driver import Kvm
from pmemdash_workers.transports.ssh import SshTransport
from testing.hypervisors import MIB
from testing.waiting import eventually

pytestmark = [pytest.mark.lab, pytest.mark.slow]

POOL = "/var/lib/libvirt/images"
WITH_A_PAST = """
<metadata><team:owner xmlns:team="urn:example:team">db &amp; web</team:owner></metadata>
<maxMemory slots="1" unit="MiB">512</maxMemory>
<cpu><numa><cell id="0" cpus="0" memory="128" unit="MiB"/></numa></cpu>
"""
VNC = "<graphics type='vnc' port='5999' passwd='secret'/>"


def output(transport, *argv, stdin=""):
    done = transport.run(argv, stdin=stdin.encode(), timeout_s=60)
    assert done.status == 0, done.stderr
    return done.stdout.decode().strip()


class OnHost:
    """What an admin does on the host, beside pmemdash."""

    def __init__(self, transport):
        self.transport = transport
        self.defined = []

    def run(self, *argv, stdin=""):
        return output(self.transport, *argv, stdin=stdin)

    def virsh(self, *args, stdin=""):
        return self.run("virsh", "-q", "-c", "qemu:///system", *args, stdin=stdin)

    def xml(self, vm_id):
        return self.virsh("dumpxml", "--inactive", "--security-info", vm_id)

    def define(self, *, machine="pc", more="", devices="", os="", verb="define"):
        vm_id = str(uuid.uuid4())
        xml = f"""<domain type='qemu'><name>{vm_id[:8]}</name><uuid>{vm_id}</uuid><memory unit='MiB'>128</memory>
            <os><type arch='x86_64' machine='{machine}'>hvm</type>{os}</os><features><acpi/></features>
            {more}<devices>{devices}</devices></domain>"""
        self.virsh(verb, "/dev/stdin", stdin=xml)
        self.defined.append(vm_id)
        return vm_id

    def image(self, folder="/var/tmp"):
        """A qcow2 file with a pattern in it."""
        path = f"{folder}/an image's {secrets.token_hex(4)}.qcow2"
        self.run("qemu-img", "create", "-f", "qcow2", path, "16M")
        self.run("qemu-io", "-c", "write -P 0x5a 0 1M", path)
        return path

    def files(self, instance_id):
        return self.run("find", "/var/lib/libvirt", "-name", f"pmemdash-{instance_id}-*").splitlines()


def disk(path, target="vda"):
    source = f'<driver type="qcow2"/><source file="{path}"/>'
    return f"<disk type='file' device='disk'>{source}<target dev='{target}' bus='virtio'/></disk>"


@pytest.fixture
def host(kvm_transport):
    on_host = OnHost(kvm_transport)
    yield on_host
    for vm_id in on_host.defined:
        kvm_transport.run(("virsh", f"destroy {vm_id}; undefine {vm_id} --keep-nvram"), timeout_s=60)


@pytest.fixture
def kvm(kvm_rig):
    return kvm_rig.hypervisor


class Dying:
    """A transport whose worker dies just after the first command that holds a given word."""

    def __init__(self, transport, word):
        self.transport, self.word, self.said = transport, word, []

    def run(self, argv, **options):
        completed = self.transport.run(argv, **options)
        self.said += argv
        if self.word in argv:
            raise HostUnreachable("cut")
        return completed


def test_the_inventory_agrees_with_the_host(kvm, host):
    inventory = kvm.inventory()
    hardware = inventory.hardware
    assert hardware.threads == int(host.run("getconf", "_NPROCESSORS_ONLN"))
    assert hardware.build == host.run("uname", "-r")
    assert hardware.product.startswith("QEMU ")
    assert hardware.product.endswith(f"libvirt {host.virsh('--version')}")
    assert hardware.numa[0].cpus == host.run("cat", "/sys/devices/system/node/node0/cpulist")
    assert {store.name: store.path for store in inventory.datastores}["default"] == POOL
    assert [limit.ability for limit in inventory.limits] == ["pmem"]


@pytest.mark.parametrize(
    "shape", [{}, {"machine": "q35"}, {"more": WITH_A_PAST, "devices": VNC}], ids=["pc", "q35", "numa"]
)
def test_detaching_restores_the_definition_to_the_letter(kvm_rig, kvm, host, shape):
    vm_id = host.define(**shape)
    before = host.xml(vm_id)
    specs = [kvm_rig.device_spec(kind) for kind in ("nvdimm", "disk", "nvdimm", "pmem_disk")]
    for spec in specs:
        kvm.attach(vm_id, spec)
    assert kvm.find_vm(vm_id).memory_bytes == 128 * MIB
    for spec in specs:
        kvm.detach(vm_id, spec.token)
    assert host.xml(vm_id) == before
    assert host.files(kvm_rig.instance_id) == []


def test_detaching_keeps_what_others_changed_meanwhile(kvm_rig, kvm, host):
    changed, twin, spec = host.define(), host.define(), kvm_rig.device_spec("nvdimm")
    kvm.attach(changed, spec)
    for vm_id in (changed, twin):
        host.virsh("desc", vm_id, "--config", "Now in production")
        host.virsh("setvcpus", vm_id, "2", "--config", "--maximum")
    kvm.detach(changed, spec.token)
    assert host.xml(changed).replace(changed, twin).replace(changed[:8], twin[:8]) == host.xml(twin)


def test_a_disk_is_written_in_full_and_bypasses_the_hosts_cache(kvm_rig, kvm, host):
    vm_id, spec = host.define(), kvm_rig.device_spec("disk")
    path = kvm.attach(vm_id, spec).device.backing
    driver = etree.fromstring(host.xml(vm_id)).find("devices/disk/driver")
    assert (driver.get("type"), driver.get("cache"), driver.get("io")) == ("raw", "none", "native")
    host.run("dd", f"if={path}", "iflag=nocache", "count=0")  # cached pages would count as data
    assert '"data": false' not in host.run("qemu-img", "map", "--output=json", "-f", "raw", path)


def test_refusals_change_nothing(kvm_rig, kvm, host):
    vm_id, transient = host.define(), host.define(verb="create")
    before = host.xml(vm_id)
    attempts = [
        ("no_pmem", lambda: kvm.attach(vm_id, kvm_rig.device_spec("nvdimm", emulate=False))),
        ("no_pmem", lambda: kvm.attach(vm_id, kvm_rig.device_spec("pmem_disk", emulate=False, datastore="pmem"))),
        ("no_capacity", lambda: kvm.attach(vm_id, kvm_rig.device_spec("disk", size_bytes=2**50))),
        ("no_datastore", lambda: kvm.attach(vm_id, kvm_rig.device_spec("disk", datastore="--help"))),
        ("vm_transient", lambda: kvm.attach(transient, kvm_rig.device_spec("disk"))),
        ("vm_transient", lambda: kvm.power_off(transient, patience_s=0, force=True)),
        ("template_running", lambda: kvm.clone(kvm_rig.clone_spec(template=transient[:8]))),
        ("no_numa_node", lambda: kvm.clone(kvm_rig.clone_spec(numa_node=99))),
    ]
    for code, attempt in attempts:
        with pytest.raises(HostError) as caught:
            attempt()
        assert caught.value.code == code
    assert (host.xml(vm_id), host.files(kvm_rig.instance_id)) == (before, [])
    assert host.virsh("domstate", transient) == "running"


def test_a_guest_that_ignores_a_shutdown_keeps_running_and_libvirts_words_are_shown(kvm, host):
    deaf = host.define()
    kvm.power_on(deaf)
    with pytest.raises(HostError, match="did not shut down"):
        kvm.power_off(deaf, patience_s=0.1, force=False)
    assert host.virsh("domstate", deaf) == "running"
    with pytest.raises(HostError, match=r"Cannot access storage file '/var/tmp/lost.qcow2'"):
        kvm.power_on(host.define(devices=disk("/var/tmp/lost.qcow2")))


def test_a_clone_shares_nothing_that_is_written_with_its_template(kvm_rig, kvm, host):
    image, nvram = host.image(), f"/var/tmp/{secrets.token_hex(4)}.fd"
    host.run("dd", "if=/dev/urandom", f"of={nvram}", "bs=128k", "count=1")
    template = host.define(
        more=WITH_A_PAST,
        os=f"<loader readonly='yes' type='pflash'>/var/tmp/code.fd</loader><nvram>{nvram}</nvram>",
        devices=f"""{disk(image)}{VNC}<interface type='user'><mac address='52:54:00:12:34:56'/></interface>
            <serial type='file'><source path='/var/tmp/console.log'/></serial>
            <memory model='nvdimm'><source><path>/var/tmp/nvdimm.img</path></source>
            <target><size unit='MiB'>64</size><node>0</node></target></memory>""",
    )
    before = host.xml(template), host.run("sha256sum", image, nvram)
    made = kvm.clone(kvm_rig.clone_spec(template=template[:8], name="--all <b>&'$(id)\" é"))
    assert (made.name, made.memory_bytes) == ("--all <b>&'$(id)\" é", 128 * MIB)
    xml = host.xml(made.id)
    assert [word for word in ("an image", nvram, "12:34:56", "console.log", "nvdimm", "5999") if word in xml] == []
    [copy] = made.devices
    assert "backing file" not in host.run("qemu-img", "info", copy.backing)
    host.run("qemu-img", "compare", image, copy.backing)
    host.run("cmp", nvram, etree.fromstring(xml).findtext("os/nvram"))
    assert len(host.files(kvm_rig.instance_id)) == 2

    kvm.destroy(made.id)
    assert host.files(kvm_rig.instance_id) == []
    assert (host.xml(template), host.run("sha256sum", image, nvram)) == before


def test_a_vm_on_a_base_image_runs_on_an_overlay(kvm_rig, kvm, host):
    image = host.image()
    before = host.run("sha256sum", image)
    made = kvm.clone(kvm_rig.clone_spec(template=None, image=image, vcpus=1, memory_bytes=128 * MIB))
    [overlay] = made.devices
    assert f"backing file: {image}" in host.run("qemu-img", "info", overlay.backing)
    assert overlay.size_bytes == 16 * MIB
    kvm.power_on(made.id)
    kvm.destroy(made.id)
    assert (host.run("sha256sum", image), host.files(kvm_rig.instance_id)) == (before, [])


def test_a_clone_that_was_cut_short_leaves_strays_and_is_finished_without_a_second_copy(kvm_rig, kvm, host):
    spec = kvm_rig.clone_spec(template=host.define(devices=disk(host.image(POOL)))[:8])
    with pytest.raises(HostUnreachable):
        Kvm(Dying(host.transport, "start"), kvm_rig.instance_id).clone(spec)
    eventually(lambda: len([file for file in kvm.inventory().stray_files if file.vm_id == spec.vm_id]) == 2)

    watched = Dying(host.transport, None)
    made = Kvm(watched, kvm_rig.instance_id).clone(spec)
    assert "start" not in watched.said
    assert host.files(kvm_rig.instance_id) == [made.devices[0].backing]
    kvm.destroy(made.id)


def test_a_stray_is_removed_only_by_its_maker_and_only_while_nobody_builds_on_it(kvm_rig, kvm, host):
    vm_id = host.define()
    with pytest.raises(HostUnreachable):
        Kvm(Dying(host.transport, "vol-create"), kvm_rig.instance_id).attach(vm_id, kvm_rig.device_spec("disk"))
    [stray] = [file for file in kvm.inventory().stray_files if file.vm_id == vm_id]
    with pytest.raises(HostError, match="did not make"):
        kvm_rig.connect(secrets.token_hex(8)).remove_stray(stray)

    overlay = f"{POOL}/{vm_id}.qcow2"
    host.run("qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", stray.path, overlay)
    user = host.define(devices=disk(overlay))
    with pytest.raises(HostError, match="A VM uses"):
        kvm.remove_stray(stray)
    assert host.files(kvm_rig.instance_id) == [stray.path]

    host.virsh("undefine", user)
    kvm.remove_stray(stray)
    assert host.files(kvm_rig.instance_id) == []


def test_someone_elses_copy_is_not_marked_and_keeps_the_files_that_it_uses(kvm_rig, kvm, host):
    made, copy_id = kvm.clone(kvm_rig.clone_spec()), str(uuid.uuid4())
    path = kvm.attach(made.id, kvm_rig.device_spec("disk")).device.backing
    copy = host.xml(made.id).replace(f"<uuid>{made.id}", f"<uuid>{copy_id}").replace(made.name, copy_id[:8], 1)
    host.virsh("define", "/dev/stdin", stdin=copy)
    host.defined.append(copy_id)
    with pytest.raises(HostError, match="did not create"):
        kvm.destroy(copy_id)
    kvm.destroy(made.id)
    assert host.files(kvm_rig.instance_id) == [path]


def test_the_hosts_collectors_record_until_they_are_stopped(kvm, host):
    run_id, vm_id = uuid.uuid4(), str(uuid.uuid4())
    assert kvm.recorder(run_id, vm_id).start(60)[:2] == ["iostat", "mpstat"]
    time.sleep(2.5)
    recorder = kvm.recorder(run_id, vm_id)
    recorder.stop()
    assert not {"iostat", "mpstat"} & set(host.run("sh", "-c", "cat /proc/[0-9]*/comm; true").split())
    with recorder.collect(datetime.now(UTC), datetime.now(UTC)) as recordings:
        parsed = [registry.parse(io.BytesIO(one.file.read()), one.name, Hints(**one.hints)) for one in recordings[:2]]
    assert [one.format for one in parsed if one.series] == ["iostat", "mpstat"]
    recorder.remove()
    with recorder.collect(datetime.now(UTC), datetime.now(UTC)) as recordings:
        assert recordings == []


def test_a_real_guest_finds_its_devices_as_promised(kvm_rig, kvm, kvm_login):
    made = kvm.clone(kvm_rig.clone_spec())
    nvdimm, virtio = (kvm.attach(made.id, kvm_rig.device_spec(kind)) for kind in ("nvdimm", "disk"))
    kvm.power_on(made.id)
    try:
        keys = eventually(lambda: kvm.guest_host_keys(made.id), timeout_s=180)
        vm = eventually(lambda: (found := kvm.find_vm(made.id)).addresses and found)
        assert (vm.memory_bytes, len(vm.addresses)) == (made.memory_bytes, 1)
        assert vm.devices[-2:] == [virtio.device, nvdimm.device]

        guest = SshTransport(replace(kvm_login, address=vm.addresses[0], port=22, host_key=keys[0], jump=kvm_login))
        seen = ("/sys/bus/nd/devices/nmem0/nfit/handle", "/sys/block/pmem0/size", "/sys/block/vdb/serial")
        handle, sectors, serial = output(guest, "cat", *seen).split()
        guest.close()
        assert (int(handle, 16), int(sectors) * 512, serial) == (nvdimm.nvdimm_handle, 64 * MIB, virtio.serial)
        kvm.power_off(made.id, patience_s=60, force=False)
        assert kvm.find_vm(made.id).power == "off"
    finally:
        kvm.destroy(made.id)
