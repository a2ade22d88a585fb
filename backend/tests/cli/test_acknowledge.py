from pmemdash.metrics.records import Measurement
from testing import factories

QUESTION = ("--study=s", "--metric=iops", "--by=platform", "--baseline=native")


def test_a_finding_is_explained_acknowledged_and_withdrawn(cli, db):
    run = factories.make_run(db)
    for platform, kernel in (("native", "6.1"), ("kvm", "5.10")):
        for value in (99, 100, 101):
            figures = [Measurement("iops", value, {"source": "fio"})]
            factories.make_trial(db, run, {"platform": platform}, figures, environment={"kernel": kernel, "cpus": "4"})
    db.commit()

    [finding] = cli.json("acknowledge", "environment_differs", *QUESTION, "--reason=[red]Meant")["findings"]
    shown = cli("compare", *QUESTION).words
    for words in (finding["why"], finding["advice"], "[environment_differs]", ": [red]Meant", "Hidden: 1 equal"):
        assert words in shown
    [finding] = cli.json("acknowledge", "environment_differs", *QUESTION, "--withdraw")["findings"]
    assert finding["acknowledged"] is None
