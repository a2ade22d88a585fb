"""Putting a lab into a pmemdash instance and taking it out again, through the REST API. Both can be repeated."""

from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

from pmemdash.cli.api import Api
from pmemdash.cli.errors import CommandError
from pmemdash.cli.jobs import cancel, finish, wait_until
from pmemdash.cli.output import Document
from pmemdash.cli.views.notes import failure_words
from pmemdash.jobs.schemas import ChangeKind
from workers.lab.shell import LabError, say
from workers.lab.state import GUEST, KVM_HOSTS, NATIVE_HOST, TEMPLATE, Lab
from workers.lab.vcenter import Vcenter
from workers.lab.vsphere.simulator import ADDRESS

VCENTER = "lab-vcenter"
_GUEST_VOLUME = {"name": "pmem", "storage": "pmem", "size": "512m", "dax": True, "emulate": True}
_TIMEOUT_S = 900


def add_hosts(api: Api, lab: Lab) -> None:
    say(f"Registering {', '.join(lab.hosts)}")
    known = {host["name"]: host for host in api.list_all("hosts")}
    for name, host in lab.hosts.items():
        if name in known and not _is_of(lab.name, known[name]):
            raise LabError(f"This instance has a host {name} that is not of the lab {lab.name}. Remove it first.")
        if name in known and known[name]["ssh"]["port"] != host.port:  # of an earlier start
            api.delete("hosts", name, query={"force": True})
            del known[name]
        if name not in known:
            volumes = [{"name": volume, "storage": volume, "path": path} for volume, path in host.volumes.items()]
            own = {"volumes": volumes} if name == NATIVE_HOST else {"kind": "kvm", "guest_login": lab.guest_login}
            spec = {"name": name, "ssh": lab.login(name), "machine": _machine(lab.name, name)}
            known[name] = api.post("hosts", body=spec | own)
        if known[name]["ssh"]["host_key"]:
            api.post("hosts", name, "check")
        else:
            finish(api, api.post("hosts", name, "host-key", "fetch"), f"Fetching the key of {name}", _TIMEOUT_S)
            api.post("hosts", name, "host-key", "confirm", body={"fingerprint": host.fingerprint})
    for name in lab.hosts:
        _checked(api, "hosts", name)


def add_guest(api: Api, lab: Lab) -> None:
    ours = [target["name"] for host in _hosts_of(api, lab.name) for target in host["targets"]]
    if GUEST in ours:
        if job := api.get("targets", GUEST)["job"]:
            with suppress(CommandError):
                finish(api, job, f"Waiting for {GUEST}", _TIMEOUT_S)
        if all(volume["facts"] for volume in api.get("targets", GUEST)["volumes"]):
            return
        # An earlier try did not get as far as its volume.
        finish(api, api.delete("targets", GUEST), f"Removing {GUEST}", _TIMEOUT_S)
    say(f"Creating {GUEST} on {KVM_HOSTS[0]}")
    spec = {"name": GUEST, "template": TEMPLATE, "volumes": [_GUEST_VOLUME]}
    finish(api, api.post("hosts", KVM_HOSTS[0], "vms", body=spec), f"Creating {GUEST}", _TIMEOUT_S)


def add_vcenter(api: Api, lab: Lab, vcenter: Vcenter) -> None:
    say(f"Registering {VCENTER} and its hosts")
    known = _simulator_of(api, lab.name)
    if known and known["ca_certificate"].strip() == vcenter.ca_certificate.strip():
        api.post("vsphere-servers", VCENTER, "check")
    else:
        _remove_vcenter(api, lab.name)
        api.post("vsphere-servers", body={"name": VCENTER, **vcenter.model_dump()})
    server = _checked(api, "vsphere-servers", VCENTER)
    for found in (host["name"] for host in server["report"]["hosts"]):
        if found not in server["registered_hosts"]:
            spec = {"name": f"lab-{found}", "kind": "esxi", "vsphere_server": VCENTER, "vsphere_host": found}
            api.post("hosts", body=spec | {"machine": _machine(lab.name, spec["name"])})
            _checked(api, "hosts", spec["name"])


def remove(api: Api, lab_name: str) -> None:
    """Runs and their results stay. The guests are only forgotten, since they go down with their hosts."""
    _cancel_changes(api, lab_name)
    _remove_vcenter(api, lab_name)
    for host in list(_hosts_of(api, lab_name)):
        api.delete("hosts", host["name"], query={"force": True})
        say(f"Unregistered {host['name']}")


def _cancel_changes(api: Api, lab_name: str) -> None:
    for target in [target for host in _hosts_of(api, lab_name) for target in host["targets"]]:
        if (job := target["job"]) and not job["finished_at"] and job["kind"] in get_args(ChangeKind):
            say(f"Cancelling the job of {target['name']}")
            cancel(api, job, f"Waiting for {target['name']}", _TIMEOUT_S)


def _remove_vcenter(api: Api, lab_name: str) -> None:
    if server := _simulator_of(api, lab_name):
        for name in server["registered_hosts"].values():
            api.delete("hosts", name, query={"force": True})
        api.delete("vsphere-servers", VCENTER)
        say(f"Unregistered {VCENTER} and its hosts")


def _machine(lab_name: str, host_name: str) -> str:
    """It tells a lab's hosts from others of the same name, even once the lab has gone."""
    return f"{host_name}-in-{lab_name}"


def _is_of(lab_name: str, host: Document) -> bool:
    return bool(host["machine"] == _machine(lab_name, host["name"]))


def _hosts_of(api: Api, lab_name: str) -> Iterator[Document]:
    return (host for host in api.list_all("hosts") if _is_of(lab_name, host))


def _simulator_of(api: Api, lab_name: str) -> Document | None:
    ours = {host["name"] for host in _hosts_of(api, lab_name)}
    for server in api.list_all("vsphere-servers"):
        named = (server["name"], server["address"]) == (VCENTER, ADDRESS)
        if named and ours and ours.issuperset(server["registered_hosts"].values()):
            return server
    return None


def _checked(api: Api, collection: str, name: str) -> Document:
    subject = wait_until(api, (collection, name), lambda latest: not latest["checking"], f"Checking {name}", _TIMEOUT_S)
    if not subject["report"] or subject["report"]["failure"]:
        cause = failure_words(subject["report"]["failure"]) if subject["report"] else "the workers' log says why."
        raise LabError(f"The check of {name} failed: {cause}")
    return subject
