"""Fixtures on the vSphere simulator. workers/lab/vsphere/simulator.py says what it holds and which knobs it has."""

import getpass
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from pmemdash_workers.hypervisors.esxi.driver import Esxi
from pmemdash_workers.hypervisors.esxi.properties import read_all
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.esxi.session import VsphereLogin, session_for
from pmemdash_workers.hypervisors.esxi.tasks import run_task
from pmemdash_workers.transports.ssh import SshTransport
from pmemdash_workers.transports.ssh_connection import Login
from testing.hypervisors import Rig
from testing.sshd import Sshd
from workers.lab.vsphere import simulator


def login_to(server, **changes):
    """It trusts the server's own certificate, as after an admin has confirmed it."""
    given = {name: getattr(server, name) for name in ("address", "port", "username", "password", "certificate")}
    return VsphereLogin(**given | {"ca_certificate": None} | changes)


def rig_on(server, host="esx-1", ssh=None):
    return Rig(lambda instance_id: Esxi(login_to(server), host, instance_id, ssh), "linux-template")


def vm_named(rig, name):
    return next(vm for vm in rig.hypervisor.inventory().vms if vm.name == name)


def properties_of(server, name, *paths):
    """A VM as vSphere has it, past the driver."""
    everyone = read_all(session_for(login_to(server)), vim.VirtualMachine, ["name", *paths])
    return next(vm for vm in everyone if vm.name == name)


def change_in_vsphere(server, name, **spec):
    """What an admin does behind pmemdash's back."""
    vm = properties_of(server, name).ref
    run_task(session_for(login_to(server)), lambda: vm.ReconfigVM_Task(vim.vm.ConfigSpec(**spec)), "change the VM")


def set_host_option(server, host, key, value):
    session = session_for(login_to(server))
    hosts = read_all(session, vim.HostSystem, ["name", "configManager.advancedOption"])
    manager = next(one for one in hosts if one.name == host)["configManager.advancedOption"]
    manager.UpdateOptions([vim.option.OptionValue(key=key, value=value)])


@contextmanager
def busybox_shell(folder):
    """An SSH server whose every program, in `bin`, is BusyBox, and a transport to it. Commands start in `folder`."""
    programs = folder / "bin"
    programs.mkdir(parents=True)
    subprocess.run([shutil.which("busybox"), "--install", "-s", programs], check=True)
    forced = f'ForceCommand cd {folder} && PATH={programs} exec {programs}/sh -c "$SSH_ORIGINAL_COMMAND"'
    with Sshd(folder / "sshd", [forced]) as sshd:
        host_key = " ".join((sshd.folder / "host.pub").read_text().split()[:2])
        login = Login("127.0.0.1", sshd.port, getpass.getuser(), private_key=sshd.private_key, host_key=host_key)
        transport = SshTransport(login)
        yield sshd, transport
        transport.close()


@contextmanager
def serving(folder, standalone=False):
    server = simulator.start(folder, standalone=standalone)
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture
def vcenter(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("vcenter")) as server:
        yield server


@pytest.fixture
def lone_esxi(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("esxi"), standalone=True) as server:
        yield server


@pytest.fixture
def esxi_rig(vcenter):
    return rig_on(vcenter)
