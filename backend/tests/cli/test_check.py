import re
import shlex
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from typer.main import get_command

from backend.tests.analysis.builders import row
from pmemdash.cli.main import app
from pmemdash.runs.models import Run
from testing.factories import make_run, make_trial

ROOT = Path(__file__).parents[3]
[WORKFLOW] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/gate.md").read_text(), re.DOTALL)
ASKED = ("--against", "base", "--metric", "iops", "--tolerance", "5")


def store(db, study, mean, **columns):
    run = make_run(db, study, **columns)
    for factor in (0.99, 1, 1.01):
        make_trial(db, run, {"bs": "4k"}, [row(mean * factor)])
    db.commit()
    return run


def test_a_regression_exits_4_and_writes_both_reports(cli, db, tmp_path):
    store(db, "base", 100)
    files = ("--markdown", "out/gate.md", "--junit", "out/gate.xml")
    outcome = cli("check", "--batch", store(db, "s", 80).batch, *ASKED, "--where", "bs=4096", *files, status=4)
    assert outcome.out.startswith("Regressed: 1 of 1 case is shown not to be within 5% of base.")
    assert "| regressed | iops | 4k | The batch reaches 80% of the baseline" in (tmp_path / "out/gate.md").read_text()
    assert '<failure type="regressed"' in (tmp_path / "out/gate.xml").read_text()


def test_it_waits_for_the_end_and_reports_when_the_time_is_up(cli, db, tmp_path):
    store(db, "base", 100)
    run = store(db, "s", 101, status="running", step="run")
    waiting = cli.start("check", "--batch", run.batch, *ASKED, "--wait", "--json")
    report = cli.json("check", "--batch", run.batch, *ASKED, "--timeout", "0.5", "--junit", "gate.xml", status=1)
    assert (report["verdict"], report["problems"][0]["code"]) == ("error", "unfinished")
    assert (tmp_path / "gate.xml").read_text() == report["junit"]
    assert waiting.poll() is None
    run.status, run.step = "succeeded", None
    db.commit()
    assert cli.finish(waiting).json["verdict"] == "pass"


def test_a_launch_carries_its_deadline(cli, db, local):
    batch = cli.json("run", "fio", "--target", "local", "--study", "s", "--queue-timeout", "30m")
    run = db.get(Run, batch["runs"][0]["id"])
    assert (run.start_by - run.created_at).total_seconds() == pytest.approx(1800, abs=10)


def test_the_workflow_in_the_docs_is_valid():
    [actionlint], [shellcheck] = (ROOT.glob(f".venv/tools/*/bin/{name}") for name in ("actionlint", "shellcheck"))
    done = subprocess.run([actionlint, "-shellcheck", shellcheck, "-"], input=WORKFLOW, text=True, capture_output=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_workflows_commands_are_those_of_the_real_command_line():
    [job] = YAML(typ="safe").load(WORKFLOW)["jobs"].values()
    script = "\n".join(step.get("run", "") for step in job["steps"]).replace("\\\n", "")
    script = script.replace("$BATCH", "00000000-0000-0000-0000-000000000000")
    commands = [shlex.split(line) for line in re.findall(r"^pmemdash ([^>\n]+)", script, re.MULTILINE)]
    assert [name for name, *_ in commands] == ["run", "check"]
    for name, *arguments in commands:
        assert get_command(app).commands[name].make_context(name, arguments).args == []


def test_deleted_runs_of_the_batch_are_named_in_every_report(cli, client, db):
    store(db, "base", 100)
    batch = store(db, "s", 100).batch
    worse = store(db, "s", 50, batch=batch)
    assert "in the bin" not in str(client.post("/checks", json=_asked(batch)).json())
    assert client.delete(f"/runs/{worse.id}").is_success
    warning = f"Run {worse.number} of the batch is in the bin, and is not judged."
    report = client.post("/checks", json=_asked(batch)).json()
    assert report["verdict"] == "pass"
    assert (report["findings"][0]["code"], report["findings"][0]["severity"]) == ("runs_in_bin", "warning")
    assert all(warning in report[part] for part in ("sentence", "markdown", "junit"))
    assert warning in cli("check", "--batch", batch, *ASKED).words


def _asked(batch):
    return {"batch": str(batch), "against": "base", "metrics": ["iops"], "tolerance_percent": 5}
