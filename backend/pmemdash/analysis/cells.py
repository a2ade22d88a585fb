"""Turns paired groups into the cells of a comparison."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from pmemdash.analysis.claims import judge
from pmemdash.analysis.documents import Cell, Difference, Side, TrialPoint, Unpaired
from pmemdash.analysis.grouping import Group, Grouping
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.naming import ValueOrder, case_name, in_order, is_virtual, sorted_values, value_name, value_order
from pmemdash.analysis.outliers import far_from_fellows
from pmemdash.analysis.pairing import nearest, pair_groups, pair_with_best
from pmemdash.analysis.ratios import REASONS, ratio_of, spread_of
from pmemdash.analysis.reduce import shared_labels
from pmemdash.analysis.sentences import Narrator
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric


@dataclass(slots=True)
class Table:
    cells: list[Cell]
    unpaired: list[Unpaired]
    pairs: list[tuple[Group, Group]]  # the groups of each cell
    sides: dict[Group, Side]
    narrator: Narrator


def tabulate(grouping: Grouping, question: Question, metric: Metric) -> Table:
    if question.best_of:
        lower = metric.better == "lower"
        pairing = pair_with_best(grouping.groups, question.baseline, question.best_of, lower_is_better=lower)
    else:
        pairing = pair_groups(grouping.groups, question.baseline)
    let_differ = grouping.ignored | {question.best_of}
    asked = {label for group in grouping.groups for label, _ in group.case if label in question.across}
    split_by = in_order(pairing.split_by | asked)
    narrator = Narrator(metric, question.by, split_by)
    labels = {group: _cell_labels(group, question.by, split_by) for group in grouping.groups}

    def place(group: Group) -> list[ValueOrder]:
        return [value_order(label, labels[group].get(label)) for label in (*split_by, question.by)]

    sides = {group: _side(group, question.by, metric) for group in sorted(grouping.groups, key=place)}
    baselines = dict(pairing.pairs)
    for best in set(baselines.values()) if question.best_of else ():
        # It stands beside cases of other settings, so its name must say which one it is.
        if question.best_of and (setting := sides[best].labels.get(question.best_of)):
            sides[best].name += f" at {value_name(question.best_of, setting)}"
    pairs = [(group, baselines[group]) for group in sides if group in baselines]

    def differences(group: Group, other: Group, barring: Collection[str] = ()) -> list[Difference]:
        following = {label for label, _ in group.setting ^ other.setting}

        def kind(label: str) -> Literal["follows", "ignored", "describing", "case"]:
            if label in barring:
                return "case"
            return "follows" if label in following else "ignored" if label in let_differ else "describing"

        own, others = _spelled_out(sides[group]), _spelled_out(sides[other])
        differing = {label for label, _ in own.items() ^ others.items()} - {question.by}
        return [Difference(label, own.get(label), others.get(label), kind(label)) for label in in_order(differing)]

    def cell(group: Group, baseline: Group) -> Cell:
        side, other = sides[group], sides[baseline]
        ratio = ratio_of(side, other)
        apart = differences(group, baseline)
        # A setting that follows from the side is no part of the name, which all the sides of a case share.
        following = {one.label for one in apart if one.kind == "follows"}
        naming = {label: value for label, value in labels[group].items() if label not in following}
        percent = question.overhead_under_percent
        return Cell(
            labels=labels[group],
            name=case_name(naming, set(split_by) - following, virtual=is_virtual(side.labels)),
            value=side.value,
            baseline_value=other.value,
            n=side.n,
            baseline_n=other.n,
            ratio=ratio.value,
            low=ratio.low,
            high=ratio.high,
            bound=ratio.bound,
            reason=ratio.reason and REASONS[ratio.reason],
            reason_code=ratio.reason,
            sentence=narrator.cell(naming, ratio, side, other, apart),
            side=side,
            baseline_side=other,
            differences=apart,
            claim=None if percent is None else judge(metric, percent, ratio, side, other),
        )

    ordered = list(sides)

    def unpaired(group: Group) -> Unpaired:
        side, partner = sides[group], nearest(group, ordered, question.baseline)
        apart = [one for one in differences(group, partner, split_by) if one.kind != "describing"] if partner else []
        return Unpaired(
            labels=labels[group],
            name=case_name(labels[group], split_by, virtual=is_virtual(side.labels)),
            value=side.value,
            n=side.n,
            is_baseline=group.side == question.baseline,
            side=side,
            nearest=labels[partner] if partner else None,
            differences=apart,
            sentence=narrator.unpaired(labels[group], side, sides[partner] if partner else None, apart),
        )

    alone = set(pairing.unpaired)
    return Table(
        [cell(*pair) for pair in pairs], [unpaired(group) for group in sides if group in alone], pairs, sides, narrator
    )


def _cell_labels(group: Group, by: str, split_by: list[str]) -> Labels:
    own = dict(group.case | group.setting)
    return {by: group.side} | {label: own[label] for label in split_by if label in own}


def _side(group: Group, by: str, metric: Metric) -> Side:
    label_sets = [reading.sample.labels for reading in group.readings]
    shared = shared_labels(label_sets)
    figures = [reading.figure for reading in group.readings]
    spread = spread_of([figure.value for figure in figures])
    bound = next((figure.bound for figure in figures if figure.bound), None)
    approximate = any(figure.approximate for figure in figures)
    # Near a tool's resolution, one step of its rounding would look like a leap.
    judged = metric.better != "neither" and not bound and not approximate
    far = far_from_fellows([figure.value for figure in figures]) if judged else [False] * len(figures)
    return Side(
        name=value_name(by, group.side, virtual=is_virtual(shared)),
        labels=shared,
        value=spread.mean,
        n=spread.n,
        standard_deviation=spread.standard_deviation if spread.n > 1 and not bound else None,
        bound=bound,
        approximate=approximate,
        varying={
            label: sorted_values(label, {labels.get(label, "") for labels in label_sets})
            for label in in_order(set().union(*label_sets) - shared.keys())
        },
        trials=[
            TrialPoint(trial.id, trial.run_id, trial.run_number, figure.value, figure.bound, outlier)
            for trial, figure, outlier in zip((one.sample.trial for one in group.readings), figures, far, strict=True)
        ],
    )


def _spelled_out(side: Side) -> Labels:
    return side.labels | {
        label: ", ".join(value or "none" for value in values) for label, values in side.varying.items()
    }
