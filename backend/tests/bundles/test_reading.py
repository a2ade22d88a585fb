"""version-1.zip was written by the first release with bundles. Never write it again: every release must read it."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

import pytest
from sqlalchemy import func, select

from pmemdash.bundles import limits
from pmemdash.results.models import ArtifactChunk
from pmemdash.studies.models import Study
from testing.bundles import everything, import_bundle, runs_of
from testing.uploads import ingested
from testing.waiting import ok

BUNDLE = (Path(__file__).parent / "version-1.zip").read_bytes()
with zipfile.ZipFile(io.BytesIO(BUNDLE)) as original:
    MEMBERS = {name: original.read(name) for name in original.namelist()}
LAST_RUN, LAST_FILE = list(MEMBERS)[-2:]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def edited(path, **changes):
    """With checksums that match."""
    members = MEMBERS | {path: json.dumps(json.loads(MEMBERS[path]) | changes).encode()}
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in members.items() if name != "manifest.json"}
    return zipped(members | {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | {"sha256": sums})})


def test_a_bundle_of_version_1_gives_its_figures(client):
    ok(import_bundle(client, BUNDLE))

    statuses = [ingested(client, run)["status"] for run in runs_of(client, "s")]

    assert statuses == ["succeeded"] * 5 + ["failed"]
    ratio, moves, _ = everything(client, "s")["figures"].values()
    assert ratio["comparisons"][0]["cells"][0]["ratio"] == 0.905
    assert [side["run_number"] for side in moves["timeline"]["sides"]] == [1, 2]


def test_one_that_was_unpacked_and_zipped_again_is_read_and_a_repeat_stores_nothing(client):
    content = zipped({f"s/{name}": data for name, data in MEMBERS.items()} | {"__MACOSX/s/._manifest.json": b""})
    client.headers["Idempotency-Key"] = "once"

    first = ok(import_bundle(client, content))

    assert first["file_count"] == 12
    assert ok(import_bundle(client, content)) == first


REFUSED = {
    "empty": (b"", "not_a_bundle", "not a zip file"),
    "results": (zipped({"fio.json": "{}"}), "not_a_bundle", "no manifest.json"),
    "a workbook": (zipped({"[Content_Types].xml": ""}), "not_a_bundle", "no manifest.json"),
    "another's manifest": (zipped({"manifest.json": "[]"}), "not_a_bundle", "something else"),
    "newer": (edited("manifest.json", version=2, more=1), "newer_bundle", "version 2"),
    "cut off": (BUNDLE[:-200], "damaged_bundle", "cut off"),
    "a flipped byte": (BUNDLE[:200] + bytes([BUNDLE[200] ^ 1]) + BUNDLE[201:], "damaged_bundle", "cannot be unpacked"),
    "a changed file": (zipped(MEMBERS | {LAST_FILE: b"1"}), "damaged_bundle", f"{LAST_FILE} does not match"),
    "a changed run": (zipped(MEMBERS | {LAST_RUN: MEMBERS[LAST_RUN] + b" "}), "damaged_bundle", "does not match"),
    "a lost file": (zipped(dict(list(MEMBERS.items())[:-1])), "damaged_bundle", f"{LAST_FILE} is missing"),
    "a run twice": (edited("study.json", runs=[LAST_RUN] * 2), "damaged_bundle", "is missing"),
    "a figure's run lost": (edited("study.json", runs=[LAST_RUN]), "damaged_bundle", "names a run"),
    "a step": (edited(LAST_RUN, step="run"), "damaged_bundle", "at step"),
    "a bad finding": (edited(LAST_RUN, launch_findings=[{"code": "x"}]), "damaged_bundle", "launch_findings"),
    "a null character": (edited(LAST_RUN, title="a\0"), "damaged_bundle", "cannot be stored"),
    "not a number": (edited(LAST_RUN, params={"a": float("nan")}), "damaged_bundle", "cannot be stored"),
    "a bomb": (zipped(MEMBERS | {LAST_FILE: bytes(2**21)}), "too_large", "limit for a bundle"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_with_its_cause_and_stores_nothing(client, db, monkeypatch, case):
    content, code, cause = REFUSED[case]
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)

    problem = import_bundle(client, content).json()

    assert problem["code"] == code
    assert cause in problem["detail"]
    assert [db.scalar(select(func.count()).select_from(model)) for model in (Study, ArtifactChunk)] == [0, 0]


def test_a_study_that_could_not_be_imported_is_not_exported(client, monkeypatch):
    ok(import_bundle(client, BUNDLE))
    monkeypatch.setattr(limits, "MAX_MEMBERS", 10)

    assert client.get("/studies/s/bundle").json()["code"] == "too_large"
