"""A lab's keys, and each host's SSH server."""

import socket
from collections.abc import Mapping
from pathlib import Path

from workers.lab.network import ADDRESSES
from workers.lab.node import Node
from workers.lab.shell import run, wait_for
from workers.lab.state import Host, give_to_caller

_SERVER = """\
HostKey /run/lab/host_key
AuthorizedKeysFile /root/.ssh/id_ed25519.pub
AllowUsers root
PidFile none
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
Subsystem sftp internal-sftp
"""
_CLIENT = "Host *\n  User root\n  BatchMode yes\n  StrictHostKeyChecking yes\n  KexAlgorithms curve25519-sha256\n"


class Keys:
    """The one user key, a key for each host, and one that all guests share, as clones of a template do."""

    def __init__(self, lab_folder: Path, hosts: tuple[str, ...]) -> None:
        self.folder = lab_folder / "keys"
        self.folder.mkdir()
        for name in ("user", "guest", *hosts):
            run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", self.folder / name)
        known = [f"{name},{ADDRESSES[name]} {self.public(name)}" for name in hosts]
        self.known_hosts = "".join([*known, f"guest {self.public('guest')}"])
        (self.folder / "known_hosts").write_text(self.known_hosts)

    def private(self, name: str) -> str:
        return (self.folder / name).read_text()

    def public(self, name: str) -> str:
        return (self.folder / f"{name}.pub").read_text()

    def fingerprint(self, name: str) -> str:
        return run("ssh-keygen", "-lf", self.folder / f"{name}.pub").split()[1]


def serve(node: Node, keys: Keys) -> Host:
    """Let root in, from the lab's network and from a port on the machine's loopback."""
    node.write("sshd_config", _SERVER)
    node.write("home/.ssh/config", _CLIENT)
    node.write("home/.ssh/known_hosts", keys.known_hosts)
    node.write("home/.ssh/id_ed25519.pub", keys.public("user"))
    node.write("shadow", "root:*:::::::\n")  # sshd refuses even a key if the machine's root is locked
    for name, key in (("host_key", node.name), ("home/.ssh/id_ed25519", "user")):
        node.write(name, keys.private(key))
        (node.folder / name).chmod(0o600)
    node.cover("/etc/shadow", "shadow")
    node.cover("/root", "home")
    node.cover("/var/tmp", "tmp")
    node.run("mkdir", "/run/sshd")

    sshd = "/usr/sbin/sshd -f /run/lab/sshd_config -E /run/lab/sshd.log"
    node.serve(*sshd.split(), "-D")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Only the listening socket is outside. Each connection is handed to an sshd inside, as inetd would.
    log = node.serve(
        "socat",
        "-dd",
        f"TCP-LISTEN:{port},bind=127.0.0.1,reuseaddr,nodelay,backlog=64,fork",
        f"EXEC:nsenter --target=1 --net {sshd} -i,nofork",
        outer_network=True,
    )
    wait_for(lambda: log.exists() and "listening on" in log.read_text(), f"{node.name} got no port for SSH", log)
    return Host(port=port, fingerprint=keys.fingerprint(node.name), peer_address=ADDRESSES[node.name])


def write_client_config(path: Path, keys: Keys, hosts: Mapping[str, Host]) -> None:
    """For `ssh -F PATH lab-kvm-1`, and for `ssh -F PATH ADDRESS` to a guest."""
    entries = [
        f"Host {name}\n  HostName 127.0.0.1\n  Port {host.port}\n  HostKeyAlias {name}\n"
        for name, host in hosts.items()
    ]
    guests = f"Host 10.*\n  ProxyJump {next(iter(hosts))}\n  HostKeyAlias guest\n"
    files = f"  IdentityFile {keys.folder}/user\n  IdentitiesOnly yes\n  UserKnownHostsFile {keys.folder}/known_hosts\n"
    path.write_text("".join([*entries, guests, _CLIENT, files]))
    give_to_caller(keys.folder / "user")
