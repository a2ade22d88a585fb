"""What a workload and a collector are: parameters in, commands and expected files out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Finding
from pmemdash.workloads.facts import DatabaseUse, TargetFacts, VolumeUse

Part = Literal["server", "client"]
HIDDEN = "********"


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
    source: str | None = None  # how to get it, where no distribution packages it
    also_in: tuple[str, ...] = ()  # globs of folders outside PATH; the last match wins

    def on(self, system: str) -> "Tool":
        return replace(self, system=system)

    @property
    def install(self) -> str:
        if self.source:
            return self.source
        if self.system == "windows":
            return self.windows_install or f"its Windows installer, and have {self.name}.exe on the system's PATH"
        return f"`apt-get install {self.package}` or `dnf install {self.package}`"


@dataclass(frozen=True)
class Placement:
    """Where a run goes. Facts are None until the host has been looked at; nothing is refused for want of them."""

    target: str
    facts: TargetFacts | None
    volumes: Mapping[str, VolumeUse]  # by role
    client: "Placement | None" = None  # where the load comes from, if not from the target itself
    address: str = "127.0.0.1"  # at which the client reaches the target
    port: int = 20000  # for a private server; it differs from run to run and from target to target
    password: str = HIDDEN  # the database's, or one made for this run's private server
    admin_password: str = HIDDEN  # the database's
    database: DatabaseUse | None = None  # an existing one, in place of a private server
    data_set: str = "pmemdash_set"  # an SQL identifier that only this run's data set has
    config: str | None = None  # the label that the launch or the existing database gives, for a workload to verify

    def of(self, part: Part) -> "Placement":
        return self.client if part == "client" and self.client else self

    def has(self, tool: Tool) -> bool:
        return self.facts is None or tool.name in self.facts.tools

    def path(self, tool: Tool) -> str:
        """What to start it by."""
        return (self.facts.tool_paths.get(tool.name) if self.facts else None) or tool.name

    def require(self, tool: Tool) -> None:
        if self.facts and not self.has(tool):
            advice = f"Install it with {tool.on(self.facts.system).install}, then check the host again."
            raise Refusal("tool_missing", f"{tool.name} is not installed on {self.target}.", advice)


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
    part: Part = "server"  # which target runs it; with no client, the server runs them all
    hints: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # for its results, by glob
    secret_files: Mapping[str, str] = field(default_factory=dict)  # go to .pmemdash/NAME, and are never shown or kept
    measured: bool = True  # among the commands of `run`: collectors record beside it
    background: bool = False  # a server: the next command starts at once, and the run fails if this one ends unasked
    ends: tuple[str, ...] = ()  # the background commands that it shuts down or kills; the run waits until they are gone
    once: bool = False  # in `prepare` it builds the data set, in `cleanup` it discards it; else it is left out
    console_bytes: int = 2**27  # the most that it may print to either stream, in multiples of 512
    unattended_s: float = 0  # if given, the target ends it once nobody has looked in on it for that long


@dataclass(frozen=True)
class OpenRun:
    """A measured command that samples as finely as it can, and goes on until a file appears in the run's folder."""

    command: Command
    ramp_s: float
    runtime_s: float  # the least that it has to measure
    end_file: str  # ends it gently, with its whole report
    before: tuple[Command, ...] = ()  # such as a warm-up
    after: tuple[Command, ...] = ()  # such as a server's shutdown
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


@dataclass(frozen=True)
class Footprint:
    """Something that a run writes or creates."""

    what: str
    role: str | None = None  # of the volume that it is on
    size_bytes: int | None = None  # an estimate
    stays: bool = False  # after the batch has ended


class Parameters(BaseModel):
    """A workload's parameters. They also feed the launch form. None means: whatever suits the volume."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


P = TypeVar("P", bound=Parameters)


class Workload(Protocol[P]):
    """A class that inherits from it needs only what has no default here."""

    name: str
    title: str
    description: str
    params: type[P]
    volume_roles: tuple[str, ...] = ()  # a role that a launch leaves out shares the volume of the first
    tools: tuple[Tool, ...] = ()  # those that depend on the parameters are not `required`; `check` requires them
    native_collectors: tuple[Collector, ...] = ()  # they record too on a target that is no VM, if it has them
    takes_client: bool = False
    databases: tuple[str, ...] = ()  # the kinds of existing database that it can use
    metrics: tuple[str, ...] = ()  # what its own output gives, for a plan's preview

    def resolve(self, params: P, placement: Placement) -> P:
        """Fill in the defaults that depend on the target and its volumes."""
        return params

    def check(self, params: P, placement: Placement) -> list[Finding]:
        """Raise Refusal for what cannot work. Return what can, but deserves a word."""
        return []

    def labels(self, params: P, placement: Placement) -> Labels:
        """Spelled as its parser spells them. All but the durations are case labels."""

    def footprint(self, params: P, placement: Placement) -> list[Footprint]:
        """All that it writes or creates outside the run's folder."""
        return []

    def data_set(self, params: P, placement: Placement) -> str | None:
        """Runs of a batch that give the same answer on the same volumes share what `prepare` builds once."""
        return None

    def summary(self, params: P) -> str:
        """A few words that name the run in a list."""

    def prepare(self, params: P, placement: Placement) -> list[Command]:
        return []

    def run(self, params: P, placement: Placement) -> list[Command]: ...

    def run_open_ended(self, params: P, placement: Placement, spare_s: int) -> OpenRun:
        """In place of `run`, under a migration. Left alone, it ends `spare_s` late. Raise Refusal if it cannot."""
        cause = f"{self.title} cannot keep up its load until a migration is over."
        raise Refusal("cannot_migrate", cause, "Use another workload.")

    def rates(self, console: str) -> list[float]:
        """The throughput in a piece of that command's standard output: one for each second after ramp-up."""
        return []

    def cleanup(self, params: P, placement: Placement) -> list[Command]:
        """Whatever is needed beyond stopping the run's processes and removing its folders."""
        return []

    def advise(self, output: str) -> str | None:
        """What to do about a failure, from the tool's own words."""
        return None
