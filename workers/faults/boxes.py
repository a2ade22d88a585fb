"""A host in process and mount namespaces of its own, so that it can reboot and have small disks."""

import errno
import os
import signal
import subprocess
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from testing.hosts import ready_host
from testing.waiting import eventually
from workers.faults.fault import NotRun
from workers.faults.hosts import Host

_UNSHARE = ("unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--propagation", "private")
_BOOT = 'mount --bind "$0" /proc/sys/kernel/random/boot_id && exec "$@"'


class Box(Host):
    """sshd is its process 1, so the kernel ends all others with it."""

    def __init__(self, name, folder):
        self._boot_id = folder.with_suffix(".boot-id")
        self._boot_id.write_text(f"{uuid.uuid4()}\n")
        wrapper = [*_UNSHARE, "sh", "-c", _BOOT, self._boot_id]
        if os.geteuid():
            raise NotRun("a host in namespaces of its own needs root")
        if (tried := subprocess.run([*wrapper, "true"], capture_output=True, text=True, check=False)).returncode:
            raise NotRun(f"a host cannot have namespaces of its own: {tried.stderr.strip()}")
        super().__init__(name, folder, wrapper)

    @property
    def _init(self):
        return psutil.Process(self.sshd.process.pid).children()[0]

    def shut_down(self):
        """As an init system does before it reboots: the network goes, and everything is asked to end."""
        self.relay.refusing = True
        self.relay.cut()
        for process in self._init.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGTERM)
        eventually(lambda: not self.processes(), what="the end of the host's processes")

    def cut_power(self):
        self._init.kill()
        self.sshd.process.wait()
        self.sshd.process = None

    def boot(self):
        self._boot_id.write_text(f"{uuid.uuid4()}\n")
        self.sshd.start()
        self.relay.refusing = False

    @contextmanager
    def small_disk(self, name, size):
        """A tmpfs over one of its folders, which only the box sees. Gives the way to it from outside."""
        (place := self.folder / name).mkdir(mode=0o700, exist_ok=True)
        inside = ["nsenter", "--mount", "--pid", "--target", str(self._init.pid)]
        subprocess.run([*inside, "mount", "-t", "tmpfs", "-o", f"size={size},mode=700", "small", place], check=True)
        try:
            yield Path(f"/proc/{self._init.pid}/root{place}")
        finally:
            subprocess.run([*inside, "umount", "--lazy", place], check=True)


def fill(disk):
    """What `small_disk` gave."""
    assert os.statvfs(disk).f_blocks * os.statvfs(disk).f_frsize <= 2**26, f"{disk} is not a small disk"
    with (disk / "filler").open("ab", buffering=0) as filler:
        try:
            while True:
                filler.write(bytes(2**16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


def box_of(world):
    if "box" not in world.hosts:
        world.hosts["box"] = box = world.enter_context(Box("box", world.folder / "host-box"))
        ready_host(world.client, box, box.folder, box.name)
    return world.hosts["box"]
