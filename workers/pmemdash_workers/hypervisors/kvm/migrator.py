"""Live migration between two libvirt hosts. The source host does the work, detached from any worker."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from pmemdash.formats.migrations.libvirt import JobInfo, read_job_info
from pmemdash.metrics.migrations import Outcome, Sourced
from pmemdash.metrics.records import Finding
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm import files
from pmemdash_workers.hypervisors.kvm.copies import Copy, Side
from pmemdash_workers.hypervisors.kvm.domains import all_domains, find_domain
from pmemdash_workers.hypervisors.kvm.host import read_host
from pmemdash_workers.hypervisors.kvm.media import take_survey
from pmemdash_workers.hypervisors.kvm.migration_job import ABORTED, MigrationJob, Sighting
from pmemdash_workers.hypervisors.kvm.migration_plan import Plan, plan_migration
from pmemdash_workers.hypervisors.kvm.pools import choose_pool, read_pools
from pmemdash_workers.hypervisors.kvm.shell import HostShell, virsh
from pmemdash_workers.hypervisors.kvm.volumes import Volumes
from pmemdash_workers.hypervisors.migrator import Move, Progress, Report
from pmemdash_workers.linux.probe import probe_target, read_clock
from pmemdash_workers.systems import TargetProbe
from pmemdash_workers.transports.base import Transport

_HARMLESS_SKEW_S = 0.01


class _End:
    def __init__(self, transport: Transport) -> None:
        self.shell = HostShell(transport)

    @cached_property
    def probe(self) -> TargetProbe:
        return probe_target(self.shell.transport, ())

    @cached_property
    def clock(self) -> tuple[float, float]:
        """Its offset from this machine's, and the most that this can be off by."""
        return read_clock(self.shell.transport)

    def side(self) -> Side:
        return Side(self.shell, read_host(self.shell, self.probe))

    def runs(self, vm_id: str) -> bool:
        domain = find_domain(self.shell, vm_id)
        return domain is not None and domain.power == "on"

    def delete_unused(self, paths: Sequence[str]) -> None:
        if paths:
            listed = files.list_files(self.shell, read_pools(self.shell, take_survey(self.shell)))
            chosen = [file for file in listed if file.path in paths]
            for file in files.unused(self.shell, chosen, all_domains(self.shell)):
                files.delete(self.shell, file)


