"""The start of a block: the manual step, then a check of its hosts, then a look at what is in force."""

import uuid
from collections.abc import Iterator, Sequence

from sqlalchemy import select

from pmemdash.core.errors import AppError, NotFound
from pmemdash.hosts import checks
from pmemdash.hosts.service import get_target
from pmemdash.jobs.models import Job
from pmemdash.planning.cases import Case
from pmemdash.plans.agenda import Agenda
from pmemdash.plans.block_values import Observation, observe
from pmemdash.plans.models import Item
from pmemdash.runs.deadlines import QUEUE_TIMEOUT
from pmemdash.runs.models import Run


def enter(agenda: Agenda, block: Item) -> bool:
    """Take the block as far as it can go. True once its runs may start."""
    if block.status == "pending":
        if block.spec["steps"]:
            _wait(agenda, block, None)
            return False
        start_checks(agenda, block)
    if block.status == "waiting":
        agenda.execution.status = "waiting"
        return False
    jobs = agenda.db.scalars(select(Job).where(Job.id.in_(map(uuid.UUID, block.spec["jobs"])))).all()
    if any(job.finished_at is None for job in jobs):
        return False
    if late := next((job.failure for job in jobs if job.failure and job.failure["code"] == QUEUE_TIMEOUT), None):
        agenda.give_up(late)
        return False

    failures = sorted({*block.spec["refusals"], *(job.failure["message"] for job in jobs if job.failure)})
    failed_before = block.spec.get("failures")
    block.spec = block.spec | {"failures": failures}
    # One broken host must not hold the others up for ever: a person who resumes after the same failure means it.
    accepted = failures == failed_before and any(job.status == "succeeded" for job in jobs)
    if failures and block.spec["set_up"] and not accepted:
        _wait(agenda, block, " ".join(failures))
        return False
    seen = list(dict.fromkeys(_observe_hosts(agenda, block, jobs)))
    if wrong := [each.sentence for each in seen if each.holds is False]:
        _wait(agenda, block, " ".join(wrong))
        return False
    if remarks := [*failures, *(each.sentence for each in seen)]:
        agenda.note(f"Check for {block.spec['title']}: {' '.join(remarks)}")
    block.status = "done"
    return True


def _wait(agenda: Agenda, block: Item, problem: str | None) -> None:
    block.spec = block.spec | {"problem": problem}
    block.status = agenda.execution.status = "waiting"


def start_checks(agenda: Agenda, block: Item) -> None:
    db, jobs, refusals, hosts = agenda.db, [], [], set()
    for name in block.spec["targets"]:
        try:
            target = get_target(db, name)
            if target.host_id not in hosts:
                hosts.add(target.host_id)
                jobs.append(checks.check_host(db, target.host))
            if target.vm_id is not None:
                jobs.append(checks.check_target(db, target))
        except AppError as error:
            refusals.append(error.detail)
    block.status = "checking"
    block.spec = block.spec | {"jobs": [str(job.id) for job in jobs], "refusals": refusals}


def _observe_hosts(agenda: Agenda, block: Item, jobs: Sequence[Job]) -> Iterator[Observation]:
    """A guest that is off shows nothing now. Its runs are held against what they find."""
    reached = {job.target_id or job.host_id for job in jobs if (job.result or {}).get("reachable")}
    own = {item.spec["case"] for item in agenda.runs("pending") if item.spec["block"] == block.spec["block"]}
    cases = [agenda.cases[index].case for index in sorted(own)]
    for name, values in dict.fromkeys((name, tuple(case.block.items())) for case in cases for name in _servers(case)):
        try:
            target = get_target(agenda.db, name)
        except NotFound:
            continue  # its runs will be refused
        facts = target.facts if (target.id if target.vm_id else target.host_id) in reached else None
        yield from observe(
            dict(values), name, facts, {"host": target.host.name, "bios_profile": target.host.bios_profile}
        )


def _servers(case: Case) -> list[str]:
    return [server.target for server in (case.spec, *case.spec.together)]


def contradiction(case: Case, run: Run) -> str | None:
    """What the run found on its own servers that belies its block."""
    seen = (
        each
        for member in run.targets
        if member.part == "server"
        for each in observe(case.block, member.name, member.environment, member.host_environment)
    )
    return next((each.sentence for each in seen if each.holds is False), None)
