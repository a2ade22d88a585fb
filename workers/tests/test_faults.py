"""The short version of `make faults`, and the proof that its checks can fail."""

import random
import subprocess

import pytest

from workers.faults.fault import Excuse, Fault
from workers.faults.invariants import violations
from workers.faults.registry import FAULTS
from workers.faults.rounds import play
from workers.faults.world import World

pytestmark = pytest.mark.slow
SEED = 1
HANDFUL = ["kill-worker-in-run", "kill-api-after-commit", "kill-redis", "crash-postgres"]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with World(tmp_path_factory.mktemp("faults"), short=True) as started:
        yield started


@pytest.mark.parametrize("name", HANDFUL)
def test_nothing_is_lost(world, name):
    verdict = play(world, FAULTS[name], random.Random(f"{SEED} {name}"))

    assert (verdict.violations, verdict.not_run) == ([], None), f"the logs are in {world.folder}"


@pytest.fixture(scope="module")
def results(world):
    """Of a sound world, which the tests below spoil for good."""
    if not world.traffic.ledger.results:
        assert play(world, Fault("none", lambda *_: None), random.Random(SEED)).violations == []
    return world.traffic.ledger.results


def sql(statement):
    return lambda world: world.database.rows(statement)


def first(condition):
    return f"(SELECT id FROM run WHERE {condition} AND status = 'succeeded' ORDER BY number LIMIT 1)"


def of_run(condition):
    return f"artifact_id IN (SELECT id FROM artifact WHERE run_id = {first(condition)})"


def busiest_host(world):
    return max(world.hosts.values(), key=lambda host: len({entry.run for entry in host.journal()}))


def journal_again(event):
    def plant(world):
        host = busiest_host(world)
        entry = host.journal()[0]
        with host.journal_path.open("a") as journal:
            journal.write(f"{entry.run}.{entry.command} {event} 0\n")

    return plant


def leave_a_process(world):
    process = subprocess.Popen(["sleep", "600"], cwd=world.hosts["a"].folder / "work/runs")
    world.callback(process.wait)
    world.callback(process.kill)


def upload_behind_the_ledger(world):
    world.client.post("/uploads", **world.traffic.new_upload().form)


UPLOAD, MARK, FIO = "kind = 'upload'", "workload = 'mark'", "workload = 'fio' AND kind = 'launch'"
PLANTS = {
    "should cause that": lambda world: [Excuse("no_space", required=True)],
    "but measured [": sql(f"UPDATE measurement SET value = value + 1 WHERE {of_run(FIO)}"),
    "in 2 trials": sql(
        "INSERT INTO trial SELECT (jsonb_populate_record(trial, jsonb_build_object('id', gen_random_uuid(), "
        f"'key', 'again'))).* FROM trial WHERE run_id = {first(MARK)}"
    ),
    "and its file says": sql(f"UPDATE measurement SET value = value + 1 WHERE {of_run(UPLOAD)}"),
    "does not match its checksum": sql(f"DELETE FROM artifact_chunk WHERE {of_run(MARK)}"),
    "the bytes that were sent": sql(f"UPDATE artifact_chunk SET data = data || ' ' WHERE {of_run(UPLOAD)}"),
    "is lost": sql(f"DELETE FROM run WHERE id = {first(UPLOAD)}"),
    "the fault does not explain": sql(f"UPDATE run SET status = 'failed' WHERE id = {first(MARK)}"),
    "has not ended": sql(f"UPDATE run SET status = 'running' WHERE id = {first(MARK)}"),
    "runs instead of": sql(f"UPDATE run SET batch = (SELECT id FROM execution LIMIT 1) WHERE id = {first(FIO)}"),
    "did not reach its end": sql("UPDATE execution SET finished_at = NULL, status = 'paused'"),
    "a job ": sql("UPDATE job SET finished_at = NULL"),
    "a hold is left": sql("INSERT INTO hold SELECT id, 'run', id FROM machine LIMIT 1"),
    "shared the host": journal_again("alive"),
    "was started 2 times": journal_again("start"),
    "never saw it start": lambda world: busiest_host(world).journal_path.write_text(""),
    "a process is left": leave_a_process,
    "a test file is left": lambda world: (world.hosts["a"].folder / "volume/file").touch(),
    "a temporary file": lambda world: (world.processes.temporary_folder("api-1") / "file").touch(),
    "no answer named it": upload_behind_the_ledger,
    "has died": lambda world: world.processes.kill("scheduler-1"),
}


def test_a_change_to_an_earlier_result_is_found(world, results):
    assert violations(world) == []

    world.database.rows(f"DELETE FROM measurement WHERE metric <> 'iops' AND {of_run(UPLOAD)}")

    [sentence] = violations(world)
    assert "changed after it had finished" in sentence


@pytest.mark.parametrize("words", PLANTS)
def test_a_planted_violation_is_found(world, results, words):
    def found(excuses=()):
        world.traffic.ledger.results = {}
        return [sentence for sentence in violations(world, excuses) if words in sentence]

    assert not found()
    assert found(PLANTS[words](world) or ())