class KvmMigrator:
    """Keep one for as long as a migration lasts: its first look probes the host, and later ones read only the news."""

    def __init__(self, source: Transport, destination: Transport, instance_id: str) -> None:
        self._source, self._destination = _End(source), _End(destination)
        self._instance_id = instance_id
        self._jobs: dict[str, MigrationJob] = {}

    def check(self, move: Move) -> list[Finding]:
        return self._plan(move)[1]

    def start(self, move: Move) -> None:
        job = self._job(move)
        if job.state() != "absent":
            return
        plan = job.read_plan() or job.keep_plan(self._plan(move)[0])
        self._make(plan.copies)
        job.start(plan)

    def look(self, move: Move) -> Progress:
        seen = self._job(move).look()
        outcome = self._outcome(move, seen)
        offset_s, error_s = self._source.clock
        shift_s = offset_s if abs(offset_s) > error_s else 0.0
        # A poll is stamped a little after libvirt answered, never before.
        starts = [at - elapsed for at, job in seen.polls if (elapsed := job.seconds("time_elapsed")) is not None]
        start = min(starts, default=seen.stamps.get("began"))
        end = None if outcome == "running" else seen.stamps.get("ended")
        if outcome == "completed" and starts and (duration := self._figures(move, seen).get("migration_duration")):
            end = min(starts) + duration.value
        return Progress(
            outcome,
            [job.poll(at - shift_s) for at, job in seen.polls if end is None or at <= end],
            None if start is None else start - shift_s,
            None if end is None else end - shift_s,
            _failure(move, seen) if outcome in ("failed", "aborted") else None,
        )

    def abort(self, move: Move) -> bool:
        if (job := self._job(move)).state() in ("absent", "running"):
            job.ask_to_abort()
        return True

    def report(self, move: Move) -> Report:
        job = self._job(move)
        seen, plan = job.look(), job.read_plan()
        texts = {"domjobinfo-polls.txt": job.polls_text, "virsh-migrate.err": seen.errors}
        if plan is None or self._outcome(move, seen) != "completed":
            return Report({}, files=_as_files(texts))
        texts["domjobinfo-completed.txt"] = text = self._record(move, seen)
        record = _completed(text)
        return Report(
            self._figures(move, seen) | _moved(plan),
            record.seconds("setup_time") if record else None,
            files=_as_files(texts),
            findings=list(self._doubts(record)),
        )

    def tidy(self, move: Move) -> None:
        job = self._job(move)
        if (state := job.state()) == "running":
            raise HostError("migration_running", "The migration is still under way.", "Abort it, or let it end.")
        if state == "absent":
            job.forbid()
        if plan := job.read_plan():
            if self._outcome(move, job.look()) == "completed":
                self._source.delete_unused([copy.original for copy in plan.copies if copy.original_is_ours])
            elif find_domain(self._source.shell, move.vm_id):  # or else the copies may be all that is left of it
                self._destination.delete_unused([copy.path for copy in plan.copies])
        job.remove()

    def _job(self, move: Move) -> MigrationJob:
        if move.token not in self._jobs:
            self._jobs[move.token] = MigrationJob(self._source.shell, self._source.probe.default_work_dir, move)
        return self._jobs[move.token]

    def _plan(self, move: Move) -> tuple[Plan, list[Finding]]:
        return plan_migration(move, self._source.side(), self._destination.side(), self._instance_id)

    def _make(self, copies: Sequence[Copy]) -> None:
        shell = self._destination.shell
        pools = read_pools(shell, take_survey(shell)) if copies else []
        volumes = Volumes(shell, self._destination.probe.default_work_dir)
        for copy in copies:
            file = files.PoolFile(choose_pool(pools, copy.pool), PurePosixPath(copy.path).name)
            volumes.make_blank(file, copy.size_bytes)

    def _outcome(self, move: Move, seen: Sighting) -> Outcome:
        known: dict[str, Outcome] = {"absent": "unknown", "running": "running", "0": "completed"}
        if seen.state in known:
            return known[seen.state]
        # virsh can also fail after the VM has moved.
        if seen.polls and not self._source.runs(move.vm_id) and self._destination.runs(move.vm_id):
            return "completed"
        return "aborted" if seen.state == ABORTED else "failed"

    def _record(self, move: Move, seen: Sighting) -> str:
        """It cannot be an earlier migration's: the destination did not know the VM, and forgets a record with it."""
        if _completed(seen.record):
            return seen.record
        question = virsh("domjobinfo", move.vm_id, "--completed", "--keep-completed", "--rawstats")
        return self._destination.shell.ask(question).output

    def _figures(self, move: Move, seen: Sighting) -> dict[str, Sourced]:
        record = _completed(self._record(move, seen))
        figures = record.figures() if record else {}
        if skew_s := self._skew_s():
            for metric in figures.keys() & {"migration_duration", "migration_downtime"}:
                figure = figures.pop(metric)
                if figure.value > skew_s and figure.value > 0:
                    origin = f"{figure.origin}, corrected for the hosts' clocks"
                    figures[metric] = Sourced(figure.value - skew_s, origin, approximate=True)
        return figures

    def _skew_s(self) -> float:
        """libvirt reads the start of each span on the source's clock, and its end on the destination's."""
        (here_s, here_error_s), (there_s, there_error_s) = self._source.clock, self._destination.clock
        return there_s - here_s if abs(there_s - here_s) > here_error_s + there_error_s + _HARMLESS_SKEW_S else 0.0

    def _doubts(self, record: JobInfo | None) -> Iterator[Finding]:
        if record is None:
            message = "The destination kept no record of the migration, so its duration and downtime are unknown."
            yield Finding("migration_no_record", "warning", message)
        elif skew_s := self._skew_s():
            message = (
                f"The two hosts' clocks differ by {abs(skew_s):.2f} s, which libvirt counts into duration and "
                "downtime. Both are approximate. Keep the clocks in step with NTP."
            )
            yield Finding("migration_clocks_differ", "warning", message)


def _completed(text: str) -> JobInfo | None:
    return next((job for job in read_job_info(text) if job.is_migration and job.outcome == "completed"), None)


def _moved(plan: Plan) -> dict[str, Sourced]:
    nvdimms = sum(copy.size_bytes for copy in plan.copies if copy.kind == "nvdimm")
    disks = sum(copy.size_bytes for copy in plan.copies if copy.kind != "nvdimm")
    return {
        "ram_moved": Sourced(plan.ram_bytes, "the VM's RAM in its definition"),
        "pmem_moved": Sourced(nvdimms, "the VM's NVDIMMs in its definition"),
        "disk_moved": Sourced(disks, "the size of the disks that were copied"),
    }


def _failure(move: Move, seen: Sighting) -> str:
    words = "; ".join(line.removeprefix("error: ") for line in seen.errors.splitlines() if line.strip())
    if seen.state == ABORTED:
        cause = f"It passed its deadline of {move.deadline_s} s" if seen.overdue else "It was cancelled"
        return f"{cause}: {words}" if words else f"{cause}."
    return words or f"virsh did not finish ({seen.state})."


def _as_files(texts: dict[str, str]) -> dict[str, bytes]:
    return {name: text.encode() for name, text in texts.items() if text.strip()}
