"""The figures that are comparisons: ratios, values, and the breakdown of IOPS."""

from dataclasses import replace

from pmemdash.analysis.charts.cases import Lab, with_caveats
from pmemdash.analysis.charts.documents import Drawing
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.naming import value_name
from pmemdash.metrics.records import Finding


def ratio(lab: Lab, question: Question) -> Drawing:
    drawing = values(lab, question)
    drawing.title = f"{drawing.metrics[0].title} relative to {value_name(question.by, question.baseline)}"
    return drawing


def values(lab: Lab, question: Question) -> Drawing:
    answer = lab.compare(question)
    return with_caveats(
        Drawing(f"{answer.metric.title} by {question.by}", answer.sentence, [answer.metric], [answer]), answer
    )


def breakdown(lab: Lab, question: Question) -> Drawing:
    rates = replace(question, metric="iops", overhead_under_percent=None)
    has_roles = any("role" in row.labels for trial in lab.evidence(rates).trials for row in trial.measurements)
    parts = ("role", "direction") if has_roles else ("direction",)
    rates = replace(rates, across=list(dict.fromkeys((*question.across, *parts))))
    answers = [lab.compare(rates)]
    # The same tool, so that the three tables describe the same requests.
    others = replace(rates, source=answers[0].source or rates.source, best_of=None)
    answers += [lab.compare(replace(others, metric=metric)) for metric in ("request_size", "latency_mean")]
    drawing = Drawing("IOPS breakdown", answers[0].sentence, [answer.metric for answer in answers], answers)
    if not has_roles:
        message = "No device has a role, so data and log are not told apart. Assign roles on each run's page."
        drawing.findings.append(Finding("no_roles", "info", message))
    return with_caveats(drawing, *answers)
