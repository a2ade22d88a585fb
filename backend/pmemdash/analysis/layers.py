"""Picks the rows of one tool in one trial so that no I/O is counted twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.devices import disk_of
from pmemdash.metrics.records import Layer, Measurement

_FALLBACKS: tuple[Layer, ...] = ("whole", "total", "slice", "stacked")
_NEARLY_ALL = 0.99


def count_once(rows: Sequence[Measurement], *, per_cpu: bool = False) -> tuple[list[Measurement], list[str]]:
    """The rows to count, and a note on each overlap that the files cannot settle."""
    if any("role" in row.labels for row in rows):
        pick = _with_roles
    elif all(row.layer == "whole" for row in rows):
        return list(rows), []
    else:
        pick = _cpu_slices if per_cpu else _without_roles

    # Device names mean something only within their target. A total over all targets has none of its own.
    by_target: dict[str | None, list[Measurement]] = {}
    for row in rows:
        by_target.setdefault(row.labels.get("target"), []).append(row)
    overall = by_target.get(None, [])
    has_overall_total = len(by_target) > 1 and bool(overall) and all(row.layer == "total" for row in overall)
    if has_overall_total:
        del by_target[None]

    doubts: list[str] = []
    kept = [row for own in by_target.values() for row in pick(own, doubts)]
    return (pick(overall, doubts) if has_overall_total and not kept else kept), doubts


def _device(row: Measurement) -> str:
    return row.labels.get("device", "")


def _active(rows: Iterable[Measurement]) -> list[str]:
    return sorted({_device(row) for row in rows if row.value})


def _cpu_slices(rows: list[Measurement], doubts: list[str]) -> list[Measurement]:
    return [row for row in rows if row.layer == "slice" and "cpu" in row.labels] or _without_roles(rows, doubts)


def _without_roles(rows: list[Measurement], doubts: list[str]) -> list[Measurement]:
    for layer in _FALLBACKS:
        if kept := [row for row in rows if row.layer == layer]:
            _doubt_nesting(kept, doubts)
            return kept
    return []


def _doubt_nesting(rows: list[Measurement], doubts: list[str]) -> None:
    totals = _active(row for row in rows if row.layer == "total")
    stacked = _active(row for row in rows if row.layer == "stacked")
    # Two logical volumes usually lie side by side, while a logical volume and an array usually do not.
    mixed_stack = len({name.startswith("md") for name in stacked}) > 1
    if len(totals) > 1 or mixed_stack:
        doubts.append(f"{', '.join(stacked if mixed_stack else totals)} are all counted, and may repeat each other")


def _with_roles(rows: list[Measurement], doubts: list[str]) -> list[Measurement]:
    if all(row.layer == "whole" for row in rows):
        return [row for row in rows if "role" in row.labels]
    disks = _disks_of_pieces(rows)
    stacked = {_device(row) for row in rows if row.layer == "stacked"}
    rows = _settle_pieces(rows, disks, doubts)
    tagged = [row for row in rows if "role" in row.labels]
    lower: list[Measurement] = []
    upper: list[Measurement] = []  # stacked devices, their pieces, and pieces of an unknown disk
    for row in tagged:
        disk = disks.get(_device(row))
        if row.layer != "total":
            (lower if row.layer == "whole" or (disk and disk not in stacked) else upper).append(row)

    if lower and upper:
        every_disk_has_a_role = not _active(row for row in rows if row.layer == "whole" and "role" not in row.labels)
        kept = _settle_stack(lower, upper, every_disk_has_a_role, doubts)
    else:
        kept = lower or upper or tagged
    _doubt_nesting(kept, doubts)
    for role in sorted({row.labels["role"] for row in tagged if row.value} - {row.labels["role"] for row in kept}):
        doubts.append(f"the role {role} is not counted, since its devices include the I/O of other roles")
    return kept


def _disks_of_pieces(rows: list[Measurement]) -> dict[str, str]:
    """The disk of each partition or NVMe path, and of each Windows volume that just one disk names (`1 D: E:`)."""
    wholes = {_device(row) for row in rows if row.layer == "whole"}
    disks = {}
    for name, layer in {(_device(row), row.layer) for row in rows}:
        if layer == "slice" and (disk := disk_of(name)):
            disks[name] = disk
        elif layer == "stacked" and name.endswith(":"):
            holders = [disk for disk in wholes if name in disk.split()]
            if len(holders) == 1:
                disks[name] = holders[0]
    return disks


def _settle_pieces(rows: list[Measurement], disks: dict[str, str], doubts: list[str]) -> list[Measurement]:
    """A disk with a role stands for its pieces, unless one of them has another role. Then they stand for it."""
    roles = {_device(row): row.labels["role"] for row in rows if "role" in row.labels}
    divided = {disk for piece, disk in disks.items() if disk in roles and roles.get(piece, roles[disk]) != roles[disk]}
    for whole in sorted(divided):
        in_pieces = _work(row for row in rows if disks.get(_device(row)) == whole)
        if in_pieces < _NEARLY_ALL * _work(row for row in rows if _device(row) == whole):
            doubts.append(f"the partitions of {whole} are counted in its place, and lack some of its I/O")
    settled = []
    for row in rows:
        disk = disks.get(_device(row))
        if disk in divided:
            settled.append(replace(row, labels={"role": roles[disk]} | row.labels))
        elif disk not in roles and _device(row) not in divided:
            settled.append(row)
    return settled


def _work(rows: Iterable[Measurement]) -> float:
    return sum(row.value if describe(row.metric).combine == "sum" else row.weight or 0 for row in rows)


def _settle_stack(
    lower: list[Measurement], upper: list[Measurement], every_disk_has_a_role: bool, doubts: list[str]
) -> list[Measurement]:
    """Both disks and devices built on disks have roles, and the files do not say which lies on which."""
    lower_roles = {row.labels["role"] for row in lower}
    own = [row for row in upper if row.labels["role"] not in lower_roles]
    repeats = _active(row for row in upper if row.labels["role"] in lower_roles)
    if _active(own) and every_disk_has_a_role and lower_roles <= {row.labels["role"] for row in upper}:
        doubts.append(f"{', '.join(_active(upper))} are counted in place of the disks, which may do other I/O too")
        return upper
    if _active(own):
        doubts.append(f"{', '.join(_active(own))} may lie on {', '.join(_active(lower))}, and both are counted")
    if repeats and not every_disk_has_a_role:
        doubts.append(f"{', '.join(repeats)} is taken to lie on a disk of the same role, and is not counted")
    return lower + own
