"""Adds NVDIMMs to a definition and takes them out again, with the room that they need."""

import itertools

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm import domains, marks
from pmemdash_workers.hypervisors.kvm.elements import Element, add, attribute, drop, ensure, remove, set_size, size_of

ALIGNMENT_BYTES = 2 * 2**20
_ROOM = "nvdimm-room"
_HEADROOM_BYTES = 2**30  # libvirt rounds sizes up before it compares them with maxMemory


def check(domain: Element) -> None:
    if domain.find("features/acpi") is None:
        cause = f"{domain.findtext('name')} has no ACPI, through which a guest finds an NVDIMM."
        raise HostError("no_acpi", cause, "Add <acpi/> to its features with `virsh edit`.")


def add_nvdimm(domain: Element, path: str, size_bytes: int, *, on_dax: bool) -> None:
    """It has no label area: the guest keeps its one namespace's mode in the device itself."""
    taken = _slots_taken(domain)
    slot = next(slot for slot in itertools.count() if slot not in taken)
    _make_room(domain, size_bytes, max(slot + 1, len(domain.findall("devices/memory")) + 1))
    _grow(domain, size_bytes)
    nvdimm = add(ensure(domain, "devices"), "memory", model="nvdimm", access="shared")
    source, target = add(nvdimm, "source"), add(nvdimm, "target")
    add(source, "path", path)
    if on_dax:
        set_size(source, "alignsize", ALIGNMENT_BYTES)
        add(source, "pmem")
    set_size(target, "size", size_bytes)
    add(target, "node", 0)
    add(nvdimm, "address", type="dimm", slot=slot)


def remove_nvdimm(domain: Element, nvdimm: Element) -> None:
    _grow(domain, -size_of(nvdimm, "target/size"))
    remove(nvdimm)


def acpi_handle(nvdimm: Element) -> int:
    """QEMU keeps 0 for the root device."""
    return int(attribute(nvdimm, "address", "slot") or 0) + 1


def give_back_room(domain: Element) -> None:
    """For when pmemdash's last NVDIMM has gone. What others have changed, or have come to need, stays."""
    if (note := marks.find_note(domain, _ROOM)) is None:
        return
    marks.remove_note(domain, note)
    if len(domain.findall("devices/memory")) > int(note.get("devices", 0)):
        return
    if _ceiling(domain) == note.get("set"):
        slots, size_bytes = map(int, note.get("was", "0 0").split())
        if not size_bytes:
            drop(domain, "maxMemory")
        elif size_bytes >= size_of(domain, "memory"):
            _set_ceiling(domain, slots, size_bytes)
    needed = domain.find("numatune/memnode") is not None or size_of(domain, "maxMemory") > 0
    if note.get("cell") and len(domain.findall("cpu/numa/cell")) == 1 and not needed:
        drop(domain, "cpu/numa")


def _make_room(domain: Element, size_bytes: int, slots: int) -> None:
    note = marks.find_note(domain, _ROOM)
    if note is None:
        note = marks.add_note(domain, _ROOM, devices=len(domain.findall("devices/memory")))
    if _ceiling(domain) != note.get("set"):
        note.set("was", _ceiling(domain))
    if domain.find("cpu/numa") is None:
        cpus, ram_kib = f"0-{domains.vcpus(domain) - 1}", size_of(domain, "memory") // 1024
        add(add(ensure(domain, "cpu"), "numa"), "cell", id=0, cpus=cpus, memory=ram_kib, unit="KiB")
        note.set("cell", "added")
    _set_ceiling(
        domain,
        max(slots, int(attribute(domain, "maxMemory", "slots") or 0)),
        max(size_of(domain, "memory") + size_bytes + _HEADROOM_BYTES, size_of(domain, "maxMemory")),
    )
    note.set("set", _ceiling(domain))


def _ceiling(domain: Element) -> str:
    return f"{attribute(domain, 'maxMemory', 'slots') or 0} {size_of(domain, 'maxMemory')}"


def _set_ceiling(domain: Element, slots: int, size_bytes: int) -> None:
    drop(domain, "maxMemory")
    set_size(domain, "maxMemory", size_bytes).attrib.update({"slots": str(slots)} if slots else {})


def _slots_taken(domain: Element) -> set[int]:
    return {int(address.get("slot", 0)) for address in domain.findall("devices/memory/address[@type='dimm']")}


def _grow(domain: Element, by_bytes: int) -> None:
    """Both figures count NVDIMMs, so the RAM would shrink if they stayed."""
    for tag in ("memory", "currentMemory"):
        set_size(domain, tag, size_of(domain, tag) + by_bytes)
