"""Host keys, logins, jump hosts and sudo, against real sshd."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from testing.hosts import checked, launch, ready_host, register, trust
from testing.sshd import Sshd, free_port
from testing.waiting import finished_job, finished_run, ok

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give sshd a private list of users")
PASSWORD = "correct horse $(battery) 'staple"


def test_nothing_logs_in_before_the_key_is_confirmed(client, sshd, tmp_path):
    assert register(client, sshd.login, tmp_path)["state"] == "needs_host_key"
    assert client.post("/hosts/lab/check").json()["code"] == "host_key_unconfirmed"

    job = finished_job(client, ok(client.post("/hosts/lab/host-key/fetch"), 202))
    wrong = client.post("/hosts/lab/host-key/confirm", json={"fingerprint": "SHA256:other"})

    assert job["result"]["fingerprint"] == sshd.fingerprint
    assert wrong.json()["code"] == "fingerprint_mismatch"
    assert ok(client.get("/hosts/lab"))["ssh"]["host_key"] is None
    assert "Accepted" not in (sshd.folder / "log").read_text()


def test_check_reports_tools_and_volumes(client, lab):
    version = subprocess.run(["fio", "--version"], capture_output=True, text=True, check=True).stdout.strip()

    assert {tool["name"]: tool["version"] for tool in lab["report"]["tools"]}["fio"] == version.removeprefix("fio-")
    [target] = lab["targets"]
    assert "psync" in target["facts"]["fio_engines"]
    assert target["volumes"][0]["facts"]["free_bytes"] > 0


def test_check_says_what_to_install_and_launching_is_refused(client, tmp_path):
    (tmp_path / "bin").mkdir()
    for program in Path("/usr/bin").iterdir():
        if program.name != "fio":
            (tmp_path / "bin" / program.name).symlink_to(program)
    with Sshd(tmp_path / "sshd") as sshd:
        key = sshd.folder / "user.pub"
        forced = f'PATH={tmp_path / "bin"} sh -c \\"$SSH_ORIGINAL_COMMAND\\"'
        key.write_text(f'command="{forced}" {key.read_text()}')
        register(client, sshd.login, tmp_path)
        trust(client, sshd.fingerprint)
        host = checked(client)

    assert host["state"] == "needs_attention"
    assert any("apt-get install fio" in finding["message"] for finding in host["report"]["findings"])
    refused = client.post("/runs", json={"workload": "fio", "target": "lab", "study": "s"})
    assert (refused.status_code, refused.json()["code"]) == (422, "tool_missing")


def test_a_changed_host_key_gets_no_credentials_until_it_is_confirmed(client, lab, sshd):
    old = sshd.fingerprint
    sshd.stop()
    sshd.change_host_key()
    sshd.start()

    assert finished_run(client, launch(client)[0])["failure"]["code"] == "host_key_changed"
    assert "Accepted" not in (sshd.folder / "log").read_text()
    offered = finished_job(client, ok(client.post("/hosts/lab/host-key/fetch")))["result"]
    assert (offered["fingerprint"], offered["replaces"]) == (sshd.fingerprint, old)
    trust(client, sshd.fingerprint)
    assert checked(client)["state"] == "ready"


def test_a_closed_port_is_named(client, sshd, tmp_path):
    register(client, sshd.login | {"port": free_port()}, tmp_path)

    job = finished_job(client, ok(client.post("/hosts/lab/host-key/fetch")))

    assert job["status"] == "failed"
    assert "Connection refused" in job["failure"]["message"]


def test_a_run_goes_through_a_jump_host(client, sshd, tmp_path):
    with Sshd(tmp_path / "jump") as jump:
        register(client, sshd.login | {"jump": jump.login}, tmp_path)
        assert trust(client, jump.fingerprint)["state"] == "needs_host_key"
        trust(client, sshd.fingerprint)

        assert finished_run(client, launch(client)[0])["status"] == "succeeded"
        assert "Accepted" in (jump.folder / "log").read_text()


def test_a_shell_that_greets_does_not_corrupt_files(client, sshd, tmp_path):
    key = sshd.folder / "user.pub"
    key.write_text(f'command="echo Welcome; sh -c \\"$SSH_ORIGINAL_COMMAND\\"" {key.read_text()}')
    ready_host(client, sshd, tmp_path)

    assert finished_run(client, launch(client)[0])["status"] == "succeeded"


@pytest.fixture
def password_sshd(tmp_path):
    """An sshd in a mount namespace whose own /etc has the user `bench`, who may use sudo with a password."""
    shared = Path(tempfile.mkdtemp(prefix="pmemdash-test-"))
    shared.chmod(0o755)
    hashed = subprocess.run(["openssl", "passwd", "-6", "-stdin"], input=PASSWORD, text=True, capture_output=True)
    private = {
        "passwd": Path("/etc/passwd").read_text() + f"bench:x:54321:54321::{shared}:/bin/sh\n",
        "shadow": f"root:*:19000::::::\nbench:{hashed.stdout.strip()}:19000::::::\n",
        "sudoers": "Defaults !fqdn\nbench ALL=(ALL) ALL\n",
    }
    for name, text in private.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o644 if name == "passwd" else 0o440)
    mounts = 'for f in passwd shadow sudoers; do mount --bind "$0/$f" "/etc/$f" || exit; done; exec "$@"'
    with Sshd(
        tmp_path / "sshd", ["PasswordAuthentication yes"], ["unshare", "-m", "sh", "-c", mounts, tmp_path]
    ) as sshd:
        sshd.shared = shared
        sshd.bench = {"address": "127.0.0.1", "port": sshd.port, "username": "bench", "password": PASSWORD}
        yield sshd
    shutil.rmtree(shared)


@needs_root
def test_password_and_sudo(workers, client, password_sshd):
    register(client, password_sshd.bench, password_sshd.shared)
    trust(client, password_sshd.fingerprint)
    [finding] = [finding for finding in checked(client)["report"]["findings"] if finding["severity"] == "error"]
    assert "bench cannot write" in finding["message"]

    ok(client.patch("/hosts/lab", json={"ssh": password_sshd.bench | {"password": None, "sudo": True}}))
    assert checked(client)["targets"][0]["facts"]["user"] == "root"
    run = finished_run(client, launch(client)[0])

    assert run["status"] == "succeeded", run["failure"]
    assert "horse" not in workers.logs() + str(run) + client.get(f"/runs/{run['id']}/log").text


@needs_root
@pytest.mark.parametrize(
    ("change", "code"),
    [({"password": "wrong"}, "login_refused"), ({"sudo": True, "sudo_password": "wrong"}, "sudo_refused")],
)
def test_a_wrong_password_is_named(client, password_sshd, change, code):
    register(client, password_sshd.bench | change, password_sshd.shared)
    trust(client, password_sshd.fingerprint)

    host = checked(client)

    assert (host["state"], host["report"]["failure"]["code"]) == ("needs_attention", code)
