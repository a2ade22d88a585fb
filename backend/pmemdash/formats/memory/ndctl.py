"""`ndctl list` in any of its shapes: the sizes of regions and namespaces, with their modes and health as facts."""

import re
from collections.abc import Iterator

from pmemdash.formats import documents
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.documents import Broken, Document, Json
from pmemdash.formats.memory.text import size_bytes
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Measurement

_NAME = re.compile(r"(region|namespace|nmem)\d+(?:\.\d+)?")
_SIGNATURE = re.compile(rf'"dev"\s*:\s*"{_NAME.pattern}"')
_DEVICE = re.compile(r'\{\s*"dev"')
_SIZES = {
    "region": {"size": "pmem_region_size", "available_size": "pmem_region_available"},
    "namespace": {"size": "pmem_namespace_size"},
    "nmem": {},
}
_COUNTS = {"region": "regions", "namespace": "namespaces", "nmem": "modules"}
_FACTS = ("mode", "map", "blockdev", "chardev", "numa_node", "state", "persistence_domain", "health_state")
_OLD_MODES = {"memory": "fsdax", "dax": "devdax"}


def _recognises(text: str) -> bool:
    return _SIGNATURE.search(text) is not None


def _devices(value: object, depth: int = 0) -> Iterator[Json]:
    if depth > documents.MAX_DEPTH:
        raise ParseError(f"the JSON is nested more than {documents.MAX_DEPTH} levels deep")
    for holder in documents.find(value, "dev"):
        if _NAME.fullmatch(str(holder["dev"])):
            yield holder
        yield from _devices(list(holder.values()), depth + 1)


def _read(source: Source, parsed: Parsed) -> None:
    devices: dict[str, Json] = {}
    providers: set[str] = set()  # of the buses that have any
    whole, in_array = True, False
    for item in documents.scan(source.chunks(), rescue=_DEVICE):
        if isinstance(item, Document):
            buses = documents.find(item.value, "provider")
            providers |= {str(bus["provider"]) for bus in buses if any(_devices(bus))}
            for device in _devices(item.value):
                earlier = devices.get(device["dev"], device)
                if any(str(earlier.get(key)) != str(device.get(key)) for key in ("size", "available_size", "mode")):
                    source.warn(f"{device['dev']} is listed more than once, differently. The last listing was taken.")
                devices[device["dev"]] = device
        elif isinstance(item, Broken):
            whole = False
        elif text := item.strip():
            in_array = text.endswith("[") or (in_array and "]" not in text)
    if not devices:
        raise source.nothing_found("region, namespace or module")
    if in_array or not whole:
        source.warn("The listing is cut off or damaged. Only its whole devices were read, so totals may be too low.")

    if providers:
        parsed.facts["providers"] = ", ".join(sorted(providers))
    for kind, plural in _COUNTS.items():
        own = {name: device for name, device in devices.items() if name.startswith(kind)}
        if own and whole and not in_array:
            parsed.facts[plural] = str(len(own))
        for name, device in own.items():
            _add(name, device, _SIZES[kind], source, parsed)


def _add(name: str, device: Json, sizes: dict[str, str], source: Source, parsed: Parsed) -> None:
    fields = device | documents.mapping(device.get("health"))
    facts = {key: str(fields[key]) for key in _FACTS if isinstance(fields.get(key), str | int)}
    if "mode" in facts:
        facts["mode"] = _OLD_MODES.get(facts["mode"], facts["mode"])
    parsed.facts |= {f"{name}.{key}": value for key, value in facts.items()}
    for key, metric in sizes.items():
        exact = documents.number(device.get(key))
        size = size_bytes(str(device.get(key))) if exact is None else exact
        if size is not None and size >= 0:
            labels = {"source": "ndctl", "device": name}
            parsed.measurements.append(Measurement(metric, size, labels, approximate=exact is None))
        elif key in device or key == "size":
            source.warn(f"The {key} of {name} cannot be read and was left out.")


PARSER = Parser("ndctl", 1, _recognises, _read)
