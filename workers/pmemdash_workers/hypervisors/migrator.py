"""What pmemdash asks of two hosts to move a running VM from one to the other.

A migration goes on without its worker. Every call can be repeated, and finds the migration again by its token.
"""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from pmemdash.metrics.migration_journal import Poll
from pmemdash.metrics.migrations import Outcome, Sourced
from pmemdash.metrics.records import Finding


@dataclass(frozen=True)
class Move:
    token: str  # 16 hex digits, stored before anything is asked of a host
    vm_id: str
    asked_at: float  # on this machine's clock, stored with the token; no earlier migration is this one
    deadline_s: int
    storage: Literal["auto", "shared", "copy"] = "auto"  # auto copies what the destination cannot reach
    datastore: str | None = None  # on the destination, for what is copied
    bandwidth_bytes_per_s: int | None = None
    auto_converge: bool = False
    destination_address: str | None = None  # as the source host reaches it


@dataclass(frozen=True)
class Progress:
    """Times are on this machine's clock."""

    outcome: Outcome
    polls: list[Poll] = field(default_factory=list)  # all since the start, or at least the latest
    start: float | None = None
    end: float | None = None
    failure: str | None = None  # in the hypervisor's own words


@dataclass(frozen=True)
class Report:
    figures: dict[str, Sourced]  # by metric, as far as the hypervisor says
    set_up_s: float | None = None
    log_id: str | None = None
    files: dict[str, bytes] = field(default_factory=dict)  # the hypervisor's own output, as it came
    logs: dict[str, dict[str, bytes]] = field(default_factory=dict)  # its log lines, by side and name, to be parsed
    findings: list[Finding] = field(default_factory=list)


class Migrator(Protocol):
    def check(self, move: Move) -> list[Finding]:
        """Changes nothing. Raises HostError for what cannot work, and returns what deserves a word."""

    def start(self, move: Move) -> None:
        """Unless it has been started before."""

    def look(self, move: Move) -> Progress:
        """Quick. `unknown` means that it was never started."""

    def abort(self, move: Move) -> bool:
        """Whether the hypervisor allows it. It may complete all the same, so keep looking."""

    def report(self, move: Move) -> Report:
        """Once it has ended, however it did."""

    def tidy(self, move: Move) -> None:
        """Remove pmemdash's own notes, and the copies that it made on whichever side the VM is not."""
