"""Imports every feature's tables, so that foreign keys resolve and Alembic sees them all."""

from pmemdash.accounts import models as accounts
from pmemdash.audit import models as audit
from pmemdash.commands import models as commands
from pmemdash.comments import models as comments
from pmemdash.core import instance
from pmemdash.core.database import Base
from pmemdash.databases import models as databases
from pmemdash.figures import models as figures
from pmemdash.findings import models as findings
from pmemdash.history import models as history
from pmemdash.hosts import models as hosts
from pmemdash.idempotency import models as idempotency
from pmemdash.jobs import models as jobs
from pmemdash.notifications import models as notifications
from pmemdash.plans import models as plans
from pmemdash.published import models as published
from pmemdash.results import models as results
from pmemdash.runs import models as runs
from pmemdash.search import models as search
from pmemdash.sharing import models as sharing
from pmemdash.status import models as status
from pmemdash.studies import models as studies
from pmemdash.timelines import models as timelines
from pmemdash.vsphere import models as vsphere

__all__ = [
    "accounts",
    "audit",
    "commands",
    "comments",
    "databases",
    "figures",
    "findings",
    "history",
    "hosts",
    "idempotency",
    "instance",
    "jobs",
    "metadata",
    "notifications",
    "plans",
    "published",
    "results",
    "runs",
    "search",
    "sharing",
    "status",
    "studies",
    "timelines",
    "vsphere",
]

metadata = Base.metadata
