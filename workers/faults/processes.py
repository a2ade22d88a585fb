"""The product's processes. Each has a folder of its own, so they share only PostgreSQL and Redis."""

import os

from testing.sshd import free_port
from testing.workers import fork, kill

THREADS = 8
_COMMANDS = {
    "api": ["pmemdash.serving", "--host", "127.0.0.1"],
    "worker": ["pmemdash_workers", "worker", "--threads", str(THREADS)],
    "ingest": ["pmemdash_workers", "ingest", "--processes", "1"],
    "scheduler": ["pmemdash_workers", "scheduler"],
}


class Processes:
    """They are called api-1, worker-2 and so on, which is also their application_name in PostgreSQL."""

    def __init__(self, folder, settings, counts):
        self.folder, self.settings = folder, settings
        self.names = [f"{kind}-{n + 1}" for kind, count in counts.items() for n in range(count)]
        self.ports = {name: free_port() for name in self.of("api")}
        self.running = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name in list(self.running):
            self.kill(name)

    def of(self, *kinds):
        return [name for name in self.names if name.rpartition("-")[0] in kinds]

    def temporary_folder(self, name):
        return self.folder / name / "tmp"

    def fork(self, name, module, *arguments):
        self.temporary_folder(name).mkdir(parents=True, exist_ok=True)
        env = {key: value for key, value in os.environ.items() if not key.startswith("PMEMDASH_")}
        env |= self.settings | {"PGAPPNAME": name, "TMPDIR": str(self.temporary_folder(name))}
        self.running[name] = fork(module, arguments, env, self.folder / name / f"{name}.log")
        return self.running[name]

    def start(self, name):
        port = ["--port", str(self.ports[name])] if name in self.ports else []
        self.fork(name, *_COMMANDS[name.rpartition("-")[0]], *port)

    def kill(self, name):
        kill(self.running.pop(name))

    def signal(self, name, number):
        os.killpg(self.running[name].pid, number)

    def dead(self):
        return [name for name in self.names if name not in self.running or not self.running[name].is_alive()]
