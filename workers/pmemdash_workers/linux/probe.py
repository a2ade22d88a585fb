"""Reads the facts of a Linux target, its volumes and its clock."""

import re
import time

from pmemdash.workloads.facts import TargetFacts, VolumeFacts
from pmemdash.workloads.registry import TOOLS
from pmemdash_workers.errors import HostError
from pmemdash_workers.linux.scripts import TIMEOUT_S, require_success, run_script
from pmemdash_workers.systems import TargetProbe
from pmemdash_workers.transports.base import Transport

_CLOCK_READINGS = 3


def _probe(transport: Transport, *args: str) -> dict[str, str]:
    lines = run_script(transport, "probe", *args, doing="look at the target").splitlines()
    return {key: value.strip() for key, _, value in (line.partition("=") for line in lines)}


def probe_target(transport: Transport) -> TargetProbe:
    seen = _probe(transport, "target", *(word for tool in TOOLS for word in (tool.name, tool.version_flag)))
    if seen.get("system") != "Linux":
        raise HostError("not_linux", f"The target runs {seen.get('system', 'an unknown system')}, not Linux.")
    if lacking := [key.removeprefix("lacks.") for key in seen if key.startswith("lacks.")]:
        advice = "Install coreutils, findutils, grep, tar and util-linux."
        raise HostError("tool_missing", f"The target lacks {', '.join(lacking)}.", advice)
    facts = TargetFacts.model_validate(
        seen
        | {
            "memory_bytes": int(seen["memory_kib"]) * 1024 if "memory_kib" in seen else None,
            "fio_engines": seen.get("fio_engines", "").split(),
            "tools": {
                key.removeprefix("tool."): _version(text) for key, text in seen.items() if key.startswith("tool.")
            },
        }
    )
    return TargetProbe(facts, f"/var/tmp/pmemdash-{seen['uid']}")


def _version(banner: str) -> str:
    match = re.search(r"\d+\.\d[\w.+-]*", banner)
    return match[0] if match else banner


def probe_volume(transport: Transport, kind: str, path: str, pinned_identity: str | None) -> VolumeFacts:
    seen = _probe(transport, kind, path)
    options = seen.get("mount_options", "").split(",")
    dax = bool({"dax", "dax=always"} & set(options)) or ("dax_attribute" in seen and "dax=never" not in options)
    facts = VolumeFacts.model_validate(seen | {"dax": dax})
    if pinned_identity and facts.identity and facts.identity != pinned_identity:
        facts.problem = f"{path} is no longer the device that was allowed; remove the volume and allow it again"
    return facts


def read_clock(transport: Transport) -> tuple[float, float]:
    """The target's clock minus this machine's, and the most that it can be off by, in seconds."""
    readings = []
    for _ in range(_CLOCK_READINGS):
        before = time.time()
        answer = require_success(transport.run(("date", "+%s.%N"), timeout_s=TIMEOUT_S), "read the target's clock")
        after = time.time()
        seconds, _point, fraction = answer.stdout.decode().strip().partition(".")
        if fraction.isdigit():
            theirs, blur = float(f"{seconds}.{fraction}"), 0.0
        else:  # BusyBox has no %N
            theirs, blur = int(seconds) + 0.5, 0.5
        readings.append(((after - before) / 2 + blur, theirs - (before + after) / 2))
    error_s, offset_s = min(readings)
    return offset_s, error_s
