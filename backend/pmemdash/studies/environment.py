"""A study's test bed, from what launches recorded and what uploaded files and labels say."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import InstrumentedAttribute, Session

from pmemdash.analysis.naming import count, show_quantity
from pmemdash.core.database import Json
from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.results.environment import of_file, of_target
from pmemdash.results.models import Artifact, Trial
from pmemdash.runs.models import Run, RunTarget
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import Seen, SeenMemory, StudyTestBed
from pmemdash.workloads.facts import TargetFacts, VolumeUse

Sighting = tuple[str, str | int | None]  # a field of StudyTestBed, and its value

_LABELS = ("machine", "platform", "storage", "workload", "version", "from_host", "to_host")
_FILE_FACTS = ("hostname", "kernel", "cpus", "fio_version")


def _of_target(environment: Json | None, volumes: Json) -> Iterator[Sighting]:
    facts = TargetFacts.model_validate(environment or {})
    yield "hostnames", facts.hostname
    yield "operating_systems", facts.os
    yield "kernels", facts.kernel
    yield "cpu_models", facts.cpu_model
    yield "cpu_counts", of_target(facts).get("cpus")
    yield "memory", facts.memory_bytes
    for tool, version in facts.tools.items():
        yield "tools", f"{tool} {version}"
    for volume in map(VolumeUse.model_validate, volumes.values()):
        yield "volumes", _describe_volume(volume)


def _of_host(environment: Json | None, facts: Json) -> Iterator[Sighting]:
    """What lay under a guest, or under a VM that was registered as a host."""
    under = HostEnvironment.model_validate(environment) if environment else None
    if under and (hardware := under.hardware):
        link = " on Linux " if hardware.product.startswith("QEMU") else ", build "
        yield "hypervisors", link.join(filter(None, (hardware.product, hardware.build)))
        yield "host_hardware", _shape(hardware.cpu_model, hardware.threads, "logical CPU", hardware.memory_bytes)
    elif facts.get("hypervisor"):
        yield "hypervisors", f"{facts.get('virtualization') or 'one of unknown make'}, as the target reports"
    if under and (vm := under.vm):
        yield "vm_shapes", _shape(None, vm.vcpus, "vCPU", vm.memory_bytes)


def _shape(model: str | None, cpus: int | None, noun: str, memory_bytes: int | None) -> str:
    memory = f"{show_quantity(memory_bytes, 'B')} of RAM" if memory_bytes else None
    return ", ".join(filter(None, (model, count(cpus, noun) if cpus else None, memory)))


def _describe_volume(volume: VolumeUse) -> str:
    if volume.facts is None:
        return volume.name
    place = " on ".join(filter(None, (volume.facts.filesystem, volume.facts.device)))
    details = ", ".join(filter(None, (place, "DAX" * volume.facts.dax, "emulated" * volume.facts.emulated)))
    return f"{volume.name} ({details})" if details else volume.name


def _of_file(facts: dict[str, str]) -> Iterator[Sighting]:
    yield "hostnames", facts.get("hostname")
    yield "kernels", facts.get("kernel")
    yield "cpu_counts", facts.get("cpus")
    if version := of_file(facts).get("fio_version"):
        yield "tools", f"fio {version}"


def _of_trial(labels: dict[str, str]) -> Iterator[Sighting]:
    yield "machines", labels.get("machine")
    yield "platforms", labels.get("platform")
    yield "storage", labels.get("storage")
    if "workload" in labels and "version" in labels:
        yield "tools", f"{labels['workload']} {labels['version']}"
    if "from_host" in labels and "to_host" in labels:
        yield "migrations", f"{labels['from_host']} to {labels['to_host']}"


def _only(column: InstrumentedAttribute[dict[str, str]], keys: Sequence[str]) -> ColumnElement[dict[str, str]]:
    pairs = [part for key in keys for part in (key, column[key])]
    return func.jsonb_strip_nulls(func.jsonb_build_object(*pairs), type_=JSONB).label("kept")


def _sightings(db: Session, counted: ColumnElement[bool]) -> Iterator[tuple[Sighting, Sequence[uuid.UUID]]]:
    """Rows that say the same are folded in the database, so that a large study sends few."""
    runs = func.array_agg(Run.id.distinct())
    setup = (RunTarget.environment, RunTarget.volumes, RunTarget.host_environment)
    for facts, volumes, under, ids in db.execute(select(*setup, runs).join(Run).where(counted).group_by(*setup)):
        yield from ((sighting, ids) for sighting in (*_of_target(facts, volumes), *_of_host(under, facts or {})))
    files = select(_only(Artifact.facts, _FILE_FACTS), runs).join(Run).where(Run.kind == "upload")
    trials = select(_only(Trial.labels, _LABELS), runs).join(Run)
    for query, read in ((files, _of_file), (trials, _of_trial)):
        for kept, ids in db.execute(query.where(counted).group_by("kept")):
            yield from ((sighting, ids) for sighting in read(kept))


def describe_test_bed(db: Session, study: Study) -> StudyTestBed:
    counted = and_(Run.study_id == study.id, Run.status == "succeeded")
    runs: defaultdict[Sighting, set[uuid.UUID]] = defaultdict(set)
    for sighting, ids in _sightings(db, counted):
        runs[sighting].update(ids)

    found: dict[str, list[Seen | SeenMemory]] = {field: [] for field in StudyTestBed.model_fields}
    for (field, value), seen in sorted(runs.items(), key=lambda item: (-len(item[1]), str(item[0][1]))):
        if isinstance(value, int):
            found[field].append(SeenMemory(memory_bytes=value, run_count=len(seen)))
        elif value:
            found[field].append(Seen(value=value, run_count=len(seen)))
    run_count = db.scalar(select(func.count()).select_from(Run).where(counted))
    return StudyTestBed.model_validate({**found, "run_count": run_count})
