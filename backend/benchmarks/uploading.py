"""A thousand fio files in one request, beside the least that storing them could take."""

import json
import statistics

from backend.benchmarks import history
from backend.benchmarks.rows import at_most, timed
from testing.waiting import ok

_ROWS = {
    "run": "SELECT * FROM run WHERE batch = %s",
    "artifact": "SELECT artifact.* FROM artifact JOIN run ON run.id = run_id WHERE batch = %s",
    "artifact_chunk": "SELECT c.* FROM artifact_chunk c JOIN artifact a ON a.id = artifact_id "
    "JOIN run ON run.id = run_id WHERE batch = %s",
    "trial": "SELECT trial.* FROM trial JOIN run ON run.id = run_id WHERE batch = %s",
    "measurement": "SELECT m.* FROM measurement m JOIN trial ON trial.id = trial_id "
    "JOIN run ON run.id = run_id WHERE batch = %s",
}


def _bare_s(database, batch, made):
    """Decodes the files, and copies the rows that the upload made into empty twins of their tables, with indexes."""
    tables = {}
    for name, query in _ROWS.items():
        cursor = database.execute(query, [batch])
        types = [column.type_code for column in cursor.description]
        tables[name] = types, cursor.fetchall()
        database.execute(f"CREATE TABLE bare_{name} (LIKE {name} INCLUDING INDEXES)")

    def store():
        for content in made.values():
            json.loads(content)
        with database.transaction(), database.cursor() as cursor:
            for name, (types, rows) in tables.items():
                with cursor.copy(f"COPY bare_{name} FROM STDIN (FORMAT BINARY)") as copy:
                    copy.set_types(types)
                    for row in rows:
                        copy.write_row(row)

    try:
        return timed(store)
    finally:
        database.execute(f"DROP TABLE {', '.join(f'bare_{name}' for name in tables)}")


def next_study(instance, count):
    """A name, a machine and files that the instance does not have yet."""
    number = instance.value("SELECT count(*) FROM study")
    return history.study_files(count, number, logs=False), f"import-{number}", f"import-{number}"


def _one_round(instance, count, each):
    made, study, machine = next_study(instance, count)
    batches = []

    def upload():
        batches.append(history.upload_study(instance, made, study, machine, each=each)["batch"])
        instance.await_runs()

    seconds = timed(upload)
    cells = ok(instance.client.post("/comparisons", json=history.COMPARISON | {"study": study}))["cells"]
    assert sum(cell["n"] + cell["baseline_n"] for cell in cells) == count
    instance.come_to_rest()
    return seconds, _bare_s(instance.database, batches[0], made)


def upload(bench):
    count = bench.sized(1000, 6)
    for each, runs in (("false", "a run for each set of labels"), ("true", "a run for each file")):
        rounds = [_one_round(bench.large, count, each) for _ in range(bench.sized(3, 1))]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        work = f"Upload {count:,} fio files until all can be compared: {runs}"
        yield at_most(20, work, ours, "`json.loads` and COPY", theirs)
