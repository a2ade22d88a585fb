"""Adds a host's long recording to the launched runs that it covers. Parsing then cuts it to each trial's window."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from posixpath import basename

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.attachments.schemas import Attached, AttachOptions, AttachOut, Miss, Missed
from pmemdash.core.errors import Invalid
from pmemdash.formats.base import Hints, ParseError
from pmemdash.formats.clocks import to_datetime
from pmemdash.hosts.service import get_host
from pmemdash.metrics.records import Window
from pmemdash.metrics.windows import overlap_s, span
from pmemdash.results import artifacts
from pmemdash.results.intake import Item
from pmemdash.results.labelling import trials_of
from pmemdash.results.models import Artifact
from pmemdash.results.reading import read_file
from pmemdash.runs.models import Run
from pmemdash.runs.service import parse_again
from pmemdash.runs.steps import Step
from pmemdash.studies.service import get_study
from pmemdash.uploads.service import unused_name

_FORMATS = ("pcm", "esxtop")
_FOLDER = "attached/"
_MAX_STORED_BYTES = 5 * 2**30  # each run keeps a copy, so that it stays whole by itself
_REASONS: dict[Miss, str] = {
    "unfinished": "It has not ended yet. Attach the file again when it has.",
    "other_machine": "It ran on another machine.",
    "no_window": "It has no result with a time of day.",
    "outside": "It was measured before or after the recording.",
    "has_source": "It already has a recording by this tool, and two would be added up.",
}


@dataclass(frozen=True)
class _Recording:
    item: Item
    format: str
    span: Window


def attach(db: Session, items: Sequence[Item], options: AttachOptions) -> AttachOut:
    recording = _read(items, options.hint)
    machine = get_host(db, options.host).machine_id if options.host else None
    shares: dict[Run, float] = {}
    missed = []
    for run in _runs(db, options):
        found = _covered_share(db, run, recording, machine)
        if isinstance(found, str):
            missed.append(Missed(id=run.id, number=run.number, title=run.title, code=found, reason=_REASONS[found]))
        else:
            shares[run] = found
    if machine is None and len({one for run in shares for one in _machines(run)}) > 1:
        cause = "Runs on several machines overlap this recording. Name the host that it was made on."
        raise Invalid(cause, code="which_host")
    if recording.item.size_bytes * len(shares) > _MAX_STORED_BYTES:
        cause = f"Each of {len(shares)} runs would keep a copy, over 5 GiB in all. Split the file by time."
        raise Invalid(cause, code="too_large")

    item = replace(recording.item, name=_FOLDER + basename(recording.item.name))
    hints = options.hint.model_dump(mode="json", exclude_none=True) | {"recorded_on": "host"}
    copies = {artifacts.new_artifact(run.id, _named(db, run, item), hints=hints): item for run in shares}
    for copy in copies:
        copy.format = recording.format  # known at once, so that the same request sent twice adds nothing
    artifacts.store(db, copies)
    for run in shares:
        parse_again(db, run)
    return AttachOut(
        name=recording.item.name,
        format=recording.format,
        start=to_datetime(recording.span.start, "utc"),
        end=to_datetime(recording.span.end, "utc"),
        attached=[
            Attached(id=run.id, number=run.number, title=run.title, covered_percent=round(100 * share, 1))
            for run, share in shares.items()
        ],
        missed=missed,
    )


def _read(items: Sequence[Item], hints: Hints) -> _Recording:
    if len(items) != 1:
        raise Invalid(f"Attach one file at a time, not {len(items)}.", code="not_one_file")
    item = items[0]
    if item.open is None:
        raise Invalid(f"{item.name}: {item.problem}", code="unreadable_file")
    try:
        with item.open() as file:
            parsed = read_file(file, item.name, hints)
    except ParseError as error:
        raise Invalid(str(error), code="unreadable_file") from error
    if parsed.format not in _FORMATS:
        cause = f"{item.name} is in the format {parsed.format}. Only pcm-memory and esxtop files can be attached."
        raise Invalid(cause, code="not_a_recording")
    covered = span(parsed.series[0].axis) if parsed.series else None
    if covered is None or covered.clock not in ("utc", "local"):
        raise Invalid(f"{item.name} has no times of day. Record it as CSV.", code="no_times")
    if covered.clock == "local":
        cause = f"{item.name} does not say its time zone. Give the hint zone, such as zone=UTC or zone=Europe/Berlin."
        raise Invalid(cause, code="no_zone")
    return _Recording(item, parsed.format, covered)


def _runs(db: Session, options: AttachOptions) -> Sequence[Run]:
    wanted = select(Run).where(Run.kind != "upload").order_by(Run.number).with_for_update(of=Run, key_share=True)
    if options.study:
        wanted = wanted.where(Run.study_id == get_study(db, options.study).id)
    if options.batch:
        wanted = wanted.where(Run.batch == options.batch)
    if not (options.study or options.batch):
        raise Invalid("Name a study or a batch, whose runs the file is for.", code="no_scope")
    if not (runs := db.scalars(wanted).all()):
        raise Invalid("There is no launched run there. Upload the file with the results instead.", code="no_runs")
    return runs


def _machines(run: Run) -> set[uuid.UUID]:
    return {target.machine_id for target in run.targets if target.part == "server"}


def _covered_share(db: Session, run: Run, recording: _Recording, machine: uuid.UUID | None) -> float | Miss:
    if machine and machine not in _machines(run):
        return "other_machine"
    if run.step not in (None, Step.INGEST) or run.finished_at is None:
        return "unfinished"
    windows = [Window(**trial.window) for trial in trials_of(db, run) if trial.window]
    if not (windows := [window for window in windows if window.clock == "utc"]):
        return "no_window"
    if (shared_s := sum(max(overlap_s(window, recording.span), 0.0) for window in windows)) <= 0:
        return "outside"
    same_tool = (Artifact.run_id == run.id, Artifact.format == recording.format, Artifact.error.is_(None))
    if db.scalar(select(Artifact.id).where(*same_tool).limit(1)):
        return "has_source"
    return shared_s / sum(window.end - window.start for window in windows)


def _named(db: Session, run: Run, item: Item) -> Item:
    taken = set(db.scalars(select(Artifact.name).where(Artifact.run_id == run.id)))
    return replace(item, name=unused_name(item.name, taken))
