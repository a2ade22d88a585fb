"""A migration's folder on the source host: its plan, the detached migrate.sh, and what that writes."""

import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from pydantic import TypeAdapter

from pmemdash.formats.migrations.libvirt import JobInfo, read_job_info
from pmemdash.workloads.base import Command
from pmemdash_workers.hypervisors.kvm.migration_plan import Plan
from pmemdash_workers.hypervisors.kvm.shell import HostShell
from pmemdash_workers.hypervisors.migrator import Move
from pmemdash_workers.linux.scripts import TIMEOUT_S, require_success
from pmemdash_workers.linux.workspace import Workspace

ABORTED = "3"
_GRACE_S = 600  # then virsh is ended, which also makes libvirt give up
_WRITE_ONCE = 'umask 077; cat >"$1.$$" && { ln "$1.$$" "$1" || [ -e "$1" ]; } && rm "$1.$$"'
_STAMP = re.compile(r"^(at|began|ended) (\d+(?:\.\d+)?)", re.MULTILINE)


@dataclass(frozen=True)
class Sighting:
    """Times are on the source's clock."""

    state: str
    errors: str
    polls: list[tuple[float, JobInfo]]
    stamps: Mapping[str, float]
    overdue: bool
    record: str  # of the completed job


_PLAN = TypeAdapter(Plan)


class MigrationJob:
    def __init__(self, shell: HostShell, work_dir: str, move: Move) -> None:
        self._shell = shell
        self._move = move
        self._workspace = Workspace(shell.transport, work_dir, uuid.uuid5(uuid.UUID(move.vm_id), move.token), {})
        self._polls: list[tuple[float, JobInfo]] = []
        self.polls_text = ""

    def state(self) -> str:
        return self._workspace.look(self._command()).state

    def read_plan(self) -> Plan | None:
        text = self._read("plan.json")
        return _PLAN.validate_json(text) if text else None

    def keep_plan(self, plan: Plan) -> Plan:
        """Returns the first one that was kept."""
        self._workspace.open()
        self._write("plan.json", _PLAN.dump_json(plan))
        return self.read_plan() or plan

    def start(self, plan: Plan) -> None:
        script = files(__package__).joinpath("migrate.sh").read_text()
        argv = ("sh", "migrate.sh", self._move.vm_id, plan.uri, str(self._move.deadline_s), *plan.options)
        self._workspace.start(self._command(argv, plan.documents | {"migrate.sh": script}), {})

    def ask_to_abort(self) -> None:
        self._workspace.open()
        self._write("abort", b"")

    def look(self) -> Sighting:
        seen = self._workspace.look(self._command())
        answers = self._shell.ask_all(
            {name: ("cat", self._path(name)) for name in ("stamps", "overdue", "completed")}
            | {"polls": ("tail", "-c", f"+{len(self.polls_text.encode()) + 1}", self._path("polls"))}
        )
        news = answers["polls"].output
        if seen.state in ("absent", "running"):
            news = "".join(news.rpartition("\n\n")[:2])  # the last poll may be half written
        self.polls_text += news
        for job in read_job_info(news):
            if (stamp := _STAMP.search(job.above)) and job.is_migration and job.outcome == "running":
                self._polls.append((float(stamp[2]), job))
        stamps = {name: float(at) for name, at in _STAMP.findall(answers["stamps"].text)}
        record = answers["completed"].output
        return Sighting(seen.state, seen.stderr.strip(), list(self._polls), stamps, answers["overdue"].ok, record)

    def forbid(self) -> None:
        """One that has not started never will."""
        self._workspace.stop([self._command()])

    def remove(self) -> None:
        self._workspace.remove()

    def _command(self, argv: Sequence[str] = ("virsh",), documents: Mapping[str, str] | None = None) -> Command:
        deadline_s = self._move.deadline_s + _GRACE_S
        return Command("migrate", "migrate the VM", tuple(argv), deadline_s, files=documents or {})

    def _path(self, name: str) -> str:
        return f"{self._workspace.folder}/{name}"

    def _read(self, name: str) -> str:
        return self._shell.ask(("cat", self._path(name))).text

    def _write(self, name: str, content: bytes) -> None:
        argv = ("sh", "-c", _WRITE_ONCE, "sh", self._path(name))
        done = self._shell.transport.run(argv, stdin=content, timeout_s=TIMEOUT_S)
        require_success(done, "write the migration's notes")
