"""From the verdicts on cases to the one on the batch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pmemdash.analysis.claims import Judged, judge_cases
from pmemdash.analysis.documents import Comparison, Verdict
from pmemdash.analysis.naming import count
from pmemdash.checks.schemas import CaseVerdict, CheckedCase, CheckProblem, CheckVerdict
from pmemdash.metrics.records import Finding

OF_A_CLAIM: dict[Verdict, CaseVerdict] = {"refuted": "regressed", "undecided": "undecided", "shown": "pass"}
_AS_A_CLAIM = {verdict: of_claim for of_claim, verdict in OF_A_CLAIM.items()}
_EXIT_STATUS = {"pass": 0, "error": 1, "nothing_to_compare": 3, "regressed": 4, "undecided": 5}


@dataclass
class Hearing:
    """What holding a batch against one standard brought out."""

    noun: str  # what is counted: a case or a claim
    standard: str  # completes "3 cases are shown ..."
    cases: list[CheckedCase] = field(default_factory=list)
    dead_ends: list[str] = field(default_factory=list)  # for each thing asked that had nothing to compare
    not_in_batch: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)


@dataclass(frozen=True)
class Decision:
    verdict: CheckVerdict
    exit_status: int
    sentence: str
    problems: list[CheckProblem] = field(default_factory=list)
    more_trials: int | None = None


def worst_first(cases: Sequence[CheckedCase]) -> list[CheckedCase]:
    return sorted(cases, key=lambda case: list(_AS_A_CLAIM).index(case.verdict))


def decide(hearing: Hearing, problems: list[CheckProblem]) -> Decision:
    """`problems` are those of the batch's runs. They come first, since the figures are of a part of the batch."""
    if problems:
        more = f" There {'is' if len(problems) == 2 else 'are'} {len(problems) - 1} more." if problems[1:] else ""
        return Decision("error", _EXIT_STATUS["error"], f"Error. {problems[0].message}{more}", problems)
    cases = hearing.cases
    empty = [CheckProblem(code="nothing_to_compare", message=why) for why in hearing.dead_ends]
    judged = judge_cases([Judged(_AS_A_CLAIM[case.verdict], "", case.more_trials) for case in cases])
    verdict = OF_A_CLAIM[judged.verdict]
    if empty and verdict != "regressed":
        return Decision("error", _EXIT_STATUS["nothing_to_compare"], f"Error. {empty[0].message}", empty)
    deciding = sum(case.verdict == verdict for case in cases)
    share = f"{deciding} of {count(len(cases), hearing.noun)} {'is' if deciding == 1 else 'are'}"
    shown = {"pass": "shown", "regressed": "shown not", "undecided": "not yet shown"}[verdict]
    sentence = f"{verdict.capitalize()}: {share} {shown} {hearing.standard}."
    if judged.more_trials:
        sentence += f" It needs about {count(judged.more_trials, 'more trial')} a side."
    if hearing.not_in_batch:
        sentence += f" The batch lacks {count(len(hearing.not_in_batch), 'case')} of the baseline."
    return Decision(verdict, _EXIT_STATUS[verdict], sentence, empty, judged.more_trials)
