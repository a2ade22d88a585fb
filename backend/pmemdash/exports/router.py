import io

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from pmemdash.core.database import Db
from pmemdash.core.downloads import disposition
from pmemdash.exports.measurements import stream_csv
from pmemdash.studies.service import get_study, require_measured

router = APIRouter(tags=["exports"])

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@router.get(
    "/studies/{study}/numbers.csv", response_class=StreamingResponse, responses={200: {"content": {"text/csv": {}}}}
)
def export_study_csv(db: Db, study: str) -> StreamingResponse:
    """A row for each measurement, in base units, with a column for each label.

    Comparisons use only the rows whose `left_out` is empty. Text like a formula gets an apostrophe in front.
    """
    found = require_measured(get_study(db, study))
    return StreamingResponse(stream_csv(found.id), media_type="text/csv", headers=disposition(found.name, ".csv"))


@router.get("/studies/{study}/numbers.xlsx", response_class=Response, responses={200: {"content": {_XLSX: {}}}})
def export_study_xlsx(db: Db, study: str) -> Response:
    """A workbook with a sheet about the study, one for each figure, the measurements and the findings."""
    from pmemdash.exports.workbook import write_workbook  # openpyxl is slow to import

    found = require_measured(get_study(db, study))
    file = io.BytesIO()
    write_workbook(db, found, file)
    return Response(file.getvalue(), media_type=_XLSX, headers=disposition(found.name, ".xlsx"))
