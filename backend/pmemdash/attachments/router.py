from fastapi import APIRouter

from pmemdash.attachments import service
from pmemdash.attachments.schemas import AttachOptions, AttachOut
from pmemdash.core.database import Db
from pmemdash.idempotency.keys import Once
from pmemdash.uploads.form import MAX_BODY_BYTES, Form, describe_form

router = APIRouter(tags=["uploads"], max_body_size=MAX_BODY_BYTES)


@router.post("/attachments", status_code=202, openapi_extra=describe_form(AttachOptions))
def attach_recording(form: Form, db: Db, once: Once) -> AttachOut:
    """Add one pcm-memory or esxtop file to each launched run of a study or batch that it overlaps in time."""
    options = form.options(AttachOptions)
    with form.items() as items:
        return once(lambda: service.attach(db, items, options), options, items)
