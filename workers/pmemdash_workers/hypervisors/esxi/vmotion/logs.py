"""Fetches one migration's lines from the logs of both hosts, over SSH."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.resources import files

from pmemdash.metrics.records import Finding
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi import clocks
from pmemdash_workers.hypervisors.esxi.driver import Esxi
from pmemdash_workers.hypervisors.esxi.hardware import describe_datastore
from pmemdash_workers.hypervisors.esxi.machines import Machine, datastore_in
from pmemdash_workers.hypervisors.esxi.properties import read
from pmemdash_workers.hypervisors.esxi.vmotion.log_lines import Line, Span, following, ids_begun, naming, side_of
from pmemdash_workers.linux.scripts import TIMEOUT_S, require_success
from pmemdash_workers.transports.base import Transport, as_text

_HOST_LOGS = ("vmkernel.log", "vpxa.log", "hostd.log")
_MARGIN_S = 60  # wide enough to see that a migration began earlier, and for what is logged after the task's end
_SLACK_S = 0.5  # for the error in vCenter's clock


@dataclass
class Fetched:
    log_id: str | None = None
    logs: dict[str, dict[str, bytes]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def keep(self, side: str, name: str, lines: list[Line]) -> None:
        if lines:
            self.logs.setdefault(side, {})[name] = "".join(f"{line.text}\n" for line in lines).encode()


def fetch_logs(
    sides: dict[str, Esxi], vm: Machine, start: float, end: float, *, completed: bool, log_folder: str
) -> Fetched:
    """A host that cannot be read costs only its own lines."""
    fetched, error_s = Fetched(), 0.0
    by_side: dict[str, dict[str, list[Line]]] = {}
    for side, esxi in sides.items():
        if esxi.ssh is None:
            continue
        try:
            offset_s, host_error_s = _shell_offset(esxi.ssh)
            by_side[side] = _read(esxi.ssh, start, end, offset_s, log_folder, _vm_folder(esxi, vm))
            error_s = max(error_s, host_error_s)
        except HostError as error:
            message = (
                f"The logs of {esxi.host_name} could not be read, so what only they say is unknown. {error.message}"
            )
            fetched.findings.append(Finding("migration_logs_unread", "warning", message))
    if not by_side:
        return fetched

    span = Span(start, end, error_s + _SLACK_S)
    # On shared storage both hosts show the same files.
    vm_logs = {name: lines for logs in by_side.values() for name, lines in logs.items() if name not in _HOST_LOGS}
    ids = ids_begun([line for lines in vm_logs.values() for line in lines], span)
    if not ids and completed:
        # The VM's own log can be turned off. This migration has left the source, so if only one did, it is that one.
        left = ids_begun(by_side.get("source", {}).get("vmkernel.log", []), span)
        ids = left if len(left) == 1 else []
    if not ids:
        message = (
            f"The hosts' logs show no migration that is clearly this one of {vm.name}, so its downtime, switch-over "
            "and bandwidth are unknown. Check that logging is enabled in the VM's options."
        )
        fetched.findings.append(Finding("migration_not_in_logs", "warning", message))
        return fetched

    fetched.log_id = ids[0]
    for side, logs in by_side.items():
        for name in _HOST_LOGS:
            fetched.keep(side, name, naming(logs.get(name, []), ids[0]))
    for lines in vm_logs.values():
        own = list(following(lines, ids[0], span))
        fetched.keep(side_of(own), "vmware.log", own)
    return fetched


def _shell_offset(ssh: Transport) -> tuple[float, float]:
    def ask() -> datetime:
        answer = as_text(require_success(ssh.run(("date", "+%s"), timeout_s=TIMEOUT_S), "read the clock").stdout)
        try:
            return datetime.fromtimestamp(int(answer), UTC)
        except ValueError:
            raise HostError("command_failed", f"Its clock reads {answer.strip()[:80]!r}.") from None

    return clocks.compare(ask)


def _vm_folder(esxi: Esxi, vm: Machine) -> str:
    """Where its vmware.log files are, in this host's shell. Empty if the host cannot reach them."""
    host = esxi.host()
    folder = read(host.session, vm.ref, ["config.files.logDirectory"])["config.files.logDirectory"] or vm.home
    for store in map(describe_datastore, host.ordinary_datastores):
        if store.name == datastore_in(folder) and store.path:
            return f"{store.path}/{folder.partition(']')[2].strip()}"
    return ""


def _read(ssh: Transport, start: float, end: float, offset_s: float, *folders: str) -> dict[str, list[Line]]:
    """By file. ESXi logs in UTC."""
    since, until = start + offset_s - _MARGIN_S, end + offset_s + _MARGIN_S
    limits = (f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S}" for at in (since, until))
    # The braces make the shell read all of it before it runs any.
    script = f"{{\n{files(__package__).joinpath('logs.sh').read_text()}\n}}\n".encode()
    done = ssh.run(("sh", "-s", "--", str(int(since)), *limits, *folders), stdin=script, timeout_s=TIMEOUT_S)
    logs = defaultdict(list)
    for row in as_text(require_success(done, "read the logs").stdout).splitlines():
        name, _, text = row.partition("\t")
        with suppress(ValueError):
            at = datetime.fromisoformat(text.partition("Z")[0]).replace(tzinfo=UTC).timestamp()
            logs[name].append(Line(at - offset_s, text))
    return logs
