"""Real worker processes."""

import os
import signal
import subprocess
import sys

_COMMANDS = {
    "worker": ["worker", "--site", "default", "--site", "local", "--threads", "4"],
    "ingest": ["ingest", "--processes", "1"],
    "scheduler": ["scheduler"],
}
# Short, so that tests of dead workers and silent hosts end soon.
_TIMINGS = {"PMEMDASH_LEASE_S": "4", "PMEMDASH_PATIENCE_S": "8"}


class Workers:
    def __init__(self, settings, folder):
        self.env = os.environ | settings | _TIMINGS
        self.folder = folder
        self.processes = {}

    def __enter__(self):
        for name in _COMMANDS:
            self.start(name)
        return self

    def __exit__(self, *_):
        for name in list(self.processes):
            self.kill(name)

    def start(self, name):
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "pmemdash_workers", *_COMMANDS[name]],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self, name):
        process = self.processes.pop(name)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def logs(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("*.log")))
