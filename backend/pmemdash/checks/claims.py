"""Holds a batch against a plan's claims."""

from collections.abc import Sequence

from pmemdash.checks.schemas import CheckedCase
from pmemdash.checks.unjudged import as_undecided
from pmemdash.checks.verdicts import OF_A_CLAIM, Hearing
from pmemdash.comparisons.service import Trials
from pmemdash.planning.claims import judge_claim
from pmemdash.planning.document import PlanClaim


def hear_claims(claims: Sequence[PlanClaim], batch: Trials) -> Hearing:
    hearing = Hearing("claim", "to hold")
    outcomes = [judge_claim(claim, batch) for claim in claims]
    for claim, outcome in zip(claims, outcomes, strict=True):
        in_part = outcome.verdict == "shown" and outcome.unpaired and claim.cases != "some"
        hearing.findings += outcome.findings
        hearing.cases.append(
            CheckedCase(
                metric=claim.metric,
                name=claim.text,
                verdict="undecided" if in_part else OF_A_CLAIM[outcome.verdict],
                sentence=outcome.sentence,
                more_trials=outcome.more_trials,
            )
        )
    hearing.cases += as_undecided(entry for _, entry in batch.found.barred if entry.code == "invalid")
    if not any(outcome.cases for outcome in outcomes):
        why = "the batch measures nothing that the plan claims" if claims else "the plan has no claims"
        hearing.dead_ends.append(f"Nothing to compare: {why}.")
    return hearing
