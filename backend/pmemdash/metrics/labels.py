"""Labels: which ones say what was measured, and their one spelling."""

import re
from collections.abc import Collection, Iterable, Mapping

Labels = dict[str, str]

# A trial can name further case labels of its own, such as a table's text columns or a rare fio option.
CASE_LABELS = frozenset(
    {"workload", "platform", "storage", "config", "vm_count", "bios_profile", "dax", "emulated", "users"}
    | {"rw", "rwmixread", "bs", "threads", "iodepth", "engine", "direct", "sync", "size", "migration"}
)
PART_LABELS = frozenset({"direction", "device", "role", "job", "target", "cpu", "database"})
# Each storage kind is driven in the way that suits it, so these may differ between the sides of `by=storage`.
FOLLOWS_STORAGE = frozenset({"iodepth", "threads", "engine", "direct", "sync", "dax"})
UNSAID = {"vm_count": "1", "neighbours": "no", "remote_client": "no"}  # what holds of a trial with no such label
DURATIONS = frozenset({"runtime", "ramp_time"})  # they only describe
OF_A_SYSTEM = ("iostat", "perfmon", "mpstat", "sar")  # these get host- or client- before them when they ran there

MAX_LABELS = 64
MAX_VALUE_LENGTH = 500
_KEY = re.compile(r"[^\W\d][\w.-]{0,62}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_SIZE = re.compile(r"(\d{1,18}(?:\.\d{1,9})?)\s*(?:([kmgtp])i?)?b?", re.IGNORECASE)
_SUFFIXES = "kmgtp"
_STORAGE = {"vpmem": "pmem", "vpmemdisk": "pmem-disk", "vpmem-disk": "pmem-disk", "vpmem-aware": "pmem-aware"}
_VIRTUAL_NAMES = {"pmem": "vPMEM", "pmem-disk": "vPMEMDisk", "pmem-aware": "vPMEM-aware"}
_STORAGE_NAMES = {
    "pmem": "PMEM",
    "pmem-disk": "vPMEMDisk",
    "pmem-aware": "PMEM-aware",
    "nvme": "NVMe",
    "san": "SAN",
    "ram": "RAM",
    "cxl": "CXL",
    "ssd": "SSD",
    "nvdimm": "NVDIMM",
    "ram disk": "RAM disk",
}
_PLATFORM_NAMES = {"esxi": "ESXi", "kvm": "KVM"}


def unsaid_among(sets: Collection[Labels]) -> Labels:
    """Once some trial has a `vm_count`, say, those that have none are of one VM."""
    return {key: value for key, value in UNSAID.items() if any(key in labels for labels in sets)}


def parse_size(text: str) -> int | None:
    """Bytes of `4096`, `4k`, `4K` or `4KiB`, in powers of 1024. None if the text is no size."""
    match = _SIZE.fullmatch(text.strip())
    if match is None:
        return None
    scale: int = 1024 ** (_SUFFIXES.index(match[2].lower()) + 1) if match[2] else 1
    return round(float(match[1]) * scale) if "." in match[1] else int(match[1]) * scale


def spell_size(size_bytes: int) -> str:
    """The one spelling of a size in a label: `512`, `4k`, `1536k`, `5g`."""
    for power in range(len(_SUFFIXES), 0, -1):
        if size_bytes and size_bytes % 1024**power == 0:
            return f"{size_bytes // 1024**power}{_SUFFIXES[power - 1]}"
    return str(size_bytes)


def spell_value(key: str, value: str) -> str:
    """The one spelling of a label's value, so that `vPMEM` pairs with `pmem` and `4096` with `4k`."""
    value = value.strip()
    if key == "storage":
        return _STORAGE.get(value.lower(), value.lower())
    if key in ("platform", "direction", "role"):
        return value.lower()
    if key in ("bs", "size") and (size := parse_size(value)) is not None:
        return spell_size(size)
    return value


def show_value(key: str, value: str, *, virtual: bool = False) -> str:
    """A label's value as sentences and charts name it."""
    if key == "storage":
        return (_VIRTUAL_NAMES.get(value) if virtual else None) or _STORAGE_NAMES.get(value, value)
    return _PLATFORM_NAMES.get(value, value) if key == "platform" else value


def clean_labels(labels: Mapping[str, str]) -> Labels:
    """Check labels that a person gave and respell them. Raises ValueError with the cause."""
    if len(labels) > MAX_LABELS:
        raise ValueError(f"{len(labels)} labels are too many; the limit is {MAX_LABELS}")
    cleaned: Labels = {}
    for given_key, value in labels.items():
        key = given_key.strip().lower()
        if not _KEY.fullmatch(key):
            raise ValueError(
                f"{given_key!r} is not a label name: start with a letter, then use up to 62 letters, digits, _ . or -"
            )
        if not value.strip():
            raise ValueError(f"the label {key} has no value")
        if len(value) > MAX_VALUE_LENGTH or _CONTROL.search(value):
            raise ValueError(f"the value of {key} must be one line of at most {MAX_VALUE_LENGTH} characters")
        spelled = spell_value(key, value)
        if cleaned.setdefault(key, spelled) != spelled:
            raise ValueError(f"the label {key} is given twice, as {cleaned[key]!r} and {spelled!r}")
    return cleaned


def split_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """Split `KEY=VALUE` texts, in order. Raises ValueError for a missing `=` or a key with two values."""
    result: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise ValueError(f"{pair!r} is not of the form KEY=VALUE")
        if result.setdefault(key.strip(), value) != value:
            raise ValueError(f"{key.strip()} is given twice, as {result[key.strip()]!r} and {value!r}")
    return result
