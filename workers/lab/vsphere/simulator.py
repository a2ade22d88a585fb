"""Starts and steers the simulator.

As a vCenter it has the hosts esx-1 and esx-2, and alone it is esx-1. A host has 256 GiB of PMEM and the datastores
`shared`, `local-HOST` and `pmem-HOST`. esx-1 has the VMs `db-1` (running), `spare`, `old` (vmx-11) and, in a vCenter,
`linux-template`.
"""

import os
import secrets
import ssl
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import httpx2

from workers.lab.shell import LabError
from workers.lab.vsphere import build, certificates

ADDRESS = "127.0.0.1"
_USERNAME = "pmemdash@vsphere.local"
_START_TIMEOUT_S = 60


@dataclass(frozen=True)
class Knobs:
    """Methods go by their names on the wire, such as CloneVM_Task."""

    guest_address: str = ""  # what running guests report; with none, they have no VMware Tools
    free_licence: bool = False
    fail_tasks: Mapping[str, str] = field(default_factory=dict)  # by method, the fault's text
    task_delay_ms: Mapping[str, int] = field(default_factory=dict)
    lose_answers: Sequence[str] = ()  # these methods are carried out, and then the connection is cut
    disconnected: Sequence[str] = ()  # hosts
    maintenance: Sequence[str] = ()
    ignore_shutdown: bool = False
    misplace_pmem: bool = False  # a vPMEMDisk lands on ordinary storage, when it is made or moved
    no_vmotion: Sequence[str] = ()  # hosts
    check_errors: Sequence[str] = ()  # what CheckRelocate_Task finds
    check_warnings: Sequence[str] = ()
    uncancelable: bool = False  # of a vMotion
    forget: Sequence[str] = ()  # where a past vMotion no longer shows: "recent", "history", "events"
    clock_ahead_s: int = 0  # of vCenter's clock, and of a vMotion's task and events


@dataclass(frozen=True)
class Simulator:
    process: subprocess.Popen[bytes]
    port: int
    ca_certificate: str
    certificate: str
    password: str
    username: str = _USERNAME
    address: str = ADDRESS

    def turn(self, knobs: Knobs) -> None:
        self._post("knobs", asdict(knobs))

    def expire_logins(self) -> None:
        self._post("expire-logins")

    def take_calls(self) -> list[tuple[str, str]]:
        """The method and the SOAP text of each request since the last time, other than the reading of properties."""
        return [(call["method"], call["body"]) for call in self._post("take-calls").json()]

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def _post(self, route: str, document: object = None) -> httpx2.Response:
        return httpx2.post(
            f"https://{self.address}:{self.port}/lab/{route}",
            json=document,
            auth=(self.username, self.password),
            verify=self._trust(),
            trust_env=False,
            timeout=30,
        ).raise_for_status()

    def _trust(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(cadata=self.ca_certificate)
        return context


def start(folder: Path, *, standalone: bool = False, port: int = 0, detached: bool = False) -> Simulator:
    """All its files go into `folder`, which must be new or empty. Detached, it is out of reach of Ctrl-C."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    ca_certificate, certificate, key = certificates.issue(ADDRESS)
    (folder / "server.pem").write_text(certificate + key)
    password, announced, log = secrets.token_urlsafe(12), folder / "port", folder / "log"
    options = [f"-standalone={standalone}", f"-port={port}", f"-username={_USERNAME}", f"-folder={folder}"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [build.program(), *options],
            env={"PATH": os.defpath, "TMPDIR": str(folder), "VSPHERE_PASSWORD": password},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=detached,
        )
    deadline = time.monotonic() + _START_TIMEOUT_S
    while not announced.exists():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            process.wait()
            raise LabError(f"The vSphere simulator did not start:\n{log.read_text()[-2000:]}")
        time.sleep(0.02)
    return Simulator(process, int(announced.read_text()), ca_certificate, certificate, password)
