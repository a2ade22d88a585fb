from pathlib import Path

import pytest
from pydantic import ValidationError

from backend.tests.formats.reading import one
from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import TargetFacts
from pmemdash.workloads.memory.installed import Mlc, Specjbb, Stream
from pmemdash.workloads.memory.java_heap import JavaHeap
from pmemdash.workloads.recipe import make_recipe
from testing import stand_ins
from testing.commands import CommandFailed, Folder

STAND_INS = Path(stand_ins.__file__).parent / "memory"


def place(**facts):
    known = {"tools": {"java": "17", "pcm-memory": "202302"}, "memory_bytes": 440 * 2**30}
    return Placement("vm", TargetFacts(**known | facts), {})


def result_of(workload, params, tmp_path, **facts):
    recipe = make_recipe(workload, params, place(**facts))
    with Folder(tmp_path) as folder:
        [parsed] = folder.run(*recipe.prepare, *recipe.run)
    [result] = parsed.results
    assert all(result.case.get(key, value) == value for key, value in recipe.labels.items())
    return result


@pytest.mark.parametrize("workload", [JavaHeap(), Specjbb()])
def test_a_heap_must_fit_in_memory(workload):
    assert make_recipe(workload, {"heap": "360GB"}, place()).labels["heap"] == "360g"
    with pytest.raises(Refusal, match=r"430g does not fit in the 440\.0 GiB of vm"):
        make_recipe(workload, {"heap": "430g"}, place())


@pytest.mark.parametrize("option", ["-XX:OnError=true", "-javaagent:a.jar", "-Xmx9g", "-XX:MaxHeapSize=9g", "@file"])
def test_jvm_options_start_nothing_and_leave_the_heap_alone(option):
    with pytest.raises(ValidationError, match="is not taken"):
        make_recipe(JavaHeap(), {"jvm_options": option}, place())


def test_a_chosen_collector_replaces_the_default():
    [command] = make_recipe(JavaHeap(), {"jvm_options": "-XX:+UseG1GC"}, place()).run
    assert [word for word in command.argv if word.endswith("GC")] == ["-XX:+UseG1GC"]


@pytest.mark.parametrize(("hypervisor", "outputs"), [(False, ["pcm-memory.csv"]), (True, [])])
def test_pcm_memory_records_on_a_native_target_only(hypervisor, outputs):
    assert [one.output for one in make_recipe(JavaHeap(), {}, place(hypervisor=hypervisor)).collectors] == outputs


def test_stream_gets_its_threads(tmp_path):
    result = result_of(Stream(), {"path": str(STAND_INS / "stream"), "threads": 6}, tmp_path)
    assert result.case["threads"] == "6"
    assert one(result.measurements, "memory_bandwidth", kernel="triad").value == 76.8e9


def test_stream_without_openmp_cannot_pass_for_several_threads(tmp_path):
    serial = tmp_path / "stream_serial"
    serial.write_text(f"#!/bin/sh\n{STAND_INS}/stream | grep -v Threads\n")
    serial.chmod(0o755)
    with pytest.raises(CommandFailed, match="Build it with -fopenmp"):
        result_of(Stream(), {"path": str(serial), "threads": 6}, tmp_path)


def test_mlc_runs_the_chosen_test(tmp_path):
    result = result_of(Mlc(), {"path": str(STAND_INS / "mlc"), "test": "latency_matrix"}, tmp_path)
    assert {one.metric for one in result.measurements} == {"memory_idle_latency"}


def test_a_missing_program_is_named_with_advice(tmp_path):
    with pytest.raises(CommandFailed, match="mlc is not on this target") as failed:
        result_of(Mlc(), {"path": str(tmp_path / "mlc")}, tmp_path)
    assert "parameter path" in Mlc().advise(str(failed.value))


def test_specjbb_runs_with_its_own_config(tmp_path):
    (config := tmp_path / "SPEC jbb" / "config").mkdir(parents=True)
    (config / "specjbb2015.props").touch()
    (jar := config.with_name("specjbb2015.jar")).touch()
    result = result_of(Specjbb(), {"path": str(jar)}, tmp_path, tool_paths={"java": str(STAND_INS / "java")})
    assert one(result.measurements, "throughput").value == 45240
