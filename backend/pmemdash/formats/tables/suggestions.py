"""The well-known labels that a table's own words most likely mean."""

import re

from pmemdash.metrics.labels import Labels, spell_value

# The first that matches counts, so the more exact ones come first.
_WORDS = {
    "storage": {
        "pmem-disk": r"v?pmem ?disk",
        "pmem-aware": r"v?pmem aware",
        "pmem": r"v?pmem|nvdimm(?: n)?|dcpmm|persistent memory",
        "ram": r"ram ?(?:disk|drive)|tmpfs|^d?ram$",
        "nvme": r"nvme",
        "san": r"san|fibre channel|iscsi",
        "cxl": r"cxl",
    },
    "platform": {"native": r"bare ?metal|native|physical", "esxi": r"esxi?|vsphere|vmware", "kvm": r"kvm|qemu"},
}
_SIZE = re.compile(r"(?<![\d.])(\d{1,4} ?(?:[km]i?b?|b))\b")
_MIX = re.compile(r"\b(\d\d?) ?%? ?(?:r|reads?)? ?[/:] ?(\d\d?)(?!\d)|\b(\d\d?) ?% ?reads?\b")


def suggest(label: str, value: str) -> Labels:
    text = re.sub(r"[\s_-]+", " ", value[:200].casefold())
    found = _access_pattern(text)
    for key, choices in _WORDS.items():
        meant = [name for name, pattern in choices.items() if re.search(rf"\b(?:{pattern})\b", text)]
        if len({name.partition("-")[0] for name in meant}) == 1:
            found[key] = meant[0]
    return {} if found == {label: spell_value(label, value)} else found


def _access_pattern(text: str) -> Labels:
    found: Labels = {}
    random = re.search(r"\b(?:rand|rnd)", text)
    sequential = re.search(r"\bseq", text)
    reads, writes = (re.search(rf"(?:\b|rand|seq){word}s?\b", text) for word in ("read", "write"))
    mix = _MIX.search(text)
    if mix and (mix[3] or int(mix[1]) + int(mix[2]) == 100) and (random or sequential or reads):
        share = int(mix[3] or mix[1])
        found["rwmixread"] = str(
            100 - share if reads and writes and writes.start() < reads.start() and mix[1] else share
        )
    mixed = found or (reads and writes) or re.search(r"(?:\b|rand)rw\b|\bmixed\b", text)
    direction = "rw" if mixed else "read" if reads else "write" if writes else None
    if direction and bool(random) != bool(sequential):
        found["rw"] = f"rand{direction}" if random else direction
    sizes = _SIZE.findall(text)
    if len(sizes) == 1 and (direction or random or sequential):
        found["bs"] = spell_value("bs", sizes[0])
    if depth := re.search(r"\bqd ?=? ?(\d{1,5})\b", text):
        found["iodepth"] = depth[1]
    return found
