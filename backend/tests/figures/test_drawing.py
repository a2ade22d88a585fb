"""Each figure, from uploaded files to its numbers."""

import csv
import io
import json
import subprocess
import uuid
from pathlib import Path

import pytest

from pmemdash_workers.runs.machine import advance
from testing.samples import PUBLISHED
from testing.waiting import ok

FIXTURES = Path(__file__).parents[1] / "formats" / "fixtures"


def upload(client, files, **fields):
    parts = [("file", (name, content)) for name, content in files.items()]
    runs = ok(client.post("/uploads", data={"study": "s"} | fields, files=parts))["runs"]
    for run in runs:
        advance(uuid.UUID(run["id"]), "ingest")
        assert ok(client.get(f"/runs/{run['id']}"))["status"] == "succeeded"
    return runs


def table(client, *rows):
    upload(client, {"t.csv": "\n".join(",".join(map(str, row)) for row in rows) + "\n"})


def draw(client, **spec):
    return ok(client.post("/figures/data", json={"study": "s"} | spec))


def as_csv(client, **spec):
    return list(csv.DictReader(io.StringIO(client.post("/figures/csv", json={"study": "s"} | spec).text)))


def suggested(client):
    return [one["spec"]["chart"] for one in ok(client.post("/figures/suggestions", json={"study": "s"}))]


def test_a_ratio_needs_no_set_up_and_lists_the_case_with_no_partner(client):
    rows = [("native", "4k", value) for value in (100, 101, 99)] + [("kvm", "4k", value) for value in (98, 99, 97)]
    table(client, ("Platform", "Block size", "IOPS"), *rows, ("esxi", "512k", 5))

    figure = draw(client, claim={"overhead_under_percent": 10})

    assert [figure["spec"][key] for key in ("chart", "metric", "by", "baseline")] == [
        "ratio",
        "iops",
        "platform",
        "native",
    ]
    [comparison] = figure["comparisons"]
    assert comparison == ok(
        client.post(
            "/comparisons",
            json={"study": "s"} | {key: figure["spec"][key] for key in ("metric", "by", "baseline", "claim")},
        )
    )
    assert [(cell["ratio"], cell["claim"]["verdict"]) for cell in comparison["cells"]] == [(0.98, "shown")]
    assert [one["label"] for one in comparison["unpaired"][0]["differences"]] == ["bs"]
    assert suggested(client) == ["ratio"]


@pytest.mark.parametrize(
    ("heading", "metric", "best"), [("TPS", "throughput", 80), ("Latency (s)", "latency_mean", 70)]
)
def test_a_baseline_can_be_taken_at_its_own_best(client, heading, metric, best):
    table(
        client,
        ("Storage", "Users", heading),
        ("nvme", 70, 100),
        ("nvme", 80, 105),
        ("nvme", 90, 102),
        ("pmem", 70, 135),
    )

    figure = draw(client, chart="values", metric=metric, best_of="users")

    [cell], unpaired = figure["comparisons"][0]["cells"], figure["comparisons"][0]["unpaired"]
    assert (cell["baseline_side"]["labels"]["users"], unpaired) == (str(best), [])
    assert cell["ratio"] == pytest.approx(135 / {80: 105, 70: 100}[best])
    assert cell["baseline_side"]["name"] == f"NVMe at {best} users"
    assert f"{best}, of 70, 80 and 90" in figure["findings"][-1]["message"]


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the folder of third-party samples is not beside the repo")
@pytest.mark.parametrize(
    ("year", "logs", "expected"),
    [
        (2018, ("nvme0n11", "pmem11"), [1.397, 3.042, 16.73, 4.498]),
        (2019, ("nvme1n1", "pmem1"), [1.24, 2.239, 16.61, 5.547]),
    ],
)
def test_the_oracle_breakdowns(client, year, logs, expected):
    for storage, log in zip(("nvme", "vpmem"), logs, strict=True):
        content = (PUBLISHED / f"oracle-{year}-{storage}.iostat.txt").read_bytes()
        upload(client, {storage: content}, label=f"storage={storage}", role=[f"{log}=log", "*=data"])

    figure = draw(client)

    assert figure["spec"]["chart"] == "breakdown"
    rates, sizes, latencies = figure["comparisons"]
    ratios = {cell["name"]: cell["ratio"] for cell in rates["cells"]}
    found = [ratios["data read"], ratios["data write"], ratios["log write"], rates["totals"][0]["ratio"]]
    assert found == pytest.approx(expected, rel=1e-3)
    assert "log write" in [cell["name"] for cell in sizes["cells"]]
    assert ({cell["bound"] for cell in latencies["cells"]} == {"upper"}) == (year == 2018)
    assert "breakdown" in suggested(client)


