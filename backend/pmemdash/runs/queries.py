"""Finding runs."""

import uuid
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, fields
from typing import Annotated

from fastapi import Depends, Query, Request
from sqlalchemy import BigInteger, ColumnElement, Select, Text, and_, cast, desc, exists, func, or_, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import InstrumentedAttribute, Session

from pmemdash.accounts.models import User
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

VALUES_PER_FACET = 100


@dataclass(frozen=True)
class RunFilter:
    """A run must match every field, and one of the values of each."""

    study: Annotated[list[str] | None, Query(max_length=100, description="A name or an id.")] = None
    batch: uuid.UUID | None = None
    status: Annotated[list[Status] | None, Query()] = None
    kind: Annotated[list[RunKind] | None, Query()] = None
    person: Annotated[list[str] | None, Query(max_length=100, description="Who launched or uploaded it.")] = None
    parsing_again: bool | None = None
    label: Annotated[
        list[str] | None, Query(max_length=100, description="KEY=VALUE. Every key must match one of its values.")
    ] = None
    q: Annotated[
        str | None, Query(max_length=200, description="Words, each in the title, study, a label or a file's name.")
    ] = None


def filter_with(*others: str) -> Callable[..., Awaitable[RunFilter]]:
    """For a route that also takes `others`. A misspelt filter would answer with every run."""
    known = [*(field.name for field in fields(RunFilter)), *others]

    async def spelled_right(request: Request, wanted: Annotated[RunFilter, Depends()]) -> RunFilter:
        if unknown := request.query_params.keys() - known:
            raise Invalid(f"There is no filter {min(unknown)!r}. There are: {', '.join(known)}.")
        return wanted

    return spelled_right


Filter = Annotated[RunFilter, Depends(filter_with(*(field.name for field in fields(PageRequest))))]


def conditions(db: Session, wanted: RunFilter) -> list[ColumnElement[bool]]:
    return list(conditions_by_facet(db, wanted).values())


def conditions_by_facet(db: Session, wanted: RunFilter) -> dict[str, ColumnElement[bool]]:
    """By the name of the field, or as `label KEY`."""
    found: dict[str, ColumnElement[bool]] = {}
    if studies := [get_study(db, study).id for study in wanted.study or () if study]:
        found["study"] = Run.study_id.in_(studies)
    if wanted.batch:
        found["batch"] = Run.batch == wanted.batch
    if wanted.status:
        found["status"] = Run.status.in_(wanted.status)
    if wanted.kind:
        found["kind"] = Run.kind.in_(wanted.kind)
    if wanted.person:
        found["person"] = Run.created_by_id.in_(select(User.id).where(User.username.in_(wanted.person)))
    if wanted.parsing_again is not None:
        parsing = Run.status.in_(FINAL) & Run.step.is_not_distinct_from(Step.INGEST)
        found["parsing_again"] = parsing.is_(wanted.parsing_again)
    if words := (wanted.q or "").split():
        found["q"] = and_(*map(_mentions, words))
    keys = (f"label {key}" for key in labels_by_key(wanted.label))
    return found | dict(zip(keys, label_conditions(Run.label_index, wanted.label), strict=True))


def labels_by_key(given: list[str] | None) -> dict[str, list[str]]:
    by_key = defaultdict(list)
    for pair in given or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise Invalid(f"The label filter {pair!r} is not of the form KEY=VALUE.")
        key = key.strip().lower()
        by_key[key].append(spell_value(key, value))
    return by_key


def label_conditions(index: InstrumentedAttribute[list[str]], given: list[str] | None) -> list[ColumnElement[bool]]:
    """`index` holds KEY=VALUE texts. Every key that is given must match one of its values."""
    return [
        index.overlap(cast([f"{key}={value}" for value in values], ARRAY(Text)))
        for key, values in labels_by_key(given).items()
    ]


def run_number(text: str) -> int | None:
    digits = text.removeprefix("#")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 19 else None


def _mentions(word: str) -> ColumnElement[bool]:
    number = Run.number == run_number(word)
    if word.startswith("#") and word[1:].isdigit():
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


def label_counts(*wanted: ColumnElement[bool]) -> Select[str, int]:
    """Each KEY=VALUE `pair`, and how many `runs` have it. Repeats share their labels, so these are split up once."""
    alike = select(Run.label_index, func.count().label("runs")).where(*wanted).group_by(Run.label_index).subquery()
    pairs = select(func.unnest(alike.c.label_index, type_=Text).label("pair"), alike.c.runs).subquery()
    return select(pairs.c.pair, cast(func.sum(pairs.c.runs), BigInteger).label("runs")).group_by(pairs.c.pair)


def label_facets(db: Session, wanted: RunFilter) -> list[LabelFacet]:
    counted = label_counts(*conditions(db, wanted)).order_by(desc("runs"), "pair")
    values = defaultdict(list)
    for pair, runs in db.execute(counted):
        key, _, value = pair.partition("=")
        values[key].append(FacetValue(value=value, runs=runs))
    return [LabelFacet(key=key, values=values[key][:VALUES_PER_FACET]) for key in sorted(values)]
