"""The first study of a new instance: this machine's disk against its RAM, in a minute or two."""

import uuid

from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.hosts.service import LOCAL
from pmemdash.runs.launch import queue_run
from pmemdash.runs.launch_schemas import PreviewIn
from pmemdash.runs.orders import check_order
from pmemdash.studies.service import get_or_create_study

STUDY = "Disk against RAM"
TRIALS = 3
# One request at a time on both sides, so that the storage is all that differs.
_PARAMS: dict[str, str | int] = {"ioengine": "psync", "bs": "4k", "size": "32m", "ramp_time": 1, "runtime": 3}
_NOTES = (
    "4 KiB random reads and writes, one at a time, on the disk and in the RAM of the machine that pmemdash runs on. "
    "The files are small and the trials short: this shows how pmemdash works, and is not a figure to publish."
)


def start(db: Session, user: User) -> uuid.UUID:
    """Returns the batch. The sides take turns, so that drift cannot pass for a difference."""
    orders = [
        check_order(db, PreviewIn(workload="fio", target=LOCAL, volumes={"data": volume}, params={**_PARAMS, "rw": rw}))
        for rw in ("randread", "randwrite")
        for volume in ("disk", "ram")
    ]
    study, batch = get_or_create_study(db, STUDY), uuid.uuid4()
    study.notes = study.notes or _NOTES
    for order in orders * TRIALS:
        queue_run(db, order, study, batch, user)
    return batch
