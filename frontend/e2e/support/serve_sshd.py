"""Keeps a throw-away sshd until standard input closes. Each line of input gives it a new host key."""

import json
import sys
from pathlib import Path

from testing.sshd import Sshd

with Sshd(Path(sys.argv[1])) as server:
    while True:
        sys.stdout.write(json.dumps(server.login | {"fingerprint": server.fingerprint}) + "\n")
        sys.stdout.flush()
        if not sys.stdin.readline():
            break
        server.stop()
        server.change_host_key()
        server.start()
