"""How far vCenter's or a host's clock is ahead of this machine's, and the error of that, in seconds."""

import time
from collections.abc import Callable
from datetime import datetime

from pmemdash_workers.hypervisors.esxi.faults import VsphereFault
from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.properties import read
from pmemdash_workers.hypervisors.esxi.sdk import vim, vmodl
from pmemdash_workers.hypervisors.esxi.session import Session


def server_offset(session: Session) -> tuple[float, float]:
    return compare(vim.ServiceInstance("ServiceInstance", session).CurrentTime)


def host_offset(host: Host) -> tuple[float, float]:
    clock = read(host.session, host.ref, ["configManager.dateTimeSystem"])["configManager.dateTimeSystem"]
    try:
        if clock is not None:
            return compare(clock.QueryDateTime)
    except VsphereFault as error:
        if not isinstance(error.fault, vmodl.fault.ManagedObjectNotFound | vmodl.fault.MethodNotFound):
            raise
    return server_offset(host.session)


def compare(ask: Callable[[], datetime]) -> tuple[float, float]:
    readings = []
    for _ in range(3):
        before, theirs, after = time.time(), ask(), time.time()
        blur = 0.0 if theirs.microsecond else 0.5  # it may tell whole seconds only
        readings.append(((after - before) / 2 + blur, theirs.timestamp() + blur - (before + after) / 2))
    error_s, offset_s = min(readings)
    return offset_s, error_s
