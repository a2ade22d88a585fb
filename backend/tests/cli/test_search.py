"""Finding runs, and changing many, from the command line."""

from testing.texts import HOSTILE
from testing.uploads import upload
from testing.waiting import ok


def test_a_saved_filter_chooses_the_runs_to_relabel_and_count(cli, client, captures):
    [run] = upload(client, {"f.json": (captures / "fio/3.33-text-around.out").read_bytes()})
    cli("filter", "save", "mine", "--study", "s", "--kind", "upload")
    relabel = ("relabel", "--filter", "mine", "--set", f"note={HOSTILE}")

    assert "Add --yes to relabel 1 of 1 run" in " ".join(cli(*relabel, status=2).err.split())
    assert cli(*relabel, "--yes").words == "Relabelled 1 of 1 run."
    assert f"note {HOSTILE} (1)" in cli("facets", "--filter", "mine").words
    assert f"label note={HOSTILE} 1 run" in cli("search", "$(id)").words
    assert cli("move", str(run["number"]), "--to", "t", "--json").json["changed_count"] == 1
    assert ok(client.get(f"/runs/{run['id']}"))["study"]["name"] == "t"


def test_a_run_is_launched_again_with_a_change(cli, client, local):
    spec = {"workload": "fio", "target": "local", "study": "s", "params": {"rw": "write"}, "volumes": {"data": "ram"}}
    [first] = ok(client.post("/runs", json=spec), 202)["runs"]

    [second] = cli("run-again", str(first["number"]), "--param", "bs=8k", "--json").json["runs"]

    assert (second["study"], second["labels"]) == (first["study"], first["labels"] | {"bs": "8k"})
