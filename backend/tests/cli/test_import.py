"""Whole folders, through the real command, server and ingest worker."""

import gzip
import json
from pathlib import Path

import pytest

from pmemdash.cli import importing
from pmemdash.cli.importing import Source
from testing.archives import tar_of, zip_of
from testing.hosts import artifact, values
from testing.samples import PUBLISHED
from testing.waiting import ok

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]
RUN = Path(__file__).parents[1] / "formats" / "fixtures" / "run"
PATTERN = ("--pattern", "{platform}/{storage}/*.json")


def fio(scale, later_s=0):
    report = json.loads((RUN / "fio.json").read_text())
    report["timestamp"] += later_s
    report["timestamp_ms"] += later_s * 1000
    for direction in ("read", "write"):
        for key in ("total_ios", "iops", "io_bytes", "io_kbytes", "bw", "bw_bytes"):
            report["jobs"][0][direction][key] *= scale
    return json.dumps(report, indent=1).encode()


def iostat(reads):
    return f"Device r/s w/s rkB/s wkB/s\nsda {reads}.00 1.00 4.00 4.00\n".encode()


def write(cli, files):
    for name, content in files.items():
        (cli.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (cli.folder / name).write_bytes(content)


def test_a_tree_with_archives_gives_labelled_runs_and_again_gives_nothing(cli):
    tree = {
        "r/native/nvme/fio.json": fio(2),
        "r/native/nvme/iostat.txt.gz": gzip.compress(iostat(20)),
        "r/kvm.tar.gz": gzip.compress(tar_of({"NVMe/fio.json": fio(1), "NVMe/notes.md": b"hello"})),
    }
    write(cli, tree)

    preview = cli.json("upload", "r", "--study=s", *PATTERN, "--dry-run")
    assert [[file["format"] for file in run["files"]] for run in preview["runs"]] == [["fio"], ["fio", "iostat"]]
    assert "would make 2 runs" in cli("upload", "r", "--study=s", *PATTERN, "--dry-run").out
    assert cli.json("study", "list") == []

    first = cli.json("upload", "r", "--study=s", *PATTERN, "--wait")
    assert [(run["labels"]["platform"], run["trial_count"]) for run in first["runs"]] == [("kvm", 1), ("native", 1)]
    assert [file["name"] for file in first["skipped"]] == ["r/kvm/NVMe/notes.md"]
    again = cli.json("upload", "r", "--study=s", *PATTERN, "--wait")
    assert (again["runs"], [file["code"] for file in again["skipped"]].count("known")) == ([], 3)
    [cell] = cli.json("compare", "--study=s", "--metric=iops", "--by=platform", "--baseline=native")["cells"]
    assert (cell["ratio"], cell["n"]) == (pytest.approx(0.5), 1)


def test_within_one_run_each_folders_collector_joins_its_own_result(cli, client):
    write(cli, {"r/1/f": fio(1), "r/1/i": iostat(11), "r/2/f": fio(2, 100), "r/2/i": iostat(22)})

    [summary] = cli.json("upload", "r", "--study=s", "--wait")["runs"]

    run = ok(client.get(f"/runs/{summary['id']}"))
    trials = [
        {"measurements": [one for one in run["measurements"] if one["trial"] == trial["key"]]}
        for trial in run["trials"]
    ]
    assert [values(trial, "iops", source="iostat", direction="read") for trial in trials] == [[11], [22]]


def test_a_collector_file_that_was_missing_joins_its_run(cli):
    write(cli, {"r/f": fio(1)})
    [first] = cli.json("upload", "r", "--study=s", "--wait")["runs"]
    write(cli, {"r/i": iostat(11)})

    [second] = cli.json("upload", "r", "--study=s", "--wait")["runs"]

    assert (second["id"], second["trial_count"]) == (first["id"], 1)
    assert values(cli.json("show", first["id"]), "iops", source="iostat", direction="read") == [11]


def test_a_run_is_dated_by_its_files_or_its_path_and_never_by_its_upload(cli):
    write(cli, {"r/2018-08-13/i": iostat(1), "plain": iostat(2)})

    [dated] = cli.json("upload", "r", "--pattern={study}/{date}/*", "--wait")["runs"]
    [undated] = cli.json("upload", "plain", "--study=r", "--wait")["runs"]

    assert (dated["study"]["name"], dated["measured_at"], undated["measured_at"]) == ("r", "2018-08-13T00:00:00Z", None)


def test_an_upload_that_broke_off_is_resumed(cli):
    write(cli, {f"r/{n:03}": iostat(n) for n in range(250)})
    cli.json("upload", *(f"r/{n:03}" for n in range(120)), "--study=s", "--each")

    rest = cli.json("upload", "r", "--study=s", "--each", "--wait")

    assert (len(rest["runs"]), len(rest["skipped"])) == (130, 120)
    assert len(cli.json("runs", "--limit=0", "--status=succeeded")) == 250


def test_parts_hold_whole_runs_and_an_archive_once(monkeypatch):
    monkeypatch.setattr(importing, "_PART_FILES", 2)
    archive = Source(Path("z"), "z", 1, members=3)
    sources = dict.fromkeys("abc", archive) | {name: Source(Path(name), name, 1, 1) for name in "defg"}
    runs = [{"files": [{"sha256": name} for name in names]} for names in ("a", "b", "c", "def", "g")]

    parts = list(importing.in_parts(runs, sources))

    assert [[source.name for source in part.sources] for part in parts] == [["z"], ["d", "e", "f"], ["g"]]


def test_one_request_takes_an_archive_with_a_pattern_and_stores_no_password(client):
    secret = b'{"configuration": {"authenticate": "hunter2"}}'
    packed = {"file": ("r.zip", zip_of({"kvm/pmem/fio.json": fio(1), "kvm/pmem/m.json": secret}))}

    seen = ok(client.post("/uploads/inspect", files=packed))
    assert seen[0]["format"] == "fio"
    assert ok(client.get("/runs"))["items"] == []
    [summary] = ok(client.post("/uploads", data={"study": "s", "pattern": PATTERN[1]}, files=packed), 202)["runs"]

    run = ok(client.get(f"/runs/{summary['id']}"))
    assert run["user_labels"] == {"platform": "kvm", "storage": "pmem"}
    assert [(file["sha256"], file["redacted"]) for file in run["artifacts"]] == [
        (file["sha256"], file is seen[1]) for file in seen
    ]
    assert b"hunter2" not in artifact(client, run, "r/kvm/pmem/m.json")


def test_parsing_all_again_picks_what_an_older_parser_read(cli, db):
    write(cli, {"a": fio(1), "b": iostat(1)})
    runs = cli.json("upload", "a", "b", "--study=s", "--each", "--label=build=7", "--wait")["runs"]
    db.connection().exec_driver_sql("UPDATE artifact SET parser_version = 0 WHERE name = 'a'; DELETE FROM measurement")
    db.commit()

    assert cli.json("parse-again", "--all", "--outdated", "--wait") == {"run_count": 1}

    shown = [cli.json("show", run["id"]) for run in runs]
    assert [(bool(run["measurements"]), run["labels"]["build"]) for run in shown] == [(True, "7"), (False, "7")]


def test_of_a_recording_that_grew_the_longer_copy_counts(cli):
    whole = (RUN / "iostat.txt").read_bytes()
    write(cli, {"short": b"\n\n\n".join(whole.split(b"\n\n\n")[:3]) + b"\n", "long": whole, "other": iostat(1)})
    cli.json("upload", "short", "long", "--study=s", "--each", "--label=platform=kvm", "--wait")
    cli.json("upload", "other", "--study=s", "--label=platform=native", "--wait")

    answer = cli.json("compare", "--study=s", "--metric=iops", "--by=platform", "--baseline=native")

    [left_out], [cell] = answer["left_out"], answer["cells"]
    assert (cell["n"], cli.json("show", left_out["run_id"])["title"]) == (1, "short")


def test_a_dry_run_judges_a_file_with_the_labels_of_its_path(cli):
    buffered = [fio(scale).replace(b'"direct": "1"', b'"direct": "0"') for scale in (1, 2)]
    write(cli, {"r/nvme/f.json": buffered[0], "r/ram/f.json": buffered[1]})

    runs = cli.json("upload", "r", "--study=s", "--pattern={storage}/*.json", "--dry-run")["runs"]

    warned = {run["labels"]["storage"]: "direct=0" in str(run["files"][0]["warnings"]) for run in runs}
    assert warned == {"nvme": True, "ram": False}


def test_a_dry_run_heeds_roles_and_a_shared_collector_goes_with_each_result(cli):
    two = iostat(11) + b"sdb 5.00 0.00 4.00 0.00\n"
    write(cli, {"r/a/f": fio(1), "r/a/i": two, "r/b/f": fio(2), "r/b/i": two})

    runs = cli.json("upload", "r", "--study=s", "--per-folder", "--role=sdb=log", "--dry-run")["runs"]

    assert [run["files"][1]["trials"][0]["headline"]["value"] for run in runs] == [5, 5]


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the folder of third-party samples is not beside the repo")
@pytest.mark.parametrize(
    ("year", "logs", "expected"),
    [
        (2018, ("nvme0n11", "pmem11"), [1.397, 3.042, 16.73, 4.498]),
        (2019, ("nvme1n1", "pmem1"), [1.24, 2.239, 16.61, 5.547]),
    ],
)
def test_the_published_oracle_breakdowns(cli, year, logs, expected):
    roles = [*(f"--role={log}=log" for log in logs), "--role=*=data"]
    files = PUBLISHED.glob(f"oracle-{year}-*")
    cli.json("upload", *map(str, files), "--study=s", "--pattern=oracle-*-{storage}.iostat.txt", *roles, "--wait")

    question = ("--metric=iops", "--by=storage", "--baseline=nvme", "--across=role", "--across=direction")
    answer = cli.json("compare", "--study=s", *question)

    ratios = {cell["name"]: cell["ratio"] for cell in answer["cells"]}
    found = [ratios["data read"], ratios["data write"], ratios["log write"], answer["totals"][0]["ratio"]]
    assert found == pytest.approx(expected, rel=1e-3)
