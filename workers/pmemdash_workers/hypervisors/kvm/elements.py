"""Small helpers for libvirt's XML."""

from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_UNITS = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}  # libvirt itself writes only the first two


def parse(text: str) -> Element:
    return etree.fromstring(text.encode(), etree.XMLParser(remove_blank_text=True, resolve_entities=False))


def serialise(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8")


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    child = etree.SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
    child.text = None if text is None else str(text)
    return child


def ensure(parent: Element, tag: str) -> Element:
    child = parent.find(tag)
    return add(parent, tag) if child is None else child


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def drop(parent: Element, *paths: str) -> None:
    for path in paths:
        for element in parent.findall(path):
            remove(element)


def attribute(parent: Element, path: str, name: str) -> str | None:
    element = parent.find(path)
    return None if element is None else element.get(name)


def size_of(parent: Element, path: str) -> int:
    """In bytes, and 0 if it is absent."""
    element = parent.find(path)
    return 0 if element is None else int(element.text or 0) * _UNITS[element.get("unit", "KiB")]


def set_size(parent: Element, tag: str, size_bytes: int) -> Element:
    element = ensure(parent, tag)
    element.text = str(size_bytes // 1024)
    element.set("unit", "KiB")
    return element
