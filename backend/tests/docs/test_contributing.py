"""The code of the recipes in docs/contributing.md, run against the real registries and contract."""

import io
import os
import subprocess

import pytest

from backend.tests.docs.pages import ROOT, tokens
from pmemdash.formats import registry
from pmemdash.workloads.base import Placement
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.recipe import make_recipe
from pmemdash_workers.hypervisors.contract import read_only_checks
from pmemdash_workers.transports.local import LocalTransport


@pytest.fixture(scope="module")
def defined():
    names = {}
    for token in tokens(ROOT / "docs/contributing.md"):
        if token.type == "fence" and token.info == "python":
            module = {"__name__": __name__}
            exec(token.content, module)
            names |= module
    return names


def test_the_format_reads_what_the_workload_prints(defined, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_PARSERS", (*registry._PARSERS, defined["PARSER"]))
    (tmp_path / "data").mkdir()
    volume = VolumeUse(name="v", kind="directory", path=str(tmp_path), storage="disk")
    recipe = make_recipe(defined["Dd"](), {"bs": "4096", "blocks": 8}, Placement("t", None, {"data": volume}))
    [command] = recipe.run
    done = subprocess.run(command.argv, cwd=tmp_path, env=os.environ | command.env, capture_output=True, check=True)

    [result] = registry.parse(io.BytesIO(done.stderr), *command.results).results
    [rate] = result.measurements
    seconds = float(done.stderr.split()[-4])
    assert (tmp_path / "data/file").stat().st_size == 32768
    assert (rate.metric, rate.value) == ("bandwidth", pytest.approx(32768 / seconds))
    assert (recipe.title, recipe.labels["bs"], recipe.labels["workload"]) == (
        "dd 8 × 4k",
        "4k",
        result.case["workload"],
    )


def test_the_driver_passes_the_read_only_contract(defined):
    driver = defined["Acme"](LocalTransport(), "instance")
    assert {result.passed for result in read_only_checks(driver)} == {True}
    assert driver.hardware().threads == os.cpu_count()
