"""The output of pmemdash's Java heap program: throughput over time, and the audit of its heap."""

from pmemdash.formats.applications.runs import MS
from pmemdash.formats.base import Parsed
from pmemdash.formats.lines import signature
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.transcripts import Transcript, add_throughput, read_transcript
from pmemdash.metrics.records import Event, Finding

_NAME = "java-heap"
_HEADING = "pmemdash-java-heap"


def _read(source: Source, parsed: Parsed) -> None:
    transcript = read_transcript(source, _HEADING)
    result = add_throughput(transcript, _NAME, _NAME, source, parsed)
    result.details = {key: transcript.last[key] for key in ("version",) if transcript.last.get(key)}
    if result.window and (began := transcript.numbers("ramp-up", 1)) and began[0] * MS < result.window.start:
        parsed.events.append(Event("ramp-up", began[0] * MS, result.window.start))
    if "checksum" in transcript.last:
        parsed.facts["checksum"] = transcript.last["checksum"]
    if "end" in transcript.last and (cause := _audit_failure(transcript)):
        result.findings.append(Finding("not_validated", "error", f"The Java program failed its audit: {cause}."))


def _audit_failure(transcript: Transcript) -> str | None:
    if (audit := transcript.numbers("audit", 3)) is None:
        return "its output has none"
    operations, versions, damaged = audit
    if damaged:
        return f"{damaged:,} reads found a damaged record. Check the memory of this machine"
    counted = max(operations, transcript.samples[-1][1] if transcript.samples else 0)
    return None if counted == versions else f"it counted {counted:,} operations, and the heap shows {versions:,}"


PARSER = Parser(_NAME, 1, signature(rf"{_HEADING} 1\s"), _read)
