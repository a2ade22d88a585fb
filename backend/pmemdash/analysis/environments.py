"""What a trial ran on, as flat text by key, and how two such environments differ. A missing key is unknown."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass

from pmemdash.analysis.documents import EnvironmentDiff, EnvironmentDifference
from pmemdash.analysis.naming import sorted_values
from pmemdash.metrics.labels import Labels

Environment = Mapping[str, str]

# In the order in which they are shown. Tools' versions, TOOL_version, follow.
_TITLES = {
    "machine": "machine",
    "cpu_model": "CPU model",
    "cpus": "CPUs",
    "memory": "memory",
    "bios_version": "BIOS version",
    "bios_profile": "BIOS profile",
    "governor": "CPU governor",
    "virtualization": "virtualization",
    "hypervisor_build": "hypervisor build",
    "host_power_policy": "host's power policy",
    "host_mitigations": "host's mitigations",
    "host_huge_pages": "host's huge pages",
    "os": "operating system",
    "kernel": "kernel",
    "mitigations": "mitigations",
    "vulnerabilities": "open CPU vulnerabilities",
    "huge_pages": "huge pages",
    "transparent_huge_pages": "transparent huge pages",
    "filesystem": "file system",
    "mount_options": "mount options",
    "runtime": "runtime",
    "ramp_time": "ramp time",
}
_PLACES = {key: place for place, key in enumerate(_TITLES)}
_VERSION = "_version"
_KEYS_OF_LABELS = {"build": "hypervisor_build", "vcpus": "cpus", "hugepages": "huge_pages", "bios": "bios_version"}

HARDWARE = frozenset({"machine", "cpu_model", "cpus", "memory", "bios_version", "vulnerabilities"})
_OF_A_HOST = {"virtualization", "hypervisor_build", "host_power_policy", "host_mitigations", "host_huge_pages"}
_OF_A_VOLUME = {"filesystem", "mount_options"}
# What differs by nature when a label does.
_FOLLOWING: dict[str, Collection[str]] = {
    # A guest has less memory than its host, and sees its CPU only as the hypervisor presents it.
    "platform": {*_OF_A_HOST, "memory", "cpu_model", "vulnerabilities"},
    "machine": HARDWARE,
    "host": HARDWARE,
    "storage": _OF_A_VOLUME,
    "config": _OF_A_VOLUME,
    "dax": {"mount_options"},
    "filesystem": _OF_A_VOLUME,
    "os": {"kernel", "vulnerabilities", "transparent_huge_pages", *_OF_A_VOLUME},
    "kernel": {"vulnerabilities"},
    "mitigations": {"vulnerabilities", "host_mitigations"},
    "huge_pages": {"transparent_huge_pages", "host_huge_pages"},
    "bios_profile": {"governor", "host_power_policy", "cpus", "memory"},
    "vm_count": {"cpus", "memory"},
    "workload": {"runtime", "ramp_time"},
}


def in_force(recorded: Environment, labels: Labels) -> dict[str, str]:
    """What was recorded, with what the labels say over it. Labels can be edited, so this is never stored."""
    said = {
        key: value
        for label, value in labels.items()
        if (key := _KEYS_OF_LABELS.get(label, label)) in _TITLES or key.endswith(_VERSION)
    }
    if "version" in labels:
        said.setdefault(labels.get("workload", "tool") + _VERSION, labels["version"])
    return {**recorded, **said}


@dataclass(frozen=True)
class _Expected:
    keys: frozenset[str]
    versions: bool

    def __contains__(self, key: object) -> bool:
        return key in self.keys or (self.versions and key not in _TITLES and str(key).endswith(_VERSION))


def expected_with(*labels: str) -> Container[str]:
    """The keys that differ by nature between trials that differ in these labels."""
    own = {_KEYS_OF_LABELS.get(label, label) for label in labels}
    return _Expected(frozenset(own.union(*(_FOLLOWING.get(key, ()) for key in own))), "version" in labels)


def title_of(key: str) -> str:
    return _TITLES.get(key) or (f"{key.removesuffix(_VERSION)} version" if key.endswith(_VERSION) else key)


def _in_order(keys: Iterable[str]) -> list[str]:
    return sorted(keys, key=lambda key: (_PLACES.get(key, len(_PLACES)), key))


def values_by_key(environments: Iterable[Environment]) -> dict[str, list[str]]:
    """Every value that each key has among several trials."""
    seen: dict[str, set[str]] = {}
    for environment in {id(one): one for one in environments}.values():  # most trials share one object
        for key, value in environment.items():
            seen.setdefault(key, set()).add(value)
    return {key: sorted_values(key, seen[key]) if len(seen[key]) > 1 else [*seen[key]] for key in _in_order(seen)}


def merged(environments: Iterable[Environment]) -> dict[str, str]:
    """Several trials' environments as one. A key with several values has them all."""
    return {key: " / ".join(values) for key, values in values_by_key(environments).items()}


def diff(one: Environment, other: Environment, expected: Container[str] = ()) -> EnvironmentDiff:
    known = _in_order(one.keys() & other.keys())
    unequal = [
        EnvironmentDifference(key, title_of(key), one[key], other[key]) for key in known if one[key] != other[key]
    ]
    return EnvironmentDiff(
        differences=[entry for entry in unequal if entry.key not in expected],
        expected=[entry for entry in unequal if entry.key in expected],
        equal_count=len(known) - len(unequal),
        unknown_count=sum(key not in expected for key in one.keys() ^ other.keys()),
    )
