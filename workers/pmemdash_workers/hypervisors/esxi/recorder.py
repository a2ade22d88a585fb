"""What is recorded on an ESXi host during a run: vSphere's counters always, and esxtop and pcm-memory over SSH."""

import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import Recording
from pmemdash_workers.hypervisors.esxi import counters
from pmemdash_workers.hypervisors.esxi.clocks import host_offset
from pmemdash_workers.hypervisors.esxi.hardware import describe_datastore
from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.shell_collectors import ShellCollectors

_COUNTERS = "vSphere counters"


@dataclass(frozen=True)
class EsxiRecorder:
    host: Callable[[], Host]
    vm_id: str
    shell: ShellCollectors | None

    def start(self, deadline_s: int) -> list[str]:
        if self.shell is None:
            return [_COUNTERS]
        host = self.host()
        stores = [describe_datastore(store) for store in host.ordinary_datastores]
        stores.sort(key=lambda store: (bool(store.shared), -(store.free_bytes or 0)))
        places = [store.path for store in stores if store.path and store.type.startswith(("VMFS", "NFS"))]
        return [*self.shell.start(deadline_s, places, pmem=bool(host.hardware.pmem.capacity_bytes)), _COUNTERS]

    def stop(self) -> None:
        if self.shell:
            self.shell.stop()

    def read_clock(self) -> tuple[float, float]:
        """The host's clock stamps both esxtop's rows and the counters."""
        return host_offset(self.host())

    @contextmanager
    def collect(self, start: datetime, end: datetime) -> Iterator[list[Recording]]:
        with ExitStack() as stack:
            recordings = stack.enter_context(self.shell.collect()) if self.shell else []
            try:
                host = self.host()
                ahead = timedelta(seconds=host_offset(host)[0])
                if document := counters.query(host, host.find_anywhere(self.vm_id), start + ahead, end + ahead):
                    recordings.append(Recording("vsphere-counters.json", io.BytesIO(document)))
            except HostError as error:
                if not recordings:
                    raise
                reason = io.BytesIO(error.message.encode())
                recordings.append(Recording("vsphere-counters.err", reason, is_result=False))
            yield recordings

    def remove(self) -> None:
        if self.shell:
            self.shell.remove()
