"""Units as people write them, and their worth in base units."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Unit:
    base: str  # "s", "B", "B/s", "1/s", "%", or "" for a plain number
    scale: float = 1.0
    metric: str | None = None  # the metric that the unit itself implies, as kIOPS does
    twin: float | None = None  # the scale that people also mean by it: 2^20 for MB, 10^6 for MiB
    doubt: str | None = None  # how it was read, when its spelling allows both bits and bytes


MULTIPLES = {"k": 1e3, "thousand": 1e3, "thousands": 1e3, "x1000": 1e3, "m": 1e6, "million": 1e6, "millions": 1e6}
_SECONDS = {
    spelling: scale
    for scale, spellings in (
        (1e-9, "ns nsec nanosecond"),
        (1e-6, "us usec μs μsec microsecond"),
        (1e-3, "ms msec millisecond"),
        (1.0, "s sec second"),
        (60.0, "min minute"),
        (3600.0, "h hr hour"),
    )
    for word in spellings.split()
    for spelling in ((word, f"{word}s") if len(word) > 2 else (word,))
}
_DATA = re.compile(r"(?:([kmgt])(i)?)?(b|bytes?|bits?)(/s|/sec|/second|ps)?", re.IGNORECASE | re.ASCII)
_EVENTS = r"1|ios?|i/o|op|ops|operations|req|requests|tx|txns?|trans|transactions|queries|events"
_RATE = re.compile(rf"(k|m|thousand|million)?(?:(iops|tps|qps|rps|ops|tpm|tpmc|opm|qpm)|({_EVENTS})?/(\w+))")


def parse_unit(text: str) -> Unit | None:
    """None if the text is no unit. kB, MB and GB are powers of 1000; KiB, MiB and GiB of 1024."""
    written = re.sub(r"(?i)[ _]per[ _]", "/", unicodedata.normalize("NFKC", text[:60])).replace(" ", "")
    folded = written.casefold()
    if folded in _SECONDS:
        return Unit("s", _SECONDS[folded])
    if folded in ("%", "pct", "percent"):
        return Unit("%")
    if match := _DATA.fullmatch(written):
        return _data_unit(match)
    if (match := _RATE.fullmatch(folded)) is None:
        return None
    multiple, word, events, period = match.groups()
    seconds = _SECONDS.get(period) if period else 60.0 if "pm" in word else 1.0
    if seconds is None or (multiple and not word and events in (None, "1")):  # "M/s" could be bytes
        return None
    counted = word or events or "1"
    metric = "iops" if counted.startswith("i") else None if counted == "1" else "throughput"
    return Unit("1/s", MULTIPLES.get(multiple, 1.0) / seconds, metric)


def _data_unit(match: re.Match[str]) -> Unit:
    prefix, binary, word, per = (part or "" for part in match.groups())
    power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
    scale, twin = (1024.0**power, 1000.0**power) if binary else (1000.0**power, 1024.0**power)
    bits, doubt = word.lower().startswith("bit"), None
    if per and len(word) == 1 and not binary:
        if per.lower() == "ps":
            bits = word == "b" or per != "ps"
            doubt = "bits" if bits and (per != "ps" or prefix in ("m", "g", "t")) else None
        elif word == "b" and prefix.isupper():
            bits, doubt = True, "bits"
    if bits:
        return Unit("B/s" if per else "B", scale / 8, "bandwidth" if per else None, doubt=doubt)
    return Unit("B/s" if per else "B", scale, "bandwidth" if per else None, twin if power else None)
