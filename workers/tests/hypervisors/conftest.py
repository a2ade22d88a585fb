from dataclasses import replace

import pytest

from pmemdash_workers.hypervisors.kvm.driver import Kvm
from pmemdash_workers.transports.ssh import SshTransport
from pmemdash_workers.transports.ssh_connection import Connection, Login
from testing.hypervisors import Rig
from workers.lab.state import KVM_HOSTS, TEMPLATE


@pytest.fixture(scope="session")
def kvm_login(lab_hosts):
    login = Login(**lab_hosts.login(KVM_HOSTS[1]), host_key=None)
    return replace(login, host_key=Connection(login).read_host_key())


@pytest.fixture(scope="session")
def kvm_transport(kvm_login):
    transport = SshTransport(kvm_login)
    yield transport
    transport.close()


@pytest.fixture
def kvm_rig(kvm_transport):
    return Rig(lambda instance_id: Kvm(kvm_transport, instance_id), TEMPLATE, emulate=True)
