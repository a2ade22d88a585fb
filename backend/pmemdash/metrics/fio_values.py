"""How fio spells its options, sizes and times. Its reports and its job files are both read by these."""

import re
from collections.abc import Mapping

ALIASES = {
    "readwrite": "rw",
    "blocksize": "bs",
    "blocksize_range": "bsrange",
    "blockalign": "ba",
    "io_limit": "io_size",
    "iodepth_batch_submit": "iodepth_batch",
    "iodepth_batch_complete": "iodepth_batch_complete_min",
    "nr_files": "nrfiles",
    "timeout": "runtime",
    "iomem": "mem",
    "ratemin": "rate_min",
    "wait_for_previous": "stonewall",
    "ss": "steadystate",
}
_SIZE = re.compile(r"(0x[0-9a-f]{1,16}|\d{1,19})(?:([kmgtp])(ib|i|b)?|b)?", re.ASCII)
_TIME = re.compile(r"(\d{1,15})\s*(us|usec|ms|msec|s|sec|m|h|d)?", re.ASCII)
_SECONDS = {"us": 1e-6, "usec": 1e-6, "ms": 1e-3, "msec": 1e-3, "m": 60.0, "h": 3600.0, "d": 86400.0}


def whole_number(text: str, kb_base: int = 1024) -> int | None:
    """A count or size as fio reads it. With its usual base `4k` and `4kb` are 4096, and `4kib` is 4000."""
    if (match := _SIZE.fullmatch(text.lower())) is None:
        return None
    base = {1024: 1000, 1000: 1024}[kb_base] if match[3] == "ib" else kb_base
    scale: int = base ** ("kmgtp".index(match[2]) + 1) if match[2] else 1
    return int(match[1], 16 if match[1].startswith("0x") else 10) * scale


def seconds(options: Mapping[str, str], name: str) -> float | None:
    match = _TIME.fullmatch(options.get(name, "").lower())
    return int(match[1]) * _SECONDS.get(match[2], 1.0) if match else None
