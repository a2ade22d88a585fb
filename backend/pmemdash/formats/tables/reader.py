"""A plain table of results: CSV, TSV, Markdown or xlsx."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.numbers import MAX_COLUMNS
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.tables import delimited, rows, samples, workbook
from pmemdash.formats.tables.columns import settle_columns
from pmemdash.formats.tables.figures import Figure, FigureReader, check_bandwidth
from pmemdash.formats.tables.grid import MAX_BYTES
from pmemdash.formats.tables.headings import read_heading
from pmemdash.formats.tables.labelling import Labeller, case_key, cell_value
from pmemdash.formats.tables.layout import Table, find_tables, names_figures
from pmemdash.formats.tables.suggestions import suggest
from pmemdash.metrics.labels import MAX_LABELS, Labels, parse_size

_HEAD_LINES = 200
_HEAD_CHARACTERS = 1 << 20
_MAX_LINES_ABOVE = 30
_NO_TABLE = "no table of results was found. It needs a row of headings, such as IOPS or Latency (ms), above numbers"


@dataclass(slots=True)
class _Trial:
    place: str
    sheet: str
    title: str
    written: Labels  # its case, as the table has it
    details: Labels
    figures: list[Figure]
    measured_at: datetime | None


def _first_table(text: str) -> Table | None:
    """The first table in the top of a text, with the delimiter that fits it best."""
    head = "".join(f"{line}\n" for line in text[:_HEAD_CHARACTERS].split("\n", _HEAD_LINES)[:_HEAD_LINES])
    found: list[Table] = []
    for delimiter in (one for one in delimited.DELIMITERS if one in head):
        for attempt in (head, head + '"\n'):  # the top may end inside a quoted cell
            try:
                found += find_tables(delimited.split(attempt, delimiter))[:1]
                break
            except ParseError:
                continue
    return max(
        found, key=lambda table: (names_figures(table.headings), _fit(table) > 0.5, len(table.headings)), default=None
    )


def _fit(table: Table) -> float:
    return sum(len(row.cells) == len(table.headings) for row in table.rows) / len(table.rows)


def _too_wide(text: str) -> bool:
    first = text.partition("\n")[0]
    return any(first.count(one) >= MAX_COLUMNS and names_figures(first.split(one, 50)[:50]) for one in ",;\t")


def _recognises(text: str) -> bool:
    if _too_wide(text):
        return True
    table = _first_table(text)
    if table is None or any(len(heading) > 100 or set(heading) & set('{}="') for heading in table.headings):
        return False
    above = [row for row in table.sheet.rows if row.line < table.line]
    if any(text.endswith(("[", "{", "(")) for row in above for text in row.filled[-1:]):
        return False  # source code
    if names_figures(table.headings) or samples.names_counter(table):
        below = [row for row in table.sheet.rows if row.line > table.line]
        fitting = sum(len(row.cells) >= len(table.headings) - 1 and len(row.cells) > 1 for row in table.rows)
        return len(above) <= _MAX_LINES_ABOVE and fitting > 0 and fitting * 5 >= len(below)
    return not above and _fit(table) == 1 and any(read_heading(text).kind == "label" for text in table.headings)


def _text_tables(source: Source) -> list[Table]:
    pieces, size = [], 0
    for _, piece in source.chunks():
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_BYTES:
            raise ParseError(f"a results table may have {MAX_BYTES // 10**6} MB. Split the file")
    text = "".join(pieces)
    if _too_wide(text):
        raise ParseError(f"the table has more than {MAX_COLUMNS:,} columns")
    first = _first_table(text)
    return find_tables(delimited.split(text, first.sheet.delimiter or ",")) if first else []


def _workbook_tables(source: Source) -> list[Table]:
    found = [(sheet, find_tables(sheet)) for sheet in workbook.read_sheets(source) if sheet.rows]
    if passed := [
        sheet.name for sheet, tables in found if not tables and any(c.exact for r in sheet.rows for c in r.cells)
    ]:
        source.warn(f"These sheets have numbers but no table with headings, and were left out: {', '.join(passed)}.")
    return [table for _, tables in found for table in tables]


def _trials(table: Table, source: Source, parsed: Parsed) -> list[_Trial]:
    rows.drop_misfits(table, source)
    columns = settle_columns(table, source)
    if not any(one.kind in ("figure", "value") for one in columns.values()):
        return []
    labels = {at: one for at, one in columns.items() if one.kind == "label"}
    describing = {at: one for at, one in columns.items() if one.kind in ("trial", "date", "note")}
    if len(labels) + len(describing) > MAX_LABELS:
        raise table.sheet.error(f"the table has more than {MAX_LABELS} columns of labels", table.line)
    rows.drop_summaries(table, columns, source)
    rows.fill_down(table, columns, source)
    dates = rows.read_dates(table, columns, source, parsed)
    reader = FigureReader(table, columns, source)
    trials: dict[object, _Trial] = {}
    seen: Counter[object] = Counter()
    for row in table.rows:
        written = {case_key(one.key): cell_value(one, row.at(at)) for at, one in labels.items() if row.at(at).text}
        details = {one.key: row.at(at).text for at, one in describing.items() if row.at(at).text}
        title = table.titles.get(row.line, "")
        key: object = row.line
        if (metric := reader.metric_named(row)) is not None:  # a trial has a row for each of its metrics
            which = (
                title,
                *written.items(),
                *(row.at(at).text for at, one in describing.items() if one.kind != "note"),
            )
            seen[which, metric] += 1
            key = (which, seen[which, metric])
        if key in trials:
            reader.join(trials[key].figures, reader.read(row))
        else:
            place = f"{table.sheet.name}/{row.line}" if table.sheet.name else str(row.line)
            trials[key] = _Trial(
                place, table.sheet.name, title, written, details, reader.read(row), dates.get(row.line)
            )
    reader.finish()
    return [trial for trial in trials.values() if trial.figures]


def _tell_apart(trials: list[_Trial]) -> None:
    """A sheet's name or a title may be all that says what its rows measured."""
    if len({trial.sheet for trial in trials}) > 1:
        for trial in trials:
            trial.written.setdefault("sheet", trial.sheet)
    titles: defaultdict[object, set[str]] = defaultdict(set)
    for trial in trials:
        titles[frozenset(trial.written.items())].add(trial.title)
    if any(len(shared) > 1 for shared in titles.values()):
        for trial in trials:
            if trial.title:
                trial.written.setdefault("section", trial.title)


