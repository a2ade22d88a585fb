"""Which files of a run belong to which trial.

Each benchmark result is a trial. Collector files and logs join the only trial, else those that they overlap in time,
else form their own; where a folder has results, its files join only those. Figures of the same tool on the same
target never meet in one trial, where they would be added.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from pmemdash.formats.alignment import RunFile, align, overlaps
from pmemdash.formats.base import LOG_SET_FACT, Result
from pmemdash.formats.kinds import INVENTORY_FORMATS
from pmemdash.formats.together import could_join, mostly_within, shared_window
from pmemdash.formats.twins import Found, without_twins
from pmemdash.metrics.records import Finding, Window
from pmemdash.metrics.windows import overlap_s

_MAX_REPORT_DELAY_S = 30.0
_LOG_JITTER_S = 0.1


@dataclass(slots=True, eq=False)
class Draft:
    """A trial whose files are still being gathered."""

    key: str
    window: Window | None = None
    results: list[tuple[RunFile, Result]] = field(default_factory=list)
    recordings: list[RunFile] = field(default_factory=list)
    own_logs: list[RunFile] = field(default_factory=list)  # they add no figures, since the report has them


def draft_trials(run: Sequence[RunFile], windows: Mapping[str, Window]) -> tuple[list[Draft], list[Finding]]:
    """With the findings about the run. `windows` are those that people entered, by trial key."""
    results, findings = without_twins([(file, result) for file in run for result in file.parsed.results])
    drafts = _benchmark_drafts(results)
    inventories = [file for file in run if file.parsed.format in INVENTORY_FORMATS]
    recordings = [file for file in run if not file.parsed.results and file not in inventories]
    by_folder: dict[str, list[Draft]] = {}
    for draft in drafts:
        for folder in {file.folder for file, _ in draft.results}:
            by_folder.setdefault(folder, []).append(draft)

    # A folder with results keeps its other files to itself. Those of any other folder may join every result.
    collectors: list[RunFile] = []
    offered: dict[Draft, dict[RunFile, bool]] = {draft: {} for draft in drafts}  # and whether it is the only taker
    for file in recordings:
        takers = by_folder.get(file.folder, drafts)
        reported = {(one.target, _result_source(result)) for draft in takers for one, result in draft.results}
        if not (is_log(file) and (file.target, source_of(file)) in reported):
            collectors.append(file)
        for draft in takers:
            offered[draft][file] = len(takers) == 1
    for draft in drafts:
        _sharpen_window(draft, list(offered[draft]))
        candidates = {file: only for file, only in offered[draft].items() if file in collectors}
        _gather(draft, candidates, windows.get(draft.key), run)
        logs = {file: only for file, only in offered[draft].items() if file not in candidates}
        draft.own_logs = [file for file, only in logs.items() if only or overlaps(file, draft.window, run)]

    joined = {file for draft in drafts for file in draft.recordings}
    left = [file for file in collectors if file not in joined]
    for file in left if drafts else ():
        message = (
            f"{file.name} forms a trial of its own, apart from the benchmark's results: either its times match none "
            "of them, or they already have this tool's figures. If its clock has no zone, give the hint zone."
        )
        findings.append(Finding("file_not_joined", "warning", message))
    drafts += _recording_drafts(left, run)
    if inventories and not drafts:
        drafts.append(Draft(f"{inventories[0].sha256}:0"))
    for draft in drafts:
        folders = {file.folder for file, _ in draft.results}
        draft.recordings += [file for file in inventories if file.folder in folders or file.folder not in by_folder]
    return drafts, findings


def is_log(file: RunFile) -> bool:
    return LOG_SET_FACT in file.parsed.facts


def source_of(file: RunFile) -> str:
    records = file.parsed.series or file.parsed.measurements
    return records[0].labels["source"] if records else file.parsed.format


def _result_source(result: Result) -> str | None:
    return result.measurements[0].labels["source"] if result.measurements else result.case.get("workload")


def _benchmark_drafts(results: Sequence[Found]) -> list[Draft]:
    """One for each result. The same case, run at the same time on several targets, is one trial with several parts."""
    drafts: list[Draft] = []
    for file, result in results:
        window = file.on_our_clock(result.window)
        open_to_it = [draft for draft in drafts if could_join(draft.results, file, result)] if file.target else []
        partners = [draft for draft in open_to_it if mostly_within(window, draft.window)]
        draft = next(iter(partners or (open_to_it if file.together else ())), None)
        if draft is None:
            drafts.append(draft := Draft(f"{file.sha256}:{result.place}", window))
        draft.window = shared_window(draft.window, window)
        draft.results.append((file, result))
    return drafts


def _sharpen_window(draft: Draft, recordings: Sequence[RunFile]) -> None:
    """A report is stamped a little after the work ends. The benchmark's own log says when measuring really began."""
    window = draft.window
    if window is None or window.clock != "utc" or len(draft.results) > 1:
        return
    report = draft.results[0][0]
    logs = [file for file in recordings if is_log(file) and file.target == report.target]
    spans = [file.on_our_clock(file.own_span) for file in logs if len(file.parsed.series[0].values) > 1]
    delays = [
        window.start - span.start for span in spans if span and span.clock == "utc" and _could_be_log_of(span, window)
    ]
    if delays and 0 < (delay := min(delays)) < _MAX_REPORT_DELAY_S:
        draft.window = Window(window.start - delay, window.end - delay)


