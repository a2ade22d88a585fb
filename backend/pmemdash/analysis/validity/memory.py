"""Rules on memory: that none was swapped, and that it was near the CPUs that used it."""

import re
from collections.abc import Iterator

from pmemdash.analysis.naming import listing
from pmemdash.analysis.reduce import source_of
from pmemdash.analysis.validity.counters import by_instance, of_measured_vms
from pmemdash.analysis.validity.subject import Subject
from pmemdash.analysis.validity.timing import gravity
from pmemdash.metrics.cpu_lists import expand_cpu_list
from pmemdash.metrics.records import Finding

_MAX_PAGES = 25  # a second; an idle daemon that wakes up swaps in fewer
_PAGE_BYTES = 4096
_LEAST_LOCAL = 80
_NODES = re.compile(r"(?:\d{1,3}(?:-\d{1,3})?(?:,|$))+", re.ASCII)
_PLACES = {"host": "The VM's host", "client": "The load client"}


def swapping(subject: Subject) -> Iterator[Finding]:
    pages: dict[tuple[str, str], float] = {}
    for row in (*subject.rows("swap_in"), *subject.rows("swap_out")):
        source = source_of(row)
        place = _PLACES.get(source.partition("-")[0]) or row.labels.get("target", "The target")
        pages[place, source] = pages.get((place, source), 0) + row.value
    of_esxi = (by_instance(subject, "Memory", f"Swap MBytes {way}/sec").get("", 0) for way in ("Read", "Write"))
    pages["The ESXi host", "esxtop"] = sum(of_esxi) / _PAGE_BYTES
    (place, source), most = max(pages.items(), key=lambda item: item[1])
    if most >= _MAX_PAGES and not subject.has_finding("since_boot"):
        yield Finding("swapping", gravity(subject), f"{place} swapped {most:,.0f} pages a second, as {source} saw it.")


def far_memory(subject: Subject) -> Iterator[Finding]:
    if evidence := next(_pinned_apart(subject), None) or next(_counted_far(subject), None):
        yield Finding("far_memory", "warning", evidence)
    elif subject.rows("iops", "fio") and not {"numa_cpu_nodes", "cpus_allowed"} & subject.labels.keys():
        several = any(len(_nodes(server.facts.get("numa_nodes"))) > 1 for server in subject.servers)
        if several and (pmem := _pmem_nodes(subject)):
            message = f"The PMEM is on NUMA {_named(pmem)} and fio was not pinned, so it may have run on another."
            yield Finding("far_memory", "info", message)


def _pinned_apart(subject: Subject) -> Iterator[str]:
    if not (cpus := _nodes(subject.labels.get("numa_cpu_nodes"))):
        return
    mode, _, bound = subject.labels.get("numa_mem_policy", "").partition(":")
    buffers = _nodes(bound) if mode in ("bind", "prefer") else set()
    for what, nodes in (("the PMEM is", _pmem_nodes(subject)), ("its buffers were", buffers)):
        if nodes and not nodes & cpus:
            yield f"fio ran on NUMA {_named(cpus)}, and {what} on {_named(nodes)}."


def _counted_far(subject: Subject) -> Iterator[str]:
    for vm, local in sorted(of_measured_vms(subject, "Group Memory", "Numa % Local"), key=lambda one: one[1]):
        if 0 < local < _LEAST_LOCAL:  # a group that is no VM shows 0
            yield f"Only {local:.0f}% of the memory of the VM {vm} was on its own NUMA node, as esxtop saw it."
    foreign, total = (
        sum(by_instance(subject, r"[^\\]*:Memory Node", f"{kind} Node Memory (KB)").values())
        for kind in ("Foreign", "Total")
    )
    if total and (local := 100 * (1 - foreign / total)) < _LEAST_LOCAL:
        yield f"Only {local:.0f}% of SQL Server's memory was on the NUMA node that used it, as perfmon saw it."


def _pmem_nodes(subject: Subject) -> set[int]:
    if subject.members:
        found = [volume.get("numa_node") for volume in subject.volumes if volume.get("medium") == "pmem"]
    elif subject.labels.get("storage", "").startswith("pmem"):  # any namespace that ndctl lists may be the one
        found = [value for key, value in subject.facts.items() if key.endswith(".numa_node")]
    else:
        found = []
    return {int(str(node)) for node in found if str(node).isdecimal()}  # -1 is unknown


def _nodes(text: str | None) -> set[int]:
    return expand_cpu_list(text) if text and _NODES.fullmatch(text) else set()


def _named(nodes: set[int]) -> str:
    return f"node{'s' * (len(nodes) > 1)} {listing(map(str, sorted(nodes)))}"
