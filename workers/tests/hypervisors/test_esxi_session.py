"""Trust, logins and timeouts, against the vSphere simulator."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from pmemdash_workers.errors import AccessDenied, HostError, HostUnreachable
from pmemdash_workers.hypervisors.esxi import properties, session
from pmemdash_workers.hypervisors.esxi.discovery import describe_server
from testing.vcsim import login_to, rig_on, vm_named
from workers.lab.vsphere import certificates
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow


def methods(server):
    return [method for method, _ in server.take_calls()]


def test_no_credential_goes_to_a_server_that_is_not_trusted(vcenter):
    other_ca, other_certificate, _ = certificates.issue()
    assert session.read_certificate(vcenter.address, vcenter.port) == vcenter.certificate
    for changes, code in [
        ({"certificate": None}, "certificate_unconfirmed"),
        ({"certificate": "junk"}, "certificate_unreadable"),
        ({"certificate": other_certificate}, "certificate_changed"),
        ({"ca_certificate": other_ca}, "certificate_changed"),
        ({"ca_certificate": vcenter.ca_certificate, "address": "localhost"}, "certificate_changed"),
    ]:
        with pytest.raises(AccessDenied) as refusal:
            describe_server(login_to(vcenter, **changes))
        assert refusal.value.code == code
    assert methods(vcenter) == []

    assert describe_server(login_to(vcenter, certificate=None, ca_certificate=vcenter.ca_certificate)).reachable
    assert describe_server(login_to(vcenter, address="localhost")).reachable  # a confirmed one needs no name
    assert methods(vcenter) == ["Login", "Login"]


def test_a_wrong_password_is_refused_and_not_shown(vcenter):
    login = login_to(vcenter, password="not-this-one")
    with pytest.raises(AccessDenied, match="refused the login") as refusal:
        describe_server(login)
    assert "not-this-one" not in f"{refusal.value.failure()} {login}"
    assert methods(vcenter) == ["Login"]


def test_a_server_that_accepts_and_says_nothing_times_out(vcenter, monkeypatch):
    monkeypatch.setattr(session, "CONNECT_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        with pytest.raises(HostUnreachable, match="timed out"):
            describe_server(login_to(vcenter, port=port))
        with pytest.raises(HostUnreachable, match="timed out"):
            session.read_certificate("127.0.0.1", port)


def test_discovery_lists_the_hosts(vcenter, lone_esxi):
    report = describe_server(login_to(vcenter))
    assert report.kind == "vcenter"
    assert [(host.name, host.cluster, host.connected, host.pmem_bytes) for host in report.hosts] == [
        (name, "DC0_C0", True, 256 << 30) for name in ("esx-1", "esx-2")
    ]
    alone = describe_server(login_to(lone_esxi))
    assert (alone.kind, [(host.name, host.cluster) for host in alone.hosts]) == ("esxi", [("esx-1", None)])


def test_threads_share_a_login_and_renew_it_once(vcenter):
    with ThreadPoolExecutor(4) as pool:
        for _ in range(2):
            counts = pool.map(lambda _: len(rig_on(vcenter).hypervisor.inventory().vms), range(4))
            assert list(counts) == [4] * 4
            assert methods(vcenter).count("Login") == 1
            vcenter.expire_logins()


def test_a_change_that_meets_an_expired_login_is_made_after_a_new_one(vcenter):
    shared = session.session_for(login_to(vcenter))
    vm = shared.content.searchIndex.FindByUuid(None, vm_named(rig_on(vcenter), "spare").id, True, True)
    vcenter.expire_logins()
    vcenter.take_calls()
    vm.PowerOnVM_Task()
    assert methods(vcenter) == ["PowerOnVM_Task", "Login", "PowerOnVM_Task"]


def test_an_inventory_is_read_in_pages(vcenter, monkeypatch):
    whole = rig_on(vcenter).hypervisor.inventory()
    monkeypatch.setattr(properties, "PAGE_SIZE", 1)
    assert rig_on(vcenter).hypervisor.inventory() == whole
    assert "ContinueRetrievePropertiesEx" in methods(vcenter)


def test_a_clone_whose_answer_is_lost_is_not_sent_again_and_a_retry_waits_for_it(vcenter, esxi_rig):
    spec = esxi_rig.clone_spec()
    vcenter.turn(Knobs(lose_answers=["CloneVM_Task"], task_delay_ms={"CloneVM_Task": 1500}))
    with pytest.raises(HostUnreachable):
        esxi_rig.hypervisor.clone(spec)
    assert esxi_rig.hypervisor.clone(spec).id == spec.vm_id
    assert methods(vcenter).count("CloneVM_Task") == 1


def test_a_failed_task_shows_vspheres_own_words(vcenter, esxi_rig):
    vcenter.turn(Knobs(fail_tasks={"PowerOnVM_Task": "Insufficient PMem & memory."}))
    with pytest.raises(HostError) as failure:
        esxi_rig.hypervisor.power_on(vm_named(esxi_rig, "spare").id)
    assert failure.value.message == (
        "vSphere could not power on spare: A general system error occurred. Insufficient PMem & memory."
    )
