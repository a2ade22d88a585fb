from fastapi import APIRouter

from pmemdash.accounts.access import CurrentUser
from pmemdash.core.database import Db
from pmemdash.uploads import service
from pmemdash.uploads.form import MAX_BODY_BYTES, Form, describe_form
from pmemdash.uploads.schemas import UploadOut

router = APIRouter(tags=["uploads"], max_body_size=MAX_BODY_BYTES)


@router.post("/uploads", status_code=202, openapi_extra=describe_form())
def upload_files(form: Form, db: Db, user: CurrentUser) -> UploadOut:
    """Store result files and queue them for parsing. Their formats are detected. Then poll `/batches/{batch}`."""
    return service.upload(db, form.files, form.options, user)
