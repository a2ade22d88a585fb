"""Mean latency, percentiles and whole distributions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

from pmemdash.analysis.charts.cases import Case, Lab, gather, measure, nothing_has, some_of, with_caveats
from pmemdash.analysis.charts.documents import Curve, Drawing, Line, Point
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.layers import count_once
from pmemdash.analysis.naming import show_quantity
from pmemdash.analysis.reduce import group_subjects, merge_histograms
from pmemdash.analysis.selection import matching_rows
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding

_USUAL = ("latency_mean", "latency_p50", "latency_p95", "latency_p99", "latency_p99.9")
_MOST_PERCENTILES = 4
_EVERY_OPERATION = Metric("latency", "Latency", "s", "lower", "none")


def latency_metrics(present: Sequence[str]) -> list[str]:
    """The usual ones, or else whichever percentiles there are."""
    usual = [name for name in _USUAL if name in present]
    others = [name for name in present if name.startswith("latency_p") and describe(name).percentile is not None]
    others.sort(key=lambda name: describe(name).percentile or 0)
    return usual if set(usual) & set(others) else usual + others[-_MOST_PERCENTILES:]


def latency(lab: Lab, question: Question, names: Sequence[str]) -> Drawing:
    found = [measure(lab, question, name) for name in names]
    # Percentiles with no histogram stay split on parts. The means must then be split alike, to stand beside them.
    splits = {label for one in found for case in one.cases for label in case.labels} - {"source"}
    if any(case.labels.keys() - {"source"} != splits for one in found for case in one.cases):
        found = [measure(lab, question, name, sorted(splits)) for name in names]
    found = [one for one in found if one.cases]
    if not found:
        return Drawing("Latency", nothing_has("a latency"))

    curves: dict[frozenset[tuple[str, str]], Curve] = {}
    for one in found:
        # The sides of a case stay next to each other, so that they land in one chart.
        for case in chain.from_iterable(gather(one.cases, {question.by}).values()):
            name = case.side.name if case.labels else "Latency"
            key = frozenset(case.labels.items()) | {("source", case.side.labels.get("source", ""))}
            curve = curves.setdefault(key, Curve(name, "", case.side.labels, []))
            curve.points.append(Point(one.metric.title, one.metric.percentile, case.labels, case.side, one.metric.name))

    drawing = Drawing("Latency", "", [one.metric for one in found], curves=list(curves.values()))
    if question.baseline:
        asked = replace(question, overhead_under_percent=None, best_of=None)
        drawing.comparisons = [lab.compare(replace(asked, metric=metric.name)) for metric in drawing.metrics]
    paired = [answer for answer in drawing.comparisons if answer.cells]
    told = paired[:1] + [answer for answer in paired[1:] if answer.metric.name == "latency_p99"]
    drawing.sentence = " ".join(answer.sentence for answer in told) or some_of(list(map(_tell, drawing.curves)), "case")

    if tails := [one for one in found if one.metric.percentile is not None]:
        if any(case.side.labels.get("source") == "fio" for case in tails[0].cases):
            message = "fio's mean includes the time to submit a request. Its percentiles and distribution do not."
            drawing.findings.append(Finding("completion_latency", "info", message))
        fullest = max(tails, key=lambda one: len(one.cases))
        drawing.lines = list(_distributions(lab, replace(question, metric=fullest.metric.name), fullest.cases))
        if len(drawing.lines) < len(fullest.cases):
            message = (
                "A distribution needs a histogram in every trial of its case, as fio's --output-format=json+ gives."
            )
            drawing.findings.append(Finding("no_histogram", "info", message))
    return with_caveats(drawing, *found, *paired)


def _tell(curve: Curve) -> str:
    figures = (
        f"{one.name.removesuffix(' latency').lower()} {show_quantity(one.side.value, 's', one.side.bound)}"
        for one in curve.points
        if one.side
    )
    return f"{curve.name}: {', '.join(figures)}."


def _distributions(lab: Lab, question: Question, cases: Sequence[Case]) -> Iterator[Line]:
    """All the operations of a case's trials, pooled."""
    trials = {trial.id: trial for trial in lab.evidence(question, histograms=True).trials}
    for case in cases:
        rows = []
        for point in case.side.trials:
            trial = trials[point.trial_id]
            own = matching_rows(trial, question).get(case.side.labels.get("source", ""), [])
            split_on = {label for row in own for label in row.labels} & (case.labels.keys() - trial.labels.keys())
            for subject, parts in group_subjects(own).items():
                deciding = split_on | {label for label, _ in subject}
                fitting = [row for row in count_once(parts)[0] if _fits(row.labels, case, deciding)]
                rows += [row for row in fitting if "direction" not in row.labels] or fitting
        if rows and (pooled := merge_histograms(rows)):
            total = sum(pooled.counts)
            yield Line(
                name=case.side.name if case.labels else "Latency",
                metric=_EVERY_OPERATION,
                labels=case.side.labels,
                run_ids=[point.run_id for point in case.side.trials],
                run_numbers=[point.run_number for point in case.side.trials],
                x=list(pooled.values),
                y=[100 * (total - done) / total for done in accumulate(pooled.counts)],
            )


def _fits(labels: dict[str, str], case: Case, deciding: set[str]) -> bool:
    return all(labels.get(label) == case.side.labels.get(label) for label in deciding)
