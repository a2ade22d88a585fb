from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from pmemdash.accounts.access import READ_ONLY
from pmemdash.analysis.documents import Comparison, ComparisonOptions
from pmemdash.comparisons import service
from pmemdash.comparisons.schemas import ComparisonQuery, ComparisonRequest, Scope
from pmemdash.core.database import Db

router = APIRouter(tags=["comparisons"])


@router.post("/comparisons", dependencies=READ_ONLY)
def compare(db: Db, request: ComparisonRequest) -> Comparison:
    """Compare each value of a label with a baseline, case by case. Nothing is stored.

    When there is nothing to compare, the answer has no cells and its sentence says why.
    """
    return service.compare(db, request)


@router.get("/comparisons")
def compare_by_query(db: Db, query: Annotated[ComparisonQuery, Query()]) -> Comparison:
    """The same comparison, from query parameters."""
    try:
        request = query.as_request()
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error
    return service.compare(db, request)


@router.post("/comparisons/options", dependencies=READ_ONLY)
def get_comparison_options(db: Db, scope: Scope) -> ComparisonOptions:
    """The metrics and labels in a scope, and a comparison to start from."""
    return service.get_options(db, scope)
