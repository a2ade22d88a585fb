"""What a column holds, to judge by its heading."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from pmemdash.metrics.catalogue import CATALOGUE, describe, percentile_metric
from pmemdash.metrics.labels import CASE_LABELS, Labels
from pmemdash.metrics.units import MULTIPLES, Unit, parse_unit

# open: figures if its cells are numbers, else a label. metric, value and unit are the columns of the long form.
Kind = Literal["figure", "open", "label", "trial", "note", "date", "metric", "value", "unit"]


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    name: str  # without the unit
    kind: Kind
    key: str  # its name as a label
    unit: Unit | None = None
    metric: str | None = None  # of the catalogue
    parts: Labels = field(default_factory=dict)


_LABELS = {
    "storage": r"storage(?: type| kind| tier)?",
    "platform": r"platform|hypervisor",
    "workload": r"workload|benchmark",
    "config": r"config|configuration|set ?up",
    "bs": r"bs|(?:block|blk|io|i o|transfer) ?size",
    "threads": r"threads?|num ?jobs|jobs|workers",
    "iodepth": r"qd|(?:queue|io|i o|q) ?depth|oio|outstanding (?:io|ios|i o|i os)",
    "rw": r"rw",
    "rwmixread": r"rwmixread|reads? (?:share|mix|percent|percentage|pct)",
    "engine": r"(?:io ?)?engine",
    "size": r"(?:file )?size",
    "vm_count": r"vms?",
    "users": r"(?:virtual )?users?|vus?|vusers?",
    "bios_profile": r"bios(?: profile)?",
    "tiles": r"tiles?",
    "set_share": r"sets? (?:share|percent|percentage|pct|ratio)",
    "vcpus": r"vcpus?",
}
_PARAMETERS = re.compile(
    r"clients|connections|concurrency|cores|cpus|sockets|nodes|hosts|disks|drives|devices|instances|warehouses|"
    r"pipeline|scale(?: factor)?|(?:value|data|heap|memory|batch|record|key|cache|pool|buffer pool) size|heap|ram|"
    r"memory|pair|numa node|write (?:share|mix|percent|percentage|pct)|.*\b(?:version|build|kernel|firmware|release)"
)
_COUNTED = re.compile(r"^(?:number of|no of|num|nr|of) | count$")
_KINDS: dict[Kind, str] = {
    "trial": r"(?:trial|run|repeat|rep|repetition|replicate|iteration|iter|attempt)(?: (?:no|nr|number|id))?"
    r"|no|nr|id|index|row|unnamed 0",
    "note": r"notes?|comments?|remarks?|run ?time|ramp(?: time| up)?|warm ?up|tester|author",
    "date": r"(?:(?:run|test|start) )?(?:date|date ?time|time ?stamp)|datum|measured(?: at| on)?|started(?: at)?|when",
    "metric": r"metric(?: name)?|measure|measurement",
    "value": r"value",
    "unit": r"units?",
}
_MEAN = r"(?:mean|avg|average)"
_LATENCY = r"(?:latency|lat|response time|resp time|await)"
_METRICS = {
    "bandwidth": r"bandwidth|bw|transfer rate",
    "throughput": r"throughput|tput",
    "latency_mean": _LATENCY,
    "latency_max": rf"(?:max|maximum|highest) {_LATENCY}|{_LATENCY} (?:max|maximum)",
    "completion_latency_mean": r"clat|completion latency",
    "submission_latency_mean": r"slat|submission latency",
    "score": r"(?:vmmark ?[\d. ]*)?score",
    "migration_downtime": r"downtime",
    "cpu_busy": r"cpu (?:usage|util|utili[sz]ation|used)",
}
_PERCENTILE = re.compile(
    rf"(?:{_LATENCY} |clat )?(?:p ?(\d+(?:\.\d+)?)|(\d+(?:\.\d+)?) ?(?:th(?: percentile| pct)?|percentile|pct)|median)"
    rf"( {_LATENCY}| clat)?"
)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_BREAK = re.compile(r"[ _,:-]+|(?=%)|(?<=%)")
_ADVICE = re.compile(r"[(\[, ]*\b(?:higher|lower|more|less) is better[)\]]?|[*†‡↑↓]", re.IGNORECASE)
_DIRECTIONS = {"read": "read", "reads": "read", "write": "write", "writes": "write", "trim": "trim"}
_LONGEST = 200


def words(text: str) -> str:
    """Lower-case words with single spaces between them."""
    return " ".join(re.findall(r"[^\W_]+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d)", ".", text).casefold()))


_CATALOGUED = {words(text): one.name for one in CATALOGUE.values() for text in (one.title, one.name)}


def label_key(text: str) -> str:
    key = words(text).replace(" ", "_") or "column"
    return (f"column_{key}" if key[0].isdigit() else key)[:58]


@lru_cache(maxsize=1 << 16)
def read_heading(text: str, given: Unit | None = None) -> Heading:
    """`given` is a unit from elsewhere, which wins over the heading's own."""
    plain = _ADVICE.sub("", unicodedata.normalize("NFKC", text[:_LONGEST])).strip()
    name, written = _split_unit(plain)
    unit, said = given or written, words(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name))
    heading = Heading(text, name or plain, "open", label_key(name or plain), unit)
    if plain == "#":
        return replace(heading, kind="trial", key="trial")
    for kind, pattern in _KINDS.items():
        if re.fullmatch(pattern, said):
            return replace(heading, kind=kind)
    if key := _label(said, unit):
        return replace(heading, kind="label", key=key)

    directions = {_DIRECTIONS[word] for word in said.split() if word in _DIRECTIONS}
    metric, parts = _metric(said, unit, written), {}
    if metric is None and len(directions) == 1:
        rest = " ".join(word for word in said.split() if word not in _DIRECTIONS)
        metric, parts = _metric(rest, unit, written), {"direction": directions.pop()}
    if metric is None:
        return replace(heading, name=plain) if written and written.metric else heading  # "Max" alone would say little
    base = describe(metric).unit
    if base == "" or (base == "1/s" and metric != "throughput"):  # these come in one unit only
        unit = unit or Unit(base)
    if unit is not None and unit.base != base:
        return replace(heading, name=plain)
    return replace(heading, kind="figure", metric=metric, unit=unit, parts=parts)