def test_five_perfmon_logs_give_five_bars_and_two_metrics(client):
    waits = {"SSD": 296.4, "Logs-vPMEMDisk": 107.4, "Logs-vPMEM": 65, "TOFL": 9.5, "vPMEM-TOFL": 3.2}
    counters = ("Log Flush Wait Time", "Log Flushes/sec", "Log Flush Waits/sec")
    heading = ",".join(
        ['"(PDH-CSV 4.0) (UTC)(0)"', *(rf'"\\DB\SQLServer:Databases(tpcc)\{name}"' for name in counters)]
    )
    for config, wait in waits.items():
        rows = (f'"01/13/2020 10:00:0{second}.000","{wait}","5000","{wait * 20}"' for second in range(5))
        upload(client, {"log.csv": "\r\n".join([heading, *rows, ""])}, label=f"config={config}")

    [answer] = draw(client, chart="values", metric="log_flush_wait_time")["comparisons"]
    [curve] = draw(client, chart="two_metrics", metric="log_flushes")["curves"]

    bars = {cell["side"]["name"]: cell["value"] for cell in answer["cells"]} | {
        "SSD": answer["cells"][0]["baseline_value"]
    }
    assert bars == pytest.approx({config: wait / 1000 for config, wait in waits.items()})
    assert {point["name"]: point["second"]["value"] for point in curve["points"]} == pytest.approx(
        {config: wait * 20 for config, wait in waits.items()}
    )
    assert curve["points"][0]["name"] == "SSD"


def test_the_distribution_agrees_with_fios_own_percentile(client):
    job = ["--name=j", "--ioengine=null", "--rw=randrw", "--size=64m", "--output-format=json+"]
    upload(client, {"fio.json": subprocess.run(["fio", *job], capture_output=True, check=True).stdout})

    figure = draw(client, chart="latency", across=["direction"])

    assert len(figure["lines"]) == len(figure["curves"]) == 2
    for curve, line in zip(figure["curves"], figure["lines"], strict=True):
        [p99] = [point["side"]["value"] for point in curve["points"] if point["metric"] == "latency_p99"]
        assert next(x for x, slower in zip(line["x"], line["y"], strict=True) if slower <= 1) == pytest.approx(p99)
    [both] = draw(client, chart="latency")["lines"]
    assert set(both["x"]) == {x for line in figure["lines"] for x in line["x"]}


def test_scaling_has_an_ideal_line_only_where_more_should_do_more(client):
    rows = [("pmem", vms, 0, value + noise) for vms, value in ((1, 100), (2, 190), (4, 350)) for noise in (-1, 0, 1)]
    table(client, ("Storage", "VMs", "SET %", "TPS"), *rows, ("pmem", "many", 0, 1))

    figure = draw(client, chart="scaling", x="vm_count")

    [points] = [curve["points"] for curve in figure["curves"]]
    assert [(point["x"], point["ideal"], point["efficiency"]) for point in points] == [
        (1, 100, 1),
        (2, 200, 0.95),
        (4, 400, 0.875),
    ]
    assert points[2]["efficiency_low"] < 0.875 < points[2]["efficiency_high"]
    assert "3.5x, or 87.5% of ideal" in figure["sentence"]
    assert [entry["code"] for entry in figure["left_out"]] == ["no_label"]
    by_share = draw(client, chart="scaling", x="set_share")["curves"]
    assert {point["ideal"] for curve in by_share for point in curve["points"]} == {None}


def sweep(client, ceiling):
    loads = [(threads, depth) for threads in (1, 2, 4) for depth in (1, 4, 16)]
    rows = [(t, d, min(1000 * t * d, ceiling), t * d / min(1000 * t * d, ceiling)) for t, d in loads]
    table(client, ("Threads", "Queue depth", "IOPS", "Latency (s)"), *rows)
    return draw(client, chart="sweep")


def test_the_knee_is_the_lightest_load_near_the_peak(client):
    figure = sweep(client, 8200)

    [knee] = [point for curve in figure["curves"] for point in curve["points"] if point["is_knee"]]
    assert (knee["labels"], knee["second"]["value"]) == ({"threads": "2", "iodepth": "4"}, 0.001)
    assert [[point["x"] for point in curve["points"]] for curve in figure["curves"]] == [[1, 4, 16]] * 3
    assert suggested(client)[0] == "sweep"


def test_a_curve_that_still_rises_has_no_knee(client):
    figure = sweep(client, 10**9)

    assert "no knee" in figure["sentence"]
    assert not any(point["is_knee"] for curve in figure["curves"] for point in curve["points"])


