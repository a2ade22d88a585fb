from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from pmemdash.accounts.access import CurrentUser
from pmemdash.bundles import importing
from pmemdash.bundles.reading import Bundle
from pmemdash.bundles.schemas import ImportOptions, ImportOut
from pmemdash.bundles.writing import write_bundle
from pmemdash.core.database import Db
from pmemdash.core.downloads import disposition
from pmemdash.core.errors import Invalid
from pmemdash.idempotency.keys import Once
from pmemdash.results.intake import Item, measure
from pmemdash.studies.service import get_study, require_measured
from pmemdash.uploads.form import MAX_BODY_BYTES, Form, describe_form

router = APIRouter(tags=["bundles"])


@router.get(
    "/studies/{study}/bundle", response_class=StreamingResponse, responses={200: {"content": {"application/zip": {}}}}
)
def export_bundle(db: Db, study: str) -> StreamingResponse:
    """A zip file that another instance can import. Its raw files are unchanged, so it may hold host addresses."""
    found = require_measured(get_study(db, study))
    headers = disposition(found.name, ".pmemdash.zip")
    return StreamingResponse(write_bundle(db, found), media_type="application/zip", headers=headers)


@router.post("/bundles", status_code=202, max_body_size=MAX_BODY_BYTES, openapi_extra=describe_form(ImportOptions))
def import_bundle(form: Form, db: Db, user: CurrentUser, once: Once) -> ImportOut:
    """Store one bundle as a new study, whole or not at all. Then poll `/runs?study=ID&status=ingesting` until empty."""
    options = form.options(ImportOptions)
    if len(form.files) > 1:
        raise Invalid(f"Import one bundle at a time, not {len(form.files)}.", code="not_one_file")
    file = form.files[0].file
    sent = Item("bundle", "bundle", sha256=measure(file)[0])
    return once(lambda: importing.import_bundle(db, Bundle(file), options, user), options, [sent])
