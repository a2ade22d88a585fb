"""`make lab` to `make lab-down`, against a real `pmemdash up`. The tests run in order, and share one guest."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2
import psutil
import pytest

from pmemdash.embedded.identity import ProcessId
from pmemdash.embedded.instance import find_instance
from testing.browser import run_spec
from testing.hosts import SMALL, values
from testing.lab import ssh
from testing.waiting import eventually, finished_run, ok
from workers.lab import processes, state, vcenter
from workers.lab.shell import PROJECT

pytestmark = pytest.mark.lab
NAME = f"whole-{os.getpid()}"
UNTIL_WE_END = ("--until-exit-of", str(os.getpid()))


def command(data_dir, *arguments, name=NAME, status=0):
    env = {key: value for key, value in os.environ.items() if not key.startswith("PMEMDASH_")}
    done = subprocess.run(
        [sys.executable, "-m", "workers.lab", *arguments, "--name", name],
        env=env | {"PMEMDASH_DATA_DIR": str(data_dir)},
        cwd=PROJECT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def outer_network():
    views = ("link", "route")
    return [subprocess.run(["ip", "-oneline", view], capture_output=True, check=True).stdout for view in views]


def processes_in(name):
    tops = [psutil.Process(each.pid) for each in processes.recorded(state.folder_of(name)).values()]
    family = [member for top in tops for member in (top, *top.children(recursive=True))]
    return {ProcessId.of(member.pid): member.name() for member in family}


@pytest.fixture(scope="module")
def data_dir():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)  # under root, PostgreSQL runs as another user
        folder = Path(name) / "data"
        env = {key: value for key, value in os.environ.items() if not key.startswith("PMEMDASH_")}
        env["PMEMDASH_INGEST_NICE"] = "0"  # the guests keep the CPUs full
        program = Path(sys.executable).with_name("pmemdash")
        with subprocess.Popen([program, "up", "--data-dir", folder, "--port", "0"], env=env) as up:
            try:
                eventually(lambda: up.poll() is not None or find_instance(folder), 300, "the instance's start")
                yield folder
            finally:
                up.terminate()


@pytest.fixture(scope="module")
def api(data_dir):
    instance = find_instance(data_dir)
    headers = {"Authorization": f"Bearer {instance.token}"}
    with httpx2.Client(base_url=f"{instance.url}/api/v1", headers=headers, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def whole_lab(data_dir):
    before = outer_network()
    try:
        assert "The lab is ready" in command(data_dir, "up", *UNTIL_WE_END)
        assert outer_network() == before
        yield state.load(NAME)
    finally:
        command(data_dir, "stop")


def guest_address(api):
    return ok(api.get("/targets/lab-guest"))["ssh"]["address"]


def launch_on_pmem(api, target, params, **fields):
    spec = {"workload": "fio", "target": target, "volumes": {"data": "pmem"}, "study": "s", "params": SMALL | params}
    return ok(api.post("/runs", json=spec | fields), 202)["runs"][0]["id"]


def test_everything_is_registered_and_the_guest_has_real_pmem(whole_lab, api):
    hosts = {host["name"]: host for host in ok(api.get("/hosts"))["items"] if host["name"] != "local"}
    assert {name: host["kind"] for name, host in hosts.items()} == {
        "lab-native": "native",
        "lab-kvm-1": "kvm",
        "lab-kvm-2": "kvm",
        "lab-esx-1": "esxi",
        "lab-esx-2": "esxi",
    }
    notes = {each["code"]: each["severity"] for each in hosts["lab-native"]["report"]["findings"]}
    assert notes["storage_label_mismatch"] == "info"  # its pmem is RAM
    assert {name: host["state"] for name, host in hosts.items()} == dict.fromkeys(hosts, "ready")
    [guest] = hosts["lab-kvm-1"]["targets"]
    assert (guest["name"], guest["state"]) == ("lab-guest", "ready")
    assert guest["ssh"]["host_key"]["fingerprint"] == whole_lab.guest_fingerprint

    [volume] = guest["volumes"]
    device, options = ssh(whole_lab, guest_address(api), f"findmnt -no SOURCE,OPTIONS {volume['path']}").split()
    assert (volume["name"], device) == ("pmem", "/dev/pmem0")
    assert "dax=always" in options.split(",")


def test_a_second_up_changes_nothing(whole_lab, api, data_dir):
    def identities():
        boot = ssh(whole_lab, guest_address(api), "cat /proc/sys/kernel/random/boot_id")
        return boot, state.load(NAME), vcenter.find(NAME), [host["id"] for host in ok(api.get("/hosts"))["items"]]

    before = identities()
    command(data_dir, "up")
    assert identities() == before


def test_the_guest_is_compared_with_native_as_vpmem_and_as_vpmem_aware(whole_lab, api):
    launched = {
        (target, storage): launch_on_pmem(api, target, params)
        for target in ("lab-native", "lab-guest")
        for storage, params in (("pmem", {}), ("pmem-aware", {"ioengine": "libpmem"}))
    }
    iops = {}
    for (target, storage), run_id in launched.items():
        run = finished_run(api, run_id, 400)
        assert run["status"] == "succeeded", run["failure"]
        [iops[target, storage]] = values(run, "iops", source="fio", direction="read")
        emulated_cpu = "emulated_cpu" in [finding["code"] for finding in run["findings"]]
        assert emulated_cpu == (target == "lab-guest" and whole_lab.accelerator == "tcg")

    question = {"study": "s", "metric": "iops", "by": "platform", "baseline": "native"}
    comparison = ok(api.post("/comparisons", json=question))
    cells = {cell["labels"]["storage"]: cell for cell in comparison["cells"]}
    assert {storage: cell["labels"]["engine"] for storage, cell in cells.items()} == {
        "pmem": "libaio",
        "pmem-aware": "libpmem",
    }, comparison["sentence"]
    for storage, cell in cells.items():
        assert cell["labels"]["platform"] == "kvm"
        assert cell["ratio"] == pytest.approx(iops["lab-guest", storage] / iops["lab-native", storage])


def test_the_page_shows_the_ratio(whole_lab, data_dir, tmp_path):
    run_spec("ratio", data_dir, tmp_path)


def test_the_guest_migrates_with_its_pmem_while_fio_runs_on_it(whole_lab, api):
    address, path = guest_address(api), ok(api.get("/targets/lab-guest"))["volumes"][0]["path"]
    written = ssh(whole_lab, address, f"head -c 1M /dev/urandom | tee {path}/kept | md5sum")

    plan = {"built_in": "fio-migration", "scale": "quick", "bindings": {"vm": "lab-guest", "destination": "lab-kvm-2"}}
    ok(api.post("/executions", json=plan | {"study": "moves"}), 201)
    [launched] = eventually(lambda: ok(api.get("/runs?study=moves"))["items"], what="the plan's run")
    run = finished_run(api, launched["id"], 400)

    assert run["status"] == "succeeded", run["failure"]
    assert not {"vm_moved", "interrupted", "files_left"} & {finding["code"] for finding in run["findings"]}
    record = ssh(whole_lab, "lab-kvm-2", "virsh domjobinfo lab-guest --completed --keep-completed")
    for metric, heading in (("migration_duration", "Time elapsed"), ("migration_downtime", "Total downtime")):
        milliseconds = int(re.search(rf"^{heading}: +(\d+) +ms", record, re.MULTILINE)[1])
        assert values(run, metric) == [pytest.approx(milliseconds / 1000)]
    assert values(run, "pmem_moved")[0] >= 512 * 2**20
    assert values(run, "throughput_before")[0] > 0
    assert values(run, "throughput_after")[0] > 0

    assert ok(api.get("/targets/lab-guest"))["host"] == "lab-kvm-2"
    for host, is_there in (("lab-kvm-1", False), ("lab-kvm-2", True)):
        assert ("lab-guest" in ssh(whole_lab, host, "virsh list --all --name").split()) == is_there
        assert ("lab-guest" in [vm["name"] for vm in ok(api.get(f"/hosts/{host}/inventory"))["vms"]]) == is_there
        assert f"{host}/mpstat" in " ".join(file["name"] for file in run["artifacts"])
    assert guest_address(api) == address
    assert ssh(whole_lab, address, f"md5sum <{path}/kept") == written


def test_the_page_shows_the_timeline(whole_lab, data_dir, tmp_path):
    run_spec("timeline", data_dir, tmp_path)


def test_down_removes_it_all_and_keeps_the_results(whole_lab, api, data_dir):
    running = processes_in(NAME)
    assert {"libvirtd", "dnsmasq", "sshd", "qemu-system-x86_64"} <= set(running.values())
    ports = [vcenter.find(NAME).port, *(host.port for host in whole_lab.hosts.values())]
    runs = ok(api.get("/runs"))["items"]

    command(data_dir, "down")

    assert [name for process, name in running.items() if process.is_alive()] == []
    for port in ports:
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))
    assert not state.folder_of(NAME).exists()
    assert [host["name"] for host in ok(api.get("/hosts"))["items"]] == ["local"]
    assert ok(api.get("/vsphere-servers"))["items"] == []
    assert [run["id"] for run in ok(api.get("/runs"))["items"]] == [run["id"] for run in runs]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can kill the lab's start")
def test_down_clears_a_start_that_was_killed_and_spares_other_labs(lab_hosts, tmp_path):
    name = f"killed-{os.getpid()}"
    argv = [sys.executable, "-m", "workers.lab", "start", "--name", name, *UNTIL_WE_END]
    with subprocess.Popen(argv, cwd=PROJECT) as start:
        eventually((state.folder_of(name) / "lab-kvm-1" / "libvirtd.log").exists, 120, "libvirtd's start")
        start.send_signal(signal.SIGKILL)
    namespaces = [each for each in processes.recorded(state.folder_of(name)).values() if each.is_alive()]
    assert len(namespaces) > 2
    assert "is not up" in command(tmp_path, "status", name=name, status=1)

    assert "No pmemdash is running" in command(tmp_path, "down", name=name)

    assert not any(each.is_alive() for each in namespaces)
    assert not state.folder_of(name).exists()
    assert ssh(lab_hosts, "lab-kvm-2", "virsh domstate lab-template").strip() == "shut off"


def test_up_without_an_instance_starts_nothing(tmp_path):
    name = f"alone-{os.getpid()}"
    assert "No pmemdash is running" in command(tmp_path, "up", name=name, status=1)
    assert not state.folder_of(name).exists()
