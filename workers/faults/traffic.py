"""What users do while a fault strikes, and the ledger of what the API acknowledged."""

import hashlib
import io
import itertools
import json
import secrets
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from testing.hosts import SMALL
from testing.waiting import ok

_REPORT = Path(__file__).parents[2] / "backend/tests/formats/fixtures/fio/3.33-stonewall.out"
_UPLOAD_PERIOD_S = 1.5
PLAN_RUNS = 2
_PLAN = f"""
version: 1
title: Under faults
slots: {{host: {{description: Any host.}}}}
experiments:
  - {{name: marks, workload: mark, target: host, params: {{seconds: 0.5}}, trials: {PLAN_RUNS}}}
"""


@dataclass(frozen=True)
class Upload:
    """A fio report with a value that no other has."""

    key: str
    iops: float
    sha256: str
    form: dict = field(repr=False)


@dataclass
class Ledger:
    launches: set = field(default_factory=set)  # run ids
    executions: set = field(default_factory=set)
    uploads: dict = field(default_factory=dict)  # (sha256, iops) by run id
    results: dict = field(default_factory=dict)  # of the runs that were judged after earlier faults, by id


class Traffic:
    def __init__(self, client, hosts):
        self.client, self.hosts = client, hosts
        self.ledger = Ledger()
        self.serial = itertools.count(1)

    def launch(self, host, workload="mark", **params):
        spec = {"workload": workload, "target": host, "study": "launches", "params": params}
        [run] = ok(self.client.post("/runs", json=spec), 202)["runs"]
        self.ledger.launches.add(run["id"])
        return run["id"]

    def apply_plan(self, host):
        spec = {"study": f"plan-{next(self.serial)}", "text": _PLAN, "bindings": {"host": host}}
        self.ledger.executions.add(ok(self.client.post("/executions", json=spec), 201)["id"])

    def new_upload(self, padding_bytes=0):
        """A padded one comes in an archive, so that the API has to put it somewhere."""
        text, iops = _REPORT.read_text(), 1000.5 + next(self.serial)
        report = json.loads(text[text.index("{") :])
        job = report["jobs"][0]
        job["read" if job["read"]["io_bytes"] else "write"]["iops"] = iops
        content = json.dumps(report | {"jobs": [job], "padding": secrets.token_hex(padding_bytes // 2)}).encode()
        file = ("fio.json", content)
        if padding_bytes:
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                archive.writestr(*file)
            file = ("results.zip", packed.getvalue())
        form = {"data": {"study": "uploads"}, "files": [("file", file)]}
        return Upload(secrets.token_hex(8), iops, hashlib.sha256(content).hexdigest(), form)

    def send(self, upload):
        answer = self.client.post("/uploads", key=upload.key, **upload.form)
        runs = ok(answer, 202)["runs"]
        assert len(runs) == 1, f"a new file was answered with {answer.text}"
        self.ledger.uploads[runs[0]["id"]] = upload.sha256, upload.iops
        return answer

    @contextmanager
    def flowing(self, rng):
        """A plan and a launch that want the same host, fio on another, and uploads until the block ends."""
        contested, other = rng.sample(self.hosts, 2)
        self.apply_plan(contested)
        self.launch(contested)
        self.launch(other, "fio", **SMALL)
        ended = threading.Event()

        def keep_uploading():
            self.send(self.new_upload())
            while not ended.wait(_UPLOAD_PERIOD_S):
                self.send(self.new_upload())

        with ThreadPoolExecutor(1) as pool:
            uploading = pool.submit(keep_uploading)
            try:
                yield
            finally:
                ended.set()
            uploading.result()
