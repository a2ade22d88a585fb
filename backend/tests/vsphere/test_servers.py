"""What the API stores, queues and refuses. No worker takes the jobs."""

import subprocess

import pytest
from sqlalchemy import select

from pmemdash.jobs.models import Job
from pmemdash.vsphere.schemas import FoundHost, VsphereReport
from pmemdash.vsphere.service import get_server
from testing.waiting import ok

SERVER = {"name": "vc", "address": "127.0.0.1", "port": 1, "username": "u", "password": "vc-secret", "site": "unserved"}
VC = "/vsphere-servers/vc"


def openssl(*arguments, text=None):
    return subprocess.run(["openssl", *arguments], input=text, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def pem():
    """A certificate, with its private key."""
    return openssl("req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", "-", "-subj", "/CN=vc")


def test_a_server_is_logged_in_to_only_behind_a_confirmed_certificate(client, db, pem):
    assert ok(client.post("/vsphere-servers", json=SERVER), 201)["state"] == "needs_certificate"
    assert client.post(f"{VC}/check").json()["code"] == "certificate_unconfirmed"
    server = get_server(db, "vc")
    server.offered_certificate = pem
    db.commit()
    fingerprint = openssl("x509", "-noout", "-fingerprint", "-sha256", text=pem).strip().partition("=")[2]

    assert ok(client.get(VC))["offered_certificate"]["fingerprint"] == fingerprint
    assert client.post(f"{VC}/certificate/confirm", json={"fingerprint": "AA"}).json()["code"] == "fingerprint_mismatch"
    assert db.scalars(select(Job)).all() == []
    confirmed = ok(client.post(f"{VC}/certificate/confirm", json={"fingerprint": fingerprint.lower()}))
    assert confirmed["checking"]
    assert "vc-secret" not in f"{confirmed} {server.sealed_credentials}"
    assert ok(client.patch(VC, json={"port": 2}))["state"] == "needs_certificate"


def test_under_a_ca_a_new_address_needs_the_password_again(client, pem):
    assert client.post("/vsphere-servers", json=SERVER | {"ca_certificate": "x"}).json()["code"] == "bad_certificate"
    assert "PRIVATE" in pem
    assert "PRIVATE" not in ok(client.post("/vsphere-servers", json=SERVER | {"ca_certificate": pem}))["ca_certificate"]

    assert client.patch(VC, json={"port": 2}).json()["code"] == "credentials_needed"
    assert ok(client.patch(VC, json={"port": 2, "password": "again"}))["port"] == 2


def test_hosts_are_picked_once_from_those_that_a_check_found(client, db, pem):
    def pick(name, found):
        return client.post("/hosts", json={"name": name, "kind": "esxi", "vsphere_server": "vc", "vsphere_host": found})

    ok(client.post("/vsphere-servers", json=SERVER | {"ca_certificate": pem}))
    assert pick("a", "esx-1").json()["code"] == "no_inventory"
    hosts = [FoundHost(name=name, connected=True) for name in ("esx-1", "esx-2")]
    get_server(db, "vc").report = VsphereReport(reachable=True, hosts=hosts).model_dump()
    db.commit()

    host = ok(pick("a", "esx-1"))
    assert (host["site"], host["checking"], host["targets"]) == ("unserved", True, [])
    assert pick("b", "esx-1").json()["code"] == "already_registered"
    assert "esx-1, esx-2" in pick("b", None).json()["detail"]
    assert ok(client.get(VC))["registered_hosts"] == {"esx-1": "a"}
    assert client.delete(VC).json()["code"] == "in_use"
    ok(client.delete("/hosts/a"), 204)
    ok(client.delete(VC), 204)
