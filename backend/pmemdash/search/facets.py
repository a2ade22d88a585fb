"""How many runs each further choice would find. A facet's own choice does not narrow its counts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select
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
    matching = _kinds_of_run(db, conditions.values())
    facets = []
    for place, field in enumerate(_FIELDS):
        if field in fields:
            counts: Counter[str] = Counter()
            for row in _kinds_of_run(db, _but(conditions, field)) if field in conditions else matching:
                if row[place] is not None:
                    counts[row[place]] += row.runs
            facets.append(_facet(field, field, counts, getattr(wanted, field) or ()))
    if "label" in fields:
        facets += _label_facets(db, conditions, labels_by_key(wanted.label))
    return Facets(run_count=sum(row.runs for row in matching), facets=facets)


def _but(conditions: Conditions, name: str) -> list[ColumnElement[bool]]:
    return [condition for other, condition in conditions.items() if other != name]


def _kinds_of_run(db: Session, wanted: Iterable[ColumnElement[bool]]) -> Sequence[Row[*tuple[Any, ...]]]:
    """Each combination of `_FIELDS`, with its count of `runs`. One pass serves all the facets that have no choice."""
    columns = (Run.status, Run.study_id, Run.kind, Run.created_by_id)
    kinds = select(*columns, func.count().label("runs")).where(*wanted).group_by(*columns).subquery()
    named = select(kinds.c.status, Study.name, kinds.c.kind, User.username, kinds.c.runs).select_from(kinds)
    named = named.join(Study, Study.id == kinds.c.study_id).outerjoin(User, User.id == kinds.c.created_by_id)
    return db.execute(named).all()


def _label_facets(db: Session, conditions: Conditions, chosen: dict[str, list[str]]) -> list[Facet]:
    def counts(wanted: Iterable[ColumnElement[bool]]) -> dict[str, dict[str, int]]:
        by_key: dict[str, dict[str, int]] = defaultdict(dict)
        for pair, runs in db.execute(label_counts(*wanted)):
            key, _, value = pair.partition("=")
            by_key[key][value] = runs
        return by_key

    by_key = counts(conditions.values()) | {key: counts(_but(conditions, f"label {key}"))[key] for key in chosen}
    return [_facet("label", key, by_key[key], chosen.get(key, ())) for key in sorted(by_key)]


def _facet(field: FacetField, key: str, counts: Mapping[str, int], chosen: Collection[str]) -> Facet:
    if field != "study":  # which may be chosen by its id
        counts = {**dict.fromkeys(chosen, 0), **counts}
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    values = [
        FacetValue(value=value, runs=runs)
        for place, (value, runs) in enumerate(ranked)
        if place < VALUES_PER_FACET or value in chosen
    ]
    return Facet(field=field, key=key, values=values, value_count=len(ranked))
