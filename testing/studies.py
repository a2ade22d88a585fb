"""All that a study's pages show once its plan has ended, read through the API."""

from dataclasses import dataclass

from testing.hosts import artifact
from testing.waiting import eventually, ok

_REPORTS = ("fio.json", "sysbench.out", "pgbench.out", "redis.out", "redis-recovery.out", "java-heap.out")


@dataclass
class Study:
    execution: dict
    runs: list
    """In the order of their starts, each with its `log` and with its tools' reports as `files`."""
    figures: dict
    """By title, each with `beside`: its published values, and ours."""
    claims: list

    def runs_of(self, **labels):
        return [run for run in self.runs if labels.items() <= run["labels"].items()]

    def cells(self, title, *keys, comparison=0):
        """By the values of these labels."""
        cells = self.figures[title]["comparisons"][comparison]["cells"]
        found = {tuple(cell["side"]["labels"][key] for key in keys): cell for cell in cells}
        assert len(found) == len(cells), f"{keys} do not tell the cells apart"
        return found

    def points(self, title, *keys):
        points = [point for curve in self.figures[title]["curves"] for point in curve["points"] if point["side"]]
        found = {tuple(point["side"]["labels"][key] for key in keys): point for point in points}
        assert len(found) == len(points), f"{keys} do not tell the points apart"
        return found

    def beside(self, title):
        """The published values that have one of ours beside them."""
        return [value for value in self.figures[title]["beside"] if value["yours"]]


def finished_study(client, name, timeout_s):
    def probe():
        [execution] = ok(client.get("/executions", params={"study": name}))
        return execution["status"] != "running" and execution

    summary = eventually(probe, timeout_s, f"the end of {name}", longest_pause_s=2)
    listed = ok(client.get("/runs", params={"batch": summary["batch"], "limit": 100}))["items"]
    return Study(
        execution=ok(client.get(f"/executions/{summary['id']}")),
        runs=sorted((_run(client, run["id"]) for run in listed), key=lambda run: run["started_at"] or ""),
        figures={saved["title"]: _figure(client, saved) for saved in ok(client.get(f"/studies/{name}/figures"))},
        claims=ok(client.get(f"/studies/{name}/claims")),
    )


def _run(client, run_id):
    run = ok(client.get(f"/runs/{run_id}"))
    names = [item["name"] for item in run["artifacts"] if item["name"].endswith(_REPORTS)]
    files = {name: artifact(client, run, name).decode(errors="replace") for name in names}
    return run | {"files": files, "log": ok(client.get(f"/runs/{run_id}/log"))}


def _figure(client, saved):
    paths = [f"/published-figures/{link['figure']['id']}/beside" for link in saved["published"]]
    wanted = {key: [own] if isinstance(own, str) else own for key, own in saved["spec"]["where"].items()}
    params = {"study": saved["study_id"], "where": [f"{key}={one}" for key, own in wanted.items() for one in own]}
    beside = [value for path in paths for value in ok(client.get(path, params=params))["values"]]
    return ok(client.post("/figures/data", json=saved["request"])) | {"beside": beside}
