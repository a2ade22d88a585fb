"""A crash recovery of Redis as pmemdash records it: the time until it served, and what became of the keys."""

from pmemdash.formats.applications.runs import MS, unfinished
from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.clocks import is_epoch, to_datetime
from pmemdash.formats.lines import signature
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.transcripts import read_transcript
from pmemdash.metrics.records import Event, Finding, Measurement, Window

_NAME = "redis-recovery"
_HEADING = "pmemdash-redis-recovery"
_COARSE_S = 0.1  # asking the server takes some milliseconds


def _read(source: Source, parsed: Parsed) -> None:
    transcript = read_transcript(source, _HEADING)
    result = Result("0", {"workload": _NAME} | transcript.case, [])
    parsed.results.append(result)
    if (cached := transcript.numbers("cached", 2)) and cached[1]:
        parsed.facts["page_cache_percent"] = percent = str(min(round(100 * cached[0] / cached[1]), 100))
        if transcript.case.get("page_cache") == "cold" and 2 * cached[0] > cached[1]:
            message = f"{percent}% of Redis's files stayed in memory, so the restart did not read them from a device."
            result.findings.append(Finding("cache_stayed_warm", "warning", message))
    times, verified = transcript.numbers("recovered", 2), transcript.numbers("verified", 3)
    if not times or not verified or not all(is_epoch(time * MS) for time in times) or times[1] <= times[0]:
        result.findings.append(unfinished("The recovery test", source))
        return
    result.window = Window(times[0] * MS, times[1] * MS)
    parsed.measured_at = to_datetime(result.window.start, "utc")
    parsed.events.append(Event("recovery", result.window.start, result.window.end))
    seconds = (times[1] - times[0]) * MS
    result.measurements.append(
        Measurement("recovery_time", seconds, {"source": _NAME}, approximate=seconds < _COARSE_S)
    )
    keys, intact, wrong = verified
    if intact != keys:
        message = (
            f"Of {keys:,} keys, {max(keys - intact - wrong, 0):,} were gone after the crash and {wrong:,} had another "
            "value. The server had confirmed them all, so it is not durable as it is set up."
        )
        result.findings.append(Finding("keys_lost", "error", message))


PARSER = Parser(_NAME, 1, signature(rf"{_HEADING} 1\s"), _read)
