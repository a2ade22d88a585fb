import uuid

from fastapi import APIRouter

from pmemdash.accounts.access import CurrentUser
from pmemdash.core.database import Db
from pmemdash.findings import service
from pmemdash.findings.schemas import AcknowledgementIn, AcknowledgementOut
from pmemdash.runs.service import get_run
from pmemdash.studies.service import get_study

router = APIRouter(tags=["findings"])


@router.post("/runs/{run}/acknowledgements", status_code=201)
def acknowledge_run_finding(db: Db, user: CurrentUser, run: str, given: AcknowledgementIn) -> AcknowledgementOut:
    """Mark a finding of a run as known, on its page and in every figure that it is in."""
    return AcknowledgementOut.model_validate(service.acknowledge_in_run(db, get_run(db, run), given, user))


@router.post("/studies/{study}/acknowledgements", status_code=201)
def acknowledge_study_finding(db: Db, user: CurrentUser, study: str, given: AcknowledgementIn) -> AcknowledgementOut:
    """Mark a finding as known in every comparison and figure of a study, for as long as its message stays the same."""
    return AcknowledgementOut.model_validate(service.acknowledge_in_study(db, get_study(db, study), given, user))


@router.get("/studies/{study}/acknowledgements")
def list_acknowledgements(db: Db, study: str) -> list[AcknowledgementOut]:
    """Those of a study's comparisons and of its runs, the latest first. Lapsed ones are among them."""
    return AcknowledgementOut.from_rows(service.list_in_study(db, get_study(db, study)))


@router.delete("/acknowledgements/{acknowledgement_id}", status_code=204)
def withdraw_acknowledgement(db: Db, acknowledgement_id: uuid.UUID) -> None:
    """The finding stands open again."""
    service.withdraw(db, acknowledgement_id)
