"""The collectors on a guest's host. A run is worth having without them, so their trouble is only a finding."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from pmemdash.core.database import Json, transaction
from pmemdash.hosts.models import Host
from pmemdash.metrics.records import Finding
from pmemdash.runs.models import RunTarget
from pmemdash_workers.access import hypervisor_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import Recorder
from pmemdash_workers.runs.clocks import measure_offset
from pmemdash_workers.runs.context import RunContext, live_target
from pmemdash_workers.runs.keeping import Fetched, is_kept, keep
from pmemdash_workers.runs.migrating.route import route_of, traveller

_GRACE_S = 120


def _recordings(member: RunTarget) -> dict[str, Json]:
    """By the name of the host."""
    return dict((member.on_host or {}).get("recordings", {}))


def _note(context: RunContext, member: RunTarget, host: str, **changes: object) -> None:
    recordings = _recordings(member)
    context.note_on_host(member, recordings=recordings | {host: recordings.get(host, {}) | changes})


def _unfinished(context: RunContext) -> Iterator[tuple[RunTarget, str, Json, Recorder]]:
    for member in context.members:
        for name, noted in _recordings(member).items():
            with transaction() as db:
                host = None if noted["removed"] else db.get(Host, uuid.UUID(noted["host_id"]))
                recorder = host and hypervisor_for(db, host).recorder(context.run.id, noted["vm_id"])
            if recorder:
                yield member, name, noted, recorder


@contextmanager
def _tolerating(context: RunContext, host: str, trouble: str = "gave nothing") -> Iterator[None]:
    try:
        yield
    except HostError as error:
        message = f"The collectors on the host {host} {trouble}. {error.message} {error.output or ''}".strip()
        context.add_finding(Finding("host_collectors_failed", "info", message))


def start(context: RunContext) -> None:
    """One set for each host, however many of its guests take part, and one where a guest migrates to."""
    for member in context.members:
        if member.on_host is None or member.part != "server":
            continue
        with transaction() as db:
            target = live_target(db, member)
        hosts = {target.host.name: target.host_id}
        if (route := route_of(context)) and member is traveller(context):
            hosts[route.away.name] = route.away.host_id
        for name, host_id in hosts.items():
            if not any(name in _recordings(other) for other in context.members):
                noted: Json = {"host_id": str(host_id), "vm_id": target.vm_id, "clock_offsets": [], "removed": False}
                _note(context, member, name, since=time.time(), **noted)
    deadline_s = context.recipe.longest_s + _GRACE_S
    for member, host, _, recorder in _unfinished(context):
        with _tolerating(context, host):
            if names := recorder.start(deadline_s):
                context.note(f"Recording on the host {host}: {', '.join(names)}.")
            _note(context, member, host, clock_offsets=[measure_offset(recorder.read_clock)])


def collect(context: RunContext) -> None:
    for member, host, noted, recorder in _unfinished(context):
        if is_kept(context, host, f"{host}/"):
            continue
        with _tolerating(context, host):
            recorder.stop()
            _note(context, member, host, clock_offsets=[*noted["clock_offsets"], measure_offset(recorder.read_clock)])
            with recorder.collect(datetime.fromtimestamp(noted["since"], UTC), datetime.now(UTC)) as recordings:
                fetched = [
                    Fetched(f"{host}/{one.name}", one.file, one.is_result, {**one.hints, "recorded_on": "host"})
                    for one in recordings
                ]
                keep(context, host, fetched)


def remove(context: RunContext) -> None:
    """They end by themselves, so a host that refuses is not held for them."""
    for member, host, _, recorder in _unfinished(context):
        with _tolerating(context, host, "could not be cleaned up"):
            recorder.stop()
            recorder.remove()
        _note(context, member, host, removed=True)
