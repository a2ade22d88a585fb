"""Comments go with their subject: into the bin, out of it, and away for good."""

import uuid
from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.accounts.models import User
from pmemdash.audit.notes import note
from pmemdash.comments.models import Comment
from pmemdash.comments.schemas import CommentOut
from pmemdash.core.errors import Forbidden, NotFound
from pmemdash.figures.models import Figure
from pmemdash.figures.saved import find_figure
from pmemdash.history.models import ChangePoint
from pmemdash.runs.models import Run
from pmemdash.runs.service import get_run

Subject = Run | Figure | ChangePoint

_COLUMNS = {Run: "run_id", Figure: "figure_id", ChangePoint: "change_point_id"}


def find_change_point(db: Session, change_id: uuid.UUID) -> ChangePoint:
    change = db.get(ChangePoint, change_id)
    if change is None:
        raise NotFound(f"There is no change point {change_id}.", code="no_such_change_point")
    return change


def _on(subject: Subject) -> dict[str, uuid.UUID]:
    return {_COLUMNS[type(subject)]: subject.id}


def list_comments(db: Session, subject: Subject) -> list[CommentOut]:
    comments = select(Comment).filter_by(**_on(subject)).order_by(Comment.created_at, Comment.id)
    return [_show(comment) for comment in db.scalars(comments)]


def add_comment(db: Session, user: User, subject: Subject, text: str) -> CommentOut:
    comment = Comment(**_on(subject), text=text, created_by=db.get(User, user.id))
    db.add(comment)
    db.flush()
    note(db, subject=subject)
    return _show(comment)


def _find(db: Session, comment_id: uuid.UUID) -> Comment:
    comment = db.get(Comment, comment_id)
    if comment is None:
        raise NotFound(f"There is no comment {comment_id}. It may have been deleted.", code="no_such_comment")
    # These refuse a subject that is in the bin.
    if comment.run_id:
        get_run(db, comment.run_id)
    if comment.figure_id:
        find_figure(db, comment.figure_id)
    return comment


def edit_comment(db: Session, user: User, comment_id: uuid.UUID, text: str) -> CommentOut:
    comment = _find(db, comment_id)
    if comment.created_by_id != user.id:
        raise Forbidden("Only its author may edit a comment. Add one of your own.", code="not_the_author")
    if text != comment.text:
        comment.text, comment.edited_at = text, datetime.now(UTC)
    return _show(comment)


def delete_comment(db: Session, caller: Identity, comment_id: uuid.UUID) -> None:
    comment = _find(db, comment_id)
    if caller.role != "admin" and comment.created_by_id != caller.user.id:
        raise Forbidden("Only its author or an admin may delete a comment.", code="not_the_author")
    db.delete(comment)


def _show(comment: Comment) -> CommentOut:
    return CommentOut(
        id=comment.id,
        text=comment.text,
        created_by=comment.created_by.username if comment.created_by else None,
        created_at=comment.created_at,
        edited_at=comment.edited_at,
    )
