import re

import pytest

from pmemdash.metrics.records import Measurement
from testing import factories
from testing.waiting import ok

STUDY = "a&b [red]"
QUESTION = {"study": STUDY, "metric": "iops", "by": "platform", "baseline": "native"}


def ask(**changes):
    return ["compare", *(f"--{name}={value}" for name, value in (QUESTION | changes).items())]


@pytest.fixture
def numbers(db):
    """Of the runs, by platform and block size. kvm reaches 90% of native at 4k, and has no partner at 1m."""
    made = {}
    for platform, bs, mean in (("native", "4k", 1_000_000), ("kvm", "4k", 900_000), ("kvm", "1m", 5000)):
        run = factories.make_run(db, STUDY)
        for factor in (0.99, 1, 1.01):
            labels = {"source": "fio", "direction": "read"}
            latency = Measurement("latency_mean", 1e-5, labels, "upper") if platform == "kvm" else None
            figures = [Measurement("iops", mean * factor, labels), latency or Measurement("latency_mean", 2e-4, labels)]
            factories.make_trial(db, run, {"platform": platform, "bs": bs}, figures)
        made[platform, bs] = run.number
    db.commit()
    return made


def test_json_is_the_apis_answer(cli, client, numbers):
    answer = cli.json(*ask(across="direction", source="fio"))
    assert answer == ok(client.post("/comparisons", json=QUESTION | {"across": ["direction"], "source": "fio"}))
    assert [cell["ratio"] for cell in answer["cells"]] == [pytest.approx(0.9)]


def test_the_sentence_comes_first_then_the_table_the_unpaired_and_the_link(cli, client, server, numbers):
    answer = ok(client.post("/comparisons", json=QUESTION))
    outcome = cli(*ask())
    assert outcome.out.startswith(answer["sentence"])
    row = outcome.words.index("KVM 900,000/s 1,000,000/s 0.9 0.88 to 0.921 3 : 3")
    assert row < outcome.words.index(answer["unpaired"][0]["sentence"])
    assert outcome.out.endswith(
        f"{server.url}/compare?study=a%26b%20%5Bred%5D&metric=iops&by=platform&baseline=native\n"
    )


def test_bounds_stay_bounds(cli, numbers):
    assert "< 10 µs 200 µs < 0.05 none" in cli(*ask(metric="latency_mean")).words


def test_a_narrow_terminal_cuts_no_figure(cli, numbers):
    shown = cli.on_terminal(*ask(), columns=30)
    assert "900,000/s 1,000,000/s 0.9 0.88 to 0.921 3 : 3" in " ".join(re.sub(r"\x1b\[\d*m", "", shown).split())


def test_runs_ignore_and_where_narrow_it(cli, numbers):
    runs = [f"--run={numbers['native', '4k']}", f"--run={numbers['kvm', '1m']}"]
    assert cli.json(*ask(), *runs, status=3)["cells"] == []
    assert cli.json(*ask(ignore="bs"), *runs)["cells"][0]["ratio"] == pytest.approx(0.005)
    assert cli.json(*ask(where="bs=4k"))["unpaired"] == []


@pytest.mark.parametrize(("percent", "verdict", "status"), [(20, "shown", 0), (3, "refuted", 4), (10, "undecided", 5)])
def test_a_claim_sets_the_status(cli, numbers, percent, verdict, status):
    assert cli.json(*ask(), "--overhead-under", percent, status=status)["claim"]["verdict"] == verdict


def test_nothing_to_compare_is_3_and_an_unknown_study_is_2(cli, numbers):
    assert "Nothing to compare" in cli(*ask(baseline="esxi"), status=3).out
    assert cli.json(*ask(study="other"), status=2)["code"] == "no_such_study"
