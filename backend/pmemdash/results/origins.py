"""Whose figures a run's files hold, on which clock, and what each of its devices was for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from statistics import fmean

from pmemdash.core.database import Json
from pmemdash.formats.assembly import AssembledTrial, RunFile
from pmemdash.formats.base import Parsed
from pmemdash.formats.twins import WRITTEN_BY_PEOPLE
from pmemdash.metrics.records import Finding
from pmemdash.results.models import Artifact
from pmemdash.runs.models import Run
from pmemdash.workloads.facts import IN_MEMORY


def run_file(run: Run, artifact: Artifact, parsed: Parsed) -> RunFile:
    file = RunFile(artifact.sha256, artifact.name, parsed, artifact.target, _clock_offset(run, artifact.target))
    if run.kind == "upload":
        return _uploaded(file, artifact.hints.get("together"))
    servers = [member.name for member in run.targets if member.part == "server"]
    serves = next((member.serves for member in run.targets if member.name == artifact.target), None)
    if serves:
        # What a client measured is its server's. A lone server is not named: a migration stops only that one's clock.
        top, slash, rest = file.folder.partition("/")
        home = serves + slash + rest if top == artifact.target else None
        file = replace(file, target=serves if len(servers) > 1 else None, home=home)
    return replace(file, together=len(servers) > 1 and file.target in servers)


def _uploaded(file: RunFile, together: str | None) -> RunFile:
    path = PurePosixPath(file.name)
    name = path.parent.name if together == "folder" else path.name if together and file.parsed.results else None
    return replace(file, target=name, together=True) if name else file


def _clock_offset(run: Run, name: str | None) -> float:
    measured = {member.name: member.clock_offsets for member in run.targets}
    for member in run.targets:
        for host, recording in (member.on_host or {}).get("recordings", {}).items():
            measured[host] = recording["clock_offsets"]
    return fmean(entry["offset_s"] for entry in readings) if (readings := measured.get(name or "")) else 0.0


def volume_roles(run: Run) -> list[Json]:
    """A launched run knows which device holds what. One that holds several roles has them all: data+log."""
    held: dict[tuple[str, str], list[str]] = {}
    for member in (member for member in run.targets if member.part == "server"):
        for role, volume in sorted(member.volumes.items(), key=lambda item: (item[0] != "data", item[0])):
            if device := (volume["facts"] or {}).get("device"):
                held.setdefault((member.name, device), []).append(role)
    return [{"device": device, "role": "+".join(roles), "target": name} for (name, device), roles in held.items()]


def is_in_memory(run: Run) -> bool:
    """Whether all that its servers worked on lay in memory, so that no device's I/O was theirs."""
    volumes = [volume for member in run.targets if member.part == "server" for volume in member.volumes.values()]
    return bool(volumes) and all((volume["facts"] or {}).get("filesystem") in IN_MEMORY for volume in volumes)


def unsummed(run: Run, trial: AssembledTrial, files: Sequence[RunFile]) -> Iterator[Finding]:
    """An upload that is labelled as several VMs, of which this trial has one. A table's figure may be their sum."""
    count = run.user_labels.get("vm_count", "1")
    if run.kind != "upload" or count == "1":
        return
    own = (file.parsed for file in files if trial.key.startswith(file.sha256))
    targets = {item.labels.get("target") for _, item in trial.measurements}
    if len(targets) < 2 and any(parsed.results and parsed.format not in WRITTEN_BY_PEOPLE for parsed in own):
        message = (
            f"It is labelled vm_count={count} and holds the figures of one VM, so VMs are averaged, not added. To add "
            "them, upload their files as one run, with the hint together=file or together=folder."
        )
        yield Finding("vms_not_summed", "warning", message)
