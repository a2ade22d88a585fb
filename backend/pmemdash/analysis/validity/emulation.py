"""Rules on hardware that is not what it is called. A launch finds emulation on its target; an upload has only clues."""

from collections.abc import Iterator

from pmemdash.analysis.validity.processors import highest
from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.labels import OF_A_SYSTEM
from pmemdash.metrics.records import Finding

_NOT_EMULATED = {"", "no", "none", "false", "0"}
_IN_RAM = ("/dev/shm/", "/run/shm/")
_FALSE_BUSES = ("e820", "nfit_test")  # the kernel's memmap= option, and ndctl's test module


def _declared(subject: Subject) -> set[str]:
    return {word.strip() for word in subject.labels.get("emulated", "").lower().split("+")} - _NOT_EMULATED


def emulated_cpu(subject: Subject) -> Iterator[Finding]:
    if "cpu" in _declared(subject) and not subject.has_finding("emulated_cpu"):
        yield Finding("emulated_cpu", "warning", f"It is labelled emulated={subject.labels['emulated']}.")


def emulated_pmem(subject: Subject) -> Iterator[Finding]:
    if not subject.has_finding("emulated_pmem") and (clue := next(_clues(subject), None)):
        yield Finding("emulated_pmem", "warning", clue)


def _clues(subject: Subject) -> Iterator[str]:
    labels, declared = subject.labels, _declared(subject)
    on_pmem = labels.get("storage", "").startswith("pmem") or labels.get("engine") in ("libpmem", "pmemblk")
    if "pmem" in declared or (on_pmem and declared - {"cpu"}):
        yield f"It is labelled emulated={labels['emulated']}."
    if not on_pmem:
        return
    for option in ("directory", "filename"):
        if f"{(path := labels.get(option) or subject.facts.get(option))}/".startswith(_IN_RAM):
            yield f"It counts as PMEM, and fio's {option} is {path}, which is in RAM."
    buses = subject.facts.get("providers", "")
    if buses and all(bus.startswith(_FALSE_BUSES) for bus in buses.split(", ")):
        yield f"ndctl lists its PMEM under {buses}, which is ordinary memory set aside."


def native_is_virtual(subject: Subject) -> Iterator[Finding]:
    if subject.labels.get("platform") != "native":
        return
    said = "It is labelled platform=native, and"
    if guest := next((server for server in subject.servers if server.facts.get("hypervisor")), None):
        which = f" ({name})" if (name := guest.facts.get("virtualization")) else ""
        yield Finding("native_is_virtual", "info", f"{said} {guest.name} runs under a hypervisor{which}.")
    elif (stolen := highest(subject, "cpu_steal", OF_A_SYSTEM)) and stolen.value > 0:
        yield Finding("native_is_virtual", "info", f"{said} it shows CPU steal, which only a virtual machine has.")
