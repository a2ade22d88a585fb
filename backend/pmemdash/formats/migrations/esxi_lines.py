"""What single lines of ESXi's logs say about a vMotion: vmkernel.log, vmware.log, vpxa.log and hostd.log."""

import re
from dataclasses import dataclass

from pmemdash.formats.lines import NUMBER, WHOLE, pattern

_ID = r"(?P<id>\d{1,20})(?!\w)"
_NAMING = [
    pattern(text)
    for text in (
        rf"(?:\b\w*(?:motion|migrat|fsr)\w*: (?:\w+:? ?)?\d+: ){_ID} (?P<side>[SD]):",
        rf"(?:Setting VMOTION info:|vmotion:) (?P<side>Source|Dest)\w* (?:vmmLeaderID = \d+, )?ts = {_ID}",
        r"MigrateVMXdrToSpec:.* mid=(?:0x)?(?P<hex>[0-9a-f]{1,16})\b",
        rf"MigrateSetInfo:.* mid={_ID}",
        rf"Received migrate '(?P<side>to|from)' request for mid id {_ID}",
        rf"Migrate_Open: (?P<side>Restoring|Migrating) .*migration id {_ID}",
        rf"\[MIGRATE\] \({_ID}\)",
        rf"\bVMotion(?:(?P<side>Src|Dst)|[a-z]*) ?[(\[]{_ID}[)\]]",
    )
]
_SOURCE_WORDS = ("s", "source", "to", "migrating", "src")
_FROM = pattern(r"(?:src ?ip ?=? ?|Restoring from )<([\w.:%]+)>")
_TO = pattern(r"(?:de?st ?ip ?=? ?|Migrating to )<([\w.:%]+)>")
_STATE = r"(?:[A-Z_]+ \()?(\d+)\)?"

# A line can say several things. Each pattern's group, if it has one, is the value.
_SAYINGS = {
    kind: pattern(text)
    for kind, text in {
        "start": r"Setting VMOTION info|vmotion: (?:Source|Dest)\w* vmmLeaderID|MigrateVMXdrToSpec|MigrateSetInfo"
        r"|Received migrate '|VMotionPrepare ?[(\[]",
        "pre_copy_begins": r"to (?:state )?MIGRATE_(?:TO|FROM)_VMX_PRECOPY",
        "pre_copy_ends": r"Stopping pre-copy",
        "pages_left": rf"{WHOLE} pages left",
        "goal": rf"switchover time goal of {NUMBER} sec",
        "pre_copy_rate": rf"Stopping pre-copy.*network bandwidth ~ ?{NUMBER} MB/s",
        "pre_copy_receive_rate": rf"Estimated network bandwidth {NUMBER} MB/s during pre-copy",
        "page_in_rate": rf"Estimated network bandwidth {NUMBER} MB/s during page-in",
        "final_send_rate": rf"Sent all modified pages.*network bandwidth ~ ?{NUMBER} MB/s",
        "stun_begins": r"Migrate: VM starting stun|VM successfully stunned|to (?:state )?MIGRATE_TO_VMX_CHECKPT",
        "restoring": r"Migrate_Open: Restoring",
        "stun": rf"Checkpoint_Unstun: vm stopped for {WHOLE} us",
        "resumed": r"Resume handshake successful",
        "done": r"Sent all modified pages|DONE paging in|during page-in|ResolveCb: Succeeded",
        "finished": r"MigrateSetStateFinished|to (?:state )?MIGRATE_(?:TO|FROM)_VMX_FINISHED",
        "transition": rf"Transitioning from state ({_STATE} to (?:state )?{_STATE})",
        "downtime": rf"vmotion result has downtime value {WHOLE}",
        "pre_copy_stun": rf"precopyStunTime to {WHOLE}",
        "failure": r"(?:\b[SD]: Failed: |Migrate_SetFailure\w*: |ResolveCb: Failed with fault:? )(.*?)"
        r"(?: \(0xbad\w*\).*)?$",
        "failed": r"(Migration considered a failure[^.]*)",
        "storage": r"\bFSR: \d",
        "other_job": r"SnapshotVMX\w*(?:Take|Consolidate|Delete)|Migrate: cleaning up migration state",
    }.items()
}
# vmware.log names the migration once, and these follow without its id.
UNNAMED = frozenset(("pre_copy_begins", "stun_begins", "stun", "finished", "transition", "failure", "other_job"))
_VMX = pattern(r"Migrate_Open|MigrateVMXdrToSpec|MigrateSetInfo|Received migrate '")


@dataclass(frozen=True, slots=True)
class Said:
    id: str | None
    side: str | None
    source: str | None
    destination: str | None
    opens: bool  # vmware.log's next lines are about this migration
    values: dict[str, str]  # by kind


def may_matter(lowered: str) -> bool:
    return "migrat" in lowered or "motion" in lowered or "stun" in lowered or "fsr:" in lowered or "otvmx" in lowered


def read_line(line: str) -> Said | None:
    named = next((match.groupdict() for one in _NAMING if (match := one.search(line))), {})
    id = str(int(named["hex"], 16)) if "hex" in named else named.get("id")
    values = {
        kind: match[1] if one.groups else ""
        for kind, one in _SAYINGS.items()
        if (id or kind in UNNAMED) and (match := one.search(line))
    }
    if id == "0" or not (id or values):
        return None
    word = (named.get("side") or "").lower()
    side = ("source" if word in _SOURCE_WORDS else "destination") if word else None
    return Said(id, side, _address(_FROM, line), _address(_TO, line), _VMX.search(line) is not None, values)


def _address(sign: re.Pattern[str], line: str) -> str | None:
    match = sign.search(line)
    return match[1] if match and match[1] not in ("0.0.0.0", "::") else None
