"""Every validity rule. A rule that lacks its evidence says nothing, and none gives an error, which drops a trial."""

import logging

from pmemdash.analysis.validity import (
    caching,
    collectors,
    emulation,
    memory,
    processors,
    queueing,
    time_profile,
    timing,
)
from pmemdash.analysis.validity.subject import Rule, Subject
from pmemdash.metrics.explanations import explain
from pmemdash.metrics.records import Finding

log = logging.getLogger(__name__)

IO_RULES: tuple[Rule, ...] = (
    caching.page_cache,
    caching.dax_missing,
    caching.not_durable,
    queueing.sync_engine_depth,
    queueing.depth_mismatch,
    queueing.completion_latency,
    collectors.collector_blind,
    collectors.other_io,
    collectors.below_resolution,
)

SYSTEM_RULES: tuple[Rule, ...] = (
    timing.not_steady,
    timing.too_short,
    timing.no_window,
    processors.cpu_steal,
    processors.client_saturated,
    memory.swapping,
    memory.far_memory,
    emulation.emulated_cpu,
    emulation.emulated_pmem,
    emulation.native_is_virtual,
    time_profile.stale_profile,
)


def judge(subject: Subject) -> list[Finding]:
    """The rules' findings. A trial whose tool failed has no figures to doubt."""
    if any(finding.severity == "error" for finding in subject.findings):
        return []
    findings: list[Finding] = []
    for rule in (*IO_RULES, *SYSTEM_RULES):
        try:
            findings += rule(subject)
        except Exception:  # a rule's bug must not cost a run its results
            log.exception("The rule %s failed", rule.__name__)
            message = f"pmemdash's check {rule.__name__} failed on this trial. Please report it, with the files."
            findings.append(Finding("check_failed", "info", message))
    return [explain(finding) for finding in dict.fromkeys(findings)]
