"""What `pmemdash up` and `pmemdash admin` do directly in the database."""

import time
from pathlib import Path

import kombu.pools
from alembic import command
from sqlalchemy import func, select

from pmemdash.accounts import links, people, recovery, tokens
from pmemdash.accounts import service as accounts
from pmemdash.accounts.models import User
from pmemdash.accounts.people_schemas import NewResetLink, PersonOut
from pmemdash.core.database import get_engine, transaction
from pmemdash.core.migrating import alembic_config
from pmemdash.core.queue import LOCAL_SITE, get_celery, site_queue
from pmemdash.core.revisions import MIGRATION_LOCK, require_current
from pmemdash.hosts import service as hosts
from pmemdash.plans.controls import interrupt
from pmemdash.published.loading import load_published
from pmemdash.runs.models import Run
from pmemdash.runs.service import cancel_all


def migrate() -> None:
    command.upgrade(alembic_config(), "head")
    with transaction() as db:
        # A newer pmemdash may have been next at the lock, and its published studies must not give way to these.
        db.execute(select(func.pg_advisory_xact_lock_shared(MIGRATION_LOCK)))
        require_current(db)
        load_published(db)


def disconnect() -> None:
    """Close this process's connections, so that a fork of it opens its own."""
    get_engine().dispose()
    kombu.pools.reset()
    get_celery.cache_clear()


def first_admin_link() -> str | None:
    """None once an admin exists."""
    with transaction() as db:
        require_current(db)
        if not accounts.needs_setup(db):
            return None
        return links.link_to("setup", accounts.issue_setup_token(db))


def list_people() -> list[PersonOut]:
    with transaction() as db:
        require_current(db)
        return [PersonOut.model_validate(user) for user in db.scalars(people.PEOPLE.order_by(User.username))]


def reset_link(username: str, *, reactivate: bool, make_admin: bool = False) -> NewResetLink:
    with transaction() as db:
        require_current(db)
        return recovery.let_in(db, username, reactivate=reactivate, make_admin=make_admin)


def register_local(*, disk_dir: Path, ram_dir: Path | None, work_dir: Path) -> None:
    with transaction() as db:
        hosts.register_local(db, {"disk": disk_dir} | ({"ram": ram_dir} if ram_dir else {}), work_dir)


def issue_local_token() -> str:
    with transaction() as db:
        return tokens.replace_local_token(db)


def cancel_local_runs(timeout_s: float) -> bool:
    """Cancel the runs on `local`, and say whether the workers cleaned up after them in time."""
    on_local = Run.queue == site_queue(LOCAL_SITE)
    deadline = time.monotonic() + timeout_s
    while True:
        with transaction() as db:
            interrupt(db, on_local)
            cancel_all(db, on_local, reason="Cancelled, since pmemdash is stopping.")
        with transaction() as db:
            if db.scalar(select(Run.id).where(on_local, Run.due_at.is_not(None)).limit(1)) is None:
                return True
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
