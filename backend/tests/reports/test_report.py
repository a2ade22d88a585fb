import json
import uuid
from html.parser import HTMLParser

import pytest
from sqlalchemy import update

from backend.tests.analysis.builders import row
from pmemdash.databases.models import Database
from pmemdash.figures.models import Figure
from pmemdash.hosts.models import Host, Machine, SshEndpoint, Target
from pmemdash.planning import built_in
from pmemdash.published.loading import load_published
from pmemdash.vsphere.models import VsphereServer
from testing.factories import make_run, make_trial
from testing.texts import HOSTILE
from testing.waiting import ok

SPEC = {"chart": "values", "metric": "throughput", "by": "storage", "baseline": "nvme"}
WARNING = {"code": "cached_reads", "severity": "warning", "message": "Reads came from the page cache."}


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        assert response.status_code == 200, response.text
        self.tags, self.texts = [], {}
        self.feed(response.text)
        self.report = json.loads(self.texts["report"])

    def handle_starttag(self, tag, attrs):
        self.tags.append(dict(attrs).get("id", tag))

    def handle_data(self, data):
        self.texts.setdefault(self.tags[-1] if self.tags else "", data)


def measure(db, storage, *values, labels=None, **columns):
    run = make_run(db, **columns)
    own = {"workload": "sysbench", "platform": "esxi", "storage": storage, "runtime": "60"} | (labels or {})
    window = {"start": 10, "end": 70, "clock": "utc"}
    return [make_trial(db, run, own, [row(value, "throughput", "sysbench")], window=window) for value in values]


@pytest.fixture
def study(db):
    measure(db, "nvme", 99, 100, 101)
    *_, noisy = measure(db, "pmem", 199, 201, 20, findings=[WARNING])
    noisy.excluded_reason = "A backup ran."
    make_run(db, status="failed", failure={"code": "tool_failed", "message": "The disk is full."})
    db.commit()


def save(client, title="Throughput", **spec):
    return ok(client.post("/figures", json={"study": "s", "title": title, "spec": SPEC | spec}))


def test_it_holds_the_numbers_and_claims_that_the_api_gives(client, db, study):
    load_published(db)
    saved = save(client)
    db.execute(update(Figure).values(published=["optane-2019/mysql"]))
    db.commit()
    ok(client.put("/studies/s/plan", json={"text": built_in.text_of("mysql-2019")}))

    report = Page(client.get("/studies/s/report")).report

    [figure] = report["figures"]
    assert figure["data"] == ok(client.post("/figures/data", json=saved["request"]))
    assert figure["data"]["comparisons"][0]["cells"][0]["ratio"] == 2
    assert report["claims"] == ok(client.get("/studies/s/claims"))
    assert [claim["verdict"] for claim in report["claims"]] == ["shown", "undecided"]
    [cited] = figure["published"]
    assert "Qasim Ali" in cited["citation"]
    assert cited["beside"] == ok(client.get(f"/published-figures/{cited['figure']['id']}/beside?study=s"))
    assert not report["suggested"]


def test_the_method_counts_what_was_used_and_says_why_the_rest_was_not(client, study):
    [run] = ok(client.get("/runs", params={"status": "succeeded", "limit": 1}))["items"]
    reason = {"code": WARNING["code"], "message": WARNING["message"], "reason": "On purpose."}
    ok(client.post(f"/runs/{run['id']}/acknowledgements", json=reason))

    report = Page(client.get("/studies/s/report")).report

    [use] = report["method"]["workloads"]
    assert (use["run_count"], use["trial_count"], use["trials_per_case"], use["window_s"]) == (2, 5, [2, 3], [60, 60])
    assert use["parameters"] == {"platform": ["esxi"], "runtime": ["60"], "storage": ["nvme", "pmem"]}
    assert [(one["reason"], one["trial_count"]) for one in report["method"]["left_out"]] == [
        ("Excluded: A backup ran.", 1),
        ("The run failed. The disk is full.", 0),
    ]
    [found] = report["run_findings"]
    assert (found["run_numbers"], found["finding"]["acknowledged"]["reason"]) == ([run["number"]], "On purpose.")


def test_a_study_with_no_figures_gets_the_suggested_ones(client, study):
    report = Page(client.get("/studies/s/report")).report

    suggested = ok(client.post("/figures/suggestions", json={"study": "s"}))
    assert report["suggested"]
    assert [figure["title"] for figure in report["figures"]] == [one["title"] for one in suggested] != []


def test_a_figure_that_cannot_be_drawn_keeps_its_place_and_says_why(client, db, study):
    save(client, "Lost")
    db.execute(update(Figure).values(spec=SPEC | {"runs": [str(uuid.uuid4())]}))
    db.commit()
    save(client, "Kept")

    lost, kept = Page(client.get("/studies/s/report")).report["figures"]

    assert (lost["title"], lost["data"], kept["title"]) == ("Lost", None, "Kept")
    assert "There is no run" in lost["problem"]


def test_text_stays_text(client, study):
    notes = f"<!-- <script> {HOSTILE}"
    changed = ok(client.patch("/studies/s", json={"name": f"</title>{HOSTILE}", "notes": notes}))

    response = client.get(f"/studies/{changed['id']}/report")

    page = Page(response)
    assert (page.texts["title"], page.report["study"]["notes"]) == (changed["name"], notes)
    assert page.tags[page.tags.index("title") :] == ["title", "style", "body", "root", "noscript", "report", "script"]
    assert "<!--" not in response.text
    assert response.headers["content-disposition"].startswith("attachment; ")
    assert not set(response.headers["content-disposition"]) & set('<>$"/')


def test_no_address_is_in_it(client, db):
    addresses = host, jump, center, database, moving = [f"{name}.lab.test" for name in ("a", "b", "c", "d", "e")]
    login = {"port": 22, "username": "u", "sealed_credentials": b""}
    ssh = SshEndpoint(address=host, auth="key", sudo=False, **login)
    ssh.jump = SshEndpoint(address=jump, auth="key", sudo=False, **login)
    lab = Host(name="lab", kind="kvm", site="default", machine=Machine(name="m"), ssh=ssh, migration_address=moving)
    target = Target(name="lab", host=lab)
    db.add_all([target, VsphereServer(name="v", site="default", address=center, **login)])
    db.flush()
    db.add(Database(target_id=target.id, name="d", dbms="mysql", address=database, **login))
    measure(db, "nvme", 1, 2, labels={"machine": host}, findings=[WARNING | {"message": f"{database} is slow."}])
    measure(db, "nvme", 3, 4, labels={"machine": moving})
    make_run(db, status="failed", failure={"code": "unreachable", "message": f"No route to {jump}."})
    db.commit()
    ok(client.patch("/studies/s", json={"notes": f"See https://{center}/ui"}))
    save(client, by="machine", baseline=host)

    response = client.get("/studies/s/report")

    assert [address for address in addresses if address in response.text] == []
    [cell] = Page(response).report["figures"][0]["data"]["comparisons"][0]["cells"]
    assert cell["side"]["name"] != cell["baseline_side"]["name"]
    assert "[address " in cell["side"]["name"]
