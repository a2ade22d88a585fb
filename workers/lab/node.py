"""A node looks like a machine: it has network, mount, host name and process namespaces of its own.

They have no names and last only as long as the node's first process. When that is killed, the kernel ends every other
process in the node, guests included, and takes away its mounts and network devices.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workers.lab import processes
from workers.lab.shell import run, wait_for

_UNSHARE = ["unshare", "--net", "--mount", "--uts", "--pid", "--kill-child", "--mount-proc", "--propagation", "slave"]
# As process 1, the shell also collects the orphans.
_FIRST_PROCESS = """
set -e
hostname "$1"
mount -t sysfs sys /sys
mount -t tmpfs -o mode=755 run /run
mkdir /run/lab
mount --bind "$2" /run/lab
ip link set lo up
touch /run/lab/started
while :; do sleep 86400 || :; done
"""


@dataclass(frozen=True)
class Node:
    name: str
    folder: Path  # /run/lab, from the inside
    pid: int

    @classmethod
    def start(cls, lab_folder: Path, name: str) -> Self:
        folder = lab_folder / name
        folder.mkdir(mode=0o700)
        process = processes.start(lab_folder, name, *_UNSHARE, "sh", "-c", _FIRST_PROCESS, "init", name, folder)
        wait_for((folder / "started").exists, f"{name} could not get namespaces of its own", lab_folder / f"{name}.log")
        return cls(name, folder, process.pid)

    def run(self, *argv: str | Path, stdin: str = "") -> str:
        return run(*self._enter("--net"), *argv, stdin=stdin)

    def serve(self, *argv: str, outer_network: bool = False) -> Path:
        """Start a daemon, and give the path of its log."""
        log = f"{Path(argv[0]).name}.log"
        detach = f'setsid --fork "$@" </dev/null >>/run/lab/{log} 2>&1'
        run(*(self._enter() if outer_network else self._enter("--net")), "sh", "-c", detach, "sh", *argv, clean=True)
        return self.folder / log

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def cover(self, path: str, name: str) -> None:
        """Inside the node, `path` becomes the file or folder `name` of the node's folder."""
        if not (self.folder / name).exists():
            (self.folder / name).mkdir(parents=True)
        self.run("mount", "--bind", f"/run/lab/{name}", path)

    def _enter(self, *more: str) -> list[str]:
        pids = f"--pid=/proc/{self.pid}/ns/pid_for_children"
        return ["nsenter", f"--target={self.pid}", "--mount", "--uts", pids, *more, "--"]
