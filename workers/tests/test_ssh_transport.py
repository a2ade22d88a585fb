import time

import pytest

from pmemdash_workers.errors import AccessDenied, HostUnreachable
from pmemdash_workers.transports.ssh import SshTransport
from pmemdash_workers.transports.ssh_connection import Login
from testing.sshd import make_key


def connect(sshd, **changes):
    host_key = (sshd.folder / "host.pub").read_text().strip()
    return SshTransport(Login(host_key=host_key, **sshd.login | changes))


def test_arguments_and_bytes_arrive_unchanged(sshd):
    transport = connect(sshd)
    words = ["a b", "$(id)", "'\"", "*", ""]
    data = bytes(range(256)) * 4000

    printed = transport.run(["printf", "[%s]", *words], timeout_s=20).stdout

    assert printed.decode() == "".join(f"[{word}]" for word in words)
    assert transport.run(["cat"], stdin=data, timeout_s=20).stdout == data
    assert (sshd.folder / "log").read_text().count("Accepted") == 1
    transport.close()


def test_a_host_that_hangs_is_given_up_on_and_reached_again(sshd):
    transport = connect(sshd)
    transport.run(["true"], timeout_s=20)
    for process in sshd.connections():
        process.suspend()
    began = time.monotonic()

    with pytest.raises(HostUnreachable, match="no answer in 1 s"):
        transport.run(["true"], timeout_s=1)

    assert time.monotonic() - began < 10
    assert transport.run(["false"], timeout_s=20).status == 1
    transport.close()


def test_the_login_shell_starts_once_for_many_commands(sshd, tmp_path):
    key = sshd.folder / "user.pub"
    key.write_text(f'command="echo >> {tmp_path}/logins; sh" {key.read_text()}')
    transport = connect(sshd)

    answers = [transport.run(["sh", "-c", f"echo {n} >&2; exit {n}"], timeout_s=20) for n in (0, 3, 255)]

    assert [(answer.status, answer.stderr) for answer in answers] == [(0, "0\n"), (3, "3\n"), (255, "255\n")]
    assert (tmp_path / "logins").read_text() == "\n"
    transport.close()


def test_an_account_without_a_shell_is_named(sshd):
    key = sshd.folder / "user.pub"
    key.write_text(f'command="echo This account is not available" {key.read_text()}')

    with pytest.raises(AccessDenied) as refused:
        connect(sshd).run(["true"], timeout_s=20)

    assert refused.value.code == "no_shell"
    assert "not available" in refused.value.output


@pytest.mark.parametrize(
    "options",
    [("-t", "rsa", "-N", "", "-m", "PEM"), ("-t", "ecdsa", "-N", "", "-m", "PKCS8"), ("-t", "ed25519", "-N", "secret")],
    ids=["rsa-pem", "ecdsa-pkcs8", "ed25519-passphrase"],
)
def test_every_usual_kind_of_key_logs_in(sshd, options):
    transport = connect(sshd, private_key=make_key(sshd.folder / "user", *options), passphrase=options[3] or None)

    assert transport.run(["echo", "in"], timeout_s=20).stdout == b"in\n"
    transport.close()
