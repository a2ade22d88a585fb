"""pmemdash's own record of a migration that it launched."""

import re

from pydantic import ValidationError

from pmemdash.formats import documents
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.migrations.polls import add_polls
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.migration_journal import Journal
from pmemdash.metrics.migrations import Migration

_SIGNATURE = re.compile(r'"format"\s*:\s*"pmemdash-migration"')


def from_journal(journal: Journal) -> Migration:
    migration = Migration(
        journal.log_id or str(journal.number),
        journal.hypervisor,
        joins_by_id=journal.log_id is not None,
        outcome=journal.outcome,
        failure=journal.failure,
        vm=journal.vm,
        source=journal.source,
        destination=journal.destination,
        start=journal.start,
        end=journal.end,
        first_seen=journal.start,
        figures=dict(journal.figures),
        steady_since=journal.steady_since,
        number=journal.number,
    )
    add_polls(migration, journal.polls, journal.set_up_s)
    return migration


def _read(source: Source, parsed: Parsed) -> None:
    for item in documents.scan(source.chunks()):
        if isinstance(item, documents.Broken):
            raise ParseError(f"the journal is {'cut off' if item.cut else 'damaged'}. Download it again", item.line)
        if isinstance(item, documents.Document):
            try:
                parsed.migrations.append(from_journal(Journal.model_validate(item.value)))
            except ValidationError as error:
                fault = error.errors()[0]
                place = ".".join(map(str, fault["loc"]))
                raise ParseError(f"the journal's {place} is wrong: {fault['msg']}", item.line) from None
    if not parsed.migrations:
        raise source.nothing_found("journal")


PARSER = Parser("migration-journal", 1, lambda text: _SIGNATURE.search(text) is not None, _read)
