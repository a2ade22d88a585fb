"""Lets a client repeat a launch or an upload whose answer it missed.

The key is stored in the transaction that does the work, so there is never one without the other. A repeat that
arrives meanwhile waits on the key's row.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Request, Response
from pydantic import BaseModel
from sqlalchemy import delete, func, select, tuple_, update
from sqlalchemy.dialects.postgresql import insert

from pmemdash.accounts.access import CurrentUser
from pmemdash.core.database import Db
from pmemdash.core.errors import Invalid
from pmemdash.idempotency.models import KeyedRequest
from pmemdash.results.intake import Item

KEPT_FOR = timedelta(days=7)
Answer = TypeVar("Answer", bound=BaseModel)
_KEY = Header(
    alias="Idempotency-Key",
    pattern=r"^[\x20-\x7e]{1,255}$",
    description="Any text of yours. For 7 days, the same request with this key gets the first answer and does nothing.",
)


class AnsweredBefore(Exception):
    """Raised, so that the repeat's transaction rolls back and leaves no trace."""


def replay(request: Request, repeat: Exception) -> Response:
    status = request.scope["route"].status_code
    return Response(str(repeat), status, {"Idempotent-Replayed": "true"}, "application/json")


@dataclass(frozen=True)
class Keyed:
    request: Request
    db: Db
    user: CurrentUser
    key: Annotated[str | None, _KEY] = None

    def __call__(self, act: Callable[[], Answer], spec: BaseModel | None = None, files: Iterable[Item] = ()) -> Answer:
        if self.key is None:
            return act()
        asked = spec.model_dump(mode="json", exclude_defaults=True) if spec else None
        text = json.dumps([self.request.url.path, asked, [(file.name, file.sha256) for file in files]], sort_keys=True)
        fingerprint = hashlib.sha256(text.encode()).hexdigest()
        self._forget_old()
        mine = KeyedRequest.user_id == self.user.id, KeyedRequest.key == self.key
        first = insert(KeyedRequest).values(user_id=self.user.id, key=self.key, fingerprint=fingerprint, answer="")
        if self.db.scalar(first.on_conflict_do_nothing().returning(KeyedRequest.key)) is None:
            earlier = self.db.scalars(select(KeyedRequest).where(*mine)).one()
            if earlier.fingerprint != fingerprint:
                raise Invalid(
                    "This Idempotency-Key came with a different request before, so nothing was done. Use a new key.",
                    code="idempotency_key_reused",
                )
            raise AnsweredBefore(earlier.answer)
        answer = act()
        self.db.execute(update(KeyedRequest).where(*mine).values(answer=answer.model_dump_json(by_alias=True)))
        return answer

    def _forget_old(self) -> None:
        key = KeyedRequest.user_id, KeyedRequest.key
        old = select(*key).where(KeyedRequest.created_at < func.now() - KEPT_FOR).with_for_update(skip_locked=True)
        self.db.execute(delete(KeyedRequest).where(tuple_(*key).in_(old)))


Once = Annotated[Keyed, Depends()]
