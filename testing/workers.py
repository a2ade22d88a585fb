"""Real worker processes."""

import multiprocessing
import os
import runpy
import signal
import sys
import tempfile
from contextlib import suppress

import psycopg

_COMMANDS = {
    "worker": ["worker", "--site", "default", "--site", "local", "--threads", "16"],
    "ingest": ["ingest", "--processes", "1"],
    "scheduler": ["scheduler"],
}
# The times are short enough that tests of dead workers and silent hosts end soon, and long enough for a busy machine.
_SETTINGS = {"PMEMDASH_LEASE_S": "10", "PMEMDASH_PATIENCE_S": "8", "PMEMDASH_INGEST_NICE": "0"}

# Imports are most of a worker's start, so each is forked from a process that has done them and nothing else.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["testing.preloaded"])


def _run(module, arguments, env, log_path):
    os.setsid()
    os.chdir(log_path.parent)
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None
    with log_path.open("ab") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")


def fork(module, arguments, env, log_path):
    """What `python -m MODULE ARGUMENTS` does, in a session of its own and in the folder of its log."""
    process = _FORKS.Process(target=_run, args=(module, arguments, env, log_path))
    process.start()
    return process


def kill(process):
    with suppress(ProcessLookupError):  # it may not have its session yet
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.join()


class Workers:
    def __init__(self, settings, folder):
        self.env = os.environ | settings | _SETTINGS
        self.folder = folder
        self.processes = {}

    def __enter__(self):
        for name in _COMMANDS:
            self.start(name)
        return self

    def __exit__(self, *_):
        for name in list(self.processes):
            self.kill(name)
        with psycopg.connect(self.env["PMEMDASH_DATABASE_URL"].replace("+psycopg", "", 1)) as database:
            database.execute("DELETE FROM process")  # or the next tests would take them for alive

    def start(self, name):
        self.processes[name] = fork("pmemdash_workers", _COMMANDS[name], self.env, self.folder / f"{name}.log")

    def start_apart(self, name, *arguments):
        """As on another machine: it has its own working folder, home and temporary files."""
        own = self.folder / name
        own.mkdir(exist_ok=True)
        env = self.env | {"HOME": str(own), "TMPDIR": str(own)}
        self.processes[name] = fork("pmemdash_workers", list(arguments), env, own / f"{name}.log")

    def kill(self, name):
        kill(self.processes.pop(name))

    def logs(self):
        return "".join(path.read_text() for path in sorted(self.folder.rglob("*.log")))
