"""Reads a user's own job file. fio never sees its text, only a fresh file written from what passed."""

import difflib
import re
from dataclasses import dataclass

from pmemdash.metrics.fio_values import ALIASES
from pmemdash.workloads.fio.job_options import ALLOWED, ENGINES, NAME, WHY_NOT

_MOST_JOBS = 200
_ADVICE = {
    "filename": "Give a plain name without a folder, or leave it out: pmemdash puts the files on the volume.",
    "ioengine": f"Use one of {', '.join(ENGINES)}.",
}


@dataclass(frozen=True)
class Job:
    name: str
    options: dict[str, str]  # with those of the [global] sections above it, in the order in which they take effect


def read_jobs(text: str) -> list[Job]:
    """Raises ValueError with the line and the cause."""
    jobs: list[Job] = []
    shared: dict[str, str] = {}
    current: dict[str, str] | None = None
    for number, whole in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = re.split("[#;]", whole, maxsplit=1)[0].strip()
        try:
            if heading := re.fullmatch(r"\[(.*)\]", line):
                current = shared if heading[1] == "global" else _add_job(jobs, heading[1], shared)
            elif line:
                name, value = _option(line)
                if current is None:
                    raise ValueError(f"{name} stands before any [section]")
                current.pop(name, None)
                current[name] = value
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if not jobs:
        raise ValueError("it has no job; add a section such as [test] after [global]")
    return jobs


def _fits(pattern: str, text: str) -> bool:
    return len(text) <= 500 and re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE) is not None


def _add_job(jobs: list[Job], name: str, shared: dict[str, str]) -> dict[str, str]:
    name = name.strip().replace(" ", "-")
    if not _fits(NAME, name):
        raise ValueError(f"fio names files after the job, so use only letters, digits and _ . - in {name[:70]!r}")
    if name.lower() == "global":
        raise ValueError("write [global] in small letters with no spaces, or fio takes it for a job")
    if len(jobs) == _MOST_JOBS:
        raise ValueError(f"a job file may have {_MOST_JOBS} jobs")
    jobs.append(Job(name, dict(shared)))
    return jobs[-1].options


def _option(line: str) -> tuple[str, str]:
    given, equals, value = (part.strip() for part in line.partition("="))
    name = ALIASES.get(given, given)
    if line.split()[0] == "include":
        raise ValueError("include is not allowed, since it names another file. Paste that file's lines here")
    if name in WHY_NOT:
        raise ValueError(f"{given} is not allowed, since {WHY_NOT[name]}. Remove the line")
    if name not in ALLOWED:
        close = difflib.get_close_matches(name, ALLOWED, n=1, cutoff=0.8)
        raise ValueError(f"{given[:70]!r} is not among the allowed options" + (f". Is it {close[0]}?" if close else ""))
    if "$" in value:
        raise ValueError(f"{given} has a $, and fio would take variables from the target. Write the value out")
    value = value if equals else "1"
    if not value or not _fits(ALLOWED[name], value):
        raise ValueError(f"{value[:70]!r} is not an allowed value of {given}. {_ADVICE.get(name, '')}".rstrip(". "))
    # fio matches an engine's name exactly, and loads any other name as a library.
    return name, value.lower() if name == "ioengine" else value
