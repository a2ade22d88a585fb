"""How many runs each further choice would find. A facet's own choice does not narrow its counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.runs.models import Run
from pmemdash.runs.queries import VALUES_PER_FACET, RunFilter, conditions_by_facet, label_counts, labels_by_key
from pmemdash.runs.schemas import FacetValue
from pmemdash.search.schemas import Facet, FacetField, Facets
from pmemdash.studies.models import Study

Conditions = dict[str, ColumnElement[bool]]
_FIELDS: tuple[FacetField, ...] = ("status", "study", "kind", "person")


def count_facets(db: Session, wanted: RunFilter, fields: Collection[FacetField] | None) -> Facets:
    if not fields:  # the other studies' counts are the only ones that must read beyond a study's own runs
        fields = [*(field for field in _FIELDS if not (field == "study" and wanted.study)), "label"]
    conditions = conditions_by_facet(db, wanted)
    facets = [
        _facet(field, field, _field_counts(db, field, _but(conditions, field)), getattr(wanted, field) or ())
        for field in _FIELDS
        if field in fields
    ]
    if "label" in fields:
        facets += _label_facets(db, conditions, labels_by_key(wanted.label))
    return Facets(run_count=db.scalar(select(func.count(Run.number)).where(*conditions.values())) or 0, facets=facets)


def _but(conditions: Conditions, name: str) -> list[ColumnElement[bool]]:
    return [condition for other, condition in conditions.items() if other != name]


def _field_counts(db: Session, field: str, wanted: Iterable[ColumnElement[bool]]) -> dict[str, int]:
    column = {"status": Run.status, "kind": Run.kind, "study": Run.study_id, "person": Run.created_by_id}[field]
    counted = select(column.label("value"), func.count().label("runs")).where(*wanted).group_by(column).subquery()
    named = {
        "study": select(Study.name, counted.c.runs).join(counted, Study.id == counted.c.value),
        "person": select(User.username, counted.c.runs).join(counted, User.id == counted.c.value),
    }
    return dict(db.execute(named.get(field, select(counted))).all())


def _label_facets(db: Session, conditions: Conditions, chosen: dict[str, list[str]]) -> list[Facet]:
    def counts(wanted: Iterable[ColumnElement[bool]]) -> dict[str, dict[str, int]]:
        by_key: dict[str, dict[str, int]] = defaultdict(dict)
        for pair, runs in db.execute(label_counts(*wanted)):
            key, _, value = pair.partition("=")
            by_key[key][value] = runs
        return by_key

    by_key = counts(conditions.values()) | {key: counts(_but(conditions, f"label {key}"))[key] for key in chosen}
    return [_facet("label", key, by_key[key], chosen.get(key, ())) for key in sorted(by_key)]


def _facet(field: FacetField, key: str, counts: dict[str, int], chosen: Collection[str]) -> Facet:
    if field != "study":  # which may be chosen by its id
        counts = dict.fromkeys(chosen, 0) | counts
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    values = [
        FacetValue(value=value, runs=runs)
        for place, (value, runs) in enumerate(ranked)
        if place < VALUES_PER_FACET or value in chosen
    ]
    return Facet(field=field, key=key, values=values, value_count=len(ranked))
