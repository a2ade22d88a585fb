"""One request can do it all. A client that wants a preview, or to resume, inspects, plans, then uploads in parts."""

from fastapi import APIRouter

from pmemdash.accounts.access import READ_ONLY, CurrentUser
from pmemdash.core.database import Db
from pmemdash.idempotency.keys import Once
from pmemdash.uploads import service
from pmemdash.uploads.form import MAX_BODY_BYTES, Form, describe_form
from pmemdash.uploads.inspection import inspect
from pmemdash.uploads.schemas import Inspected, InspectOptions, Plan, PlanIn, UploadOptions, UploadOut

router = APIRouter(tags=["uploads"], max_body_size=MAX_BODY_BYTES)


@router.post("/uploads", status_code=202, openapi_extra=describe_form(UploadOptions))
def upload_files(form: Form, db: Db, user: CurrentUser, once: Once) -> UploadOut:
    """Store result files and archives of them, and queue them for parsing. Then poll `/batches/{batch}`."""
    options = form.options(UploadOptions)
    with form.items() as items:
        return once(lambda: service.upload(db, items, options, user), options, items)


@router.post("/uploads/inspect", dependencies=READ_ONLY, openapi_extra=describe_form(InspectOptions))
def inspect_files(form: Form) -> list[Inspected]:
    """Read files and say what they hold. Nothing is stored."""
    rules = form.options(InspectOptions).rules()
    with form.items() as items:
        return [inspect(item, rules) for item in items]


@router.post("/uploads/plan", dependencies=READ_ONLY, max_body_size=32 * 2**20)
def plan_upload(db: Db, spec: PlanIn) -> Plan:
    """Which runs these files would form, and which files are stored already. Nothing is stored."""
    return service.plan(db, spec)
