"""Finding runs."""

import uuid
from collections import defaultdict
from dataclasses import dataclass, fields
from typing import Annotated

from fastapi import Depends, Query, Request
from sqlalchemy import ColumnElement, Text, cast, exists, func, or_, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import InstrumentedAttribute, Session

from pmemdash.core.errors import Invalid
from pmemdash.core.paging import PageRequest
from pmemdash.core.schemas import as_uuid
from pmemdash.metrics.labels import spell_value
from pmemdash.results.models import Artifact
from pmemdash.runs.models import Run
from pmemdash.runs.schemas import FacetValue, LabelFacet, RunKind
from pmemdash.runs.steps import FINAL, Status, Step
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study

_VALUES_PER_FACET = 100


@dataclass(frozen=True)
class RunFilter:
    study: Annotated[str | None, Query(description="A name or an id.")] = None
    batch: uuid.UUID | None = None
    status: Annotated[list[Status] | None, Query()] = None
    kind: RunKind | None = None
    parsing_again: bool | None = None
    label: Annotated[
        list[str] | None, Query(max_length=100, description="KEY=VALUE. Every key must match one of its values.")
    ] = None
    q: Annotated[
        str | None, Query(max_length=200, description="Words, each in the title, study, a label or a file's name.")
    ] = None


async def _spelled_right(request: Request, wanted: Annotated[RunFilter, Depends()]) -> RunFilter:
    """A misspelt filter would answer with every run."""
    known = [field.name for field in fields(RunFilter) + fields(PageRequest)]
    if unknown := request.query_params.keys() - known:
        raise Invalid(f"There is no filter {min(unknown)!r}. There are: {', '.join(known)}.")
    return wanted


Filter = Annotated[RunFilter, Depends(_spelled_right)]


def conditions(db: Session, wanted: RunFilter) -> list[ColumnElement[bool]]:
    found = []
    if wanted.study:
        found.append(Run.study_id == get_study(db, wanted.study).id)
    if wanted.batch:
        found.append(Run.batch == wanted.batch)
    if wanted.status:
        found.append(Run.status.in_(wanted.status))
    if wanted.kind:
        found.append(Run.kind == wanted.kind)
    if wanted.parsing_again is not None:
        found.append((Run.status.in_(FINAL) & Run.step.is_not_distinct_from(Step.INGEST)).is_(wanted.parsing_again))
    found += label_conditions(Run.label_index, wanted.label)
    return found + [_mentions(word) for word in (wanted.q or "").split()]


def label_conditions(index: InstrumentedAttribute[list[str]], given: list[str] | None) -> list[ColumnElement[bool]]:
    """`index` holds KEY=VALUE texts. Every key that is given must match one of its values."""
    by_key = defaultdict(list)
    for pair in given or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise Invalid(f"The label filter {pair!r} is not of the form KEY=VALUE.")
        key = key.strip().lower()
        by_key[key].append(f"{key}={spell_value(key, value)}")
    return [index.overlap(cast(pairs, ARRAY(Text))) for pairs in by_key.values()]


def _mentions(word: str) -> ColumnElement[bool]:
    digits = word.removeprefix("#")
    number = Run.number == (int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 19 else None)
    if word.startswith("#") and digits.isdigit():
        return number
    labels = func.array_to_string(Run.label_index, "\n", type_=Text)
    return or_(
        number,
        Run.id == as_uuid(word),
        Run.title.icontains(word, autoescape=True),
        labels.icontains(word, autoescape=True),
        labels.contains(f"storage={spell_value('storage', word)}", autoescape=True),
        Run.study_id.in_(select(Study.id).where(Study.name.icontains(word, autoescape=True))),
        exists().where(Run.kind == "upload", Artifact.run_id == Run.id, Artifact.name.icontains(word, autoescape=True)),
    )


def label_facets(db: Session, wanted: RunFilter) -> list[LabelFacet]:
    pairs = select(func.unnest(Run.label_index).label("pair")).where(*conditions(db, wanted)).subquery()
    counted = select(pairs.c.pair, func.count()).group_by(pairs.c.pair).order_by(func.count().desc(), pairs.c.pair)
    values = defaultdict(list)
    for pair, runs in db.execute(counted):
        key, _, value = pair.partition("=")
        values[key].append(FacetValue(value=value, runs=runs))
    return [LabelFacet(key=key, values=values[key][:_VALUES_PER_FACET]) for key in sorted(values)]
