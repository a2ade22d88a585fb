import uuid

from fastapi import APIRouter

from pmemdash.accounts.access import Caller, CurrentUser
from pmemdash.comments import service
from pmemdash.comments.schemas import CommentIn, CommentOut
from pmemdash.core.database import Db
from pmemdash.figures.saved import find_figure
from pmemdash.runs.service import get_run

router = APIRouter(tags=["comments"])


@router.get("/runs/{run}/comments")
def list_run_comments(db: Db, run: str) -> list[CommentOut]:
    """All of them, oldest first."""
    return service.list_comments(db, get_run(db, run))


@router.post("/runs/{run}/comments", status_code=201)
def comment_on_run(db: Db, user: CurrentUser, run: str, comment: CommentIn) -> CommentOut:
    """Say something about a run."""
    return service.add_comment(db, user, get_run(db, run), comment.text)


@router.get("/figures/{figure_id}/comments")
def list_figure_comments(db: Db, figure_id: uuid.UUID) -> list[CommentOut]:
    """All of them, oldest first."""
    return service.list_comments(db, find_figure(db, figure_id))


@router.post("/figures/{figure_id}/comments", status_code=201)
def comment_on_figure(db: Db, user: CurrentUser, figure_id: uuid.UUID, comment: CommentIn) -> CommentOut:
    """Say something about a saved figure. Removing the figure removes its comments."""
    return service.add_comment(db, user, find_figure(db, figure_id), comment.text)


@router.get("/change-points/{change_id}/comments")
def list_change_point_comments(db: Db, change_id: uuid.UUID) -> list[CommentOut]:
    """All of them, oldest first."""
    return service.list_comments(db, service.find_change_point(db, change_id))


@router.post("/change-points/{change_id}/comments", status_code=201)
def comment_on_change_point(db: Db, user: CurrentUser, change_id: uuid.UUID, comment: CommentIn) -> CommentOut:
    """Say something about a change point, without deciding on it."""
    return service.add_comment(db, user, service.find_change_point(db, change_id), comment.text)


@router.patch("/comments/{comment_id}")
def edit_comment(db: Db, user: CurrentUser, comment_id: uuid.UUID, comment: CommentIn) -> CommentOut:
    """Only its author may."""
    return service.edit_comment(db, user, comment_id, comment.text)


@router.delete("/comments/{comment_id}", status_code=204)
def delete_comment(db: Db, caller: Caller, comment_id: uuid.UUID) -> None:
    """Its author or an admin may."""
    service.delete_comment(db, caller, comment_id)
