"""The native host's volumes."""

from workers.lab.node import Node
from workers.lab.shell import LabError

VOLUMES = {"disk": "/mnt/disk", "pmem": "/mnt/pmem"}
_PMEM_SIZE = "2G"


def mount_volumes(node: Node) -> None:
    pmem = VOLUMES["pmem"]
    node.cover("/mnt", "mnt")
    node.run("mkdir", *VOLUMES.values())
    node.run("mount", "-t", "tmpfs", "-o", f"size={_PMEM_SIZE}", "pmem", pmem)
    try:
        node.run("dd", "if=/dev/zero", f"of={pmem}/backing", "bs=4k", "count=1", "oflag=direct")
        node.run("rm", f"{pmem}/backing")
    except LabError:  # tmpfs takes direct I/O only since Linux 6.6
        node.run("mke2fs", "-q", "-F", "-t", "ext4", "-O", "^has_journal", f"{pmem}/backing", _PMEM_SIZE)
        node.run("mount", "-o", "loop", f"{pmem}/backing", pmem)
