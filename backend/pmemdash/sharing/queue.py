"""Who has each machine, who waits for it, and when each should get it."""

import uuid
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from datetime import datetime, timedelta
from math import inf

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from pmemdash.core.leases import now_of
from pmemdash.hosts.models import Hold, Host, Machine
from pmemdash.jobs.models import Job
from pmemdash.plans.models import Execution
from pmemdash.plans.views import show_execution
from pmemdash.runs import holds
from pmemdash.runs.lengths import OVERHEAD_S
from pmemdash.runs.models import Run
from pmemdash.runs.steps import Step
from pmemdash.sharing.forecast import Booking, Turn, play
from pmemdash.sharing.schemas import MachineQueue, QueuedPlan, QueueEntry, QueueOut, ReservationOut
from pmemdash.sharing.service import by_machine
from pmemdash.status.attendance import Attendance

_MOST_PIECES = 50  # in which the rest of a plan is played


class _Queue:
    def __init__(self, db: Session) -> None:
        self.db, self.now = db, now_of(db)
        self.attendance = Attendance(db)
        self.hosts = db.execute(select(Host.id, Host.name, Host.machine_id).order_by(Host.name)).all()
        self.reservations = by_machine(db)
        self.held = {hold.machine_id: hold for hold in db.scalars(select(Hold))}
        owners = {hold.owner_id for hold in self.held.values()}
        runs = select(Run).options(selectinload(Run.targets)).order_by(Run.number)
        self.at_work = list(db.scalars(runs.where(Run.id.in_(owners))))
        self.waiting = list(db.scalars(runs.where(Run.status == "queued", Run.step == Step.WAIT)))
        changes = select(Job).where(Job.due_at.is_not(None), Job.kind.in_(holds.CHANGES))
        self.jobs = list(db.scalars(changes.order_by(Job.created_at, Job.id)))
        self.machine_of_host = {host_id: machine_id for host_id, _, machine_id in self.hosts}

        self.left = {run.id: self._left(run) for run in self.at_work}
        self.turns = {run.id: self._turn(run) for run in self.waiting}
        self.plans = self._play()

    def _seconds(self, moment: datetime | None) -> float:
        return (moment - self.now).total_seconds() if moment else inf

    def _moment(self, seconds: float) -> datetime | None:
        return None if seconds == inf else self.now + timedelta(seconds=max(seconds, 0))

    def _left(self, run: Run) -> float:
        """Below zero once it has outlasted its estimate."""
        if run.finished_at or "trouble_since" in run.progress:  # its host does not answer
            return inf
        if self.attendance.lack_for(run):
            return inf
        if run.step not in (Step.CHECK, Step.PREPARE, Step.RUN):
            return inf if run.waiting_for else OVERHEAD_S
        if not (run.length and run.length["run_s"]):
            return inf
        left: float = self._seconds(run.started_at) + run.length["run_s"]
        if run.step != Step.RUN:
            return float(max(left + run.length["prepare_s"], run.length["run_s"]))
        command_left: float = run.progress.get("expected_end", 0) - self.now.timestamp()
        return max(left, command_left + OVERHEAD_S)

    def _turn(self, run: Run) -> Turn:
        length = run.length or {"run_s": None, "needs_s": 0}
        machines = frozenset(holds.machines_of(self.db, run))
        return Turn(machines, run.created_by_id, length["needs_s"] if length["run_s"] else inf, length["needs_s"])

    def _play(self) -> dict[uuid.UUID, QueuedPlan]:
        """A plan queues only its next runs, so the rest of it is played as runs at the back."""
        busy: dict[Hashable, float] = {key: self.left.get(hold.owner_id, inf) for key, hold in self.held.items()}
        busy |= {self.machine_of_host[job.host_id]: inf for job in self.jobs if job.host_id}
        unserved = (self.turns[run.id] for run in self.waiting if self.attendance.lack_for(run))
        busy |= {machine: inf for turn in unserved for machine in turn.machines}
        bookings = [
            Booking(
                machine=key,
                person=None if one.kind == "maintenance" else one.user_id,
                start=self._seconds(one.starts_at),
                end=self._seconds(one.ends_at),
            )
            for key, found in self.reservations.items()
            for one in found
        ]
        theirs = defaultdict(list)
        for run in self.at_work + self.waiting:
            theirs[run.batch].append(run)
        executions = self.db.scalars(select(Execution).where(Execution.id.in_(theirs), Execution.finished_at.is_(None)))
        shown = [show_execution(self.db, each) for each in executions]
        rests = {
            each.id: self._rest(theirs[each.id], each.counts.left, each.left_s or 0)
            for each in shown
            if each.status == "running"
        }
        in_line = [self.turns[run.id] for run in self.waiting if not run.awaits_boot]
        in_turn = sorted((pair for rest in rests.values() for pair in enumerate(rest)), key=lambda pair: pair[0])
        play(in_line + [turn for _, turn in in_turn], busy, bookings)

        def end(batch: uuid.UUID) -> float:
            ends = [*map(self._end, theirs[batch]), *(turn.start + turn.takes for turn in rests[batch])]
            return max(ends)

        return {
            each.id: QueuedPlan(
                execution_id=each.id,
                title=each.title,
                expected_end=self._moment(end(each.id)) if each.id in rests else None,
                manual_steps_left=each.manual_steps_left,
            )
            for each in shown
        }

    def _rest(self, runs: list[Run], runs_left: int, left_s: float) -> list[Turn]:
        pieces = min(runs_left - len(runs), _MOST_PIECES)
        if pieces <= 0:
            return []
        queued_s = sum(max(self.left[run.id], 0) if run.id in self.left else self.turns[run.id].takes for run in runs)
        rest_s = max(left_s - queued_s, pieces * OVERHEAD_S)
        piece = replace(self._turn(runs[-1]), takes=rest_s / pieces, needs=rest_s / (runs_left - len(runs)))
        return [replace(piece) for _ in range(pieces)]

    def _end(self, run: Run) -> float:
        turn = self.turns.get(run.id)
        return turn.start + turn.takes if turn else self.left[run.id]

    def _run_entry(self, run: Run) -> QueueEntry:
        turn, end = self.turns.get(run.id), self._end(run)
        return QueueEntry(
            kind="run",
            id=run.id,
            number=run.number,
            title=run.title,
            study=run.study.name,
            person=run.created_by and run.created_by.username,
            since=run.started_at or run.created_at,
            waiting_for=self.attendance.lack_for(run) or run.waiting_for,
            expected_start=turn and self._moment(turn.start),
            expected_end=self._moment(end) if end >= 0 else None,
            overdue=end < 0,
            plan=self.plans.get(run.batch),
        )

    def of(self, machine_id: uuid.UUID, name: str) -> MachineQueue:
        hold = self.held.get(machine_id)
        holder = next((self._run_entry(run) for run in self.at_work if hold and run.id == hold.owner_id), None)
        waiting = []
        for job in (job for job in self.jobs if job.host_id and self.machine_of_host[job.host_id] == machine_id):
            title = f"A job for {holds.CHANGES[job.kind]}"
            lack = self.attendance.lack_for(job)
            if hold and job.id == hold.owner_id:
                holder = QueueEntry(kind="job", id=job.id, title=title, since=hold.since, waiting_for=lack)
            else:
                waiting.append(
                    QueueEntry(kind="job", id=job.id, title=title, since=job.created_at, waiting_for=lack or job.doing)
                )
        runs = [run for run in self.waiting if machine_id in self.turns[run.id].machines]
        waiting += map(self._run_entry, sorted(runs, key=lambda run: self.turns[run.id].start))
        return MachineQueue(
            machine=name,
            hosts=[host for _, host, its_machine in self.hosts if its_machine == machine_id],
            holder=holder,
            reservations=ReservationOut.from_rows(self.reservations.get(machine_id, ())),
            waiting=waiting,
        )


def show_queue(db: Session, host: Host | None = None) -> QueueOut:
    queue = _Queue(db)
    in_use = select(Machine).where(Machine.id.in_([host.machine_id] if host else select(Host.machine_id)))
    return QueueOut(
        now=queue.now, machines=[queue.of(one.id, one.name) for one in db.scalars(in_use.order_by(Machine.name))]
    )
