from pmemdash.workloads.base import Tool
from pmemdash.workloads.facts import TargetFacts
from pmemdash.workloads.tools import runnable
from pmemdash_workers.jobs.reviews import _of_tools
from pmemdash_workers.linux.probe import probe_target
from pmemdash_workers.transports.local import LocalTransport


def install(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_only_the_wanted_tools_are_probed_and_the_newest_outside_path_wins(tmp_path):
    for version in ("9.6", "15.2"):
        install(tmp_path / f"a b/{version}/some-server", f"echo Server {version}")
    install(tmp_path / "bin/broken", "exit 1")
    install(tmp_path / "bin/slow", f"touch {tmp_path}/started")
    here = (f"{tmp_path}/bin",)
    tools = [
        Tool("some-server", "-V", "", "", also_in=here),
        Tool("some-server", "-V", "", "", also_in=(f"{tmp_path}/a b/*",)),
        Tool("broken", "-V", "", "", also_in=here),
        Tool("slow", "", "", "", also_in=here),
    ]

    facts = probe_target(LocalTransport(), tools).facts

    assert facts.tools.keys() == {"some-server", "slow", "iostat", "mpstat"}
    assert facts.tools["some-server"] == "15.2"
    assert facts.tool_paths == {"some-server": f"{tmp_path}/a b/15.2/some-server", "slow": f"{tmp_path}/bin/slow"}
    assert not (tmp_path / "started").exists()
    assert facts.fio_engines == []


def test_absent_application_tools_leave_a_check_green():
    facts = TargetFacts(tools={"fio": "3.33", "iostat": "12", "mpstat": "12", "psql": "15", "pcm-memory": "1"})

    [finding] = _of_tools(facts)

    assert runnable(facts) == ["fio", "fio-job", "precondition"]
    assert finding.severity == "info"
    assert finding.message.endswith("fio, fio-job, precondition.")
    assert runnable(TargetFacts(tools={"java": "17"})) == ["java-heap"]
