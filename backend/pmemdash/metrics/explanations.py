"""Why a finding matters and what to do about it, by its code."""

from dataclasses import replace

from pmemdash.metrics import comparison_explanations, io_explanations, system_explanations
from pmemdash.metrics.records import Finding

EXPLANATIONS: dict[str, tuple[str, str]] = {
    **comparison_explanations.EXPLANATIONS,
    **io_explanations.EXPLANATIONS,
    **system_explanations.EXPLANATIONS,
}


def explain(finding: Finding) -> Finding:
    """Fill in what the finding does not say itself."""
    why, advice = EXPLANATIONS.get(finding.code, (None, None))
    return replace(finding, why=finding.why or why, advice=finding.advice or advice)
