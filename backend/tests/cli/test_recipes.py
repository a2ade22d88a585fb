"""The recipes of docs/api.md, run as they are printed."""

import json
import re
import subprocess
import tarfile
from pathlib import Path

import openpyxl
import pytest

from testing.waiting import ok

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]
DOC = (Path(__file__).parents[3] / "docs/api.md").read_text()


def recipe(language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", DOC, re.DOTALL | re.MULTILINE)
    assert blocks
    return "\n".join(blocks)


def write_result(path, captures, iops):
    text = (captures / "fio/3.33-hist.out").read_text()
    result = json.loads(text[text.index("{") :])
    [job] = result["jobs"] = result["jobs"][:1]
    job["read"]["iops"], job["write"]["iops"] = 0.75 * iops, 0.25 * iops
    result["timestamp"] += iops
    result["timestamp_ms"] += iops * 1000
    path.write_text(json.dumps(result))
    return sum(job[direction]["iops"] for direction in ("read", "write") if job[direction]["total_ios"])


def test_the_recipes_work(cli, client, local, captures, monkeypatch, capsys):
    native = write_result(cli.folder / "fio.json", captures, 4000)
    virtual = write_result(cli.folder / "virtual.json", captures, 3000)
    with tarfile.open(cli.folder / "results.tar.gz", "w:gz") as archive:
        archive.add(cli.folder / "virtual.json", "kvm/nvme/fio.json")
    env = cli.env | {"no_proxy": "127.0.0.1"}

    shell = ["bash", "-euo", "pipefail", "-c", recipe("sh")]
    printed = subprocess.run(shell, cwd=cli.folder, env=env, stdout=subprocess.PIPE, check=True, timeout=150).stdout
    assert float(printed) == 0.75
    assert [run["status"] for run in ok(client.get("/runs"))["items"]] == ["succeeded"] * 3
    assert len(ok(client.get("/runs", params={"label": "build=17"}))["items"]) == 1
    assert len(openpyxl.load_workbook(cli.folder / "nightly.xlsx").sheetnames) > 1

    for name in ("PMEMDASH_URL", "PMEMDASH_TOKEN", "no_proxy"):
        monkeypatch.setenv(name, env[name])
    exec(recipe("python"), {})
    assert {f"kvm,nvme,{virtual}", f"native,nvme,{native}", "kvm,0.75,,,1"} <= set(capsys.readouterr().out.split())
