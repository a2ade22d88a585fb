"""The known formats, and the one way to read a file."""

from typing import BinaryIO

from pydantic_core import from_json

from pmemdash.formats import esxtop, generic_json, iostat, mpstat, named_numbers, perfmon, sar
from pmemdash.formats.applications import registry as applications
from pmemdash.formats.base import Hints, Parsed, ParseError
from pmemdash.formats.fio import registry as fio
from pmemdash.formats.memory import registry as memory
from pmemdash.formats.migrations import registry as migrations
from pmemdash.formats.plausibility import drop_unreal_figures, require_real_times
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.storable import make_storable, storable
from pmemdash.formats.tables.reader import PARSER as TABLE
from pmemdash.formats.timing import put_on_clock
from pmemdash.metrics.labels import OF_A_SYSTEM
from pmemdash.metrics.records import Measurement, Series, Window

# The first that recognises a file reads it, so formats with a clear signature come first.
_PARSERS = (
    *fio.REPORTS,
    migrations.JOURNAL,
    generic_json.PARSER,
    esxtop.PARSER,
    perfmon.PARSER,
    *applications.PARSERS,
    *memory.PARSERS,
    iostat.PARSER,
    mpstat.PARSER,
    sar.PARSER,
    *migrations.PARSERS,
    *memory.INVENTORIES,  # scripts often print one before a collector's output
    fio.LOG,
)
# Much else has rows and commas, so a table is considered only when no tool's signature is anywhere in the file.
FORMATS = {parser.name: parser for parser in (*_PARSERS, TABLE, named_numbers.PARSER)}
UNEXPECTED = "its layout is one that the reader does not expect"

_FAMILIES = (fio.REPORTS, (esxtop.PARSER, perfmon.PARSER))  # whose files look alike
_DETECT_CHARACTERS = 32 << 20  # progress lines can fill megabytes before the first result
_TABLE_CHARACTERS = 1 << 16
_NO_HINTS = Hints()


def parse(file: BinaryIO, name: str, hints: Hints = _NO_HINTS) -> Parsed:
    """Read a seekable file of any known format. Whatever it holds, the only error is ParseError."""
    parser = None
    try:
        source = Source(file, name, hints)
        parser = _choose(source)
        parsed = Parsed(parser.name, parser.version)
        parser.read(source, parsed)
        require_real_times(parsed)
        drop_unreal_figures(parsed, source)
        _warn_of_other_tools(source, parser)
        if parser in fio.REPORTS and not hints.format:
            fio.warn_of_other_runs(source, parser, parsed)
    except ParseError as error:
        error.cause, error.name = storable(error.cause), storable(name)
        error.format = parser.name if parser else None
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{UNEXPECTED} ({type(error).__name__}). Please report the file"
        raise ParseError(cause, name=storable(name), format=parser.name if parser else None) from error
    parsed.warnings = source.all_warnings()
    if hints.recorded_on:
        _set_apart(parsed, hints.recorded_on)
    if hints.started_at and hints.ended_at and hints.started_at < hints.ended_at:
        put_on_clock(parsed, Window(hints.started_at, hints.ended_at))
    make_storable(parsed)
    return parsed


def detect(file: BinaryIO, name: str, hints: Hints = _NO_HINTS) -> str | None:
    """A file's format, without reading it through. None if it has none that we know."""
    try:
        return _choose(Source(file, name, hints)).name
    except ParseError:
        return None


def _choose(source: Source) -> Parser:
    if source.is_workbook:
        return TABLE
    if (wanted := source.hints.format) is not None:
        if wanted not in FORMATS:
            known = ", ".join(sorted(FORMATS))
            raise ParseError(f"the hint names the format {wanted!r}, which is not one of {known}")
        return FORMATS[wanted]
    if source.hints.numbers:
        return named_numbers.PARSER
    seen, top = 0, ""
    for _, text in source.chunks():
        for parser in _PARSERS:
            if parser.recognises(text):
                return parser
        if len(top) < _TABLE_CHARACTERS and (top or text.strip()):
            top += text
        if (seen := seen + len(text)) > _DETECT_CHARACTERS:
            break
    if not top:
        raise ParseError("the file is empty")
    if TABLE.recognises(top):
        return TABLE
    raise ParseError(
        "the format is not recognised. Give a tool's own output unedited, or a table with headings such as IOPS or "
        "Latency (ms). The hint format=table reads a table with any headings"
    )


def _warn_of_other_tools(source: Source, chosen: Parser) -> None:
    """A file has one format, and a recorded console may hold several tools' output."""
    if source.hints.format or chosen not in _PARSERS:
        return
    _, top = next(source.chunks())
    if _is_one_document(top):
        return
    kin = next((family for family in _FAMILIES if chosen in family), (chosen,))
    others = (one for one in _PARSERS if one not in (*kin, *memory.INVENTORIES, fio.LOG))
    if unread := [one.name for one in others if one.recognises(top)]:
        source.warn(f"Only {chosen.name} was read. Put the output of {' and '.join(unread)} in a file of its own.")


def _is_one_document(text: str) -> bool:
    try:
        from_json(text)
    except ValueError:
        return False
    return True


def _set_apart(parsed: Parsed, place: str) -> None:
    """A host sees its guest's work again, and a client does other work. Their figures get sources of their own."""
    parsed.on_host = place == "host"
    records: list[Measurement | Series] = [*parsed.measurements, *parsed.series]
    for record in records:
        if (source := record.labels["source"]) in OF_A_SYSTEM:
            record.labels = record.labels | {"source": f"{place}-{source}"}
