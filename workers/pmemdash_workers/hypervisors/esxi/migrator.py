"""The Migrator for two ESXi hosts of one vCenter."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from pmemdash.metrics.migration_journal import Poll
from pmemdash.metrics.migrations import Sourced
from pmemdash.metrics.records import Finding
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi import clocks, specs, tasks
from pmemdash_workers.hypervisors.esxi.driver import Esxi
from pmemdash_workers.hypervisors.esxi.faults import VsphereFault, VsphereUnreachable
from pmemdash_workers.hypervisors.esxi.host import Host, find_machine
from pmemdash_workers.hypervisors.esxi.machines import Machine
from pmemdash_workers.hypervisors.esxi.properties import read
from pmemdash_workers.hypervisors.esxi.sdk import vim, vmodl
from pmemdash_workers.hypervisors.esxi.session import Session, session_for
from pmemdash_workers.hypervisors.esxi.vmotion import checks
from pmemdash_workers.hypervisors.esxi.vmotion.departure import KEY, Departure, describe_departure, sizes_moved
from pmemdash_workers.hypervisors.esxi.vmotion.logs import Fetched, fetch_logs
from pmemdash_workers.hypervisors.esxi.vmotion.plan import plan_move
from pmemdash_workers.hypervisors.esxi.vmotion.tracing import Trace, trace_move
from pmemdash_workers.hypervisors.migrator import Move, Progress, Report

IN_FLIGHT_S = 10  # how long a request whose answer never came gets to show as a task
_TOO_LATE = (vim.fault.InvalidState, vmodl.fault.NotSupported, vmodl.fault.ManagedObjectNotFound)


@dataclass
class EsxiMigrator:
    source: Esxi
    destination: Esxi
    log_folder: str = "/var/log"

    def check(self, move: Move) -> list[Finding]:
        source, destination = self._hosts()
        vm = self._vm(move)
        checks.require_movable(vm, source, destination)
        plan = plan_move(vm, source, destination, move)
        checks.require_room(vm, destination, plan)
        return [
            *checks.ask_vcenter(vm, destination, plan),
            *checks.unused_options(move),
            *checks.what_logs_will_lack(source, has_ssh=self.source.ssh is not None),
            *checks.what_logs_will_lack(destination, has_ssh=self.destination.ssh is not None),
        ]

    def start(self, move: Move) -> None:
        tasks.await_earlier(self._session, self._vm(move).ref, "reconfig")
        vm = self._vm(move)
        # With the note there, an earlier try may have sent its request.
        if self._shows_within(move, IN_FLIGHT_S if Departure.of(vm, move.token) else 0):
            return
        source, destination = self._hosts()
        checks.require_movable(vm, source, destination)
        plan = plan_move(vm, source, destination, move)
        if Departure.of(vm, move.token) is None:
            now = vim.ServiceInstance("ServiceInstance", self._session).CurrentTime().timestamp()
            departure = describe_departure(vm, plan, move.token, now, self._clock[0])
            self._reconfigure(vm, specs.options_spec(vm, {KEY: departure.model_dump_json()}))
        try:
            vm.ref.RelocateVM_Task(plan.spec)
        except VsphereFault as error:
            raise VsphereFault(f"move {vm.name} to {destination.name}", error.fault) from None
        except VsphereUnreachable:
            if not self._shows_within(move, IN_FLIGHT_S):
                raise

    def look(self, move: Move) -> Progress:
        vm = self._vm(move)
        return self._progress(move, vm, self._trace(move, vm))

    def abort(self, move: Move) -> bool:
        trace = self._trace(move, self._vm(move))
        if trace is None or trace.cancelable is None:
            return trace is not None and trace.outcome == "aborted"
        try:
            trace.cancelable.CancelTask()
        except VsphereFault as error:
            if isinstance(error.fault, _TOO_LATE):
                return False
            raise VsphereFault("cancel the migration", error.fault) from None
        return True

    def report(self, move: Move) -> Report:
        vm = self._vm(move)
        trace, departure = self._trace(move, vm), Departure.of(vm, move.token)
        progress = self._progress(move, vm, trace)
        start, end, completed = progress.start, progress.end, progress.outcome == "completed"
        figures, findings, fetched = {}, [], Fetched()
        if trace and start is not None and end is not None:
            figures["migration_duration"] = Sourced(round(end - start, 6), trace.origin)
            sides = {"source": self.source, "destination": self.destination}
            fetched = fetch_logs(sides, vm, start, end, completed=completed, log_folder=self.log_folder)
        if completed:
            figures |= sizes_moved(vm, departure)
        if completed and departure:
            findings = list(departure.misplaced(vm))
            self._renew_notes(move, departure)
        return Report(figures, log_id=fetched.log_id, logs=fetched.logs, findings=findings + fetched.findings)

    def tidy(self, move: Move) -> None:
        """vSphere removes its own copies, whichever way it ends."""
        vm = find_machine(self._session, move.vm_id)
        departure = Departure.of(vm, move.token) if vm else None
        if departure is None:
            return
        if self.look(move).outcome == "running":
            raise HostError("migration_running", "The migration has not ended.", "Wait, or cancel it in vSphere.")
        vm = self._renew_notes(move, departure)
        self._reconfigure(vm, specs.options_spec(vm, {KEY: ""}))

    @property
    def _session(self) -> Session:
        return session_for(self.source.login)

    @cached_property
    def _clock(self) -> tuple[float, float]:
        return clocks.server_offset(self._session)

    def _hosts(self) -> tuple[Host, Host]:
        source = self.source.host()
        if not source.session.is_vcenter:
            source.require("migrate", "migrate a VM that is")
        if session_for(self.destination.login).content.about.instanceUuid != source.session.content.about.instanceUuid:
            message = f"{source.name} and {self.destination.host_name} are not registered through the same vCenter."
            raise HostError("different_vcenters", message, "Choose a host of the same vCenter.")
        return source, Host(source.session, self.destination.host_name, has_ssh=self.destination.ssh is not None)

    def _vm(self, move: Move) -> Machine:
        """Past the hosts, since either may be down."""
        if (vm := find_machine(self._session, move.vm_id)) is None:
            raise HostError("vm_missing", f"vSphere has no VM with the id {move.vm_id}.", "Check the host again.")
        return vm

    def _shows_within(self, move: Move, patience_s: float) -> bool:
        return tasks.wait_until(lambda: self._trace(move, self._vm(move)) is not None, patience_s)

    def _trace(self, move: Move, vm: Machine) -> Trace | None:
        departure = Departure.of(vm, move.token)
        since = departure.noted_at if departure else move.asked_at + self._clock[0] - self._clock[1]
        trace = trace_move(self._session, vm.ref, datetime.fromtimestamp(since, UTC))
        if trace or departure is None:
            return trace
        holder = read(self._session, vm.found["runtime.host"], ["name"]).name
        return Trace("completed", "the VM's host") if holder == self.destination.host_name else None

    def _progress(self, move: Move, vm: Machine, trace: Trace | None) -> Progress:
        if trace is None:
            return Progress("unknown")
        departure = Departure.of(vm, move.token)
        offset_s = departure.clock_offset_s if departure else self._clock[0]
        start, end = (at.timestamp() - offset_s if at else None for at in (trace.start, trace.end))
        polls = [] if trace.percent is None else [Poll(at=end or time.time(), percent=trace.percent)]
        return Progress(trace.outcome, polls, start, end, trace.failure)

    def _renew_notes(self, move: Move, departure: Departure) -> Machine:
        """Or detach would no longer know the devices that pmemdash attached."""
        vm = self._vm(move)
        for token, note, device in list(departure.stale_notes(vm)):
            self._reconfigure(vm, specs.identity_spec(vm, token, note, device))
            vm = self._vm(move)
        return vm

    def _reconfigure(self, vm: Machine, request: object) -> None:
        tasks.run_task(self._session, lambda: vm.ref.ReconfigVM_Task(request), f"keep pmemdash's notes on {vm.name}")
