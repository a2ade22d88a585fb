"""What a workload and a collector are: parameters in, commands and expected files out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Protocol, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from pmemdash.metrics.labels import Labels, parse_size, spell_size
from pmemdash.metrics.records import Finding
from pmemdash.workloads.facts import TargetFacts, VolumeUse


class Refusal(Exception):
    """This run cannot work here, and nothing has been started."""

    def __init__(self, code: str, cause: str, advice: str, param: str | None = None) -> None:
        super().__init__(f"{cause} {advice}")
        self.code = code
        self.cause = cause
        self.advice = advice
        self.param = param


@dataclass(frozen=True)
class Tool:
    name: str
    version_flag: str
    package: str
    purpose: str
    required: bool = True  # for a run to start at all
    system: str = "linux"  # which the advice is for
    windows_install: str | None = None

    def on(self, system: str) -> "Tool":
        return replace(self, system=system)

    @property
    def install(self) -> str:
        if self.system == "windows":
            return self.windows_install or f"its Windows installer, and have {self.name}.exe on the system's PATH"
        return f"`apt-get install {self.package}` or `dnf install {self.package}`"


@dataclass(frozen=True)
class Placement:
    """Where a run goes. Facts are None until the host has been looked at; nothing is refused for want of them."""

    target: str
    facts: TargetFacts | None
    volumes: Mapping[str, VolumeUse]  # by role

    def has(self, tool: Tool) -> bool:
        return self.facts is None or tool.name in self.facts.tools


@dataclass(frozen=True)
class Command:
    """A program that runs detached on a target, in the run's own folder.

    In that folder each directory volume appears as a link named after its role, which leads to a sub-folder that
    only this run uses. So no path that a person typed has to survive a tool's own quoting rules.
    """

    name: str  # unique in the run; its console goes to NAME.out and NAME.err
    title: str
    argv: tuple[str, ...]
    deadline_s: int
    expected_s: float | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # written first
    results: tuple[str, ...] = ()  # globs of the files to parse; all others are only kept
    part: str = "server"  # which target runs it


@dataclass(frozen=True)
class OpenRun:
    """A measured command that samples as finely as it can, and goes on until a file appears in the run's folder."""

    command: Command
    ramp_s: float
    runtime_s: float  # the least that it has to measure
    end_file: str  # ends it gently, with its whole report
    hints: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # for its result files, by name
    litter: tuple[str, ...] = ()  # globs of files that ending it leaves, and that are not kept


@dataclass(frozen=True)
class Collector:
    """A program that records beside each measured command, until that ends. Its standard output is its result."""

    tool: Tool
    argv: tuple[str, ...]
    env: Mapping[str, str]
    output: str
    hints: Mapping[str, str] = field(default_factory=dict)
    counters: tuple[str, ...] = ()  # perfmon's, in English; those that the target has follow argv, in its language


class Parameters(BaseModel):
    """A workload's parameters. They also feed the launch form. None means: whatever suits the volume."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


P = TypeVar("P", bound=Parameters)


class Workload(Protocol[P]):
    name: str
    title: str
    description: str
    params: type[P]
    volume_roles: tuple[str, ...]
    tools: tuple[Tool, ...]

    def resolve(self, params: P, placement: Placement) -> P:
        """Fill in the defaults that depend on the target and its volumes."""

    def check(self, params: P, placement: Placement) -> list[Finding]:
        """Raise Refusal for what cannot work. Return what can, but deserves a word."""

    def labels(self, params: P, placement: Placement) -> Labels: ...

    def summary(self, params: P) -> str:
        """A few words that name the run in a list."""

    def prepare(self, params: P, placement: Placement) -> list[Command]: ...

    def run(self, params: P, placement: Placement) -> list[Command]: ...

    def run_open_ended(self, params: P, placement: Placement, spare_s: int) -> OpenRun:
        """In place of `run`, under a migration. Left alone, it ends `spare_s` late. Raise Refusal if it cannot."""

    def rates(self, console: str) -> list[float]:
        """The throughput in a piece of that command's standard output: one for each second after ramp-up."""

    def cleanup(self, params: P, placement: Placement) -> list[Command]:
        """Whatever is needed beyond stopping the run's processes and removing its folders."""

    def advise(self, output: str) -> str | None:
        """What to do about a failure, from the tool's own words."""


def _spelled_size(text: str) -> str:
    size = parse_size(text)
    if not size or size >= 2**60:
        raise ValueError("give a size such as 512, 4k, 16m or 5g")
    return spell_size(size)


def _seconds(value: object) -> object:
    if isinstance(value, str) and (match := re.fullmatch(r"(\d{1,9})\s*([smh])", value.strip(), re.IGNORECASE)):
        return int(match[1]) * {"s": 1, "m": 60, "h": 3600}[match[2].lower()]
    return value


def number_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


Size = Annotated[str, BeforeValidator(number_as_text), AfterValidator(_spelled_size)]
ACCEPTS_TIME_SUFFIX = BeforeValidator(_seconds)  # 90, 90s, 5m, 2h


def size_bytes(size: str) -> int:
    """Of a value that has passed as a Size."""
    return parse_size(size) or 0
