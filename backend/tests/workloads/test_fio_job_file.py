import re
import subprocess

import pytest
from pydantic import ValidationError

from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import TargetFacts, VolumeFacts, VolumeUse
from pmemdash.workloads.fio.job_options import ALLOWED
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.registry import WORKLOADS

JOB = """\ufeff; two stages\r
[global]\r
ioengine=PSYNC  # as people type it\r
size = 1m\r
time_based\r
runtime=200ms\r
[first read]\r
readwrite=randread\r
[second]\r
stonewall\r
rw=write\r
numjobs=2\r
"""


def recipe(job_file, kind="directory", path="/mnt", free_bytes=2**30):
    facts = TargetFacts(tools={"fio": "3"}, fio_engines=["psync", "libaio", "libpmem"])
    use = VolumeUse(name="v", kind=kind, path=path, storage="nvme", facts=VolumeFacts(free_bytes=free_bytes))
    return make_recipe(WORKLOADS["fio-job"], {"job_file": job_file}, Placement("t", facts, {"data": use}))


def test_fio_runs_the_fresh_file_and_writes_only_on_the_volume(tmp_path):
    [command] = recipe(JOB).run
    (tmp_path / "data").mkdir()
    (tmp_path / "job.fio").write_text(command.files["job.fio"])

    subprocess.run(command.argv, cwd=tmp_path, check=True, capture_output=True)

    assert sorted(path.name for path in (tmp_path / "data").iterdir()) == ["first-read.0.0", "second.0.0", "second.1.0"]
    assert all(re.fullmatch(r"data|job\.fio|fio\.json|fio_\w+\.\d\.log", path.name) for path in tmp_path.iterdir())
    assert command.expected_s == pytest.approx(0.4)


def test_fio_knows_every_allowed_option():
    said = subprocess.run(["fio", "--cmdhelp"], capture_output=True, text=True, check=False).stdout
    for engine in ("libaio", "io_uring"):
        said += subprocess.run(["fio", f"--enghelp={engine}"], capture_output=True, text=True, check=False).stdout
    listed = set(re.findall(r"\w+", said))

    def has_help(name):
        return b"type:" in subprocess.run(["fio", f"--cmdhelp={name}"], capture_output=True, check=False).stdout

    assert [name for name in ALLOWED.keys() - listed if not has_help(name)] == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exec_prerun=touch x", "runs a command"),
        ("exec_postrun = true", "runs a command"),
        ("ioengine=exec", "not an allowed value"),
        ("ioengine=external:./x.so", "not an allowed value"),
        ("ioengine=libevil", "not an allowed value"),
        ("ioengine=net", "not an allowed value"),
        ("ioengine=filedelete", "not an allowed value"),
        ("filename=/dev/sda", "plain name"),
        ("filename=../x", "plain name"),
        ("filename=a:b", "plain name"),
        ("filename=-", "plain name"),
        ("directory=/home", "on the volume"),
        ("filename_format=../$jobname", "on the volume"),
        ("opendir=/home", "on the volume"),
        ("read_iolog=x", "another path"),
        ("write_bw_log=/etc/x", "logs itself"),
        ("iomem=mmap:/etc/x", "not an allowed value"),
        ("buffer_pattern='/etc/shadow'", "not an allowed value"),
        ("verify_pattern='x'", "not an allowed value"),
        ("include other.fio", "another file"),
        ("name=../x", "not an allowed value"),
        ("[../x]", "names files after the job"),
        ("[Global]", "small letters"),
        ("size=${HOME}", "variables"),
        ("numjobs=$ncpus*2", "variables"),
        ("size=(1+1)", "not an allowed value"),
        ("allow_mounted_write=1", "more than was checked"),
        ("ioscheduler=none", "more than the job"),
        ("uid=0", "more than the job"),
        ("iodpeth=4", "Is it iodepth"),
        ("exec_pre=true", "not among the allowed"),
        ("bs=", "not an allowed value"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(line, cause):
    with pytest.raises(ValidationError, match=f"line 3: .*{cause}"):
        recipe(f"[job]\nsize=1m\n{line}\n")


@pytest.mark.parametrize(("text", "cause"), [("", "no job"), ("size=1m\n[a]", "before any"), ("[\0a\0]", "UTF-8")])
def test_what_is_no_job_file_is_refused(text, cause):
    with pytest.raises(ValidationError, match=cause):
        recipe(text)


@pytest.mark.parametrize(
    ("options", "fits"),
    [
        ("size=900m", True),
        ("size=500m\nnumjobs=2", False),
        ("size=500m\nnumjobs=2\nfilename=shared", True),
        ("size=500m\n[b]\nsize=500m", False),
        ("size=1m\noffset=1g", False),
        ("filesize=100m\nnrfiles=10", False),
    ],
)
def test_free_space_is_checked_for_all_the_files(options, fits):
    if fits:
        assert recipe(f"[a]\n{options}").labels["workload"] == "fio"
    else:
        with pytest.raises(Refusal, match="has room for"):
            recipe(f"[a]\n{options}")


@pytest.mark.parametrize("options", ["rw=write", "size=50%"])
def test_files_of_unknown_size_are_refused(options):
    with pytest.raises(Refusal, match="how large"):
        recipe(f"[a]\n{options}")


def test_on_a_device_every_job_gets_that_device():
    [command] = recipe("[a]\nfilename=x\n[b]\nsize=50%", "device", "/dev/disk/by-path/pci-0:1").run

    assert re.findall("filename=(.*)", command.files["job.fio"]) == [r"/dev/disk/by-path/pci-0\:1"] * 2
