from sqlalchemy.orm import Session

from pmemdash.analysis.documents import Comparison, ComparisonOptions
from pmemdash.comparisons.schemas import ComparisonRequest, Scope


def compare(db: Session, request: ComparisonRequest) -> Comparison:
    raise NotImplementedError


def get_options(db: Session, scope: Scope) -> ComparisonOptions:
    raise NotImplementedError
