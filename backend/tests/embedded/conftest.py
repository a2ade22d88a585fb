import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil
import psycopg
import pytest

from pmemdash.embedded.instance import find_instance
from testing.waiting import eventually

PMEMDASH = Path(sys.executable).with_name("pmemdash")


class Up:
    """One `pmemdash up`, driven as a user drives it."""

    def __init__(self, program, data_dir, port, env, output):
        self.program = program
        self.data_dir = data_dir
        self._output = output
        # Nothing leads back to the checkout, or to the servers of other tests.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PMEMDASH_", "PYTHONPATH"))}
        tools = {k: v for k, v in os.environ.items() if k.startswith(("PMEMDASH_TOOLS", "PMEMDASH_CONDA"))}
        self.env = inherited | tools | {"PMEMDASH_DATA_DIR": str(data_dir)} | env
        with output.open("w") as file:
            self.process = subprocess.Popen(
                [program, "up", "--port", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                env=self.env,
                cwd=output.parent,
            )

    @property
    def output(self):
        return self._output.read_text()

    def wait_for_text(self, text):
        eventually(lambda: text in self.output or self.process.poll() is not None, 150)
        assert text in self.output, self.output
        return self

    def ready(self):
        self.wait_for_text("Press Ctrl-C")
        self.instance = find_instance(self.data_dir)
        return self

    def stop(self, signal_number=signal.SIGINT):
        self.process.send_signal(signal_number)
        return self.process.wait(90)

    def get(self, path):
        headers = {"Authorization": f"Bearer {self.instance.token}"}
        return httpx2.get(self.instance.url + path, headers=headers, trust_env=False, timeout=30)

    def sql(self, statement):
        with psycopg.connect(self.instance.settings["PMEMDASH_DATABASE_URL"]) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def cli(self, command):
        done = subprocess.run(
            [self.program, *command.split()], env=self.env, cwd=self._output.parent, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def child(self, name):
        """The direct child that writes the log of this name."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(OSError):
                if Path(f"/proc/{child.pid}/fd/2").readlink() == self.data_dir / "logs" / f"{name}.log":
                    return child
        return None

    def processes(self):
        """Every live process that has to do with the data folder, found without the product's own records."""
        found = []
        for process in psutil.process_iter(["name", "status", "cwd", "environ", "cmdline"]):
            facts = process.info
            words = [facts["cwd"] or "", *(facts["cmdline"] or []), *(facts["environ"] or {}).values()]
            if facts["status"] != psutil.STATUS_ZOMBIE and any(str(self.data_dir) in word for word in words):
                found.append(process)
        return found


@pytest.fixture
def wait_for():
    return eventually


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    """For the tests that leave it as it is."""
    folder = tmp_path_factory.mktemp("up")
    shared = Up(PMEMDASH, folder / "data", 0, {}, folder / "output.txt")
    try:
        yield shared.ready()
    finally:
        shared.stop()


@pytest.fixture
def start_up(tmp_path):
    started = []

    def start(data_dir=tmp_path / "data", port=0, env=None, program=PMEMDASH):
        started.append(Up(program, data_dir, port, env or {}, tmp_path / f"output-{len(started)}.txt"))
        return started[-1]

    yield start
    for up in reversed(started):
        if up.process.poll() is None:
            up.stop()