def _could_be_log_of(span: Window, window: Window) -> bool:
    """A log that is longer than the window has the warm-up in it, or other results."""
    length = span.end - span.start
    return overlap_s(span, window) > length / 2 and length < window.end - window.start + _LOG_JITTER_S


def _gather(draft: Draft, collectors: Mapping[RunFile, bool], entered: Window | None, run: Sequence[RunFile]) -> None:
    """`collectors` says of each file whether this is the only trial that it could join."""
    window = entered if entered and entered.clock in ("utc", "local") else draft.window

    def coverage_s(file: RunFile) -> float:
        alignment = align(file, window, run) if window else None
        return max(alignment.shared_s, 0.0) if alignment else 0.0

    for file in sorted(collectors, key=coverage_s, reverse=True):
        if (collectors[file] or overlaps(file, window, run)) and not any(
            _clash(file, other) for other in draft.recordings
        ):
            draft.recordings.append(file)


def _clash(one: RunFile, other: RunFile) -> bool:
    """Whether two files may hold the same I/O, or that of different runs, so that they must not be added."""
    if one.target != other.target or source_of(one) != source_of(other):
        return False
    if not (is_log(one) and is_log(other)):
        return True
    met = overlaps(one, other.on_our_clock(other.own_span), ())
    if met is False:
        return True
    first, second = one.parsed.series[0], other.parsed.series[0]
    if first.metric != second.metric:
        return False
    same_part = all(first.labels.get(key) == second.labels.get(key) for key in ("job", "target"))
    return same_part or (met is None and not _same_log_set(one, other))


def _same_log_set(one: RunFile, other: RunFile) -> bool:
    return is_log(one) and one.parsed.facts[LOG_SET_FACT] == other.parsed.facts.get(LOG_SET_FACT)


def _recording_drafts(files: Sequence[RunFile], run: Sequence[RunFile]) -> list[Draft]:
    """Files with no benchmark are one trial. If some of them clash, it takes a sign that files belong together."""
    clashes = [(one, other) for one, other in combinations(files, 2) if _clash(one, other)]
    crowded = {one.folder for one, other in clashes if one.folder == other.folder}

    def belong_together(one: RunFile, other: RunFile) -> bool:
        if one.folder == other.folder and one.folder not in crowded:
            return True
        if one.folder != other.folder and any(_clash(one, third) for third in files if third.folder == other.folder):
            return False
        return _same_log_set(one, other) or bool(overlaps(one, other.on_our_clock(other.own_span), run))

    drafts: list[Draft] = []
    for file in files:
        for draft in drafts:
            if any(_clash(file, other) for other in draft.recordings):
                continue
            if not clashes or any(belong_together(file, other) for other in draft.recordings):
                draft.recordings.append(file)
                break
        else:
            drafts.append(Draft(f"{file.sha256}:0", recordings=[file]))
    return drafts
