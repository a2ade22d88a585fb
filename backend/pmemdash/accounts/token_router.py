import uuid

from fastapi import APIRouter
from sqlalchemy import select

from pmemdash.accounts import tokens
from pmemdash.accounts.access import PERSONAL, Caller, require_admin
from pmemdash.accounts.models import ApiToken
from pmemdash.accounts.schemas import NewToken, TokenIn, TokenOut
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate

router = APIRouter(tags=["accounts"])


@router.get("/tokens")
def list_tokens(db: Db, caller: Caller, page: Paging, everyone: bool = False) -> Page[TokenOut]:
    """Your tokens, newest first. With `everyone`, which is for admins, those of all people."""
    if everyone:
        require_admin(caller)
    query = select(ApiToken) if everyone else select(ApiToken).where(ApiToken.user_id == caller.user.id)
    return paginate(db, query, ApiToken.number, page, TokenOut.from_rows, descending=True)


@router.post("/tokens", status_code=201, dependencies=PERSONAL)
def create_token(db: Db, caller: Caller, spec: TokenIn) -> NewToken:
    """A token that acts as you. One that another token creates is no stronger than that, and expires no later."""
    token, record = tokens.mint(db, caller, spec)
    return NewToken(token=token, **dict(TokenOut.model_validate(record)))


@router.delete("/tokens/{token_id}", status_code=204, dependencies=PERSONAL)
def revoke_token(db: Db, caller: Caller, token_id: uuid.UUID) -> None:
    """One of your own. An admin may revoke anyone's."""
    tokens.revoke_token(db, caller, token_id)
