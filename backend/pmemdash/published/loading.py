"""Brings the database in line with the data files. Rows that already agree are not written."""

import uuid
from collections.abc import Sequence
from itertools import chain, count

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import is_virtual, value_name
from pmemdash.metrics.catalogue import describe
from pmemdash.published.files import Matching, StudyFile, ValueEntry, read_files
from pmemdash.published.models import PublishedFigure, PublishedValue
from pmemdash.published.statements import read_statement
from pmemdash.studies.models import Study

_NAMESPACE = uuid.UUID("6f1c7a52-0d3e-4b9a-9c41-5e8b2a7d1f60")
_LOCK = 0x7075626C  # several processes may start at once


def figure_id_of(key: str) -> uuid.UUID:
    """`key` is STUDY/FIGURE."""
    study, _, figure = key.partition("/")
    return uuid.uuid5(uuid.uuid5(_NAMESPACE, study), figure)


def load_published(db: Session) -> None:
    db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    figures: list[PublishedFigure] = []
    values: list[PublishedValue] = []
    for file in read_files():
        study_id = uuid.uuid5(_NAMESPACE, file.key)
        db.merge(Study(id=study_id, name=_free_name(db, file, study_id), citation=file.citation, notes=file.notes))
        for position, entry in enumerate(file.figures):
            figure_id = uuid.uuid5(study_id, entry.key)
            texts = entry.model_dump(exclude={"values"})
            figure = PublishedFigure(id=figure_id, study_id=study_id, position=position, **texts)
            figures.append(figure)
            values += [_value(file, figure, place, value) for place, value in enumerate(entry.values)]
    db.flush()
    _replace(db, PublishedFigure, figures)
    _replace(db, PublishedValue, values)


def _free_name(db: Session, file: StudyFile, study_id: uuid.UUID) -> str:
    """A team's study that already has the name keeps it."""
    taken = set(db.scalars(select(Study.name).where(Study.id != study_id, Study.name.startswith(file.name))))
    names = chain([file.name], (f"{file.name} [{number}]" for number in count(2)))
    return next(name for name in names if name not in taken)


def _replace(
    db: Session, table: type[PublishedFigure | PublishedValue], rows: Sequence[PublishedFigure | PublishedValue]
) -> None:
    stored = {row.id: row for row in db.scalars(select(table))}  # type: ignore[attr-defined]
    with db.no_autoflush:
        for row in rows:
            if row.id in stored:
                db.merge(row)
            else:
                db.add(row)
        for gone in stored.keys() - {row.id for row in rows}:
            db.delete(stored[gone])
    db.flush()


def _value(file: StudyFile, figure: PublishedFigure, position: int, entry: ValueEntry) -> PublishedValue:
    statement = read_statement(entry.stated, binary=entry.binary)
    unit = describe(entry.metric, statement.unit or "").unit
    if statement.unit not in (None, unit):
        raise ValueError(f"{file.key}, {figure.key}: {entry.stated!r} is not in the unit of {entry.metric}")
    labels, is_ratio = entry.context | entry.labels, statement.ratio is not None

    def name(value: str) -> str:
        return file.names.get(f"{entry.by}={value}") or value_name(entry.by, value, virtual=is_virtual(labels))

    return PublishedValue(
        id=uuid.uuid5(figure.id, str(position)),
        study_id=figure.study_id,
        figure_id=figure.id,
        position=position,
        case=entry.case,
        name=entry.name or name(labels[entry.by]),
        baseline_name=(entry.baseline_name or name(entry.baseline)) if is_ratio else None,
        metric=entry.metric,
        unit=unit,
        labels=labels,
        baseline_labels=labels | {entry.by: entry.baseline} | entry.baseline_also if is_ratio else {},
        stated=entry.stated,
        value=statement.value,
        ratio=statement.ratio,
        qualifier=statement.qualifier,
        best_case=statement.best_case,
        derived="; ".join(filter(None, (entry.derived, statement.conversion))) or None,
        matching=entry.model_dump(include=set(Matching.model_fields)),
    )
