"""Tells trouble with the database from a fault of the work that met it."""

from sqlalchemy import event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from pmemdash.core.database import get_engine

# SQLSTATEs, from appendix A of PostgreSQL's manual: connections, a full disk, too many connections, and shutdowns.
_DISK_FULL = "53100"
_OUTAGES = ("08", _DISK_FULL, "53300", "57P")
_IDLE_TOO_LONG = "25P03"


def _state(error: BaseException) -> str | None:
    return getattr(error.orig, "sqlstate", None) if isinstance(error, DBAPIError) else None


def is_database_trouble(error: BaseException) -> bool:
    """The work did not fail. It could not be recorded, and is to be done again."""
    return isinstance(error, OperationalError | PoolTimeout) or _state(error) == _IDLE_TOO_LONG


def is_outage(error: BaseException) -> bool:
    """Trouble that any other work would have met too. The driver's own errors, of lost connections, have no state."""
    state = _state(error)
    return is_database_trouble(error) and (state is None or state.startswith(_OUTAGES))


def is_disk_full(error: BaseException) -> bool:
    return _state(error) == _DISK_FULL


def limit_idle_transactions(seconds: float) -> None:
    """Have PostgreSQL undo a transaction that this process leaves open, so that its rows are free for the others.

    Otherwise a worker that froze or lost its network would keep them locked for hours, whatever its lease says.
    """

    @event.listens_for(get_engine(), "connect")
    def limit(connection: DBAPIConnection, _: object) -> None:
        connection.cursor().execute(f"SET idle_in_transaction_session_timeout = {round(seconds * 1000)}")
        connection.commit()

    get_engine().dispose()
