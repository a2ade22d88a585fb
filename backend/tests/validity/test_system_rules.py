"""The texts here are written: steal, swapping and a second NUMA node cannot be had on demand."""

from dataclasses import replace

import pytest

from backend.tests.formats.reading import FIXTURES
from pmemdash.analysis.validity.registry import SYSTEM_RULES
from pmemdash.analysis.validity.subject import Member, Subject
from pmemdash.metrics.explanations import EXPLANATIONS
from pmemdash.metrics.records import Finding, Window
from testing.subjects import figure, subject_from

HAMMERDB = FIXTURES.parent / "applications" / "fixtures"
BANNER = "Linux 6.1.0 (example) \t2026-01-20 \t_x86_64_\t(2 CPU)\n\n"
FIO = [figure("iops", 1000)]


def said(subject):
    findings = [one for rule in SYSTEM_RULES for one in rule(subject) if one.code not in ("no_window", "too_short")]
    assert {one.code for one in findings} <= EXPLANATIONS.keys()
    return " ".join(one.code + "?" * (one.severity == "info") for one in findings)


@pytest.fixture
def upload(tmp_path):
    def of(*texts, **changes):
        paths = [tmp_path / f"{place}.txt" for place in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return subject_from(*paths, **changes)

    return of


def sysstat(heading, row):
    return f"{BANNER}10:00:00 {heading}\n10:00:01 {row}\n10:00:02 {row}\n"


def mpstat(steal):
    return sysstat("CPU %usr %sys %steal %idle", f"all 10.00 10.00 {steal:.2f} {80 - steal:.2f}")


def counters(*pairs):
    names, values = "".join(f',"\\\\h\\{name}"' for name, _ in pairs), "".join(f',"{value}"' for _, value in pairs)
    return f'"(PDH-CSV 4.0) (UTC)(0)"{names}\n' + "".join(f'"01/20/2026 10:00:0{n}"{values}\n' for n in (1, 2))


def sql_server(foreign):
    node = "SQLServer:Memory Node(000)\\{} Node Memory (KB)"
    return counters((node.format("Foreign"), foreign), (node.format("Total"), 100))


@pytest.mark.parametrize(
    ("write", "fault", "near_miss", "code"),
    [
        (mpstat, 6, 4, "cpu_steal"),
        (lambda n: counters((r"Vcpu(1:db:2:vmx-vcpu-0:db)\% Ready", n)), 6, 4, "cpu_steal"),
        (lambda n: sysstat("pswpin/s pswpout/s", f"{n}.00 {n}.00"), 15, 10, "swapping"),
        (lambda n: counters((r"Memory\Pages Output/sec", n), (r"Memory\Pages Input/sec", 900)), 30, 20, "swapping"),
        (lambda n: counters((r"Memory\Swap MBytes Read/sec", n), (r"Memory\Free MBytes", 1)), 0.2, 0.05, "swapping"),
        (lambda n: counters((r"Group Memory(1:db)\Numa % Local", n)), 70, 85, "far_memory"),
        (sql_server, 30, 15, "far_memory"),
    ],
)
def test_a_collectors_file_shows_the_fault(upload, write, fault, near_miss, code):
    assert (said(upload(write(fault))), said(upload(write(near_miss)))) == (code, "")


def test_a_quick_look_is_only_told(upload):
    assert said(upload(mpstat(30), window=Window(0, 5))) == "cpu_steal?"


def test_a_launch_heeds_only_its_own_vm(upload):
    text = counters((r"Group Memory(1:db)\Numa % Local", 40))
    found = [said(upload(text, members=[Member("a", host={"vm": {"name": name}})])) for name in ("db", "web")]

    assert found == ["far_memory", ""]


@pytest.mark.parametrize(
    ("whole", "core", "found"), [(92, 92, "client_saturated"), (25, 99, "client_saturated"), (85, 92, "")]
)
def test_a_load_client(whole, core, found):
    one_core = replace(figure("cpu_busy", core, "client-mpstat", cpu="1"), layer="slice")
    rows = [figure("cpu_busy", whole, "client-mpstat"), one_core, figure("cpu_busy", 100, "mpstat")]

    assert said(Subject({"workload": "redis"}, rows, members=[Member("db")])) == found


@pytest.mark.parametrize(
    ("labels", "rows", "busy", "found"),
    [
        ({"workload": "pgbench"}, [], 95, "client_saturated"),
        ({"workload": "pgbench"}, [], 85, ""),
        ({"workload": "pgbench", "remote_client": "yes"}, [], 95, ""),
        ({"workload": "stream"}, [], 100, ""),
        ({"storage": "nvme"}, FIO, 95, "client_saturated?"),
        ({"storage": "pmem"}, FIO, 100, ""),
    ],
)
def test_a_target_that_loads_itself(labels, rows, busy, found):
    assert said(Subject(labels, [*rows, figure("cpu_busy", busy, "mpstat")], members=[Member("db")])) == found


@pytest.mark.parametrize(
    ("labels", "nodes", "found"),
    [
        ({"numa_cpu_nodes": "0"}, "0-1", "far_memory"),
        ({"numa_cpu_nodes": "1", "numa_mem_policy": "bind:0"}, "0-1", "far_memory"),
        ({"numa_cpu_nodes": "1", "numa_mem_policy": "bind:1"}, "0-1", ""),
        ({}, "0-1", "far_memory?"),
        ({}, "1", ""),
    ],
)
def test_fio_against_the_node_of_its_pmem(labels, nodes, found):
    server = Member("db", facts={"numa_nodes": nodes}, volumes={"data": {"medium": "pmem", "numa_node": 1}})

    assert said(Subject(labels, FIO, members=[server])) == found


@pytest.mark.parametrize(
    ("emulated", "found"),
    [("cpu+pmem", "emulated_cpu emulated_pmem"), ("cpu", "emulated_cpu"), ("yes", "emulated_pmem"), ("no", "")],
)
def test_emulation_by_label(emulated, found):
    assert said(Subject({"storage": "pmem", "emulated": emulated})) == found


def test_emulation_that_the_launch_found_is_not_said_again():
    assert said(Subject({"emulated": "pmem"}, findings=[Finding("emulated_pmem", "warning", "")])) == ""


@pytest.mark.parametrize(("provider", "found"), [("e820", "emulated_pmem"), ("ACPI.NFIT", "")])
def test_emulation_by_ndctls_listing(upload, provider, found):
    listing = f'[{{"provider": "{provider}", "dev": "ndbus0", "regions": [{{"dev": "region0", "size": 4096}}]}}]'

    assert said(upload(listing, labels={"storage": "pmem"})) == found


@pytest.mark.parametrize(
    ("path", "storage", "found"),
    [("/dev/shm/a", "pmem", "emulated_pmem"), ("/dev/shm/a", "ram", ""), ("/a", "pmem", "")],
)
def test_emulation_by_fios_path(upload, path, storage, found):
    report = (FIXTURES / "run/fio.json").read_text().replace('"rw" :', f'"directory" : "{path}", "rw" :')

    assert said(upload(report, labels={"storage": storage})) == found


def test_a_native_host_under_a_hypervisor(upload):
    guest, metal = ([Member("a", facts={"hypervisor": hypervisor})] for hypervisor in (True, False))
    native = {"platform": "native"}

    assert said(Subject(native, members=guest)) == said(upload(mpstat(1), labels=native)) == "native_is_virtual?"
    assert said(Subject(native, members=metal)) == said(upload(mpstat(0), labels=native)) == ""
    assert said(Subject({"platform": "kvm"}, members=guest)) == ""


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("10:02:07", "10:03:00", ""),
        ("10:02:07", "09:40:00", "stale_profile"),
        ("OF 2 ACTIVE", "OF 8 ACTIVE", "stale_profile"),
        ("120000ms", "600000ms", "stale_profile"),
        ("CALLS: 20000", "CALLS: 90000", "stale_profile"),
    ],
)
def test_a_time_profile_of_another_test(upload, old, new, found):
    log, profile = ((HAMMERDB / f"written-hammerdb{kind}.out").read_text() for kind in ("", "-profile"))

    assert said(upload(log, profile.replace(old, new))) == found
