"""typeperf knows counters only in the target's language, and on its console it names no time zone.

So the counters are translated on the way there, and the heading of its output is put right on the way back.
"""

import base64
import codecs
import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel

from pmemdash.formats.pdh import Counter, split_counter
from pmemdash_workers.transports.ssh_connection import Login
from pmemdash_workers.windows.scripts import call

_ANY_SQL_SERVER = "SQLServer:"
_DOING = "list the performance counters"


class Legend(BaseModel):
    """What it takes to read typeperf's heading."""

    encoding: str
    bias_minutes: int  # UTC is local time plus this
    english: dict[str, tuple[str, str]] = {}  # object and counter, by `key`

    def key(self, counter: Counter) -> str:
        """Equal for a name and for what the console's code page leaves of it."""
        plain = f"{counter.object}\\{counter.name}".replace("\u2019", "'").replace("\xa0", " ")
        return plain.encode(self.encoding, "replace").decode(self.encoding).casefold()

    def rewrite(self, heading: bytes) -> bytes:
        cells = next(csv.reader([heading.decode(self.encoding, "replace").strip()]))
        cells = [f"(PDH-CSV 4.0) (Local Time)({self.bias_minutes})", *map(self._in_english, cells[1:])]
        return (",".join('"' + cell.replace('"', '""') + '"' for cell in cells) + "\r\n").encode()

    def _in_english(self, cell: str) -> str:
        if not (counter := split_counter(cell)) or not (names := self.english.get(self.key(counter))):
            return cell
        return f"\\\\{counter.host}\\{replace(counter, object=names[0], name=names[1]).path}"


def find_counters(login: Login, paths: Sequence[str]) -> tuple[list[str], Legend]:
    """Those of the English paths that the target has, in its own words."""
    seen = call(login, "Read-CounterNames", doing=_DOING)
    legend = Legend(encoding=_encoding(seen["code_page"]), bias_minutes=seen["bias_minutes"])
    names = _translations(seen["english"], seen["local"])
    wanted = [each for path in paths if (counter := split_counter(path)) for each in _per_server(counter, names)]
    objects = dict.fromkeys(local for counter in wanted for local in names.get(counter.object, [counter.object]))
    listing = call(login, "Read-Counters", objects=list(objects), doing=_DOING)
    lines = (line for part in listing["parts"] for line in base64.b64decode(part).splitlines())
    present = {legend.key(found) for line in lines if (found := split_counter(line.decode(legend.encoding, "replace")))}

    local_paths = []
    for counter in wanted:
        if local := next((each for each in _spellings(counter, names) if legend.key(each) in present), None):
            local_paths.append(f"\\{local.path}")
            legend.english[legend.key(local)] = counter.object, counter.name
    return local_paths, legend


def _encoding(code_page: str) -> str:
    try:
        return codecs.lookup(f"cp{code_page}").name
    except LookupError:
        return "latin-1"


def _translations(english: str, local: str) -> dict[str, list[str]]:
    """Each table has an index and a name on alternate lines. One name can have several indexes and translations."""
    english_names, local_names = (
        dict(zip(lines[::2], lines[1::2], strict=False)) for lines in (english.split("\n"), local.split("\n"))
    )
    names = defaultdict(list)
    for index, name in english_names.items():
        names[name].append(local_names.get(index, name))
    return dict(names)


def _per_server(counter: Counter, names: dict[str, list[str]]) -> list[Counter]:
    if not counter.object.startswith(_ANY_SQL_SERVER):
        return [counter]
    pattern = re.compile(rf"(SQLServer|MSSQL\$[^:]+):{re.escape(counter.object.removeprefix(_ANY_SQL_SERVER))}")
    return [replace(counter, object=name) for name in names if pattern.fullmatch(name)]


def _spellings(counter: Counter, names: dict[str, list[str]]) -> Iterator[Counter]:
    for owner in (*names.get(counter.object, ()), counter.object):
        for name in (*names.get(counter.name, ()), counter.name):
            yield replace(counter, object=owner, name=name)
