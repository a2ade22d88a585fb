"""Splits whatever HammerDB printed or logged into its runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pmemdash.formats import documents
from pmemdash.formats.applications.hammerdb.profiles import PROCEDURES, Etprof, Profile, from_job
from pmemdash.formats.documents import Broken, Document, Json
from pmemdash.formats.lines import MAX_LINE, NUMBER, WHOLE, find_field, pattern, squeeze
from pmemdash.formats.source import Source

_DBMS = r"([a-z][a-z0-9 ]{1,20}?)"
_JOB_DOCUMENT = pattern(rf'\{{\s*"(?:{PROCEDURES}|[\w ]{{2,22}} tpm)"\s*:\s*\{{')
_TCL_DATE = pattern(r"@ [a-z]{3} ([a-z]{3} \d\d?) (\d\d:\d\d:\d\d) (?:(utc|gmt|[-+]\d{2,4}) |[a-z ]{1,40} )?(\d{4})")
_JOB_DATE = pattern(r'^"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)",')
_OPENS = pattern(r"Hammerdb Log @|Vuser 1 created|Vuser 1:RUNNING|^TRANSACTION RESPONSE TIMES")
_COUNTER_OPENS = pattern(r"Transaction Counter Log @")
_COUNTER = pattern(rf"^(?:hammerdb>)?{WHOLE} {_DBMS} tpm(?:$| @)")
_PROFILE_OPENS = pattern(rf"(?:{_DBMS} )?Hammerdb Time Profile Report")
_PROFILE_SUMMARY = pattern(rf"SUMMARY OF {WHOLE} ACTIVE VIRTUAL USERS(?: ?: MEDIAN ELAPSED TIME ?: {NUMBER}ms)?")
_PROFILE_USER = pattern(r">>>>> VIRTUAL USER")
_TIMESTAMP = pattern(r"Timestamp \d+ @")
_RAMP_UP = pattern(rf"Beginning rampup time of {NUMBER} min")
_MEASURING = pattern(r"Rampup complete")
_COMPLETE = pattern(r"Test complete")
_USERS = pattern(rf"{WHOLE} (Active )?Virtual Users configured")
_SESSIONS = pattern(rf"{WHOLE} VU \* {WHOLE} AC")
_RESULT = pattern(rf"achieved (?:{WHOLE} NOPM from {WHOLE} {_DBMS} TPM|{WHOLE} {_DBMS} TPM at {WHOLE} NOPM)")
_FAILURE = pattern(r"Error in Virtual User.*|Vuser \d+:FINISHED FAILED")
_TRANSACTION_ERROR = pattern(r"Procedure Error set RAISEERROR for Details")
_USER_DONE = pattern(r"Vuser (?!1:)\d+:FINISHED SUCCESS")
_DETAILS = {
    "minutes": pattern(rf"Timing test period of {NUMBER} in min"),
    "dbms_version": pattern(r"DBVersion: ?(\S+)"),
    "version": pattern(r"HammerDB CLI v(\d[\d.]*)"),
}


@dataclass(frozen=True, slots=True)
class Rates:
    nopm: int
    tpm: int


@dataclass(slots=True)
class Run:
    rates: Rates | None = None
    users: int | None = None
    async_clients: str = ""
    dbms: str = ""
    details: dict[str, str] = field(default_factory=dict)
    date: str = ""
    marks: dict[str, str] = field(default_factory=dict)  # the stamps of `ramp-up`, `start` and `end`; "" if unstamped
    ramp_up_minutes: float | None = None
    counter: list[tuple[str, float]] = field(default_factory=list)  # stamp and transactions a minute
    profile: Profile | None = None
    has_report: bool = False  # of xtprof, even if it ends before its summary
    etprof: Etprof = field(default_factory=Etprof)
    failure: str = ""
    late_failure: str = ""
    failed_transactions: int = 0
    finished_early: bool = False
    from_job: bool = False

    @property
    def is_test(self) -> bool:
        return bool(self.rates or self.marks or self.failure)


class _Splitter:
    def __init__(self) -> None:
        self.runs = [Run()]
        self._stamp = ""
        self._job_date = ""
        self._summary: Profile | None = None

    def _run(self, *, new: object) -> Run:
        if new:
            self.runs.append(Run())
        return self.runs[-1]

    def read_document(self, document: Json) -> None:
        name, samples = next(iter(document.items()))
        if not name.lower().endswith(" tpm"):
            self._run(new=self.runs[-1].profile).profile = from_job(document)
            return
        run = self._run(new=self.runs[-1].counter and not self.runs[-1].marks)
        values = ((stamp, documents.number(value)) for stamp, value in documents.mapping(samples).items())
        run.counter = [(stamp, value) for stamp, value in values if value is not None]
        run.dbms = run.dbms or name[:-4]

    def read_line(self, line: str) -> None:
        run = self.runs[-1]
        stamp, self._stamp = self._stamp, ""
        if ":|" in line:
            run.etprof.read_line(line)
        elif _TIMESTAMP.search(line):
            self._stamp = _date(line)
        elif match := _COUNTER.search(line):
            self._stamp = stamp
            run.counter.append((_date(line), float(match[1])))
            run.dbms = run.dbms or match[2]
        elif _OPENS.search(line):
            run = self._run(new=run.is_test)
            run.date = _date(line) or run.date
        elif _COUNTER_OPENS.search(line):
            self._run(new=run.counter)
        elif not self._read_profile(line):
            self._read_progress(line, stamp)
            self._read_outcome(line)

    def _read_profile(self, line: str) -> bool:
        run = self.runs[-1]
        if match := _PROFILE_OPENS.match(line):
            run = self._run(new=run.has_report or run.profile)
            run.has_report, run.dbms, run.date = True, run.dbms or match[1] or "", run.date or _date(line)
            self._summary = None
        elif match := _PROFILE_SUMMARY.search(line):
            run = self._run(new=run.profile or (run.users not in (None, int(match[1]))))
            run.users, run.has_report = int(match[1]), True
            run.profile = self._summary = Profile(float(match[2]) if match[2] else None)
        elif _PROFILE_USER.search(line):
            self._summary = None
        elif self._summary:
            self._summary.read_line(line)
        return match is not None

    def _read_progress(self, line: str, stamp: str) -> None:
        run = self.runs[-1]
        if match := _RAMP_UP.search(line):
            run = self._run(new=run.marks or run.rates)
            run.marks["ramp-up"], run.ramp_up_minutes = stamp, float(match[1])
        elif _MEASURING.search(line):
            self._run(new="start" in run.marks or run.rates).marks["start"] = stamp
        elif _COMPLETE.search(line) and run.marks:
            run.marks.setdefault("end", stamp)
        elif match := _FAILURE.search(line):
            if run.rates:
                run.late_failure = run.late_failure or match[0]
            else:
                run.failure = run.failure or match[0]
        elif _TRANSACTION_ERROR.search(line):
            run.failed_transactions += 1
        elif _USER_DONE.search(line):
            run.finished_early |= bool(run.marks) and "end" not in run.marks and not run.rates
        elif match := _JOB_DATE.search(line):
            self._job_date = match[1]
        elif found := find_field(line, _DETAILS):
            run.details[found[0]] = found[1]

    def _read_outcome(self, line: str) -> None:
        if match := _USERS.search(line):  # without "Active", the count has the monitor in it
            self._run(new=self.runs[-1].rates).users = int(match[1]) - (0 if match[2] else 1)
        elif match := _SESSIONS.search(line):
            run = self._run(new=self.runs[-1].rates)
            run.users, run.async_clients = int(match[1]), match[2]
        if match := _RESULT.search(line):
            run = self._run(new=self.runs[-1].rates)
            run.rates = Rates(int(match[1] or match[6]), int(match[2] or match[4]))
            run.dbms, run.from_job = match[3] or match[5], '"TEST RESULT' in line
            run.date, self._job_date = run.date or self._job_date, ""


def read_runs(source: Source) -> list[Run]:
    splitter = _Splitter()
    for item in _items(source):
        if isinstance(item, str):
            splitter.read_line(item)
        else:
            splitter.read_document(item)
    runs: list[Run] = []
    known: dict[tuple[int | None, Rates | None], Run] = {}
    for run in splitter.runs:
        # A script that ends by printing its job repeats a result that the console has shown.
        if run.from_job and (first := known.get((run.users, run.rates))):
            first.profile, first.counter = first.profile or run.profile, run.counter or first.counter
            first.date = first.date or run.date
        elif run.is_test or run.counter or run.profile or run.has_report:
            runs.append(run)
            known[run.users, run.rates] = run
    return runs


def _items(source: Source) -> Iterator[str | Json]:
    """The lines, and in their place among them the JSON documents of a job."""
    held = ""
    for item in documents.scan(source.chunks(), _JOB_DOCUMENT):
        if isinstance(item, str):
            *whole, held = (held + item).split("\n")
            held = held[:MAX_LINE]
            yield from filter(None, map(squeeze, whole))
        elif isinstance(item, Document):
            yield item.value
        elif isinstance(item, Broken):
            source.warn(f"A job's JSON is cut off or damaged on line {item.line}, and was left out.")
    yield squeeze(held)


def _date(line: str) -> str:
    """Tcl's date in an order that `clocks` reads. A zone such as CST has several meanings, so it is dropped."""
    match = _TCL_DATE.search(line)
    return f"{match[1]} {match[4]} {match[2]} {match[3] or ''}".strip() if match else ""
