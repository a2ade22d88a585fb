"""What applying a plan would do."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import listing
from pmemdash.core.errors import AppError
from pmemdash.figures.models import Figure
from pmemdash.planning.supply import unsupplied
from pmemdash.plans.controls import require_idle
from pmemdash.plans.estimates import durations, further_rounds
from pmemdash.plans.layout import Layout, case_name, lay_out
from pmemdash.plans.schemas import CasePreview, Omission, PlanPreview, PlanPreviewIn
from pmemdash.runs.launch_schemas import FootprintOut
from pmemdash.studies.models import Study
from pmemdash.studies.service import find_study, require_measured


def preview_plan(db: Session, choice: PlanPreviewIn) -> PlanPreview:
    layout = lay_out(db, choice)
    study = find_study(db, choice.study) if choice.study else None
    cases = [
        CasePreview(
            experiment=stored.case.experiment,
            name=case_name(stored.case),
            workload=stored.case.spec.workload,
            targets=stored.case.targets,
            labels=stored.case.labels,
            params=shown.params,
            trials=stored.case.trials,
            most_trials=max(stored.case.trials, stored.case.until.max_trials if stored.case.until else 0),
            run_s=stored.cost.run_s,
            at_knee_of=stored.case.knee.of if stored.case.knee else None,
        )
        for stored, shown in zip(layout.cases, layout.previews, strict=True)
    ]
    order = [entry.case for entry in layout.entries if entry.case is not None]
    further = further_rounds({index: case.most_trials - case.trials for index, case in enumerate(cases)})
    times = durations([stored.cost for stored in layout.cases], order + further)
    gaps = unsupplied(layout.plan, layout.expansion)
    return PlanPreview(
        title=layout.plan.title,
        scale=choice.scale,
        cases=cases,
        runs=len(order),
        most_runs=len(times),
        expected_s=sum(times[: len(order)]),
        longest_s=sum(times),
        footprint=_footprint(layout),
        creates=list(_creates(db, layout, choice.study, study)),
        manual_steps=layout.manual_steps,
        left_out=layout.left_out,
        missing_figures=[Omission(name=gap.title, reason=gap.reason) for gap in gaps if gap.kind == "figure"],
        missing_claims=[Omission(name=gap.title, reason=gap.reason) for gap in gaps if gap.kind == "claim"],
        findings=list({each.message: each for shown in layout.previews for each in shown.findings}.values()),
        obstacle=_obstacle(db, layout, study),
    )


def _footprint(layout: Layout) -> list[FootprintOut]:
    """Runs take turns, so each thing is listed once, at its largest."""
    everything = sorted((each for shown in layout.previews for each in shown.footprint), key=_size)
    largest = {(each.target, each.what, each.volume, each.path, each.stays): each for each in everything}
    return sorted(largest.values(), key=lambda each: (each.target, each.volume or "", each.what))


def _size(footprint: FootprintOut) -> int:
    return footprint.size_bytes or 0


def _creates(db: Session, layout: Layout, name: str | None, study: Study | None) -> Iterator[str]:
    if name and study is None:
        yield f"The study {name} is created."
    yield "The plan is stored on the study, in place of any other."
    own = set(db.scalars(select(Figure.plan_key).where(Figure.study_id == study.id))) if study else set()
    titles = [figure.title for figure in layout.plan.figures]
    for verb, wanted in (("added", False), ("brought up to date", True)):
        if chosen := [title for title in titles if (title in own) == wanted]:
            yield f"Figures {verb}: {listing(chosen, most=len(chosen))}."


def _obstacle(db: Session, layout: Layout, study: Study | None) -> str | None:
    try:
        layout.require_cases()
        if study:
            require_idle(db, require_measured(study))
    except AppError as error:
        return error.detail
    return None
