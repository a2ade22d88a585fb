"""A lab's vSphere simulator. It needs no root, so it is built and run as the calling user."""

import shutil
from pathlib import Path

from pydantic import BaseModel

from pmemdash.embedded.files import write_private
from pmemdash.embedded.identity import ProcessId
from workers.lab import processes, state
from workers.lab.shell import say
from workers.lab.vsphere import simulator


class Vcenter(BaseModel):
    """As the API takes it."""

    address: str
    port: int
    username: str
    password: str
    ca_certificate: str


def find(lab_name: str) -> Vcenter | None:
    folder = _folder(lab_name)
    process = processes.recorded(folder).get("simulator")
    if process and process.is_alive() and (folder / "login.json").exists():
        return Vcenter.model_validate_json((folder / "login.json").read_text())
    return None


def start(lab_name: str) -> Vcenter:
    if running := find(lab_name):
        return running
    say("Starting the vSphere simulator. Its first build takes a minute or two")
    folder = _folder(lab_name)
    processes.stop_all(folder)
    shutil.rmtree(folder, ignore_errors=True)
    started = simulator.start(folder, detached=True)
    processes.record(folder, "simulator", ProcessId.of(started.process.pid))
    vcenter = Vcenter.model_validate(started, from_attributes=True)
    write_private(folder / "login.json", vcenter.model_dump_json())
    return vcenter


def _folder(lab_name: str) -> Path:
    return state.folder_of(lab_name) / state.CALLERS_FOLDER / "vsphere"
