"""Written inventories, and hypervisors that have one stored. Nothing listens at their addresses."""

from pmemdash.core.instance import instance_id
from pmemdash.hosts.inventory import Datastore, Hardware, HostPmem, Inventory, NumaNode, StrayFile, Vm
from pmemdash.hosts.service import get_host
from testing.waiting import ok

GIB = 2**30
HOST_KEY = "ssh-ed25519 " + "A" * 68
GUEST_LOGIN = {"username": "root", "password": "guest-secret"}


def make_vm(name, **fields):
    return Vm(**{"id": f"id-{name}", "name": name, "power": "off"} | fields)


def make_inventory(product="QEMU 10.0.2", **fields):
    pmem = HostPmem(mode="app_direct", capacity_bytes=64 * GIB, free_bytes=32 * GIB)
    hardware = Hardware(product=product, threads=8, memory_bytes=64 * GIB, numa=[NumaNode(id=0)], pmem=pmem)
    datastores = [
        Datastore(name="disks", type="dir", medium="nvme", free_bytes=100 * GIB),
        Datastore(name="fast", type="dir", medium="pmem", free_bytes=32 * GIB),
    ]
    vms = [make_vm("base"), make_vm("db 1", power="on"), make_vm("win", guest_os="windows")]
    return Inventory(**{"hardware": hardware, "datastores": datastores, "vms": vms} | fields)


def add_kvm_host(client, db):
    """`kvm`, as after its check. Its site has no workers, so its jobs stay queued."""
    ssh = {"address": "127.0.0.1", "port": 1, "username": "bench", "password": "host-secret"}
    spec = {"name": "kvm", "kind": "kvm", "site": "unserved", "ssh": ssh, "guest_login": GUEST_LOGIN}
    ok(client.post("/hosts", json=spec))
    ours = instance_id(db)
    inventory = make_inventory(
        stray_files=[
            StrayFile(path="/pool/ours", vm_id="gone", created_by=ours),
            StrayFile(path="/pool/theirs", vm_id="gone", created_by="another"),
        ]
    )
    inventory.vms += [make_vm("orphan", created_by=ours), make_vm("foreign", created_by="another")]
    host = get_host(db, "kvm")
    host.ssh.host_key, host.inventory = HOST_KEY, inventory.model_dump()
    db.commit()
    return host
