"""Adds virtio disks to a definition, and takes out the PCI Express ports that were added for them."""

import itertools
import string

from pmemdash_workers.hypervisors.kvm import marks
from pmemdash_workers.hypervisors.kvm.elements import Element, add, ensure, remove

_PORTS = "disk-ports"
_CONTROLLERS = "devices/controller[@type='pci']"


def add_disk(domain: Element, path: str, serial: str, *, direct: bool) -> None:
    """`direct` goes past the host's page cache, which a file system in memory cannot do."""
    taken = {target.get("dev") for target in domain.findall("devices/disk/target")}
    letters = (word for length in (1, 2, 3) for word in itertools.product(string.ascii_lowercase, repeat=length))
    name = next(name for name in ("vd" + "".join(word) for word in letters) if name not in taken)
    _ensure_free_port(domain)
    disk = add(ensure(domain, "devices"), "disk", type="file", device="disk")
    add(disk, "driver", name="qemu", type="raw", **({"cache": "none", "io": "native"} if direct else {}))
    add(disk, "source", file=path)
    add(disk, "target", dev=name, bus="virtio")
    add(disk, "serial", serial)


def give_back_ports(domain: Element) -> None:
    """From the last one down, as libvirt would fill a gap in their numbers again."""
    if (note := marks.find_note(domain, _PORTS)) is None:
        return
    marks.remove_note(domain, note)
    ours, used = note.get("indexes", "").split(), _buses_used(domain)
    for controller in sorted(domain.findall(_CONTROLLERS), key=_index, reverse=True):
        if controller.get("index") not in ours or _index(controller) in used:
            break
        remove(controller)


def _ensure_free_port(domain: Element) -> None:
    """libvirt would add ports by itself, but nobody could then tell whose they are."""
    controllers = domain.findall(_CONTROLLERS)
    ports = {_index(each) for each in controllers if each.get("model") == "pcie-root-port"}
    if not any(each.get("model") == "pcie-root" for each in controllers) or ports - _buses_used(domain):
        return
    index = max(map(_index, controllers)) + 1
    add(ensure(domain, "devices"), "controller", type="pci", index=index, model="pcie-root-port")
    if (note := marks.find_note(domain, _PORTS)) is None:
        note = marks.add_note(domain, _PORTS)
    note.set("indexes", f"{note.get('indexes', '')} {index}".strip())


def _index(controller: Element) -> int:
    return int(controller.get("index", 0))


def _buses_used(domain: Element) -> set[int]:
    return {int(address.get("bus", "0"), 16) for address in domain.findall("devices/*/address[@type='pci']")}
