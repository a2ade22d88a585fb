"""The synthetic history: one study that is really uploaded, and copies of its rows for other machines."""

import itertools
import json
import random

from sqlalchemy.dialects import postgresql

from backend.benchmarks import files
from pmemdash.analysis.history.cases import case_of
from pmemdash.tables import metadata

STUDY = "reference"
MACHINE = "lab-0"
COMPARISON = {"study": STUDY, "metric": "iops", "by": "platform", "baseline": "native"}
_SAMPLES = 2000  # of each run
_PLATFORMS = {"native": 1, "kvm": 0.96}
_STORAGE = {"nvme": 2e5, "san": 4e4, "pmem-disk": 5e5, "pmem": 1e6, "ram": 2e6}
_BLOCKS = (512, 4096, 16384, 65536, 262144)
_CASES = list(itertools.product(_PLATFORMS, _STORAGE, _BLOCKS))
_KEYS = ("id", "run_id", "trial_id", "artifact_id", "axis_id", "batch", "study_id")
_COPIED = ("study", "run", "artifact", "trial", "measurement", "time_axis", "series", "history_case")


def study_files(runs, seed, *, logs):
    """Up to 50 cases, each measured once a day, in folders PLATFORM/STORAGE/NUMBER."""
    rng, made = random.Random(seed), {}
    cases = sorted(_CASES, key=lambda case: case[1:])
    for number in range(runs):
        day, place = divmod(number, len(cases))
        platform, storage, block_bytes = cases[place]
        iops = _STORAGE[storage] * _PLATFORMS[platform] / (1 + block_bytes / 16384) * rng.gauss(1, 0.005)
        started_s = int(files.START.timestamp()) + (seed * 100 + day) * 86400 + place * _SAMPLES
        folder = f"{platform}/{storage}/{number}"
        report = files.fio_report(iops, block_bytes, 16, started_s, _SAMPLES)
        made[f"{folder}/fio.json"] = f"{json.dumps(report, indent=2)}\n".encode()
        if logs:
            made[f"{folder}/fio_iops.1.log"] = files.fio_iops_log(rng, iops, started_s, _SAMPLES).encode()
    return made


def upload_study(instance, made, study, machine, **grouping):
    pattern, label = "{platform}/{storage}/*/*.json", f"machine={machine}"
    return instance.upload(made, study=study, pattern=pattern, label=label, **grouping)


def store_reference(instance, made):
    batch = upload_study(instance, made, STUDY, MACHINE, per_folder="true")["batch"]
    instance.come_to_rest()
    instance.require_success(batch, len(made) // 2)


def multiply(instance, times):
    """Each copy is a study on a machine of its own. The bytes of raw files are not copied, since no list reads them."""
    with instance.database.transaction(), instance.database.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # foreign keys hold by construction
        _list_cases(cursor, times)
        for name in _COPIED:
            columns = [column for column in metadata.tables[name].columns if column.identity is None]
            names = ", ".join(f'"{column.name}"' for column in columns)
            values = ", ".join(_copy_of(name, column) for column in columns)
            cursor.execute(
                f"INSERT INTO {name} ({names}) SELECT {values} FROM generate_series(1, {times - 1}) k, {name} t"
                + {
                    "study": f" WHERE name = '{STUDY}'",
                    "run": " ORDER BY k, number",
                    "trial": " JOIN cases c ON c.old = t.case_id WHERE c.copy = k",
                    "history_case": " JOIN cases c ON c.old = t.id WHERE c.copy = k",
                }.get(name, "")
            )


def _list_cases(cursor, times):
    cursor.execute("CREATE TEMPORARY TABLE cases (old uuid, copy int, new uuid) ON COMMIT DROP")
    query = "SELECT DISTINCT ON (case_id) case_id, labels, case_keys, environment FROM trial"
    found = cursor.execute(query).fetchall()
    with cursor.copy("COPY cases FROM STDIN") as rows:
        for (old, labels, *rest), copy in itertools.product(found, range(1, times)):
            rows.write_row((old, copy, case_of(labels | {"machine": f"lab-{copy}"}, *rest).id))


def _copy_of(table, column):
    """As SQL, for the copy k of the row t."""
    own, kind = f't."{column.name}"', column.type.compile(postgresql.dialect())
    renamed = f"replace({own}::text, '{MACHINE}', 'lab-' || k)"
    match table, column.name:
        case ("trial", "case_id") | ("history_case", "id"):
            return "c.new"
        case "history_case", "summary":
            return f"replace({renamed}, t.id::text, c.new::text)::jsonb"
        case "history_case", "rank":
            return f"left({own}, 13) || replace(c.new::text, '-', '')"
        case "study", "name":
            return "'study-' || k"
        case _, "sha256" | "fingerprint":
            return f"encode(sha256(({own} || k)::bytea), 'hex')"
        case _, name if name in _KEYS:
            return f"md5({own}::text || k)::uuid"
        case "run" | "trial" | "history_case", "labels" | "user_labels" | "label_index" | "machine" | "name":
            return f"{renamed}::{kind}"
    return own


def describe(instance):
    runs, measurements = (instance.value(f"SELECT count(*) FROM {table}") for table in ("run", "measurement"))
    samples = instance.value("SELECT sum(count) FROM series")
    return f"{runs:,} runs, {measurements:,} measurements and {samples:,} samples"
