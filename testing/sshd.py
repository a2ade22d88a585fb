"""A throw-away OpenSSH server on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from testing.waiting import eventually


def make_key(path, *options):
    for old in (path, path.with_suffix(".pub")):
        old.unlink(missing_ok=True)
    subprocess.run(["ssh-keygen", "-q", "-C", "", "-f", path, *(options or ("-t", "ed25519", "-N", ""))], check=True)
    return path.read_text()


_held_ports = []


def free_port():
    """A port on which nothing listens, and which the kernel gives to nobody else while this process lives.

    A server can take it if it sets SO_REUSEADDR, as nearly all do.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    _held_ports.append(holder)
    return holder.getsockname()[1]


class Sshd:
    """It lets the current user in by key. `config` adds lines to sshd_config; `wrapper` goes before the command."""

    def __init__(self, folder, config=(), wrapper=()):
        folder.mkdir()
        self.folder, self.config, self.wrapper = folder, list(config), list(wrapper)
        self.port = free_port()
        self.private_key = make_key(folder / "user")
        self.process = None
        self.change_host_key()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def change_host_key(self):
        make_key(self.folder / "host")
        listed = subprocess.run(
            ["ssh-keygen", "-lf", self.folder / "host.pub"], capture_output=True, text=True, check=True
        )
        self.fingerprint = listed.stdout.split()[1]

    @property
    def login(self):
        """As the API takes it."""
        return {
            "address": "127.0.0.1",
            "port": self.port,
            "username": getpass.getuser(),
            "private_key": self.private_key,
        }

    def start(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        lines = [
            *self.config,  # sshd takes the first value of each keyword
            f"ListenAddress 127.0.0.1:{self.port}",
            f"HostKey {self.folder / 'host'}",
            f"AuthorizedKeysFile {self.folder / 'user.pub'}",
            # Without the user's own start-up files: they are slow, and one that is killed half-way can leave a lock
            # behind (pyenv's does) that stalls every later login.
            f"SetEnv HOME={self.folder}",
            "PermitUserRC no",
            "PidFile none",
            "StrictModes no",
            "UsePAM no",
            "PasswordAuthentication no",
            "KbdInteractiveAuthentication no",
        ]
        (self.folder / "config").write_text("\n".join(lines) + "\n")
        log = self.folder / "log"
        log.write_text("")
        program = shutil.which("sshd") or "/usr/sbin/sshd"
        self.process = subprocess.Popen([*self.wrapper, program, "-D", "-f", self.folder / "config", "-E", log])
        eventually(lambda: "listening" in log.read_text() or self.process.poll() is not None, 60, "sshd's start")
        assert self.process.poll() is None, log.read_text()

    def connections(self):
        """The processes that serve this server's clients."""
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        """Also cuts every open connection. What was detached from them lives on."""
        if self.process is None:
            return
        serving = self.connections()
        self.process.kill()
        self.process.wait()
        self.process = None
        for process in serving:
            with suppress(psutil.NoSuchProcess):
                process.kill()
