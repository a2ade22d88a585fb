"""What must hold after every fault. Each check yields a sentence for each violation.

They cover all that the world has done, so a fault that harms an earlier result is seen too.
"""

import json
from collections import Counter
from itertools import groupby

from testing.waiting import FINAL
from workers.faults.traffic import PLAN_RUNS
from workers.faults.vsphere_faults import no_vm_is_left

_RUNS = """
SELECT id::text, number, kind, workload, batch::text, status, step, failure,
    coalesce(failure ->> 'code', status) AS "end",
    (SELECT min(name) FROM run_target WHERE run_id = run.id) AS host,
    (SELECT count(*) FROM trial WHERE run_id = run.id) AS trials,
    ARRAY(SELECT value FROM measurement JOIN artifact ON artifact.id = artifact_id
          WHERE run_id = run.id AND (metric = 'score' OR metric = 'iops' AND name ~ 'fio.json$')
          ORDER BY value) AS "values",
    (SELECT md5(string_agg(metric || value, ',' ORDER BY metric, value))
     FROM measurement JOIN trial ON trial.id = trial_id WHERE run_id = run.id) AS all_values,
    (SELECT coalesce(jsonb_agg(jsonb_build_object('id', id, 'name', name, 'sha256', sha256, 'stored',
        (SELECT encode(sha256(coalesce(string_agg(data, '' ORDER BY n), '')), 'hex')
         FROM artifact_chunk WHERE artifact_id = artifact.id)) ORDER BY name), '[]')
     FROM artifact WHERE run_id = run.id) AS files
FROM run
"""


class Evidence:
    def __init__(self, world, excuses):
        self.world, self.excuses, self.ledger = world, excuses, world.traffic.ledger
        self.runs = {run["id"]: run for run in world.database.rows(_RUNS)}
        self.new_runs = [run for run in self.runs.values() if run["id"] not in self.ledger.results]
        self.journals = {name: host.journal() for name, host in world.hosts.items()}
        self.entries = [entry for journal in self.journals.values() for entry in journal]


def _acknowledged_work_is_there_once(seen):
    acknowledged = seen.ledger.launches | seen.ledger.uploads.keys()
    for run_id in acknowledged - seen.runs.keys():
        yield f"the acknowledged run {run_id} is lost"
    for run in seen.runs.values():
        if run["id"] not in acknowledged and run["batch"] not in seen.ledger.executions:
            yield f"run {run['number']} exists, though no answer named it"


def _uploads_are_as_sent(seen):
    for run_id, (sha256, iops) in seen.ledger.uploads.items():
        if run := seen.runs.get(run_id):
            if [file["stored"] for file in run["files"]] != [sha256]:
                yield f"upload {run['number']} does not hold the bytes that were sent"
            if run["values"] != [iops]:
                yield f"upload {run['number']} has the values {run['values']}, and its file says {iops}"


def _results_are_what_was_measured(seen):
    for run in seen.new_runs:
        for file in run["files"]:
            if file["stored"] != file["sha256"]:
                yield f"{file['name']} of run {run['number']} does not match its checksum"
        if run["kind"] == "launch" and run["status"] == "succeeded":
            measured = _measured(seen, run)
            if run["trials"] != 1 or not measured or run["values"] != measured:
                yield f"run {run['number']} has {run['values']} in {run['trials']} trials, but measured {measured}"


def _measured(seen, run):
    if run["workload"] != "fio":
        return [entry.value for entry in seen.entries if entry.run == run["id"] and entry.event == "score"]
    files = [file for file in run["files"] if file["name"].endswith("fio.json")]
    texts = [seen.world.client.get(f"/artifacts/{file['id']}/content").text for file in files]
    jobs = [job for text in texts for job in json.loads(text)["jobs"]]
    return sorted(job[way]["iops"] for job in jobs for way in ("read", "write") if job[way]["io_bytes"])


def _finished_results_never_change(seen):
    for run_id, before in seen.ledger.results.items():
        if seen.runs.get(run_id) != before:
            yield f"run {before['number']} changed after it had finished"


def _nothing_started_twice(seen):
    starts = Counter((entry.run, entry.command) for entry in seen.entries if entry.event == "start")
    for (run_id, command), count in starts.items():
        if count > 1:
            yield f"the command {command} of run {run_id} was started {count} times"
    started = {run_id for run_id, _ in starts}
    for run in seen.new_runs:
        if run["kind"] == "launch" and run["status"] == "succeeded" and run["id"] not in started:
            yield f"run {run['number']} succeeded, though its host never saw it start"


def _no_host_was_shared(seen):
    for host, journal in seen.journals.items():
        turns = Counter(run_id for run_id, _ in groupby(entry.run for entry in journal))
        for run_id, count in turns.items():
            if count > 1:
                yield f"run {run_id} shared the host {host} with another"


def _runs_ended_for_true_reasons(seen):
    for run in seen.new_runs:
        if run["status"] not in FINAL or run["step"]:
            yield f"run {run['number']} has not ended: it is {run['status']}, at the step {run['step']}"
        elif run["end"] != "succeeded" and not any(excuse.covers(run) for excuse in seen.excuses):
            yield f"run {run['number']} ended as {run['end']}, which the fault does not explain: {run['failure']}"
    for excuse in seen.excuses:
        if excuse.required and not any(excuse.covers(run) for run in seen.new_runs):
            yield f"no run ended as {excuse.code}, though the fault should cause that"


def _jobs_ended(seen):
    query = "SELECT kind, status, failure FROM job WHERE finished_at IS NULL OR failure ->> 'code' = ANY(%s)"
    for job in seen.world.database.rows(query, ["worker_crashed", "internal_error"]):
        yield f"a job {job['kind']} is {job['status']}: {job['failure']}"


def _plans_reached_their_end(seen):
    ended = {row["id"] for row in seen.world.database.rows("SELECT id::text FROM execution WHERE finished_at NOTNULL")}
    runs = Counter(run["batch"] for run in seen.runs.values())
    for execution in seen.ledger.executions:
        if execution not in ended:
            yield f"the plan {execution} did not reach its end"
        elif runs[execution] != PLAN_RUNS:
            yield f"the plan {execution} made {runs[execution]} runs instead of {PLAN_RUNS}"


def _nothing_is_left(seen):
    world = seen.world
    for name, host in world.hosts.items():
        for process in host.processes():
            yield f"a process is left on {name}: {process}"
        for path in host.files():
            yield f"a test file is left on {name}: {path}"
    for hold in world.database.rows("SELECT owner_kind, owner_id FROM hold"):
        yield f"a hold is left, by the {hold['owner_kind']} {hold['owner_id']}"
    for name in world.processes.names:
        for path in world.processes.temporary_folder(name).rglob("*"):
            if path.is_file():
                yield f"a temporary file of {name} is left: {path}"


def _every_process_lives(seen):
    for name in seen.world.processes.dead():
        yield f"{name} has died"


_CHECKS = (
    _acknowledged_work_is_there_once,
    _uploads_are_as_sent,
    _results_are_what_was_measured,
    _finished_results_never_change,
    _nothing_started_twice,
    _no_host_was_shared,
    _runs_ended_for_true_reasons,
    _jobs_ended,
    _plans_reached_their_end,
    _nothing_is_left,
    no_vm_is_left,
    _every_process_lives,
)


def violations(world, excuses=()):
    """If there are none, the runs go into the ledger, and must stay as they are from then on."""
    seen = Evidence(world, excuses)
    found = [sentence for check in _CHECKS for sentence in check(seen)]
    if not found:
        seen.ledger.results = seen.runs
    return found
