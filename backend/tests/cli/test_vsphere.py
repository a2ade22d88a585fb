import getpass

import pytest

from pmemdash.vsphere.certificates import describe_certificate
from workers.lab.vsphere.simulator import Knobs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]


def test_from_a_vcenter_to_a_guest_and_back(cli, vcenter, sshd):
    """The simulator's guests report the address of the test's own SSH server."""
    vcenter.turn(Knobs(guest_address="127.0.0.1"))
    place, user = f"{vcenter.address}:{vcenter.port}", f"--user={vcenter.username}"
    cli("vsphere", "add", "vc", place, user, "--password-file=-", input=vcenter.password)
    fingerprint = describe_certificate(vcenter.certificate).fingerprint
    assert fingerprint in cli("vsphere", "trust", "vc", status=2).err
    assert "esx-2" in cli("vsphere", "trust", "vc", "--fingerprint", fingerprint).out

    guests = ("--guest-user", getpass.getuser(), "--guest-port", sshd.port, "--guest-key-file", sshd.folder / "user")
    cli("host", "add", "esx", "--kind=esxi", "--vsphere-server=vc", "--vsphere-host=esx-1", *guests)
    checked = cli("host", "check", "esx").words
    assert all(words in checked for words in ("passed", "App Direct", "linux-template template"))

    added = cli("target", "add", "db-1", "--host=esx", "--allow-changes")
    assert "pmemdash target trust db-1" in added.out
    trusted = cli.json("target", "trust", "db-1", "--fingerprint", sshd.fingerprint)
    assert trusted["ssh"]["host_key"]["fingerprint"] == sshd.fingerprint
    assert trusted["report"]["reachable"]
    off = cli.json("target", "power", "db-1", "off")
    assert (off["state"], off["changed"]) == ("off", True)
    assert "put back" in cli("target", "remove", "db-1", "--yes").out
    [vm] = [vm for vm in cli.json("host", "inventory", "esx")["vms"] if vm["name"] == "db-1"]
    assert (vm["power"], vm["target"]) == ("on", None)