def _warn_of_settings(trials: list[_Trial], source: Source) -> None:
    """Rows that differ only in a setting with an unknown name would be averaged as repeats."""
    values: defaultdict[tuple[object, str], set[float]] = defaultdict(set)
    for trial in trials:
        repeat = (frozenset(trial.written.items()), frozenset(trial.details.items()))
        for figure in trial.figures:
            if figure.heading.metric:
                break  # settings stand before the results
            if figure is not trial.figures[-1]:
                values[repeat, figure.heading.name].add(figure.measurement.value)
    for name in dict.fromkeys(name for (_, name), seen in values.items() if len(seen) > 1):
        source.warn(
            f"{name} was read as a result, so rows that differ in it are trials of one case. If it is a setting, "
            f"give the hint label_columns={name}. If not, number the trials in a column Trial."
        )


def _read(source: Source, parsed: Parsed) -> None:
    tables = _workbook_tables(source) if source.is_workbook else _text_tables(source)
    if len(tables) == 1 and samples.read_throughput(tables[0], source, parsed):
        return
    trials = [trial for table in tables for trial in _trials(table, source, parsed)]
    if not trials:
        causes = " ".join(source.warnings).removesuffix(".")
        raise ParseError(f"no figure can be read. {causes}" if causes else _NO_TABLE)
    _tell_apart(trials)
    _warn_of_settings(trials, source)
    labeller = Labeller(source)
    cases = [labeller.case(trial.written) for trial in trials]
    for trial, case in zip(trials, cases, strict=True):
        sizes = (case.get("bs") or suggest(label, value).get("bs") for label, value in trial.written.items())
        check_bandwidth(trial.figures, parse_size(next(filter(None, sizes), "")) or 0, source)
        measurements = [figure.measurement for figure in trial.figures]
        parsed.results.append(Result(trial.place, case, measurements, trial.details, measured_at=trial.measured_at))
    parsed.label_values = labeller.values()
    moments = {trial.measured_at for trial in trials}
    parsed.measured_at = moments.pop() if len(moments) == 1 else None


PARSER = Parser("table", 1, _recognises, _read)