def _split_unit(text: str) -> tuple[str, Unit | None]:
    for match in _BRACKETS.finditer(text):
        rest, inner = f"{text[: match.start()].strip()} {text[match.end() :].strip()}".strip(), match[1].strip()
        inner = re.sub(r"(?i)^in ", "", inner)
        name, unit = _split_plain(rest)
        if (found := parse_unit(inner)) and not (inner.lower() == "min" and re.search(_LATENCY, rest.lower())):
            if unit and unit.base == found.base == "1/s":  # as in "IOPS (k/s)" or "IOPS (ops/s)"
                return name, replace(found, metric=unit.metric)
            return rest, found
        if unit and (multiple := MULTIPLES.get(inner.casefold().replace("×", "x").replace(" ", ""))):
            return name, replace(unit, scale=unit.scale * multiple, twin=None)
    return _split_plain(text)


def _split_plain(text: str) -> tuple[str, Unit | None]:
    """The longest unit at the end of a heading, else one at its start."""
    breaks = [(0, 0), *(match.span() for match in _BREAK.finditer(text))]
    splits = [(text[:start], text[end:]) for start, end in breaks]
    splits += [(text[end:], text[:start]) for start, end in reversed(breaks)]
    for position, (name, written) in enumerate(splits):
        unit = parse_unit(written.replace("_s", "/s"))
        lone = written.lower() in ("min", "b", "h") or (written.lower() == "s" and not name)
        if unit and not lone and (position < len(breaks) or unit.metric or unit.base == "%"):
            return re.sub(r"(?i)\s+(?:in|/)$", "", name.strip()), unit
    return text, None


def _label(said: str, unit: Unit | None) -> str | None:
    if unit and unit.base not in ("B", "%"):
        return None
    if unit and unit.base == "%" and said in ("read", "reads", "write", "writes", "set", "sets"):
        said += " share"
    said = _COUNTED.sub("", said)
    key = next((key for key, pattern in _LABELS.items() if re.fullmatch(pattern, said)), None)
    if key is None and (label_key(said) in CASE_LABELS or _PARAMETERS.fullmatch(said)):
        key = label_key(said)
    is_share = key is not None and key.startswith(("rwmix", "set_", "write_"))
    return None if unit and unit.base == "%" and not is_share else key


def _metric(said: str, unit: Unit | None, written: Unit | None) -> str | None:
    core = re.sub(rf"^(?:{_MEAN}|total)\b ?| {_MEAN}$", "", said)
    if core in ("", "throughput", "tput", "rate", "speed", "result", "performance"):
        implied = (written and written.metric) or (unit and unit.metric)
        if implied:
            return implied
    if core == "cpu" and unit and unit.base == "%":
        return "cpu_busy"
    if match := _PERCENTILE.fullmatch(said):
        digits = match[1] or match[2] or "50"
        percent = float(f"99.{digits[2:]}" if re.fullmatch(r"99[59]+", digits) else digits)
        is_latency = re.search(_LATENCY, said) or (said != "median" and (unit is None or unit.base == "s"))
        return percentile_metric(percent) if is_latency and percent <= 100 else None
    if said.startswith("total latency p") and describe(name := said.replace(" ", "_")).percentile:
        return name
    found = next((metric for metric, pattern in _METRICS.items() if re.fullmatch(pattern, core)), None)
    return found or _CATALOGUED.get(said) or _CATALOGUED.get(core)
