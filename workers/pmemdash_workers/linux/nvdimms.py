"""A guest's NVDIMMs. Each is one region, which has namespaces whether or not it has a label area."""

from dataclasses import dataclass

from pmemdash_workers.linux.survey import ND, Device, Survey

_MODES = {"memory": "fsdax", "dax": "devdax", "safe": "sector"}  # the kernel's words, and ndctl's
_OVERHEAD_BYTES = 2**25  # what a label area and alignment can take from a region


@dataclass(frozen=True)
class Namespace:
    id: str
    name: str  # empty without a label area
    mode: str
    device: Device | None  # None while it is disabled


@dataclass(frozen=True)
class Nvdimm:
    region: str
    handle: int | None
    size_bytes: int
    enabled: bool
    namespaces: list[Namespace]

    def is_of_size(self, size_bytes: int) -> bool:
        return abs(size_bytes - self.size_bytes) <= _OVERHEAD_BYTES


def _namespaces(survey: Survey, region: str) -> list[Namespace]:
    devices = {one.claim: one for one in survey.devices.values() if one.region == region and one.disk == one}
    return [
        Namespace(
            namespace,
            survey.read(f"{ND}/{namespace}/alt_name"),
            _MODES.get(mode := survey.read(f"{ND}/{namespace}/mode"), mode),
            devices.get(survey.read(f"{ND}/{namespace}/holder") or namespace),
        )
        for namespace, size in survey.matching(rf"{ND}/(namespace{region.removeprefix('region')}\.\d+)/size").items()
        if int(size)  # the kernel keeps an empty one as the seed of the next
    ]


def nvdimms_of(survey: Survey) -> list[Nvdimm]:
    found = []
    for region, size in survey.matching(rf"{ND}/(region\d+)/size").items():
        dimm = survey.read(f"{ND}/{region}/mapping0").partition(",")[0]
        if dimm and not survey.read(f"{ND}/{region}/mapping1"):  # memmap= has no DIMM, and an interleave set several
            handle = survey.read(f"{ND}/{dimm}/nfit/handle")
            enabled = "DRIVER=" in survey.read(f"{ND}/{region}/uevent")
            found.append(
                Nvdimm(region, int(handle, 16) if handle else None, int(size), enabled, _namespaces(survey, region))
            )
    return found
