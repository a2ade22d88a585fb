"""Studies as the API shows them."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.runs.models import Run
from pmemdash.studies.models import Study
from pmemdash.studies.schemas import StudyOut


def show_studies(db: Session, studies: Sequence[Study]) -> list[StudyOut]:
    counted = select(Run.study_id, func.count(), func.max(Run.created_at)).group_by(Run.study_id)
    rows = db.execute(counted.where(Run.study_id.in_([study.id for study in studies])))
    activity = {study_id: (count, last) for study_id, count, last in rows}
    return [
        StudyOut(
            id=study.id,
            name=study.name,
            notes=study.notes,
            citation=study.citation,
            created_at=study.created_at,
            run_count=activity.get(study.id, (0, None))[0],
            last_run_at=activity.get(study.id, (0, None))[1],
        )
        for study in studies
    ]
