"""Keeps a simulated vCenter until standard input closes. Each line of input is a set of its knobs, as JSON."""

import json
import sys
from pathlib import Path

from workers.lab.vsphere import simulator

server = simulator.start(Path(sys.argv[1]))
login = {name: getattr(server, name) for name in ("address", "port", "username", "password", "certificate")}
try:
    while True:
        sys.stdout.write(json.dumps(login) + "\n")
        sys.stdout.flush()
        if not (line := sys.stdin.readline()):
            break
        server.turn(simulator.Knobs(**json.loads(line)))
finally:
    server.stop()
