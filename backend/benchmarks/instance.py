"""A real `pmemdash up`, with its durable PostgreSQL, in a folder of the benchmark's."""

import os
import subprocess
import time
from contextlib import suppress

import httpx2
import psutil
import psycopg

from pmemdash.embedded.instance import find_instance
from testing.cli import COMMAND
from testing.waiting import eventually, ok

_UNFINISHED = "SELECT count(*) FROM run WHERE due_at IS NOT NULL"


class Instance:
    def __init__(self, folder):
        self.folder = folder

    def __enter__(self):
        """`start_s` is the time until it says that it is ready."""
        env = {name: value for name, value in os.environ.items() if not name.startswith("PMEMDASH_")}
        env["PMEMDASH_RATE_LIMIT"] = "0"  # one token stands for many people
        log = self.folder.with_suffix(".log")
        began = time.perf_counter()
        with log.open("w") as output:
            command = [COMMAND, "up", "--data-dir", self.folder, "--port", "0"]
            self.process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
        try:
            eventually(lambda: "http://" in log.read_text() or self.process.poll() is not None, 180, "a start", 0.02)
            self.start_s = time.perf_counter() - began
            found = find_instance(self.folder)
            assert found, log.read_text()
        except BaseException:
            self.process.terminate()
            raise
        self.url, self.token, self.settings = found.url, found.token, found.settings
        self.client = self.new_client()
        self.database = psycopg.connect(self.settings["PMEMDASH_DATABASE_URL"], autocommit=True)
        return self

    def __exit__(self, *_):
        self.client.close()
        self.database.close()
        self.process.terminate()
        self.process.wait()

    def new_client(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx2.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=600, trust_env=False)

    def value(self, query, *parameters):
        return self.database.execute(query, parameters).fetchone()[0]

    def await_runs(self, timeout_s=600):
        """Asks the database, since polling the API would take the CPU from what is timed."""
        eventually(lambda: not self.value(_UNFINISHED), timeout_s, "the end of the runs", 0.05)

    def come_to_rest(self):
        self.await_runs()
        eventually(lambda: not self.value("SELECT count(*) FROM history_touch"), 600, "the search for change points")

    def upload(self, files, **fields):
        form = [("file", item) for item in files.items()]
        return ok(self.client.post("/uploads", data=fields, files=form))

    def require_success(self, batch, count):
        ends = self.database.execute("SELECT status, failure FROM run WHERE batch = %s", [batch]).fetchall()
        assert ends == [("succeeded", None)] * count, {str(end) for end in ends}

    def memory_bytes(self):
        """The proportional set sizes of all its processes, which count a shared page once."""
        total, parent = 0, psutil.Process(self.process.pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total
