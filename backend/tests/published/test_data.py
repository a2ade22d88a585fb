"""The shipped values, against the studies' numbers typed in a second time and against their tables."""

import csv
import json

import pytest

from pmemdash.published.statements import read_statement

ABOUT, UP_TO, MORE, LESS = "about", "up_to", "more_than", "less_than"
GIB, MIB = 2**30, 2**20


def r(ratio, qualifier=None):
    return None, pytest.approx(ratio), qualifier


def v(value, qualifier=None):
    return pytest.approx(value), None, qualifier


STATED = {
    ("2018", "fio-overhead"): [r(0.97, MORE)],
    ("2018", "fio-bandwidth"): [r(5, ABOUT), r(8, ABOUT), v(11e9, MORE)],
    ("2018", "fio-peak"): [v(66e9), v(67e9)],
    ("2018", "fio-latency"): [v(1e-6, LESS)] * 2,
    ("2018", "oracle-throughput"): [r(1.35), r(1.29), v(98)],
    ("2018", "oracle-iops"): [r(1.4), r(3), r(16.7), r(4.5), v(40e3), v(3400), v(90e3, ABOUT)],
    ("2018", "oracle-latency"): [
        *(v(388e-6), v(1e-5, LESS), v(346e-6), v(571e-6), v(1e-5, LESS), v(90e-6), v(1e-5, LESS)),
        r(1 / 57, LESS),
    ],
    ("2018", "mysql"): [r(5.5, UP_TO), r(1 / 5, UP_TO)],
    ("2018", "mysql-scaling"): [r(2), r(3.5, ABOUT), r(3.5, ABOUT), r(2, MORE)],
    ("2018", "mysql-ssd"): [v(550e6, ABOUT), v(431415624), v(135213875), v(26331.5), v(6645.5)],
    ("2018", "sql-server-throughput"): [r(1.12), r(1.16), r(1.22), v(81), v(95)],
    ("2018", "sql-server-waits"): [*map(v, (0.2964, 0.1074, 0.065, 0.0095, 0.0032)), r(1 / 93), v(53), r(1 / 114)],
    ("2018", "sql-server-log-writes"): [v(3600), v(61e3), v(340), r(1.2)],
    ("2018", "redis"): [r(2.4), r(1.7), r(1 / 12), r(1 / 2.8)],
    ("2018", "vmotion-time"): [
        *map(v, (53.04, 526.64, 631.89, 379.67, 58.91, 161.93, 194.59, 108.52, 85.84)),
        *map(v, (0.293, 0.534, 0.284, 0.259, 0.128, 0.123, 0.449, 0.305, 0.186)),
        r(0.7, ABOUT),
    ],
    ("2018", "vmotion-data"): [v(n * GIB) for n in (*[128] * 8, 0, 485, 485, 0, 0, 128, 128, 0, 0, 485, 128, 128)],
    ("2018", "vmotion-throughput"): [r(0.6, ABOUT), r(1.13)],
    ("2018", "mitigations"): [r(0.62), r(0.93), r(0.9, MORE)],
    ("2019", "fio-overhead"): [r(0.96, MORE)],
    ("2019", "fio-bandwidth"): [r(2.4, ABOUT), r(3.3, UP_TO), r(2.3, ABOUT), v(1.4e9, ABOUT), v(3e9, MORE)],
    ("2019", "fio-peak"): [v(31.5e9), v(12e9)],
    ("2019", "fio-latency"): [v(1e-6, LESS)],
    ("2019", "oracle-throughput"): [r(1.28), v(94)],
    ("2019", "oracle-iops"): [r(1.25), r(1.24), r(2.24), r(16.6), v(38e3), v(3e3), v(96e3, ABOUT)],
    ("2019", "oracle-latency"): [
        *(v(330e-6), v(1e-5, ABOUT), v(660e-6), v(1e-5, ABOUT), v(90e-6), v(100e-6), v(1e-5, ABOUT)),
        r(1 / 66, UP_TO),
    ],
    ("2019", "mysql"): [r(1.6, UP_TO), r(1 / 4.6, UP_TO)],
    ("2019", "sql-server"): [r(2.7)],
    ("2019", "redis"): [r(2), r(1.4), r(0.67), r(1 / 8.6), r(1 / 3.8)],
    ("2019", "redis-recovery"): [v(720, MORE)],
    ("2020", "one-vm"): [r(1.75), v(1), v(2, ABOUT)],
    ("2020", "pairs"): [],
    ("2020", "vmmark"): [r(0.89, ABOUT), r(0.98)],
}
TABLES = {"2018": "oracle-appendix", "2019": "oracle-tables"}


def test_every_figure_holds_what_its_study_states_and_no_more(figures):
    shipped = {
        key: [(value["value"], value["ratio"], value["qualifier"]) for value in figure["values"]]
        for key, figure in figures.items()
        if key[0] != "undated" and key not in TABLES.items()
    }
    assert shipped == STATED


def test_a_worked_out_number_says_so_and_keeps_the_papers_words(figures):
    text, _, table, *_, best = figures["2018", "oracle-latency"]["values"]

    assert text["derived"] is None
    assert "weighted" in table["derived"]
    assert (best["stated"], best["derived"], best["best_case"]) == ("up to more than 57× lower", "1 ÷ 57", True)
    assert [one["baseline_name"] for one in figures["2018", "redis"]["values"]] == ["NVMe", "vPMEM"] * 2


@pytest.mark.parametrize("year", TABLES)
def test_the_oracle_tables_agree_with_the_samples(figures, samples, year):
    cases = json.loads((samples / "expected.json").read_text())
    expected = next(case["expect"] for case in cases if year in case.get("files", {}).get("baseline", ""))

    values = figures[year, TABLES[year]]["values"]

    assert len(values) == 6
    for value in values:
        side = expected[{"nvme": "baseline", "pmem": "candidate"}[value["labels"]["storage"]]]
        assert value["value"] == side["{role}_{direction}s_per_s".format(**value["labels"])]


def test_the_blog_posts_values_are_its_table(figures, samples):
    _, *rows = csv.reader((samples / "emulated-nvdimm.csv").read_text("utf-8-sig").splitlines(), delimiter=";")

    for column, (key, scale) in enumerate({"iops": 1, "bandwidth": MIB, "latency": 1e-3}.items(), start=2):
        shipped = {(one["name"], one["case"]): one["value"] for one in figures["undated", key]["values"]}
        assert shipped == pytest.approx(
            {(row[0], row[1]): float(row[column].replace(",", ".")) * scale for row in rows}
        )


@pytest.mark.parametrize("text", ["fast", "roughly 5×", "5× higher", "+3 ms", "12"])
def test_unknown_wording_is_refused(text):
    with pytest.raises(ValueError, match=r"no number|neither"):
        read_statement(text)
