"""`ipmctl show` with -dimm, -region, -topology or -memoryresources, as tables or as `Key=Value` lists."""

import re
from collections.abc import Iterator

from pmemdash.formats.base import Parsed
from pmemdash.formats.lines import signature
from pmemdash.formats.memory.text import lines, size_bytes
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Measurement

_Record = dict[str, str]

_IDENTIFIERS = ("dimmid", "isetid", "regionid")
_recognises = signature(
    *(rf"{name}\s*\|[^\n]{{0,200}}\bcapacity" for name in _IDENTIFIERS),
    f"---(?:{'|'.join(_IDENTIFIERS)})=",
    r"memorytype\s*\|\s*ddr\s*\|",
    r"memorycapacity=\d",
)
_PAIR = re.compile(r"(-*) ?(\w+) ?= ?(.*?)-*")
_USES = {
    "volatile": "volatile",
    "memory": "volatile",
    "appdirect": "app-direct",
    "cache": "cache",
    "inaccessible": "inaccessible",
    "unconfigured": "unconfigured",
    "reserved": "reserved",
    "physical": "physical",
    "": "physical",
}
_MEDIA = {"ddr": "dram", "pmemmodule": "pmem", "dcpmm": "pmem"}


def _records(source: Source) -> Iterator[tuple[int, _Record]]:
    """Each row of a table and each list of pairs, with its line. Keys are in lower case."""
    headings: list[str] = []
    pairs: _Record = {}
    first = last_length = 0
    for number, line, ended in lines(source):
        pair = _PAIR.fullmatch(line)
        if pairs and (pair is None or pair[1] or pair[2].lower() in pairs):
            yield first, pairs
            pairs = {}
        if pair:
            first = first if pairs else number
            pairs[pair[2].lower()] = pair[3]
            headings = []
        elif not line.strip("=-+|: "):
            continue
        elif "|" in line:
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            names = [cell.lower() for cell in cells]
            if {*_IDENTIFIERS, "memorytype", "socketid"}.intersection(names):
                headings = names
            elif len(cells) == len(headings):
                if not ended and size_bytes(cells[-1]) is None and len(cells[-1]) != last_length:
                    cells[-1] = "?" if headings[-1].endswith("capacity") else ""  # it may have lost its end
                last_length = len(cells[-1])
                yield number, dict(zip(headings, cells, strict=True))
            elif headings and not ended:
                source.warn_cut("row")
            elif headings and not re.search(r"[$#] ", line):
                source.skip(number)
        else:
            if headings and not ended and re.fullmatch(r"\w+", line):
                source.warn_cut("row")
            headings = []
    if pairs:
        yield first, pairs


class _Inventory:
    def __init__(self, source: Source, parsed: Parsed) -> None:
        self.source = source
        self.facts = parsed.facts
        self.sizes: dict[tuple[str, ...], Measurement] = {}
        self.from_topology: dict[tuple[str, ...], Measurement] = {}
        self.line = 0

    def add(self, metric: str, cell: str | None, *, topology: bool = False, **labels: str) -> None:
        if cell is None or cell.lower() in ("-", "n/a"):
            return
        if (size := size_bytes(cell)) is None:
            self.source.skip(self.line)
            return
        sizes, key = self.from_topology if topology else self.sizes, (metric, *labels.values())
        if key in sizes and abs(sizes[key].value - size) > size / 1000:
            self.source.warn("The file has several listings that differ. The last figure of each kind was taken.")
        sizes[key] = Measurement(metric, size, {"source": "ipmctl"} | labels)

    def note(self, device: str, record: _Record, **keys: str) -> None:
        self.facts |= {f"{device}.{fact}": record[key] for fact, key in keys.items() if record.get(key)}

    def read(self, record: _Record) -> None:
        kind = record.get("memorytype", "").lower()
        if "ddr" in record and kind in _USES:
            for column, medium in _MEDIA.items():
                self.add("memory_capacity", record.get(column), medium=medium, use=_USES[kind])
        elif "dimmid" in record and kind.startswith("ddr"):
            name = record.get("physicalid") or record.get("devicelocator") or f"line {self.line}"
            self.add("dram_module_size", record.get("capacity"), device=name)
            self.note(name, record, slot="devicelocator")
        elif "persistentmemorytype" in record or "freecapacity" in record:
            if region := record.get("isetid") or record.get("regionid"):
                self.add("pmem_region_size", record.get("capacity"), device=region)
                self.add("pmem_region_available", record.get("freecapacity"), device=region)
                self.note(region, record, mode="persistentmemorytype", health_state="healthstate", socket="socketid")
        elif module := record.get("dimmid"):
            topology = bool(kind) and "healthstate" not in record  # its sizes are rounded down
            self.add("pmem_module_size", record.get("capacity"), topology=topology, device=module)
            self.note(module, record, health_state="healthstate", firmware="fwversion", slot="devicelocator")
        elif "memorycapacity" in record:
            for name, use in _USES.items():
                self.add("memory_capacity", record.get(f"{name}capacity"), medium="pmem", use=use)


def _read(source: Source, parsed: Parsed) -> None:
    inventory = _Inventory(source, parsed)
    for inventory.line, record in _records(source):
        inventory.read(record)
    sizes = inventory.from_topology | inventory.sizes
    if not sizes:
        raise source.nothing_found("capacity")
    parsed.measurements = list(sizes.values())
    if volatile := sizes.get(("memory_capacity", "pmem", "volatile")):
        parsed.facts["memory_mode"] = "yes" if volatile.value else "no"


PARSER = Parser("ipmctl", 1, _recognises, _read)
