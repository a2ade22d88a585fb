import getpass
import os
import subprocess

import pytest
from sqlalchemy import select

from pmemdash.core.secrets import unseal
from pmemdash.hosts.models import Host
from testing.sshd import Sshd

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]


def login(sshd):
    return f"{getpass.getuser()}@127.0.0.1:{sshd.port}"


@pytest.fixture
def added(cli, sshd):
    work = cli.folder / "work"
    return cli.json("host", "add", "h", login(sshd), "--key-file", "-", "--work-dir", work, input=sshd.private_key)


def test_from_adding_a_host_to_removing_it(cli, sshd, added):
    assert added["state"] == "needs_host_key"
    assert "pmemdash host trust h" in cli("host", "check", "h", status=1).err
    assert cli.json("host", "trust", "h", "--fingerprint", sshd.fingerprint)["report"]["reachable"]

    cli("target", "add-volume", "h", "v", cli.folder, "--storage", "vPMEM")
    assert cli.json("host", "check", "h")["targets"][0]["volumes"][0]["facts"]["free_bytes"]
    assert f"v (default) pmem {cli.folder}" in cli("target", "show", "h").words
    cli("target", "add-volume", "h", "gone", cli.folder / "gone", "--storage", "nvme")
    assert "gone cannot be used" in cli("host", "check", "h", status=1).out
    cli("target", "remove-volume", "h", "gone")
    assert "h h native v (default)" in cli("target", "list").words

    sshd.stop()
    assert str(sshd.port) in cli.json("host", "check", "h", status=1)["detail"]
    assert "h unreachable" in cli("host", "list").words
    assert cli.json("host", "remove", "h", status=2)["code"] == "not_confirmed"
    cli("host", "remove", "h", "--yes")
    assert cli.json("host", "list") == []


def test_a_key_is_pinned_only_when_confirmed(cli, sshd, added):
    assert sshd.fingerprint in cli("host", "trust", "h", input="y\n", status=2).err
    assert cli.json("host", "trust", "h", "--fingerprint", "SHA256:x", status=2)["code"] == "fingerprint_mismatch"
    cli.on_terminal("host", "trust", "h", answers=[("[y/N]", "")], status=2)
    assert cli.json("host", "show", "h")["ssh"]["host_key"] is None

    cli.on_terminal("host", "trust", "h", answers=[("[y/N]", "y")])
    assert cli.json("host", "show", "h")["ssh"]["host_key"]["fingerprint"] == sshd.fingerprint
    assert cli.json("host", "trust", "h", "--fingerprint", "SHA256:x", status=2)["code"] == "fingerprint_mismatch"

    old = sshd.fingerprint
    sshd.stop()
    sshd.change_host_key()
    sshd.start()
    assert f"has changed from {old}" in cli("host", "trust", "h", "--fingerprint", sshd.fingerprint).err


def test_a_jump_host_takes_two_rounds(cli, sshd):
    with Sshd(cli.folder / "jump") as jump:
        keys = ("--key-file", sshd.folder / "user", "--jump-key-file", jump.folder / "user")
        cli("host", "add", "h", login(sshd), "--jump", login(jump), "--work-dir", cli.folder / "work", *keys)
        first, second = f"--fingerprint={jump.fingerprint}", f"--fingerprint={sshd.fingerprint}"
        assert cli.json("host", "trust", "h", second, first, status=2)["code"] == "fingerprint_mismatch"
        host = cli.json("host", "trust", "h", first, second)
    assert host["ssh"]["jump"]["host_key"]["fingerprint"] == jump.fingerprint
    assert host["ssh"]["host_key"]["fingerprint"] == sshd.fingerprint
    assert host["report"]["reachable"]


def test_passwords_come_from_a_prompt_or_standard_input(cli, db, sshd):
    shown = cli.on_terminal("host", "add", "asked", login(sshd), answers=[("Enter the password", "open sesame")])
    assert "sesame" not in shown
    cli("host", "add", "piped", login(sshd), "--password-file", "-", input="open sesame\n")
    stored = [unseal(host.ssh.sealed_credentials) for host in db.scalars(select(Host))]
    assert stored == [{"password": "open sesame"}] * 2
    assert "--key-file" in cli("host", "add", "neither", login(sshd), status=2).err
    assert "sesame" not in cli("host", "add", "inline", "me:sesame@127.0.0.1", status=2).err


def test_a_raw_device_needs_a_confirmation(cli, added):
    """The host's key is not pinned, so nothing looks at the device."""
    add = ("target", "add-volume", "h", "dax", "/dev/dax99.0", "--storage", "pmem", "--device")
    assert cli.json(*add, status=2)["code"] == "not_confirmed"
    assert "not allowed" in cli.on_terminal(*add, answers=[("type its name", "y")], status=2)
    assert cli.json(*add, "--confirm-overwrite", "/dev/dax98.0", status=2)["code"] == "not_confirmed"
    assert "could not be checked" in cli(*add, "--confirm-overwrite", "/dev/dax99.0").words


@pytest.mark.skipif(os.geteuid() != 0, reason="loop devices need root")
def test_a_device_with_a_file_system_is_reported_as_refused(cli, sshd, added):
    cli("host", "trust", "h", "--fingerprint", sshd.fingerprint)
    subprocess.run(["mkfs.ext4", "-q", cli.folder / "disk", "16M"], check=True)
    device = subprocess.check_output(["losetup", "--find", "--show", cli.folder / "disk"], text=True).strip()
    try:
        add = ("target", "add-volume", "h", "raw", device, "--storage=disk", "--device", "--confirm-overwrite", device)
        refusal = cli.json(*add, status=1)
    finally:
        subprocess.run(["losetup", "--detach", device], check=True)
    assert (refusal["code"], "ext4" in refusal["detail"]) == ("volume_unusable", True)