def test_a_fall_beyond_the_knee_is_told(client):
    table(client, ("Threads", "Queue depth", "IOPS"), (1, 1, 1000), (1, 4, 800), (2, 1, 990), (2, 4, 500))

    assert draw(client, chart="sweep")["sentence"].endswith("more load adds nothing, and takes away up to 50%.")


def test_many_series_are_summed_up_by_the_range_of_their_means(client):
    logs = {f"{n}/a_iops.1.log": "".join(f"{s}000, {n}00, 0, 0, 0\n" for s in range(1, 9)) for n in (3, 1, 4, 2)}
    numbers = [run["number"] for run in upload(client, logs, each="true")]

    told = draw(client, chart="series")["sentence"]

    assert told == f"The means of 4 series range from 100/s (Run {numbers[1]}) to 400/s (Run {numbers[2]})."


def test_series_add_their_parts_and_shade_the_ramp(client):
    folder = FIXTURES / "run"
    upload(client, {path.name: path.read_bytes() for path in folder.iterdir()})
    job = json.loads((folder / "fio.json").read_text())["jobs"][0]

    rate, latency = draw(client, chart="series", second_metric="latency_mean")["lines"]
    [device] = draw(client, chart="series", source="iostat")["lines"]

    assert rate["mean"] == pytest.approx(job["read"]["iops"] + job["write"]["iops"], rel=0.02)
    assert rate["ramp_up_s"] == device["ramp_up_s"] == pytest.approx(float(job["job options"]["ramp_time"]))
    assert min(rate["x"]) > rate["ramp_up_s"] > min(device["x"]) - 1
    assert latency["metric"]["name"] == "latency_mean"


def test_a_zoom_gives_finer_data_and_a_dip_survives_without_one(client):
    rows = "".join(f"{(n + 1) * 1000}, {5 if n == 7000 else 900 + n % 7}, 0, 0, 0\n" for n in range(20_000))
    upload(client, {"a_iops.1.log": rows})

    [whole] = draw(client, chart="series")["lines"]
    [close] = draw(client, chart="series", zoom={"start": 6990, "end": 7010})["lines"]

    assert (whole["downsampled"], min(whole["y"]), len(whole["x"]) < 1010) == (True, 5, True)
    assert (close["downsampled"], close["x"]) == (False, list(range(6989, 7012)))
    assert len(as_csv(client, chart="series")) == 20_000


def test_an_excluded_trial_has_no_line(client):
    [run] = upload(client, {"iostat.txt": (FIXTURES / "run" / "iostat.txt").read_bytes()})
    upload(client, {"a_iops.1.log": "1000, 5, 0, 0, 0\n2000, 6, 0, 0, 0\n"})
    [trial] = ok(client.get(f"/runs/{run['id']}"))["trials"]
    ok(client.patch(f"/trials/{trial['id']}", json={"excluded_reason": "noisy"}))

    figure = draw(client, chart="series", metric="iops", source="iostat")

    assert (figure["lines"], [entry["reason"] for entry in figure["left_out"]]) == ([], ["noisy"])


def test_a_label_stays_text_in_a_spreadsheet(client):
    table(client, ("Config", "IOPS"), ("base", 10), ("=1+1 <b>x</b>", 20))

    row, _ = as_csv(client, by="config", baseline="base")

    assert (row["config"], row["ratio"], row["value"]) == ("'=1+1 <b>x</b>", "2.0", "20.0")


@pytest.mark.parametrize(
    "chart", ["ratio", "values", "breakdown", "latency", "two_metrics", "scaling", "sweep", "series"]
)
def test_a_figure_with_nothing_to_draw_says_why(client, chart):
    table(client, ("Storage", "IOPS"), ("nvme", 10))

    figure = draw(client, chart=chart)

    assert (figure["curves"], figure["lines"], figure["comparisons"]) == ([], [], [])
    assert figure["sentence"]
    assert {row["row"] for row in as_csv(client, chart=chart)} <= {"finding"}


def test_a_noisy_ratio_has_no_negative_limit(client):
    table(client, ("Platform", "IOPS"), ("native", 100), ("native", 101), ("kvm", 20), ("kvm", 200))

    [cell] = draw(client)["comparisons"][0]["cells"]

    assert cell["low"] == 0 < cell["ratio"] < cell["high"]


def test_the_values_of_a_single_storage_are_stated(client):
    table(client, ("Storage", "IOPS"), ("pmem", 100), ("pmem", 102))

    assert draw(client, chart="values", metric="iops", by="storage")["sentence"] == "PMEM has 101/s, from 2 trials."
    assert draw(client, chart="ratio", by="storage", baseline="pmem")["sentence"].startswith("Nothing to compare")
