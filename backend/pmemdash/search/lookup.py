"""The search box: a few things of each kind, of which every word is part."""

import re
import uuid
from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, func, or_, select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import count
from pmemdash.core.schemas import as_uuid
from pmemdash.hosts.models import Host, Target
from pmemdash.metrics.labels import spell_value
from pmemdash.runs.models import Run
from pmemdash.runs.queries import label_counts, run_number
from pmemdash.search.schemas import Hit
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study

_START_OF_AN_ID = re.compile(r"[0-9a-f]{8}[0-9a-f-]{0,28}", re.IGNORECASE)
Scope = Sequence[ColumnElement[bool]]


def search(db: Session, text: str, study: str | None, limit: int) -> list[Hit]:
    text = " ".join(text.split())
    if not text:
        return []
    scope = [Run.study_id == get_study(db, study).id] if study else []
    named = list(_runs(db, [*scope, _names_a_run(text)], limit))
    titled = [hit for hit in _runs(db, [*scope, _has_words(Run.title, text)], limit) if hit not in named]
    others = [*_studies(db, text, limit), *_places(db, text, limit), *_labels(db, text, scope, limit)]
    return named + titled[: limit - len(named)] + others if named else others + titled


def _has_words(column: SQLColumnExpression[str], text: str) -> ColumnElement[bool]:
    return and_(*(column.icontains(word, autoescape=True) for word in text.split()))


def _closest_first(column: SQLColumnExpression[str], text: str) -> list[ColumnElement[bool]]:
    return [func.lower(column) != text.lower(), ~column.istartswith(text, autoescape=True)]


def _names_a_run(text: str) -> ColumnElement[bool]:
    by_number = Run.number == run_number(text)
    digits = text.replace("-", "")
    if not _START_OF_AN_ID.fullmatch(text) or len(digits) > 32:
        return by_number
    return by_number | Run.id.between(uuid.UUID(digits.ljust(32, "0")), uuid.UUID(digits.ljust(32, "f")))


def _runs(db: Session, wanted: Scope, limit: int) -> Iterator[Hit]:
    found = select(Run.number, Run.title, Run.status, Study.name).join(Run.study).where(*wanted)
    for number, title, status, study in db.execute(found.order_by(Run.number.desc()).limit(limit)):
        yield Hit(kind="run", key=str(number), title=f"#{number} {title}", detail=f"{study}, {status}")


def _studies(db: Session, text: str, limit: int) -> Iterator[Hit]:
    found = select(Study.id, Study.name, Study.citation).where(
        _has_words(Study.name, text) | (Study.id == as_uuid(text))
    )
    for study_id, name, citation in db.execute(
        found.order_by(*_closest_first(Study.name, text), Study.created_at.desc()).limit(limit)
    ):
        yield Hit(kind="study", key=str(study_id), title=name, detail="published" if citation is not None else "")


def _places(db: Session, text: str, limit: int) -> Iterator[Hit]:
    hosts = select(Host.id, Host.name, Host.kind).where(_has_words(Host.name, text))
    for host_id, name, kind in db.execute(hosts.order_by(*_closest_first(Host.name, text), Host.name).limit(limit)):
        yield Hit(kind="host", key=str(host_id), title=name, detail=kind)
    # A host that is its own target has been listed.
    targets = select(Target.id, Target.name, Host.name).join(Target.host)
    targets = targets.where(_has_words(Target.name, text), Target.name != Host.name)
    for target_id, name, host in db.execute(
        targets.order_by(*_closest_first(Target.name, text), Target.name).limit(limit)
    ):
        yield Hit(kind="target", key=str(target_id), title=name, detail=f"on {host}")


def _labels(db: Session, text: str, scope: Scope, limit: int) -> Iterator[Hit]:
    key, equals, value = text.lower().partition("=")
    respelled = (
        f"{key.strip()}={spell_value(key.strip(), value)}" if equals else f"storage={spell_value('storage', key)}"
    )

    # Counted first: matching the labels of every run costs several times as much as matching each label once.
    pairs = label_counts(*scope).cte().prefix_with("MATERIALIZED")
    matches = or_(_has_words(pairs.c.pair, text), pairs.c.pair.contains(respelled, autoescape=True))
    exact = (pairs.c.pair == respelled) | pairs.c.pair.iendswith(f"={text}", autoescape=True)
    found = select(pairs).where(matches).order_by(~exact, pairs.c.runs.desc(), pairs.c.pair)
    for pair, runs in db.execute(found.limit(limit)):
        yield Hit(kind="label", key=pair, title=pair, detail=count(runs, "run"))
