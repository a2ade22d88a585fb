"""esxtop and pcm-memory in an ESXi host's shell. Every method can be repeated without harm."""

import gzip
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import BinaryIO, cast

from pmemdash_workers.hypervisors.base import Recording
from pmemdash_workers.linux.scripts import TIMEOUT_S, require_success
from pmemdash_workers.transports.base import Transport, as_text

_FETCH_TIMEOUT_S = 1800
_FILES = {"esxtop": "esxtop.csv", "pcm-memory": "pcm-memory.csv"}


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text()


@dataclass(frozen=True)
class ShellCollectors:
    ssh: Transport
    run_id: uuid.UUID
    ram_disk: str = "/tmp"
    scratch: str = "/scratch"

    def _do(self, verb: str, *args: str, doing: str, sink: BinaryIO | None = None) -> str:
        argv = ("sh", "-s", "--", verb, self.ram_disk, f"pmemdash-{self.run_id}", *args)
        # The braces make the shell read all of it before it runs any.
        script = f"{{\n{_source('collectors.sh')}\n}}\n".encode()
        done = self.ssh.run(argv, stdin=script, sink=sink, timeout_s=_FETCH_TIMEOUT_S if sink else TIMEOUT_S)
        return as_text(require_success(done, doing).stdout)

    def start(self, deadline_s: int, datastores: Sequence[str], *, pmem: bool) -> list[str]:
        """The files go to the host's scratch folder, or else to the first of `datastores` that takes them."""
        settings = (_source("watch.sh"), str(deadline_s), "-pmm" if pmem else "")
        return self._do("start", *settings, self.scratch, *datastores, doing="start esxtop").split()

    def stop(self) -> None:
        self._do("stop", doing="stop esxtop")

    @contextmanager
    def collect(self) -> Iterator[list[Recording]]:
        with ExitStack() as stack:
            recordings = []
            for tool, name in _FILES.items():
                file = cast(BinaryIO, stack.enter_context(tempfile.TemporaryFile()))
                if self._fetch(f"{tool}.gz", file):
                    recordings.append(Recording(name, file, hints={"zone": "UTC"}))
                elif self._fetch(f"{tool}.err", file):
                    recordings.append(Recording(f"{name}.err", file, is_result=False))
            yield recordings

    def _fetch(self, name: str, file: BinaryIO) -> bool:
        """Whether there was anything."""
        if name.endswith(".gz"):
            with tempfile.TemporaryFile() as packed:
                self._do("fetch", name, doing=f"fetch {name}", sink=packed)
                packed.seek(0)
                with gzip.GzipFile(fileobj=packed, mode="rb") as text, suppress(EOFError):  # cut off by a full disk
                    while block := text.read1():
                        file.write(block)
        else:
            self._do("fetch", name, doing=f"fetch {name}", sink=file)
        size = file.tell()
        file.seek(0)
        return size > 0

    def remove(self) -> None:
        self._do("remove", doing="remove esxtop's files")
