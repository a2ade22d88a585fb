"""The comparison engine. Every figure on a page, in the API, in the CLI and in an export comes from `compare`."""

from dataclasses import replace

from pmemdash.analysis.cautions import Working, find_cautions
from pmemdash.analysis.cautions.environment import diffs_of
from pmemdash.analysis.cells import tabulate
from pmemdash.analysis.claims import judge_all
from pmemdash.analysis.dead_ends import explain_no_cells, explain_unpaired_parts
from pmemdash.analysis.documents import Cell, Comparison
from pmemdash.analysis.grouping import group_samples
from pmemdash.analysis.inputs import Evidence, Question, Trial
from pmemdash.analysis.naming import count
from pmemdash.analysis.reduce import shared_labels
from pmemdash.analysis.selection import matching_rows, metric_in, select
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import PART_LABELS
from pmemdash.metrics.metric import Metric


def compare(evidence: Evidence, question: Question) -> Comparison:
    metric = metric_in(evidence, question.metric)
    work = _work_out(evidence, question, metric)
    table = work.table
    common_labels = shared_labels(side.labels for side in table.sides.values())
    source = common_labels.get("source")
    findings = find_cautions(work)

    totals: list[Cell] = []
    sentence = table.narrator.overall(table.cells) if table.cells else explain_no_cells(work, evidence)
    if not PART_LABELS.isdisjoint(set(question.across) - {question.by}):
        across = [label for label in question.across if label not in PART_LABELS]
        whole = _work_out(evidence, replace(question, across=across), metric, work.selection.sources)
        pairs = zip(whole.table.cells, whole.table.pairs, strict=True)
        totals = [cell for cell, (group, _) in pairs if not group.stayed_split]
        if totals:
            findings += [one for one in find_cautions(whole) if one.code not in {seen.code for seen in findings}]
        if totals and len(totals) == len(whole.table.cells) and len(table.cells) != len(totals):
            in_total = f"In total, {whole.table.narrator.overall(totals)}"
            sentence = in_total if table.cells else f"{in_total} {explain_unpaired_parts(work, evidence)}"
    if table.cells and table.unpaired:
        sentence += f" No partner was found for {count(len(table.unpaired), 'case')}."

    claim = None
    if question.overhead_under_percent is not None:
        results = [cell.claim for cell in table.cells if cell.claim]
        unjudged = sum(not case.is_baseline for case in table.unpaired)
        claim = judge_all(metric, question.overhead_under_percent, results, unjudged)
    return Comparison(
        sentence=sentence,
        metric=metric,
        by=question.by,
        baseline=question.baseline,
        across=list(question.across),
        source=source,
        split_by=list(table.narrator.split_by),
        common_labels=common_labels,
        cells=table.cells,
        totals=totals,
        unpaired=table.unpaired,
        findings=findings,
        left_out=work.left_out,
        claim=claim,
        environments=work.diffs,
    )


def _work_out(evidence: Evidence, question: Question, metric: Metric, sources: dict[str, str] | None = None) -> Working:
    selection = select(evidence, question, metric, sources)
    grouping = group_samples(selection, question, metric, evidence.case_labels)
    work = Working(question, metric, selection, grouping, tabulate(grouping, question, metric))
    return replace(work, diffs=diffs_of(work))


def needs_histograms(question: Question, trial: Trial) -> bool:
    """Whether a trial's percentiles may have to be merged. Histograms are large, so load only those."""
    if describe(question.metric).combine != "percentile":
        return False
    return any(len(rows) > 1 for rows in matching_rows(trial, question).values())
