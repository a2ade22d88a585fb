"""A lab's folder, and the lab.json in it that says how to reach each host."""

import os
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pmemdash.embedded.files import write_private
from workers.lab.shell import LabError

LABS = Path("/var/lib/pmemdash-lab")
KVM_HOSTS = ("lab-kvm-1", "lab-kvm-2")
NATIVE_HOST = "lab-native"
TEMPLATE = "lab-template"
GUEST = "lab-guest"
CALLERS_FOLDER = "caller"  # the one part of a lab's folder that is not root's


class Host(BaseModel):
    port: int  # of its sshd, on 127.0.0.1
    fingerprint: str
    peer_address: str  # where the other hosts and the guests reach it
    volumes: dict[str, str] = {}


class Lab(BaseModel):
    name: str
    accelerator: Literal["kvm", "tcg"]
    private_key: str  # for root, on every host and guest
    guest_fingerprint: str
    hosts: dict[str, Host]

    @property
    def ssh_config(self) -> Path:
        return folder_of(self.name) / "ssh_config"

    @property
    def guest_login(self) -> dict[str, str]:
        return {"username": "root", "private_key": self.private_key}

    def login(self, host: str) -> dict[str, str | int]:
        """As the API takes it."""
        return {"address": "127.0.0.1", "port": self.hosts[host].port, **self.guest_login}


def folder_of(name: str) -> Path:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
        raise LabError(f"{name!r} cannot name a lab. Use up to 40 small letters, digits and hyphens.")
    return LABS / name


def load(name: str) -> Lab | None:
    """None until the lab has come up in full."""
    try:
        return Lab.model_validate_json((folder_of(name) / "lab.json").read_text())
    except FileNotFoundError:
        return None
    except PermissionError as error:
        raise LabError(f"The lab {name} belongs to another user. Choose another name with --name.") from error


def save(lab: Lab) -> None:
    path = folder_of(lab.name) / "lab.json"
    write_private(path, lab.model_dump_json(indent=2))
    give_to_caller(path)


def give_to_caller(path: Path) -> None:
    if "SUDO_UID" in os.environ:
        os.chown(path, int(os.environ["SUDO_UID"]), -1)
