"""The runs that a bulk change is about."""

from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import count, listing
from pmemdash.core.binned import in_bin
from pmemdash.core.bulk import one_of
from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.runs.models import Run
from pmemdash.runs.queries import RunFilter, conditions, run_number
from pmemdash.search.schemas import MOST_RUNS, Selection


def select_runs(db: Session, selection: Selection, *, lock: bool) -> Sequence[Run]:
    query = select(Run).where(*_conditions(db, selection)).order_by(Run.number).limit(MOST_RUNS + 1)
    if lock:
        query = query.with_for_update(of=Run, key_share=True).execution_options(populate_existing=True)
    runs = db.scalars(query).all()
    if len(runs) > MOST_RUNS:
        raise Invalid(f"More than {MOST_RUNS:,} runs match. Narrow the filter.", code="too_many_runs")
    found = {key for run in runs for key in (run.id, run.number)}
    if missing := [name for name in selection.runs or () if (as_uuid(name) or run_number(name)) not in found]:
        binned = in_bin(Run, Run.number, _named_in(missing)).limit(None)
        if numbers := db.scalars(binned).all():
            cause = f"The bin holds {named(numbers)}. Restore or leave out what is there."
            raise NotFound(f"{cause} Nothing was changed.", code="run_in_bin")
        raise NotFound(f"There is no run {listing(missing)}. Nothing was changed.", code="no_such_run")
    if selection.expected_count not in (None, len(runs)):
        cause = f"The selection now has {count(len(runs), 'run')}, not {selection.expected_count}."
        raise Conflict(f"{cause} Nothing was changed. Look at it again.", code="selection_changed")
    return runs


def _named_in(names: Sequence[str]) -> ColumnElement[bool]:
    numbers = [number for name in names if (number := run_number(name)) is not None]
    return Run.number.in_(numbers) | one_of(Run.id, [found for name in names if (found := as_uuid(name))])


def _conditions(db: Session, selection: Selection) -> list[ColumnElement[bool]]:
    if selection.filter is None:
        return [_named_in(selection.runs or [])]
    wanted = conditions(db, selection.filter)
    given = [value for value in vars(selection.filter).values() if isinstance(value, list | str)]
    # As from a script's unset variable. Ignoring it would widen the change.
    if selection.filter != RunFilter() and not all("".join(value).strip() for value in given):
        raise Invalid("A part of the filter is blank. Fill it in, or leave it out.")
    return wanted


def named(numbers: Iterable[int]) -> str:
    """`run 3`, or `runs 3 and 4`."""
    ordered = sorted(set(numbers))
    return f"{'run' if len(ordered) == 1 else 'runs'} {listing(map(str, ordered))}"
