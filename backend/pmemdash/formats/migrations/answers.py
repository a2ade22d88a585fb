"""Migrations from a series of answers by QEMU or libvirt, neither of which gives a migration an id."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from statistics import median

from pmemdash.formats.migrations.polls import add_polls
from pmemdash.formats.migrations.stamps import Stamp
from pmemdash.formats.source import Source
from pmemdash.metrics.migration_journal import Poll
from pmemdash.metrics.migrations import Migration, Outcome, Sourced

_POST_COPY = "Post-copy: the downtime leaves out the guest's waits for pages, so it understates the outage."


@dataclass(slots=True)
class Answer:
    outcome: Outcome
    stamp: Stamp | None = None  # when it was asked for
    is_event: bool = False  # then the stamp is when the state changed
    poll: Poll | None = None  # its time counts from the migration's start
    set_up_s: float | None = None
    post_copy: bool = False
    failure: str | None = None
    figures: dict[str, Sourced] = field(default_factory=dict)
    details: dict[str, str] = field(default_factory=dict)


def plain(value: float) -> str:
    """A number as the text of a detail."""
    return f"{value:.15g}"


def gather(answers: Iterable[Answer], source: Source) -> list[Migration]:
    groups: list[list[Answer]] = []
    polled: Answer | None = None  # the last group's latest answer with a poll
    for answer in answers:
        if not groups or _begins_another(answer, groups[-1][-1], polled):
            if answer.outcome == "completed" and not (answer.figures or answer.is_event):
                continue  # the destination's answer
            groups.append([])
            polled = None
        groups[-1].append(answer)
        polled = answer if answer.poll else polled
    return [_migration(str(number), group, source) for number, group in enumerate(groups, 1)]


def _begins_another(answer: Answer, last: Answer, polled: Answer | None) -> bool:
    if last.outcome != "running" and answer.outcome != last.outcome:
        return True
    if not (answer.poll and polled and polled.poll):
        return False
    if polled.outcome == "running":
        return answer.poll.at < polled.poll.at
    # A finished job gives the same answer each time that it is asked, and both hosts count the same bytes.
    sent = answer.poll.memory_sent_bytes
    return sent != polled.poll.memory_sent_bytes if sent else answer.poll.at != polled.poll.at


def _start(answers: list[Answer], duration_s: float | None) -> Stamp | None:
    """A finished job may have been asked about hours later, so the time of that answer says nothing."""
    stamped = [(one.stamp, one) for one in answers if one.stamp]
    for stamp, one in stamped:
        if one.is_event and one.outcome == "completed" and duration_s is not None:
            return Stamp(stamp.seconds - duration_s, stamp.clock)
    running = [(stamp, one) for stamp, one in stamped if one.outcome == "running"]
    starts = [Stamp(stamp.seconds - one.poll.at, stamp.clock) for stamp, one in running if one.poll]
    if starts:
        return Stamp(median(one.seconds for one in starts if one.clock == starts[0].clock), starts[0].clock)
    return next((stamp for stamp, one in running if one.is_event), None)


def _migration(id: str, answers: list[Answer], source: Source) -> Migration:
    migration = Migration(id, "qemu", outcome="unknown" if answers[-1].outcome == "running" else answers[-1].outcome)
    for answer in answers:
        migration.failure = answer.failure or migration.failure
        migration.figures = migration.figures or answer.figures
        migration.details |= answer.details
    polled = {one.poll.at: (one.poll, one) for one in answers if one.poll}
    ended_s = next((at for at, (_, one) in polled.items() if one.outcome != "running"), None)
    start, migration.clock = _start(answers, ended_s) or Stamp(0.0, "elapsed")
    migration.start = migration.first_seen = start
    migration.end = None if ended_s is None else start + ended_s
    polls = [
        # A finished job's rate is the mean of the whole migration.
        poll.model_copy(
            update={"at": start + at} | ({} if one.outcome == "running" else {"transfer_bytes_per_s": None})
        )
        for at, (poll, one) in polled.items()
        if ended_s is None or at <= ended_s
    ]
    if throttles := [poll.throttle_percent for poll in polls if poll.throttle_percent]:
        migration.details["highest_throttle_percent"] = plain(max(throttles))
    set_up_s = next((one.set_up_s for one in answers if one.set_up_s is not None), None)
    switched_s = next((at for at, (_, one) in polled.items() if one.post_copy), None)
    before_s = max((at for at in polled if switched_s is not None and at < switched_s), default=None)
    post_copy_at = None if switched_s is None or before_s is None else start + (before_s + switched_s) / 2
    add_polls(migration, polls if any(at != ended_s for at in polled) else [], set_up_s, post_copy_at)
    if switched_s is not None:
        source.warn(_POST_COPY)
        migration.details["caveat"] = _POST_COPY
        if downtime := migration.figures.get("migration_downtime"):
            origin = f"{downtime.origin} (post-copy, so without the waits for pages)"
            migration.figures["migration_downtime"] = replace(downtime, origin=origin)
        if post_copy_at is None:
            migration.phases = []  # nothing says when it switched over
    return migration
