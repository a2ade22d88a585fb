"""Turn the parsed files of one run into trials, each with its labels, figures and findings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from types import MappingProxyType

from pmemdash.formats.alignment import RunFile
from pmemdash.formats.averaging import average
from pmemdash.formats.clocks import to_datetime
from pmemdash.formats.drafts import Draft, draft_trials, is_log, source_of
from pmemdash.formats.fingerprints import fingerprint, opening_fingerprint
from pmemdash.formats.together import sum_findings
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding, Measurement, Window

__all__ = ["AssembledTrial", "Assembly", "RunFile", "assemble", "target_label"]


@dataclass(slots=True)
class AssembledTrial:
    key: str  # f"{sha256}:{place}"
    case: Labels
    details: Labels
    window: Window | None  # on our clock
    measurements: list[tuple[str, Measurement]]  # each with the hash of the file that it came from
    findings: list[Finding]
    measured_at: datetime | None
    fingerprint: str | None = None  # the same for the same result in another file
    sample_count: int = 0  # of a trial with no benchmark; among copies, the longest counts
    files: list[RunFile] = field(default_factory=list)  # its reports, recordings and the benchmark's own logs


@dataclass(slots=True)
class Assembly:
    trials: list[AssembledTrial]
    findings: list[Finding]  # about the run; those about one trial are on the trial


def assemble(
    files: Sequence[RunFile],
    windows: Mapping[str, Window] = MappingProxyType({}),
    default_window: Window | None = None,
) -> Assembly:
    """The trials of a run. `windows`, by trial key, and then `default_window` win over what the files say."""
    unique = {(file.sha256, file.target): file for file in files}
    run = sorted(unique.values(), key=lambda file: (file.target or "", file.name, file.sha256))
    drafts, findings = draft_trials(run, windows)
    trials: dict[str, AssembledTrial] = {}
    for draft in drafts:
        while draft.key in trials:  # two targets wrote the very same bytes
            draft.key += "+"
        trials[draft.key] = _finish(draft, windows.get(draft.key, default_window), run)
    return Assembly(list(trials.values()), findings)


def target_label(file: RunFile, run: Sequence[RunFile]) -> Labels:
    """Where a file was recorded, if the run's other files need telling from it."""
    if file.target is None:
        return {}
    several = any(other.target not in (None, file.target) and not other.parsed.on_host for other in run)
    return {"target": file.target} if several else {}


def _finish(draft: Draft, entered: Window | None, run: Sequence[RunFile]) -> AssembledTrial:
    window = entered or draft.window
    trial = AssembledTrial(draft.key, {}, {}, window, [], [], _measured_at(draft))
    trial.files = [*(file for file, _ in draft.results), *draft.recordings, *draft.own_logs]

    def add(file: RunFile, measurements: Sequence[Measurement]) -> None:
        part = target_label(file, run)
        trial.measurements += [(file.sha256, replace(one, labels=part | one.labels)) for one in measurements]

    for file, result in draft.results:
        trial.case |= result.case
        trial.details |= result.details
        trial.findings += result.findings
        add(file, result.measurements)
    trial.findings += sum_findings(draft.results, run) if draft.results else ()
    if any(file.together for file, _ in draft.results):
        trial.case["vm_count"] = str(len(draft.results))
    logs = [file for file in draft.recordings if is_log(file)]
    for file in draft.recordings:
        borrows = is_log(file) and file.parsed.series[0].metric != "iops"
        siblings = [log for log in logs if borrows and log.target == file.target]
        rates = [series for log in siblings for series in log.parsed.series if series.metric == "iops"]
        measurements, findings = average(file, window, run, entered=entered is not None, rates=rates)
        add(file, [*measurements, *file.parsed.measurements])
        trial.findings += [replace(one, source=source_of(file)) for one in (*file.parsed.findings, *findings)]
        if draft.results and window is None and file.parsed.series:
            message = (
                f"{file.name} was averaged from start to end, with any warm-up and idle time, because the "
                "benchmark's file does not say when it measured. Set the trial's window."
            )
            trial.findings.append(Finding("no_window", "warning", message, source_of(file)))
    if logs and not draft.results:
        trial.case["workload"] = source_of(logs[0])
        trial.findings += _log_findings(logs)
    trial.findings = list(dict.fromkeys(trial.findings))
    if draft.results:
        first = draft.results[0][1]
        trial.fingerprint = fingerprint(first.case, first.window, first.measurements)
    elif series := draft.recordings[0].parsed.series:
        trial.fingerprint, trial.sample_count = opening_fingerprint(series), len(series[0].values)
    else:
        trial.fingerprint = fingerprint({}, None, (one for _, one in trial.measurements))
    return trial


def _log_findings(logs: Sequence[RunFile]) -> list[Finding]:
    untimed = [series for log in logs for series in log.parsed.series if series.axis.clock != "utc"]
    if len({series.labels.get("job") for series in untimed}) < 2:
        return []
    message = (
        "The logs of several jobs were taken to have run together, so their rates add up. They have no time of day "
        "to confirm it. Add the benchmark's own report to the run."
    )
    return [Finding("job_order_unknown", "warning", message)]


def _measured_at(draft: Draft) -> datetime | None:
    if draft.window and draft.window.clock in ("utc", "local"):
        return to_datetime(draft.window.start, draft.window.clock)
    if draft.results and (own := draft.results[0][1].measured_at):
        return own
    files = [file for file, _ in draft.results] + draft.recordings
    moments = [moment for file in files if (moment := file.measured_at)]
    return next((moment for moment in moments if moment.tzinfo), moments[0] if moments else None)
