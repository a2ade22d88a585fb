"""What pages ask of a large history."""

import random
from functools import partial

import numpy as np

from backend.benchmarks import files
from backend.benchmarks.history import COMPARISON, MACHINE, STUDY
from backend.benchmarks.rows import Row, at_most, faster, medians, size, under
from testing.waiting import ok

# All that the engine reads of a run, a trial and a measurement.
_BARE_ROWS = """
SELECT run.id, run.number, run.status, run.batch, trial.id, trial.labels, trial.case_keys, trial.findings,
    trial.fingerprint, trial.key, trial.sample_count, trial.excluded_reason, trial.invalid_reason, trial.environment,
    trial.measured_at, artifact_id, measurement.labels, value, bound, approximate, weight, layer, unit
FROM run JOIN trial ON trial.run_id = run.id JOIN measurement ON trial_id = trial.id
WHERE study_id = %s AND metric = 'iops' AND run.deleted_at IS NULL
"""
_DIP = 17.25


def fetch(client, path, **query):
    """The body arrives and is unzipped. Decoding it is the browser's work."""
    response = client.get(path, params=query)
    assert response.status_code == 200, response.text
    return response


def compare(bench):
    instance = bench.large
    study_id = instance.value("SELECT id FROM study WHERE name = %s", STUDY)
    ask = partial(fetch, instance.client, "/comparisons", **COMPARISON)

    def bare():
        return instance.database.execute(_BARE_ROWS, [study_id]).fetchall()

    runs = sum(cell["n"] + cell["baseline_n"] for cell in ask().json()["cells"])
    assert runs == bench.sized(500, 6)
    ours, theirs = medians(ask, bare, rounds=bench.sized(50, 1))
    yield at_most(3, f"Compare a study of {runs} runs, over HTTP", ours, "its rows by bare SQL", theirs)


def _case_id(instance):
    return instance.value("SELECT id FROM history_case WHERE machine = %s ORDER BY id LIMIT 1", MACHINE)


def lists(bench):
    chosen = {"study": STUDY, "label": "storage=pmem"}
    of_the_study = {
        "Run list": ("/runs", chosen),
        "Facets": ("/facets", chosen),
        "Search": ("/search", {"study": STUDY, "q": "pmem"}),
        "List of histories": ("/histories", chosen),
        "One history": (f"/histories/{_case_id(bench.small)}", {}),
        "Compare": ("/comparisons", COMPARISON),
    }
    of_all = {
        "Run list": ("/runs", {}),
        "Run list by a word": ("/runs", {"q": MACHINE}),
        "Facets": ("/facets", {}),
        "Search": ("/search", {"q": "pmem"}),
        "List of histories": ("/histories", {}),
        "List of studies": ("/studies", {}),
    }
    for scope, limit, requests in (("in one study", 2, of_the_study), ("over all studies", None, of_all)):
        for name, (path, query) in requests.items():
            asks = [partial(fetch, instance.client, path, **query) for instance in (bench.large, bench.small)]
            large, small = medians(*asks, rounds=bench.sized(25, 1))
            yield at_most(limit, f"{name}, {scope}, in the large history", large, "in the small", small)


def chart(bench):
    instance, rng, seconds = bench.large, random.Random(1), bench.sized(86400, 3000)
    cells = [f'"{rng.gauss(5e4, 2e3):.17g}"' for _ in range(5000)]
    rows = [files.perfmon_row(second, rng.choices(cells, k=20)) for second in range(seconds)]
    rows[seconds // 3] = files.perfmon_row(seconds // 3, [f'"{_DIP}"'] * 20)
    heading = files.perfmon_heading(20).replace("% Idle Time", "Disk Write Bytes/sec")
    answer = instance.upload({"day.csv": (heading + "".join(rows)).encode()}, study="a day")
    instance.come_to_rest()
    run = answer["runs"][0]["id"] if answer["runs"] else answer["skipped"][0]["run_id"]
    ids = [series["id"] for series in ok(instance.client.get(f"/runs/{run}"))["series"]]
    thinned = partial(fetch, instance.client, "/series", id=ids)
    whole = partial(thinned, points=1_000_000)

    assert np.shape([series["values"] for series in whole().json()]) == (20, seconds)
    ours, theirs = medians(thinned, whole, rounds=bench.sized(5, 1), warm_up=1)
    yield faster(10, f"A chart of 20 series of {seconds / 3600:.0f} hours at 1 Hz", ours, "every sample", theirs)
    response = thinned()
    yield under(300_000, "Its size, gzipped", response.num_bytes_downloaded, size)
    kept = sum(min(series["values"]) == _DIP for series in response.json())
    yield Row("Its series that keep a dip of one second", f"{kept} of 20", target="all", holds=kept == 20)
