"""Makes files in pools, through libvirt, so that the SSH user needs no access to the pools' folders.

Filling a large file takes long, so it runs detached on the host. A call that is repeated waits for the same work.
"""

import itertools
import json
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lxml import etree

from pmemdash.workloads.base import Command
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm.elements import Element, add, attribute, parse, serialise
from pmemdash_workers.hypervisors.kvm.files import PoolFile, delete
from pmemdash_workers.hypervisors.kvm.pools import require_room
from pmemdash_workers.hypervisors.kvm.shell import HostShell, libvirt_error, virsh
from pmemdash_workers.linux.workspace import Workspace

_DEADLINE_S = 6 * 3600
_LONGEST_LOOK_S = 5


@dataclass(frozen=True)
class Image:
    path: str
    format: str


def _volume(file: PoolFile) -> Element:
    volume = etree.Element("volume")
    add(volume, "name", file.name)
    add(add(volume, "target"), "format", type=file.name.rpartition(".")[2])
    return volume


@dataclass(frozen=True)
class Volumes:
    """Call these only for a file that no domain uses yet."""

    shell: HostShell
    work_dir: str

    def make_overlay(self, file: PoolFile, image: Image) -> None:
        volume = _volume(file)
        backing = add(volume, "backingStore")
        add(backing, "path", image.path)
        add(backing, "format", type=image.format)
        delete(self.shell, file)
        self._create(file, volume, f"read {image.path}")

    def make_zeroed(self, file: PoolFile, size_bytes: int) -> None:
        """Space that was only reserved is read without touching the device, so every block is written once."""

        def begin() -> None:
            require_room(file.pool, size_bytes)
            volume = _volume(file)
            add(volume, "capacity", size_bytes)
            add(volume, "allocation", size_bytes)
            self._create(file, volume, f"create {file.path}")

        self._fill(file, begin, virsh("vol-wipe", *file.options), f"write zeros to {file.path}")

    def make_blank(self, file: PoolFile, size_bytes: int) -> None:
        """For a migration to fill. One that is finished is left as it is."""
        if file.name.endswith(".raw"):
            self.make_zeroed(file, size_bytes)
        elif not self.shell.ask(virsh("vol-path", *file.options)).ok:
            volume = _volume(file)
            add(volume, "capacity", size_bytes)
            self._create(file, volume, f"create {file.path}")

    def make_copy(self, file: PoolFile, image: Image, scratch: PoolFile) -> None:
        """libvirt copies only from pools. An overlay in one lets it copy any image, with all that it is based on."""
        argv = virsh("vol-create-from", file.pool.option, "--file=volume.xml", f"--vol={scratch.path}")
        self._fill(file, lambda: self.make_overlay(scratch, image), argv, f"copy {image.path}")
        delete(self.shell, scratch)

    def inspect(self, path: str) -> Image:
        questions = {
            "pool": virsh("vol-dumpxml", f"--vol={path}"),
            "file": ("qemu-img", "info", "--output=json", "--force-share", "--", path),
        }
        answers = self.shell.ask_all(questions if path.startswith("/") else {})
        if answers and answers["pool"].ok:
            return Image(path, attribute(parse(answers["pool"].text), "target/format", "type") or "raw")
        if answers and answers["file"].ok:
            return Image(path, json.loads(answers["file"].text)["format"])
        raise HostError(
            "image_unreadable",
            f"The host cannot read the image {path}.",
            "Give the full path of a disk image that is in a pool, or that the SSH user may read.",
            answers["file"].errors if answers else None,
        )

    def _create(self, file: PoolFile, volume: Element, doing: str) -> None:
        self.shell.virsh("vol-create", file.pool.option, "--file=/dev/stdin", stdin=serialise(volume), doing=doing)

    def _fill(self, file: PoolFile, begin: Callable[[], None], argv: Sequence[str], doing: str) -> None:
        files = {"volume.xml": serialise(_volume(file)).decode()}
        command = Command("fill", doing, tuple(argv), _DEADLINE_S, files=files)
        workspace, state = None, "absent"
        # A workspace runs a command once only, so each attempt has its own. The last one counts.
        for attempt in itertools.count():
            fresh = Workspace(self.shell.transport, self.work_dir, _attempt_id(file, attempt), {})
            if (seen := fresh.look(command).state) == "absent":
                break
            workspace, state = fresh, seen
        done = state == "0" and self.shell.ask(virsh("vol-path", *file.options)).ok
        if workspace is None or not (done or state == "running"):
            if workspace:
                workspace.remove()
            workspace = fresh
            delete(self.shell, file)
            begin()
            workspace.open()
            workspace.start(command, {})

        started = time.monotonic()
        while (sighting := workspace.look(command)).state == "running":
            if (waited_s := time.monotonic() - started) > _DEADLINE_S + 60:
                break
            time.sleep(min(0.05 + waited_s / 4, _LONGEST_LOOK_S))
        workspace.remove()
        if sighting.state != "0":
            raise libvirt_error(doing, sighting.stderr or f"the command did not finish ({sighting.state})")


def _attempt_id(file: PoolFile, attempt: int) -> uuid.UUID:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"file://{file.path}#{attempt}")
