"""What pmemdash writes into a domain's metadata: who made the VM, and what it changed in it."""

from lxml import etree

from pmemdash_workers.hypervisors.kvm.elements import Element, add, ensure, remove

_NAMESPACE = "urn:pmemdash:libvirt:1"
NOTES = f"metadata/{{{_NAMESPACE}}}notes"


def find_note(domain: Element, name: str) -> Element | None:
    return domain.find(f"{NOTES}/{{{_NAMESPACE}}}{name}")


def add_note(domain: Element, name: str, **attributes: object) -> Element:
    notes = domain.find(NOTES)
    if notes is None:
        notes = etree.SubElement(ensure(domain, "metadata"), f"{{{_NAMESPACE}}}notes", nsmap={"pmemdash": _NAMESPACE})
    return add(notes, f"{{{_NAMESPACE}}}{name}", **attributes)


def remove_note(domain: Element, note: Element) -> None:
    remove(note)
    for path in (NOTES, "metadata"):
        if (holder := domain.find(path)) is not None and not len(holder):
            remove(holder)


def mark(domain: Element, instance_id: str) -> None:
    add_note(domain, "created", instance=instance_id, vm=domain.findtext("uuid"))


def creator(domain: Element) -> str | None:
    """A copy that someone else made has the note too, but another UUID."""
    note = find_note(domain, "created")
    return note.get("instance") if note is not None and note.get("vm") == domain.findtext("uuid") else None
