import json
import subprocess

import pytest

from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import VolumeFacts, VolumeUse
from pmemdash.workloads.fio.precondition import Precondition

SIZE = 2**20
WORKLOAD = Precondition()


def placed(path, kind="device"):
    volume = VolumeUse(name="v", kind=kind, path=str(path), storage="nvme", facts=VolumeFacts(free_bytes=SIZE + 512))
    return Placement("t", None, {"data": volume})


def test_fio_fills_all_of_it_in_each_pass_and_then_writes_at_random(tmp_path):
    (disk := tmp_path / "disk").write_bytes(bytes(SIZE))
    placement = placed(disk)
    params = WORKLOAD.resolve(WORKLOAD.params(passes=3, runtime=1), placement)
    assert WORKLOAD.check(params, placement) == []

    def execute(command):
        for name, text in command.files.items():
            (tmp_path / name).write_text(text)
        subprocess.run(command.argv, cwd=tmp_path, check=True, capture_output=True)

    execute(*WORKLOAD.prepare(params, placement))
    assert "io=3072KiB" in (tmp_path / "fill.txt").read_text()
    assert bytes(512) not in disk.read_bytes()
    execute(*WORKLOAD.run(params, placement))
    [job] = json.loads((tmp_path / "fio.json").read_text())["jobs"]
    assert (job["job options"]["rw"], job["write"]["total_ios"] > 0) == ("randwrite", True)
    assert [(one.size_bytes, one.stays) for one in WORKLOAD.footprint(params, placement)] == [(SIZE, True)]


@pytest.mark.parametrize(
    ("placement", "size", "cause"),
    [
        (placed("/mnt", "directory"), None, "fio fills its files before every run"),
        (placed("/dev/dax0.0"), None, "needs no preconditioning"),
        (placed("/dev/sdx"), "2m", "has room for 1m"),
    ],
)
def test_it_refuses(placement, size, cause):
    with pytest.raises(Refusal, match=cause):
        WORKLOAD.check(WORKLOAD.params(size=size), placement)
