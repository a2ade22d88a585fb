"""Reads the facts of a Linux target, its volumes and its clock."""

import re
import time
from collections.abc import Iterable

from pmemdash.workloads.base import Tool
from pmemdash.workloads.facts import TargetFacts, VolumeFacts
from pmemdash.workloads.tools import tools_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.linux.contents import read_contents
from pmemdash_workers.linux.environment import settings_of
from pmemdash_workers.linux.guards import identity_of, why_not_writable
from pmemdash_workers.linux.media import describe, filesystem_medium
from pmemdash_workers.linux.scripts import TIMEOUT_S, require_success, run_script
from pmemdash_workers.linux.survey import Survey
from pmemdash_workers.systems import TargetProbe
from pmemdash_workers.transports.base import Transport

_CLOCK_READINGS = 3


def _probe(transport: Transport, *args: str) -> Survey:
    return Survey(run_script(transport, "probe", *args, doing="look at the target"))


def probe_target(transport: Transport, tools: Iterable[Tool] | None = None) -> TargetProbe:
    asked = ((tool.name, tool.version_flag, "\n".join(tool.also_in)) for tool in tools_for("linux", tools))
    survey = _probe(transport, "target", *(word for words in asked for word in words))
    seen = survey.said
    if seen.get("system") != "Linux":
        raise HostError("not_linux", f"The target runs {seen.get('system', 'an unknown system')}, not Linux.")
    if lacking := [key.removeprefix("lacks.") for key in seen if key.startswith("lacks.")]:
        advice = "Install coreutils, findutils, grep, tar and util-linux."
        raise HostError("tool_missing", f"The target lacks {', '.join(lacking)}.", advice)
    facts = TargetFacts.model_validate(
        seen
        | settings_of(survey)
        | {
            "system": "linux",
            "memory_bytes": int(seen["memory_kib"]) * 1024 if "memory_kib" in seen else None,
            "fio_engines": seen.get("fio_engines", "").split(),
            "tools": {name: _version(banner) for name, banner in sorted(survey.under("tool.").items())},
            "tool_paths": survey.under("path."),
        }
    )
    return TargetProbe(facts, f"/var/tmp/pmemdash-{seen['uid']}")


def _version(banner: str) -> str:
    match = re.search(r"\d+\.\d[\w.+-]*", banner)
    return match[0] if match else banner


def probe_volume(transport: Transport, kind: str, path: str, pinned_identity: str | None) -> VolumeFacts:
    survey = _probe(transport, kind, path)
    if "uid" not in survey.said:  # it did not get as far as the survey
        return VolumeFacts(problem=survey.said["problem"])
    return _device_facts(transport, survey, path, pinned_identity) if kind == "device" else _directory_facts(survey)


def _directory_facts(survey: Survey) -> VolumeFacts:
    seen = survey.said
    options = seen.get("mount_options", "").split(",")
    mount = survey.mount_of(seen.get("folder", ""))
    device = survey.device_of(mount) if mount else None
    blocks, block_bytes, family = seen["statfs"].split(" ", 2)
    filesystem = mount.filesystem if mount else family
    return VolumeFacts.model_validate(
        seen
        | (describe(device) if device else {"medium": filesystem_medium(filesystem)})
        | {
            "filesystem": filesystem,
            "free_bytes": int(blocks) * int(block_bytes),
            "dax": bool(mount and mount.dax) or ("dax_attribute" in seen and "dax=never" not in options),
        }
    )


def _device_facts(transport: Transport, survey: Survey, path: str, pinned_identity: str | None) -> VolumeFacts:
    number = ":".join(str(int(part, 16)) for part in survey.said["number"].split(":"))
    device = survey.numbered(number, block="block" in survey.said)
    if device is None:
        return VolumeFacts(problem=f"{path} is not a block or DAX device")
    contents = read_contents(transport, device)
    cause = why_not_writable(device, contents, pinned_identity)
    return VolumeFacts(
        **describe(device),
        problem=cause and f"{path} {cause}",
        free_bytes=device.size_bytes,
        direct_io=device.is_block or None,
        dax=not device.is_block,
        identity=identity_of(device, contents),
    )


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
