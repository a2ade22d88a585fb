"""A libvirt host, with two storage pools and the template."""

import os
import uuid
from pathlib import Path
from typing import Literal

from workers.lab.node import Node
from workers.lab.shell import wait_for

POOLS = {"default": "/var/lib/libvirt/images", "pmem": "/var/lib/libvirt/pmem"}

# A node has no systemd, cgroups or log daemon to lean on. sudo forbids core files, which libvirt would allow and fail.
_QEMU = """\
user = "root"
group = "root"
security_driver = "none"
dynamic_ownership = 0
remember_owner = 0
namespaces = []
cgroup_controllers = []
stdio_handler = "file"
max_core = 0
"""


def accelerator() -> Literal["kvm", "tcg"]:
    """In some VMs /dev/kvm opens although the CPU cannot run a guest."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    return "kvm" if flags & {"vmx", "svm"} and os.access("/dev/kvm", os.R_OK | os.W_OK) else "tcg"


def start(node: Node, template_xml: str) -> None:
    # libvirt refuses to migrate between hosts with one UUID.
    node.write("etc/libvirtd.conf", f'host_uuid = "{uuid.uuid4()}"\nauth_unix_ro = "none"\nauth_unix_rw = "none"\n')
    node.write("etc/qemu.conf", _QEMU)
    for path in ("/etc/libvirt", "/var/lib/libvirt", "/var/log/libvirt", "/var/cache/libvirt"):
        Path(path).mkdir(exist_ok=True)
        node.cover(path, Path(path).parent.name)
    if accelerator() == "tcg" and Path("/dev/kvm").exists():
        # Or libvirt would offer it. If what covers it could be written, libvirt would probe QEMU again at every call.
        node.write("no-kvm", "")
        node.run("mount", "--bind", "--read-only", "/run/lab/no-kvm", "/dev/kvm")
    log = node.serve("libvirtd")
    socket = Path(f"/proc/{node.pid}/root/run/libvirt/libvirt-sock")
    wait_for(socket.exists, f"libvirtd did not start on {node.name}", log)

    node.write("template.xml", template_xml)
    commands = [
        f"pool-define-as {name} dir --target {path}; pool-start {name} --build; pool-autostart {name}"
        for name, path in POOLS.items()
    ]
    for command in [*commands, "define /run/lab/template.xml"]:
        node.run("virsh", "--connect", "qemu:///system", command)
