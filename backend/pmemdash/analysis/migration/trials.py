"""A run's files to trials, with its migrations among them.

The first migration's figures join the trial of the benchmark that it ran under. Each further one is a trial of the
same case.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType

from pmemdash.analysis.migration.joining import Joined, extent, join
from pmemdash.analysis.migration.pauses import Guest, Pause, assumed_pause, measured_pause, step_file
from pmemdash.analysis.migration.placing import Choices, choose_load, place, why_apart, why_not_counted
from pmemdash.analysis.migration.reports import Stretch, Told, tell
from pmemdash.analysis.migration.tracks import Load, cpu_tracks, find_loads
from pmemdash.analysis.naming import count
from pmemdash.formats.alignment import RunFile
from pmemdash.formats.assembly import AssembledTrial, Assembly, assemble
from pmemdash.formats.clocks import is_epoch, to_datetime
from pmemdash.formats.fingerprints import fingerprint
from pmemdash.metrics.records import Finding, Measurement, Window

SOURCE = "migration"
_CASE = {"migration": "live"}
_NO_CHOICES = Choices()


@dataclass(eq=False)
class WholeRun:
    assembly: Assembly
    files: list[RunFile]  # as they were given, with the guest's pauses put back
    migrations: list[Told] = field(default_factory=list)


def assemble_run(
    files: Sequence[RunFile],
    windows: Mapping[str, Window] = MappingProxyType({}),
    default_window: Window | None = None,
    choices: Choices = _NO_CHOICES,
    guest: Guest | None = None,
) -> WholeRun:
    joined = join(_once(files))
    if not files or (not joined and choices == _NO_CHOICES):
        return WholeRun(assemble(files, windows, default_window), list(files))
    findings = place(joined, find_loads(_once(files)), choices)
    pauses: dict[Joined, Pause] = {}
    if guest:
        joined = [one for one in joined if one.migration.number]  # a VM's log also tells of its earlier moves
        pauses = {one: pause for one in joined if (pause := measured_pause(one, guest))}
        if pauses:
            offset_s = guest.offset_s(min(one.migration.number or 0 for one in pauses))
            files = [replace(file, clock_offset_s=offset_s) if file.target == guest.name else file for file in files]
    loads = find_loads(_once(files))
    if guest and pauses:
        files = [step_file(file, list(pauses.values())) if file.target == guest.name else file for file in files]

    others = [file for file in files if file.parsed.results or file.parsed.series or not file.parsed.migrations]
    run = WholeRun(assemble(others, windows, default_window), list(files))
    run.assembly.findings += findings
    _Teller(run, loads, choices, guest, pauses).tell_all(joined)
    return run


def _once(files: Sequence[RunFile]) -> list[RunFile]:
    return list({(file.sha256, file.target): file for file in files}.values())


class _Teller:
    def __init__(
        self, run: WholeRun, loads: list[Load], choices: Choices, guest: Guest | None, pauses: dict[Joined, Pause]
    ) -> None:
        self._run, self._loads, self._choices, self._guest, self._pauses = run, loads, choices, guest, pauses
        self._benchmarks = list(run.assembly.trials)
        self._taken: set[str] = set()

    def tell_all(self, joined: list[Joined]) -> None:
        under = {one: choose_load(one, self._loads) for one in joined}
        told: dict[Joined, Told] = {}
        for load in self._loads:
            told |= self._tell_under(load, [one for one in joined if under[one] is load])
        for one in joined:
            own, migration = under[one], one.migration
            is_stray = False
            if own is None:
                if self._loads and (extent(migration) or not self._guest):
                    one.findings.append(why_apart(migration, self._loads[0]))
                    is_comparable = migration.clock == self._loads[0].covered.clock != "elapsed"
                    is_stray = not self._guest and (is_comparable or len(joined) > 1)
                first, last = extent(migration) or (0.0, 0.0)
                cpu = cpu_tracks(self._run.files, migration.clock)
                told[one] = tell(one, cpu=[track for track in cpu if track.times[0] < last and track.times[-1] > first])
            report = told[one].report
            report.why_not = why_not_counted(migration, self._choices, is_stray=is_stray)
            if report.why_not is None and all(figure.value is None for figure in report.figures):
                report.why_not = "Its files give no figure."
            report.counts = report.why_not is None
            if report.counts:
                self._count(one, told[one], own)
            self._run.migrations.append(told[one])
        self._label([own for own in under.values() if own])

    def _label(self, loads: list[Load]) -> None:
        assembly, reports = self._run.assembly, [one.report for one in self._run.migrations]
        if not reports:
            return
        hosts = [host for load in loads if (host := self._host(load))]
        for trial in self._benchmarks if self._guest or not hosts else hosts:
            trial.case |= _CASE
        if not any(report.counts for report in reports):
            message = f"Its files tell of {count(len(reports), 'migration')}, and none counts. {reports[0].why_not}"
            if self._guest:
                message = f"The run has no figures of a migration. {reports[0].why_not}"
            assembly.findings.append(Finding("no_migration_counts", "warning", message))
            assembly.findings += [one for one in reports[0].findings if one.severity != "info"]

    def _tell_under(self, load: Load, joined: list[Joined]) -> dict[Joined, Told]:
        in_guest = self._was_in_guest(load)
        pauses = {one: self._pauses[one] for one in joined if one in self._pauses and in_guest}
        for one in () if self._guest else joined:
            why = f"{load.files[0].name} is taken to have been logged {'in' if in_guest else 'outside'} the guest"
            why += ", as entered." if self._choices.guest_clock is not None else ". If it was not, say so on the run."
            if not in_guest:
                one.findings.append(Finding("no_pause_added", "info", f"No pause was added. {why}"))
            elif pause := assumed_pause(one, why):
                pauses[one] = pause
        steps = list((self._pauses if self._guest and in_guest else pauses).values())
        paused, window = load.paused(steps), self._window(load)
        cpu = cpu_tracks(self._run.files, load.covered.clock, () if self._guest else steps) if joined else []
        for file in self._run.files if joined else ():
            if any(one.metric == "cpu_busy" and one.axis.clock != load.covered.clock for one in file.parsed.series):
                message = f"{file.name} is not on the throughput's clock, so its CPU is not drawn. Give the hint zone."
                for one in joined:
                    one.findings.append(Finding("cpu_not_drawn", "info", message))
        stretch = Stretch(paused, f"{load.source}'s {load.rate.name} series", window.start if window else None)
        told = {}
        for one, following in zip(joined, [*joined[1:], None], strict=False):
            migration = one.migration
            until = (extent(following.migration) or (math.inf,))[0] if following else math.inf
            if window and not self._guest and migration.end is not None and migration.end < window.end:
                until = min(until, window.end + sum(step.length_s for step in steps))
            steady_since = migration.steady_since or stretch.steady_since
            paused_s = pauses[one].length_s if one in pauses else 0.0
            own = replace(stretch, steady_since=steady_since, until=until, paused_s=paused_s)
            told[one] = tell(one, own, cpu)
            told[one].report.guest_clock = in_guest
            if migration.end is not None:
                stretch = replace(stretch, steady_since=told[one].recovered_at or migration.end)
                stretch = replace(stretch, shown_since=migration.end)
        return told

    def _was_in_guest(self, load: Load) -> bool:
        if self._guest:
            return load.files[0].target == self._guest.name
        return load.source == "fio" if self._choices.guest_clock is None else self._choices.guest_clock

    def _host(self, load: Load | None) -> AssembledTrial | None:
        """The trial that a load is of."""
        trials = self._benchmarks
        if load is None or len(trials) < 2:
            return trials[0] if len(trials) == 1 else None
        hashes, covered = {file.sha256 for file in load.files}, load.covered

        def fit(trial: AssembledTrial) -> tuple[bool, bool, float]:
            window, shared_s = trial.window, 0.0
            if window and window.clock == covered.clock:
                shared_s = min(window.end, covered.end) - max(window.start, covered.start)
            is_own = trial.key in {f"{sha256}:{load.place or 0}" for sha256 in hashes}
            return is_own, any(sha256 in hashes for sha256, _ in trial.measurements), shared_s

        return max(trials, key=fit)

    def _window(self, load: Load) -> Window | None:
        """The trial's measurement window on the load's clock."""
        window, covered = (host := self._host(load)) and host.window, load.covered
        if not window:
            return None
        if window.clock == "elapsed" and covered.clock != "elapsed":
            return Window(covered.start + window.start, covered.start + window.end, covered.clock)
        return window if window.clock == covered.clock else None

    def _count(self, joined: Joined, told: Told, load: Load | None) -> None:
        report, host = told.report, self._host(load)
        first = (joined.files or (load.files if load else self._run.files))[0].sha256
        hashes = {file.name: file.sha256 for file in self._run.files}
        measurements = [
            (
                hashes.get(one.artifact or "", first),
                Measurement(one.metric, one.value, {"source": SOURCE}, one.bound, one.approximate),
            )
            for one in report.figures
            if one.value is not None
        ]
        if host and host.key not in self._taken:
            trial = host
            self._taken.add(host.key)
        else:
            moment = report.start or report.first_seen
            dated = to_datetime(moment, report.clock) if moment and is_epoch(moment) else None
            case, details = (dict(host.case), dict(host.details)) if host else ({}, {})
            trial = AssembledTrial(f"{first}:migration/{report.id}", case, details, None, [], [], dated)
            trial.fingerprint = fingerprint({}, None, (one for _, one in measurements))
            trial.findings = [one for one in host.findings if one.severity == "error"] if host else []
            self._run.assembly.trials.append(trial)
        trial.case |= _CASE
        ends = {"from_host": report.source, "to_host": report.destination}
        trial.details = {label: value for label, value in (trial.details | ends).items() if value is not None}
        trial.measurements += measurements
        trial.findings += [replace(one, source=SOURCE) for one in report.findings if one.severity != "info"]
        report.trial = trial.key
