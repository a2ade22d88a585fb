"""ESXi's logs, alone, mixed or forwarded by syslog. Their lines are joined on the migration's id."""

from collections.abc import Iterator

from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.lines import pattern, signature, squeeze
from pmemdash.formats.migrations.answers import plain
from pmemdash.formats.migrations.esxi_lines import Said, may_matter, read_line
from pmemdash.formats.migrations.stamps import Stamp, dated_stamp, yearless_stamp
from pmemdash.formats.migrations.vmotion import Mark, Trail, to_migration
from pmemdash.formats.source import Parser, Source

_PREFIX_CHARACTERS = 160
_SWITCH_OVER_LIMIT_S = 120  # ESXi gives a switch-over 100 s
_LONGEST_S = 86400
_STUNS_SHOWN = 10
_ENDS_IN_VALUE = pattern(r"(?:downtime value|StunTime to|migration id|mid=|mid id|ts =) ?[0-9a-f]+$")


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    for first, text in source.chunks():
        if not text.endswith("\n") and _ENDS_IN_VALUE.search(text):
            source.warn("The file may be cut off: its last line stops at a number, with no line end.")
        if may_matter(text.lower()):
            yield from (
                (at, squeeze(line)) for at, line in enumerate(text.split("\n"), first) if may_matter(line.lower())
            )


def _follows(mark: Mark | None, stamp: Stamp | None, limit_s: float) -> bool:
    if mark is None:
        return False
    if not (mark.stamp and stamp and mark.stamp.clock == stamp.clock):
        return True
    return -_SWITCH_OVER_LIMIT_S <= stamp.seconds - mark.stamp.seconds <= limit_s


def _continues(trail: Trail, said: Said, stamp: Stamp | None) -> bool:
    """Whether a line of vmware.log that has no id is about the migration that the log last named."""
    if "stun" in said.values:  # snapshots write the same line
        if trail.last("stun") and trail.last("restoring"):
            return False
        return _follows(trail.last("restoring") or trail.last("stun_begins"), stamp, _SWITCH_OVER_LIMIT_S)
    ended = trail.last("finished") or trail.last("failure") or trail.last("stun")
    if ended and "stun_begins" in said.values:  # as does hot-add
        return False
    return _follows(ended or trail.marks[-1], stamp, _SWITCH_OVER_LIMIT_S if ended else _LONGEST_S)


def _read(source: Source, parsed: Parsed) -> None:
    trails: dict[str, Trail] = {}
    named: Trail | None = None
    stuns: list[str] = []
    for number, line in _lines(source):
        if (said := read_line(line)) is None:
            continue
        prefix = line[:_PREFIX_CHARACTERS]
        stamp = dated_stamp(prefix, source) or yearless_stamp(prefix)
        if said.id:
            trail = trails.setdefault(said.id, Trail(said.id))
            named = trail if said.opens else named
        elif named and "other_job" not in said.values and _continues(named, said, stamp):
            trail = named
        else:
            if "stun" in said.values:
                stuns.append(plain(int(said.values["stun"]) / 1e6))
            # A migration that is under way locks out other jobs, so any such job shows that it is over.
            named = None if "other_job" in said.values else named
            continue
        trail.marks += [Mark(kind, value, number, stamp) for kind, value in (said.values or {"seen": ""}).items()]
        trail.sides |= {said.side} if said.side else set()
        trail.source, trail.destination = trail.source or said.source, trail.destination or said.destination
    parsed.migrations = [to_migration(trail, source.name) for trail in trails.values() if not trail.stays_on_host]
    _explain(source, parsed, len(trails) - len(parsed.migrations), stuns)


def _explain(source: Source, parsed: Parsed, local: int, stuns: list[str]) -> None:
    left_out = []
    if local:
        left_out.append(f"Moves within one host, such as Storage vMotion, were left out: {local}.")
    if stuns:
        shown = ", ".join(f"{one} s" for one in stuns[:_STUNS_SHOWN]) + (", ..." if stuns[_STUNS_SHOWN:] else "")
        left_out.append(f"Stuns outside any migration, such as a snapshot's, were left out: {shown}.")
    if not parsed.migrations:
        advice = "Give vmkernel.log, vmware.log or vpxa.log from the time of the migration, rotated files included"
        raise ParseError(" ".join(["this ESXi log holds no vMotion.", *left_out, advice]))
    for message in left_out:
        source.warn(message)
    if any(one.clock == "elapsed" for one in parsed.migrations):
        source.warn("Some lines have no year, so their migrations are undated. Type in the start to line one up.")
    if any(one.clock == "local" for one in parsed.migrations):
        source.warn("Some times name no zone. If the host ran ESXi, they are UTC: give the hint zone=UTC.")


_SIGNS = (
    r" cpu\d+:\d+(?: opid=\w+)?\)",
    r" vmk(?:ernel|warning): ",
    r"\| ?(?:vmx|vcpu-\d+)\| ",
    r"\) (?:vmx|vcpu-\d+) \S+ ",
    r" (?:vpxa|hostd)(?:\[[0-9a-f]+\]|: \[)",
    r"\[originator@6876",
    r"\[migrate\] \(\d",
    r"vmotion[a-z]* \(\d{10}",
    r"vmotion[a-z]*: \d+: \d+ [sd]:",
    r"migrate(?:setinfo|setstate|_open|vmxdrtospec): ",
)
PARSER = Parser("esxi-log", 1, signature(*_SIGNS), _read)
