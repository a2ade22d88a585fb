"""Stores a bundle as a new study. Its runs start at the last step, so they are parsed and never reach a host."""

import uuid
from collections.abc import Iterable, Iterator

from sqlalchemy import insert, select
from sqlalchemy.exc import DataError, IntegrityError
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.analysis.naming import count, listing
from pmemdash.audit.notes import note
from pmemdash.bundles import documents
from pmemdash.bundles.columns import columns_of
from pmemdash.bundles.reading import Bundle, damaged
from pmemdash.bundles.renaming import Renaming
from pmemdash.bundles.schemas import ImportOptions, ImportOut
from pmemdash.comments.models import Comment
from pmemdash.core.leases import schedule
from pmemdash.core.queue import INGEST_QUEUE
from pmemdash.figures.models import Figure
from pmemdash.findings.models import Acknowledgement
from pmemdash.history.models import HistoryCase
from pmemdash.hosts.models import Host, Machine
from pmemdash.hosts.service import machine_named
from pmemdash.plans.models import Execution, StudyPlan
from pmemdash.results import artifacts
from pmemdash.results.intake import safe_name
from pmemdash.results.labelling import apply_labels
from pmemdash.results.models import Artifact, Trial
from pmemdash.runs.log import write_log
from pmemdash.runs.models import LogEntry, Run, RunTarget
from pmemdash.runs.schemas import StudyRef
from pmemdash.runs.steps import STATUS, Step
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import StudyIn
from pmemdash.studies.service import create_study

_NO_AGENDA = "It came in a bundle, which carries its runs and not its list of cases."


def import_bundle(db: Session, bundle: Bundle, options: ImportOptions, user: User) -> ImportOut:
    record = bundle.document(documents.STUDY, documents.StudyRecord)
    study = create_study(db, StudyIn(name=options.name or record.name))
    try:
        done = _Import(db, bundle, study, user, Renaming(options.machine_suffix)).store(record)
    except (DataError, IntegrityError) as error:
        raise damaged("it names something twice, or has a value that cannot be stored") from error
    note(db, f"imported study {study.name} from a bundle, with {count(done.run_count, 'run')}", subject=study)
    return done


class _Import:
    def __init__(self, db: Session, bundle: Bundle, study: Study, user: User, renaming: Renaming) -> None:
        self._db, self._bundle, self._study, self._user, self._new = db, bundle, study, user, renaming

    def store(self, record: documents.StudyRecord) -> ImportOut:
        db, study = self._db, self._study
        study.notes, study.created_at = record.notes, record.created_at
        marks = [(mark, {"study_id": study.id}) for mark in record.acknowledgements]
        file_count = failed_count = 0
        for path in record.runs:
            run = self._bundle.document(path, documents.RunRecord)
            run_id = self._add_run(run, record.name)
            marks += [(mark, {"run_id": run_id}) for mark in run.acknowledgements]
            file_count += len(run.files)
            failed_count += run.outcome == "failed"
        for mark, subject in marks:  # now that every run has its number
            db.add(
                Acknowledgement(**columns_of(Acknowledgement, mark, message=self._new.message(mark.message), **subject))
            )
        self._add_figures(record.figures)
        self._add_plan(record)
        db.flush()
        return ImportOut(
            study=StudyRef.model_validate(study),
            run_count=len(record.runs),
            failed_run_count=failed_count,
            file_count=file_count,
            figure_count=len(record.figures),
            warnings=[*record.left_out, *self._namesakes()],
        )

    def _add_run(self, record: documents.RunRecord, study_name: str) -> uuid.UUID:
        db, new = self._db, self._new
        columns = columns_of(
            Run,
            record,
            id=uuid.uuid4(),
            batch=new.batches[record.batch],
            launch_labels=new.labels(record.launch_labels),
            user_labels=new.labels(record.user_labels),
            outcome=None if record.outcome == "succeeded" else record.outcome,  # its files must bear a success out
        )
        del columns["number"]
        run = Run(
            **columns, study=self._study, created_by_id=self._user.id, targets=list(map(self._target, record.targets))
        )
        run.status, run.step, run.queue = STATUS[Step.INGEST], Step.INGEST, INGEST_QUEUE
        apply_labels(run, [])
        schedule(db, run)
        db.add(run)
        db.flush()
        new.run_ids[record.id], new.run_numbers[str(record.number)] = run.id, str(run.number)

        for file in record.files:
            with self._bundle.raw_file(file.path, safe_name(file.name)) as item:
                found = {"name": item.name, "sha256": item.sha256, "size_bytes": item.size_bytes}
                artifacts.store(db, {Artifact(**columns_of(Artifact, file, run_id=run.id, **found)): item})
        if record.trials:  # past the session, which would give these unparsed trials a history
            db.execute(insert(Trial), [self._trial(run, trial) for trial in record.trials])
        if record.log:
            db.execute(insert(LogEntry), [columns_of(LogEntry, entry, run_id=run.id) for entry in record.log])
        by = f", by {record.author}" if record.author else ""
        write_log(db, run, f"Imported from a bundle, where it was run {record.number} of {study_name}{by}.")
        self._add_comments(record.comments, run_id=run.id)
        return run.id

    def _target(self, record: documents.TargetRecord) -> RunTarget:
        recordings = {host: {"clock_offsets": offsets} for host, offsets in record.host_clock_offsets.items()}
        machine = machine_named(self._db, self._new.machine(record.machine))
        on_host = {"recordings": recordings} if recordings else None
        return RunTarget(**columns_of(RunTarget, record, machine_id=machine.id, on_host=on_host))

    def _trial(self, run: Run, record: documents.TrialRecord) -> dict[str, object]:
        unparsed = {"position": 0, "parsed_labels": {}, "case_keys": [], "findings": [], "labels": {}}
        return columns_of(Trial, record, run_id=run.id, user_labels=self._new.labels(record.user_labels)) | unparsed

    def _add_figures(self, records: Iterable[documents.FigureRecord]) -> None:
        for position, record in enumerate(records):
            spec = self._new.spec(record.title, record.spec)
            figure = Figure(**columns_of(Figure, record, study_id=self._study.id, position=position, spec=spec))
            self._db.add(figure)
            self._db.flush()
            self._add_comments(record.comments, figure_id=figure.id)

    def _add_comments(self, records: Iterable[documents.CommentRecord], **subject: uuid.UUID) -> None:
        """An account of the same name here may be someone else's, so the author is only named."""
        for record in records:
            text = f"{record.author} wrote:\n\n{record.text}" if record.author else record.text
            self._db.add(Comment(**columns_of(Comment, record, text=text, **subject)))

    def _add_plan(self, record: documents.StudyRecord) -> None:
        """The plan is bound to no host, and its executions have nothing that could be run again."""
        study_id = self._study.id
        if record.plan:
            columns = columns_of(StudyPlan, record.plan, study_id=study_id, bindings={})
            self._db.add(StudyPlan(**columns, saved_by_admin=False))  # no admin here has read it
        for execution in record.executions:
            columns = columns_of(Execution, execution, id=self._new.batches[execution.id], study_id=study_id)
            self._db.add(Execution(**columns, queue=INGEST_QUEUE, cases=[], notes=[{"text": _NO_AGENDA}]))

    def _namesakes(self) -> Iterator[str]:
        here = select(HistoryCase.machine).union(select(Machine.name).join(Host))
        if shared := sorted(self._new.machines.intersection(self._db.scalars(here))):
            yield (
                f"Its runs join the histories that {listing(shared)} may already have here. If that is another machine "
                "of the same name, delete this study and import it again with a machine suffix."
            )
