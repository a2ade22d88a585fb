"""Says why a comparison has no cells, and what exists instead."""

from collections import Counter

from pmemdash.analysis.cautions import Working
from pmemdash.analysis.inputs import Evidence, Question
from pmemdash.analysis.naming import count, in_order, listing, sorted_values
from pmemdash.analysis.selection import matching_rows

_BARRED = {"excluded": "excluded trial", "invalid": "invalid trial"}


def explain_no_cells(work: Working, evidence: Evidence) -> str:
    return f"Nothing to compare: {_cause(work, evidence)}"


def explain_unpaired_parts(work: Working, evidence: Evidence) -> str:
    """Where the totals pair, and none of their parts does."""
    for one in work.table.unpaired:
        if "+" in (role := one.side.labels.get("role", "")):
            return f"The parts do not pair, since {one.side.name} has {listing(role.split('+'))} on one device."
    return f"The parts do not pair: {_cause(work, evidence)}"


def _cause(work: Working, evidence: Evidence) -> str:
    question = work.question
    if not evidence.trials:
        return _no_trials(evidence)
    values = _values(evidence, question.metric)
    if not values:
        instead = f" They have {listing(evidence.other_metrics, 12)}." if evidence.other_metrics else ""
        return f"no trial has {question.metric}.{instead}"
    if question.source and question.source not in values.get("source", ()):
        return f"no trial has {question.metric} from {question.source}. {_instead('source', values)}"
    for label, wanted in question.where.items():
        if values.get(label, set()).isdisjoint(wanted):
            return f"no trial with {question.metric} has {label}={' or '.join(wanted)}. {_instead(label, values)}"
    if question.by not in values:
        return f"no trial with {question.metric} has the label {question.by}. {_instead(question.by, values)}"
    return _no_pairs(work, evidence, values)


def _no_trials(evidence: Evidence) -> str:
    if not evidence.barred:
        return "there are no runs here yet. Launch or upload some."
    codes = Counter(entry.code for _, entry in evidence.barred)
    held = [count(codes[code], noun) for code in codes if (noun := _BARRED.get(code))]
    if runs := codes["run_not_succeeded"]:
        held.append(f"{count(runs, 'run')} that did not succeed or did not finish yet")
    if runs := codes["no_metric"]:
        held.append(f"{count(runs, 'run')} with no trials")
    return f"no trial can be used. This scope has {listing(held)}."


def _no_pairs(work: Working, evidence: Evidence, values: dict[str, set[str]]) -> str:
    question = work.question
    sides = sorted_values(question.by, {group.side for group in work.grouping.groups})
    left_out = [entry for entry in work.left_out if entry.code not in ("no_metric", "run_not_succeeded")]
    note = f" Left out: {count(len(left_out), 'trial')}, first in run {left_out[0].run_number}." if left_out else ""
    note += f" {left_out[0].reason}" if left_out else ""
    if not any(matching_rows(trial, question) for trial in evidence.trials):
        return f"no trial has {_filters(question)} together."
    if not sides:
        return f"no trial gives a figure.{note}"
    if question.baseline not in sides:
        return f"there is no baseline {question.by}={question.baseline}. {question.by} is {listing(sides, 12)}.{note}"
    if len(sides) == 1:
        return f"only the baseline, {question.by}={question.baseline}, has figures. {_varying(values)}{note}"
    closest = min((one for one in work.table.unpaired if not one.is_baseline), key=lambda one: len(one.differences))
    return f"no case was measured on both sides. {closest.sentence}"


def _filters(question: Question) -> str:
    return listing(f"{label}={' or '.join(values)}" for label, values in question.where.items())


def _values(evidence: Evidence, metric: str) -> dict[str, set[str]]:
    """The values of every label among the measurements of a metric and their trials."""
    values: dict[str, set[str]] = {}
    for trial in evidence.trials:
        for row in trial.measurements:
            if row.metric == metric:
                for label, value in (trial.labels | row.labels).items():
                    values.setdefault(label, set()).add(value)
    return values


def _instead(label: str, values: dict[str, set[str]]) -> str:
    if label not in values:
        return _varying(values)
    return f"{label} is {listing(sorted_values(label, values[label]), 12)}."


def _varying(values: dict[str, set[str]]) -> str:
    varying = in_order(label for label, own in values.items() if len(own) > 1)
    return f"What varies: {listing(varying, 12)}." if varying else "No label varies."
