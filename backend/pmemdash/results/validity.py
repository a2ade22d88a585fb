"""Runs the validity rules on a run's trials, with what its launch found and what people entered."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from pmemdash.analysis.validity.registry import judge
from pmemdash.analysis.validity.subject import Member
from pmemdash.analysis.validity.subjects import subject_of
from pmemdash.core.database import Json
from pmemdash.formats.assembly import AssembledTrial, RunFile
from pmemdash.metrics.explanations import explain
from pmemdash.metrics.labels import CASE_LABELS, Labels
from pmemdash.metrics.records import Finding
from pmemdash.results.models import Trial
from pmemdash.results.reading import with_role
from pmemdash.runs.models import Run, RunTarget


def check_trial(
    run: Run, trial: AssembledTrial, entered: Labels, files: Sequence[RunFile], rules: Sequence[Json]
) -> list[Finding]:
    subject = subject_of(trial, files, lambda labels: with_role(labels, rules))
    subject = replace(
        subject,
        labels=subject.labels | run.launch_labels | run.user_labels | entered,
        findings=[*(Finding(**one) for one in run.launch_findings), *subject.findings],
        params=run.params,
        members=[_member(target) for target in run.targets],
    )
    return judge(subject)


def _member(target: RunTarget) -> Member:
    volumes = {role: volume["facts"] or {} for role, volume in target.volumes.items()}
    return Member(target.name, target.part, target.environment or {}, volumes, target.host_environment or {})


def stored(run: Run, findings: Iterable[Finding]) -> list[Json]:
    """The launch's findings and then these. What the results show replaces what the launch foresaw."""
    own = list(dict.fromkeys(findings))
    codes = {finding.code for finding in own}
    foreseen = [Finding(**one) for one in run.launch_findings if one["code"] not in codes]
    return [asdict(explain(finding)) for finding in foreseen + own]


def judged_labels(trials: Sequence[Trial]) -> list[Labels]:
    """The labels that rules may read. When these change, the run must be judged again."""
    return [
        {key: value for key, value in trial.labels.items() if key in CASE_LABELS or key in trial.parsed_labels}
        for trial in trials
    ]
