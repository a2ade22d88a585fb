"""Uploads and downloads. No worker runs here, so the files are stored and stay unparsed."""

import os

import pytest
from sqlalchemy import update

from pmemdash.cli.errors import CommandError
from pmemdash.cli.files import OutgoingFile
from pmemdash.results.models import Artifact
from testing.waiting import ok


def write(cli, files):
    for name, content in files.items():
        (cli.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (cli.folder / name).write_bytes(content)


def test_a_folder_is_one_run_with_its_options(cli, client):
    write(cli, {"kvm/a/fio.json": b"a", "kvm/b/fio.json": b"b", "kvm/.git/config": b"c"})
    options = ["--label=storage=vPMEM", "--role=nvme0*=log", "--role=*=data", "--hint=zone=UTC", "--window=1m..2m"]
    outcome = cli("upload", "kvm", "--study", "s", *options, "--json")
    [summary] = outcome.json["runs"]
    run = ok(client.get(f"/runs/{summary['id']}"))
    assert [file["name"] for file in run["artifacts"]] == ["kvm/a/fio.json", "kvm/b/fio.json"]
    assert run["artifacts"][0]["hints"]["zone"] == "UTC"
    assert run["user_labels"] == {"storage": "pmem"}
    assert run["roles"] == [{"device": "nvme0*", "role": "log"}, {"device": "*", "role": "data"}]
    assert run["window"] == {"start": 60, "end": 120, "clock": "elapsed"}
    assert "kvm/.git: it is hidden" in outcome.err


def test_each_makes_a_run_of_every_file_and_a_repeat_is_skipped(cli):
    write(cli, {"a/fio.json": b"a", "b/fio.json": b"b"})
    upload = ("upload", "a/fio.json", "b/fio.json", "--study", "s", "--each")
    assert [run["title"] for run in cli.json(*upload)["runs"]] == ["a/fio.json", "b/fio.json"]
    again = cli.json(*upload, "--wait")
    assert (again["runs"], [file["name"] for file in again["skipped"]]) == ([], ["a/fio.json", "b/fio.json"])
    assert "Skipped 2 files" in cli(*upload).out


def test_a_missing_path_stops_it_before_anything_is_sent(cli):
    write(cli, {"here": b"a"})
    assert "gone does not exist" in cli.json("upload", "here", "gone", "--study", "s", status=2)["detail"]
    assert cli.json("study", "list") == []


def test_thousands_of_files_need_few_descriptors(cli, client):
    write(cli, {f"many/{n}": b"%d" % n for n in range(2500)})
    [run] = cli.json("upload", "many", "--study", "s")["runs"]
    assert len(ok(client.get(f"/runs/{run['id']}"))["artifacts"]) == 2500


@pytest.mark.slow
def test_the_server_takes_more_large_files_than_its_first_limit_of_descriptors(cli):
    write(cli, {f"large/{n}": bytes(2**20 + 1) for n in range(140)})  # from 1 MiB on, it spools them to disk
    assert len(cli.json("upload", "large", "--study", "s")["skipped"]) == 139


@pytest.mark.parametrize("later", [b"12", b"123456"])
def test_a_file_that_changes_on_the_way_is_not_sent(tmp_path, later):
    path = tmp_path / "iostat.txt"
    path.write_bytes(b"1234")
    file = OutgoingFile(path, lambda _: None)
    path.write_bytes(later)
    with pytest.raises(CommandError, match="changed while"):
        list(iter(lambda: file.read(100), b""))


@pytest.fixture
def stored(cli):
    files = {"in/big": os.urandom(5 * 2**20), "in/sub/small": b"small"}
    write(cli, files)
    return cli.json("upload", "in", "--study", "s")["runs"][0]["number"], files


def test_download_gives_the_same_bytes_and_can_be_repeated(cli, stored):
    number, files = stored
    assert [file["saved"] for file in cli.json("download", number)["files"]] == [True, True]
    assert {name: (cli.folder / f"run-{number}" / name).read_bytes() for name in files} == files
    assert cli("download", number).out.count("was already there") == 2


def test_download_never_overwrites(cli, stored):
    write(cli, {"out/in/sub/small": b"mine"})
    assert cli.json("download", stored[0], "--to", "out", status=2)["code"] == "file_exists"
    assert (cli.folder / "out/in/sub/small").read_bytes() == b"mine"
    assert not (cli.folder / "out/in/big").exists()


def test_download_never_leaves_its_folder(cli, db, stored):
    for folder in ("out", "elsewhere"):
        (cli.folder / folder).mkdir()
    (cli.folder / "out/in").symlink_to("../elsewhere")
    assert cli.json("download", stored[0], "--to", "out", status=2)["code"] == "unsafe_name"
    db.execute(update(Artifact).where(Artifact.name == "in/big").values(name="../elsewhere/big"))
    db.commit()
    assert cli.json("download", stored[0], status=2)["code"] == "unsafe_name"
    assert list((cli.folder / "elsewhere").iterdir()) == []


def test_a_damaged_download_is_not_kept(cli, db, stored):
    db.execute(update(Artifact).where(Artifact.name == "in/big").values(sha256="0" * 64))
    db.commit()
    assert cli.json("download", stored[0], "--to", "out", status=1)["code"] == "damaged_download"
    assert not (cli.folder / "out/in/big").exists()
