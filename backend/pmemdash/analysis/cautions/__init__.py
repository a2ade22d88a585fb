"""Findings on a comparison: what a reader should know before trusting its figures. Each rule is one function."""

from collections.abc import Callable, Iterator

from pmemdash.analysis.cautions import environment, fairness, method, mixing, trials
from pmemdash.analysis.cautions.working import Working
from pmemdash.metrics.explanations import explain
from pmemdash.metrics.records import Finding

__all__ = ["Working", "find_cautions"]

_RULES: tuple[Callable[[Working], Iterator[Finding]], ...] = (
    mixing.different_sources,
    method.overlap_unknown,
    mixing.mixed_roles,
    mixing.mixed_machines,
    mixing.mixed_builds,
    mixing.mixed_databases,
    environment.environment_differs,
    environment.environment_varies,
    environment.native_is_virtual,
    fairness.virtual_ahead,
    fairness.far_apart,
    trials.trial_warnings,
    trials.outliers,
    method.percentiles_omit_submission,
    method.trials_left_out,
    mixing.ignored_labels,
    fairness.too_few_trials,
    method.best_baseline,
    method.unknown_labels,
    method.parts_stay_split,
    method.worst_vm,
)


def find_cautions(work: Working) -> list[Finding]:
    return [explain(finding) for rule in _RULES for finding in rule(work)]
