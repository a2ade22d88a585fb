"""What a report's script is given. frontend/src/features/reports/types.ts mirrors it."""

from datetime import datetime

from pmemdash.core.schemas import Output
from pmemdash.figures.schemas import FigureData, FigureRequest
from pmemdash.metrics.records import Finding
from pmemdash.plans.execution_schemas import ClaimOut
from pmemdash.published.schemas import FigureBeside, PublishedFigureOut
from pmemdash.studies.schemas import StudyOut, StudyTestBed


class Cited(Output):
    figure: PublishedFigureOut
    citation: str
    beside: FigureBeside | None = None


class ReportFigure(Output):
    title: str
    caption: str = ""
    request: FigureRequest
    missing_run_count: int = 0
    data: FigureData | None = None
    problem: str | None = None  # why there is no data
    published: list[Cited] = []


class WorkloadUse(Output):
    name: str | None
    run_count: int
    trial_count: int
    trials_per_case: tuple[int, int]  # the fewest and the most
    window_s: tuple[float, float] | None  # the shortest and the longest
    parameters: dict[str, list[str]]


class Omission(Output):
    reason: str
    run_numbers: list[int]
    trial_count: int


class Method(Output):
    workloads: list[WorkloadUse]
    left_out: list[Omission]
    first_measured_at: datetime | None
    last_measured_at: datetime | None


class RunFinding(Output):
    finding: Finding
    run_numbers: list[int]


class Report(Output):
    study: StudyOut
    made_at: datetime
    version: str
    claims: list[ClaimOut]
    test_bed: StudyTestBed
    method: Method
    figures: list[ReportFigure]
    suggested: bool  # the study has saved no figure
    published: list[Cited]  # of a published study
    run_findings: list[RunFinding]
