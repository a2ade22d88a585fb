"""The figures that are comparisons: ratios, values, and the breakdown of IOPS."""

from dataclasses import replace

from pmemdash.analysis.charts.cases import Lab, some_of, with_caveats
from pmemdash.analysis.charts.documents import Drawing
from pmemdash.analysis.documents import Comparison
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.naming import listing, value_name
from pmemdash.analysis.sentences import Narrator
from pmemdash.metrics.records import Finding


def ratio(lab: Lab, question: Question) -> Drawing:
    answer = lab.compare(question)
    title = f"{answer.metric.title} relative to {value_name(question.by, question.baseline)}"
    return with_caveats(Drawing(title, answer.sentence, [answer.metric], [answer]), answer)


def values(lab: Lab, question: Question) -> Drawing:
    answer = lab.compare(question)
    sentence = _lone_values(answer) or answer.sentence
    return with_caveats(Drawing(f"{answer.metric.title} by {question.by}", sentence, [answer.metric], [answer]), answer)


def _lone_values(answer: Comparison) -> str | None:
    """Values need no partner, so a single side is an answer too."""
    if answer.cells or len({one.side.labels.get(answer.by) for one in answer.unpaired}) != 1:
        return None
    narrator = Narrator(answer.metric, answer.by, answer.split_by)
    return some_of([narrator.alone(one.labels, one.side) for one in answer.unpaired], "case")


def breakdown(lab: Lab, question: Question) -> Drawing:
    rates = replace(question, metric="iops", overhead_under_percent=None)
    rows = (row for trial in lab.evidence(rates).trials for row in trial.measurements)
    roles = {row.labels["role"] for row in rows if "role" in row.labels}
    parts = ("role", "direction") if roles else ("direction",)
    rates = replace(rates, across=list(dict.fromkeys((*question.across, *parts))))
    answers = [lab.compare(rates)]
    # The same tool, so that the three tables describe the same requests.
    others = replace(rates, source=answers[0].source or rates.source, best_of=None)
    answers += [lab.compare(replace(others, metric=metric)) for metric in ("request_size", "latency_mean")]
    drawing = Drawing("IOPS breakdown", answers[0].sentence, [answer.metric for answer in answers], answers)
    if not roles:
        message = "No device has a role, so data and log are not told apart. Assign roles on each run's page."
        drawing.findings.append(Finding("no_roles", "info", message))
    for shared in sorted(role for role in roles if "+" in role):
        message = (
            f"In {shared}, one device holds {listing(shared.split('+'))}, so their requests cannot be told apart. "
            "Put each on a device of its own."
        )
        drawing.findings.append(Finding("roles_share_device", "info", message))
    return with_caveats(drawing, *answers)
