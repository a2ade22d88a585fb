"""Many people at once, with and without an import."""

import multiprocessing
import random
import statistics
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import httpx2

from backend.benchmarks import history
from backend.benchmarks.rows import Row, at_most
from backend.benchmarks.uploading import next_study

_READING_S = 5  # on average, between a person's clicks


def _pages(instance):
    """The requests of each kind of page, for every study of the history."""
    query = """
        SELECT DISTINCT ON (name) name, number, case_id FROM study JOIN run ON study_id = study.id
        JOIN trial ON run_id = run.id WHERE name ~ '^study-' ORDER BY name, number
    """
    for study, run, case_id in instance.database.execute(query):
        yield [("/runs", {"study": study}), ("/facets", {"study": study})]
        yield [(f"/runs/{run}", {})]
        yield [("/comparisons", history.COMPARISON | {"study": study})]
        yield [("/histories", {"study": study})]
        yield [(f"/histories/{case_id}", {})]
        yield [("/search", {"q": study})]


def _browse(url, token, pages, people, seconds):
    """In a process of its own. People click on time, however slow the answers are. Gives each status and time."""
    began, answers = time.monotonic(), []
    limits = httpx2.Limits(max_connections=None, keepalive_expiry=2)
    client = httpx2.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False, limits=limits)

    def open_page(requests):
        for path, query in requests:
            asked = time.perf_counter()
            try:
                status = client.get(f"{url}/api/v1{path}", params=query).status_code
            except httpx2.TransportError:
                status = None
            answers.append((status, time.perf_counter() - asked))

    rng, due = random.Random(1), 0
    with client, ThreadPoolExecutor(people) as pool:
        while (due := due + rng.expovariate(people / _READING_S)) < seconds:
            time.sleep(max(began + due - time.monotonic(), 0))
            pool.submit(open_page, rng.choice(pages))
    return answers


def _import_until(ended, instance, count):
    """One upload after another, each as soon as the last can be compared. Gives the count of files."""
    files = 0
    while not ended.is_set():
        batch = history.upload_study(instance, *next_study(instance, count), each="true")["batch"]
        instance.await_runs()
        instance.require_success(batch, count)
        files += count
    return files


def browse(bench):
    instance, people, seconds = bench.large, 50, bench.sized(40, 1)
    visit = (_browse, instance.url, instance.token, list(_pages(instance)), people)
    quiet, busy, files = [], [], 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as crowd, ThreadPoolExecutor(1) as importer:
        crowd.submit(*visit, seconds / 10).result()  # to warm up
        for _ in range(bench.sized(3, 1)):
            quiet += crowd.submit(*visit, seconds).result()
            ended = threading.Event()
            importing = importer.submit(_import_until, ended, instance, bench.sized(1000, 6))
            try:
                busy += crowd.submit(*visit, seconds).result()
            finally:
                ended.set()
            files += importing.result()
            instance.come_to_rest()

    p95, quiet_p95 = (statistics.quantiles([s for _, s in answers], n=20)[-1] for answers in (busy, quiet))
    yield at_most(2, f"{people} people browse while {files:,} files are imported: p95", p95, "no import", quiet_p95)
    errors = sum(status != 200 for status, _ in quiet + busy)
    yield Row("Their errors", f"{errors} in {len(quiet + busy):,} requests", target="none", holds=not errors)
