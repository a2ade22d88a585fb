"""Imports every feature's tables, so that foreign keys resolve and Alembic sees them all."""

from pmemdash.accounts import models as accounts
from pmemdash.core import instance
from pmemdash.core.database import Base
from pmemdash.figures import models as figures
from pmemdash.hosts import models as hosts
from pmemdash.jobs import models as jobs
from pmemdash.published import models as published
from pmemdash.results import models as results
from pmemdash.runs import models as runs
from pmemdash.studies import models as studies
from pmemdash.timelines import models as timelines
from pmemdash.vsphere import models as vsphere

__all__ = [
    "accounts",
    "figures",
    "hosts",
    "instance",
    "jobs",
    "metadata",
    "published",
    "results",
    "runs",
    "studies",
    "timelines",
    "vsphere",
]

metadata = Base.metadata
