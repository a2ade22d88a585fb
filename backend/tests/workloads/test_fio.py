import subprocess

import pytest

from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import TargetFacts, VolumeFacts, VolumeUse
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.registry import WORKLOADS

ENGINES = ["libaio", "io_uring", "psync", "mmap", "libpmem", "dev-dax"]
DEVICE = {"kind": "device", "path": "/dev/dax0.0", "storage": "pmem", "dax": True}


def recipe(params=None, target=None, kind="directory", path="/mnt", storage="nvme", **volume):
    tools = dict.fromkeys(("fio", "iostat", "mpstat"), "1")
    facts = {"tools": tools, "fio_engines": ENGINES, "online_cpus": "0-3", "numa_nodes": "0", "fio_numa": True}
    seen = VolumeFacts(**{"filesystem": "xfs", "free_bytes": 10 * 2**30, "direct_io": True} | volume)
    use = VolumeUse(name="v", kind=kind, path=path, storage=storage, facts=seen)
    return make_recipe(
        WORKLOADS["fio"], params or {}, Placement("t", TargetFacts(**facts | (target or {})), {"data": use})
    )


@pytest.mark.parametrize(
    ("volume", "expected"),
    [
        ({}, ("libaio", 16, True, False, "nvme")),
        ({"storage": "pmem-disk"}, ("libaio", 4, True, False, "pmem-disk")),
        ({"storage": "pmem", "dax": True}, ("libaio", 1, True, False, "pmem")),
        ({"storage": "pmem-aware", "dax": True}, ("libpmem", 1, True, True, "pmem-aware")),
        ({"storage": "ram", "filesystem": "tmpfs", "direct_io": False}, ("psync", 1, False, False, "ram")),
        (DEVICE, ("dev-dax", 1, False, False, "pmem-aware")),
    ],
)
def test_defaults_suit_the_volume(volume, expected):
    made = recipe(**volume)

    assert (
        *(made.params[name] for name in ("ioengine", "iodepth", "direct", "sync")),
        made.labels["storage"],
    ) == expected
    assert made.findings == []
    assert recipe(made.params, **volume) == made  # every later step works the recipe out again from these


def test_mapping_a_pmem_volume_makes_it_pmem_aware():
    assert recipe({"ioengine": "mmap"}, storage="pmem", dax=True).labels["storage"] == "pmem-aware"
    assert recipe({"ioengine": "mmap"}).labels["storage"] == "nvme"


@pytest.mark.parametrize(
    ("params", "setting", "code"),
    [
        ({"ioengine": "libpmem"}, {"target": {"fio_engines": ["psync"]}, "dax": True}, "engine_missing"),
        ({}, {"target": {"tools": {}}}, "tool_missing"),
        ({"ioengine": "libpmem"}, {}, "dax_missing"),
        ({"ioengine": "dev-dax"}, {}, "bad_parameters"),
        ({"ioengine": "psync"}, DEVICE, "bad_parameters"),
        ({"direct": 1}, {"direct_io": False}, "direct_unsupported"),
        ({"size": "5g", "numjobs": 2}, {}, "no_space"),
        ({"bs": "1m", "size": "4k"}, {}, "bad_parameters"),
        ({"bs": 100}, {}, "bad_parameters"),
        ({"cpus_allowed": "2-4"}, {}, "no_such_cpu"),
        ({"numa_node": 1}, {}, "no_such_node"),
        ({"numa_node": 0}, {"target": {"fio_numa": False}}, "numa_missing"),
        ({}, {"problem": "it is gone"}, "volume_unusable"),
    ],
)
def test_what_cannot_work_is_refused_beforehand(params, setting, code):
    with pytest.raises(Refusal) as refused:
        recipe(params, **setting)

    assert refused.value.code == code


@pytest.mark.parametrize(
    ("params", "setting", "code"),
    [
        ({"ioengine": "psync", "iodepth": 8}, {}, "sync_engine_depth"),
        ({"ioengine": "libaio", "direct": False}, {}, "sync_engine_depth"),
        ({"ioengine": "psync"}, {"filesystem": "zfs", "direct_io": False}, "page_cache"),
        ({"ioengine": "mmap"}, {}, "page_cache"),
        ({}, {"filesystem": "tmpfs"}, "storage_label_mismatch"),
        ({}, {"target": {"tools": {"fio": "3", "mpstat": "12"}}}, "collector_missing"),
    ],
)
def test_what_would_mislead_is_said(params, setting, code):
    assert [finding.code for finding in recipe(params, **setting).findings] == [code]


@pytest.mark.parametrize("name", ["bs", "size", "rw", "ioengine", "cpus_allowed", "runtime"])
def test_a_parameter_cannot_add_a_line_to_the_job_file(name):
    with pytest.raises(ValueError, match=name):
        recipe({name: "1\nexec_prerun=id"})


@pytest.mark.parametrize("params", [{"ioengine": "io_uring", "rw": "randrw", "runtime": "2m"}, {"numa_node": 0}])
def test_fio_accepts_the_job_files(params, tmp_path):
    made = recipe(params)
    (tmp_path / "data").mkdir()

    for name, text in (made.prepare[0].files | made.run[0].files).items():
        (tmp_path / name).write_text(text)
        parsed = subprocess.run(["fio", "--parse-only", name], cwd=tmp_path, capture_output=True, text=True)
        assert (parsed.returncode, parsed.stderr) == (0, "")
