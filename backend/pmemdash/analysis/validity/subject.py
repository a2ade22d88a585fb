"""One trial, as the validity rules see it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pmemdash.analysis.reduce import combine_parts, source_of
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding, Measurement, Series, Window

Facts = Mapping[str, Any]


@dataclass(frozen=True)
class Member:
    """A target of a launch. An upload has none."""

    name: str
    part: str = "server"  # or client, neighbour, idle
    facts: Facts = field(default_factory=dict)  # the fields of TargetFacts
    volumes: Mapping[str, Facts] = field(default_factory=dict)  # by role: the fields of VolumeFacts
    host: Facts = field(default_factory=dict)  # the fields of HostEnvironment


@dataclass(frozen=True)
class Subject:
    labels: Labels = field(default_factory=dict)  # in force; the tool's options and details are among them
    measurements: Sequence[Measurement] = ()  # of every source, with their roles
    series: Sequence[Series] = ()  # cut to the window where their clock allows, with their roles
    window: Window | None = None
    findings: Sequence[Finding] = ()  # what the launch, the parsers and the averaging have said
    facts: Mapping[str, str] = field(default_factory=dict)  # what its files say of themselves
    has_benchmark: bool = True  # false when it has only collectors' files or logs
    params: Facts = field(default_factory=dict)  # of a launch
    members: Sequence[Member] = ()

    @property
    def servers(self) -> list[Member]:
        return [member for member in self.members if member.part == "server"]

    @property
    def volumes(self) -> list[Facts]:
        """The volumes of its servers, of which the facts are known."""
        return [volume for server in self.servers for volume in server.volumes.values() if volume]

    def rows(self, metric: str, source: str | None = None, **labels: str) -> list[Measurement]:
        return [
            row
            for row in self.measurements
            if row.metric == metric and source in (None, source_of(row)) and labels.items() <= row.labels.items()
        ]

    def figure(self, metric: str, source: str | None = None, **labels: str) -> float | None:
        """All its parts combined, as comparisons do. For a load client's collectors, use `rows`."""
        whole = combine_parts(metric, self.rows(metric, source, **labels))
        return whole.value if whole else None

    def has_finding(self, *codes: str) -> bool:
        return any(finding.code in codes for finding in self.findings)


Rule = Callable[[Subject], Iterator[Finding]]
