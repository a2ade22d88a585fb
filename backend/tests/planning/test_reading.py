import json
from pathlib import Path

import pytest

from backend.tests.planning.bench import HEAD, plan_text
from pmemdash.planning.problems import BadPlan
from pmemdash.planning.reading import MAX_BYTES, read_plan
from pmemdash.planning.schema import plan_schema

DOCS = Path(__file__).parents[3] / "docs"
MATRIX = "matrix: {storage: [nvme, pmem]}\n"
CLAIM = "claims:\n  - {text: T, metric: iops, %s}"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
MERGE_BOMB = "a0: &a0 {}\n" + "".join(f"a{n}: &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 9)}]}}\n" for n in range(1, 12))


def problems(text):
    with pytest.raises(BadPlan) as raised:
        read_plan(text)
    return raised.value.problems


@pytest.mark.parametrize(
    ("experiment", "rest", "at", "cause"),
    [
        ("trails: 3", "", "trails", "Did you mean trials?"),
        ("until: {metrik: iops, within_percent: 2}", "", "metrik", "Did you mean metric?"),
        ("overrides: [{when: {}, parms: {}}]", "", "parms", "Did you mean params?"),
        ("", "figures: [{title: T, basline: x}]", "basline", "Did you mean baseline?"),
        ("trials: 0", "", "0", "greater than or equal to 1"),
        ("params:", "", "params", "has no value"),
        ("matrix: {bs: 4k}", "", "4k", "takes a list"),
        ("matrix: {bs: }", "", "bs", "has no values"),
        ("params: {iodept: 4}", "", "4", "Did you mean iodepth?"),
        ("matrix: {iodepth: [1, 9999]}", "", "9999", "less than or equal to 4096"),
        ("matrix: {iodept: [1, 2]}", "", "iodept", "Did you mean iodepth?"),
        ("matrix: {bs: [4k, 4096]}", "", "bs", "4k twice"),
        ("matrix: {bs: all}", "", "all", "Only storage"),
        ("matrix: {target: [vm, othr]}", "", "othr", "Did you mean other?"),
        ("matrix: {vm_count: [1, 2]}", "", "vm", "needs targets"),
        ("volumes: {dta: nvme}", "", "nvme", "Did you mean data?"),
        ("labels: {storage: pmem}", "", "pmem", "gives the label storage itself"),
        (MATRIX + "exclude: [{storage: pmme}]", "", "pmme", "Did you mean pmem?"),
        (MATRIX + "overrides: [{when: {storge: nvme}}]", "", "nvme", "Did you mean storage?"),
        (MATRIX + "overrides: [{when: {storage: pmem}, workload: fiio}]", "", "fiio", "Did you mean fio?"),
        ("neighbours: [{target: other, workload: java-heap, params: {heep: 1g}}]", "", "1g", "Did you mean heap?"),
        ("migration: {to: other}", "", "other", "needs host"),
        ("until: {metric: ipos, within_percent: 2}", "", "ipos", "Did you mean iops?"),
        ("knee: {of: first}", "", "first", "runs before this one"),
        ("scales: {quik: {}}", "scales: {quick: {}}", "quik", "Did you mean quick?"),
        ("scales: {quick: {params: {bs: huge}}}", "scales: {quick: {}}", "huge", "give a size"),
        (MATRIX, "blocks: [{by: storge, step: Swap}]", "storge", "Did you mean storage?"),
        ("", "figures: [{title: T, where: {experiment: frist}}]", "frist", "Did you mean first?"),
        ("", "figures: [{title: T, published: [optane-2019/mysq]}]", "optane", "Did you mean optane-2019/mysql?"),
        ("", CLAIM % "ratio_above: 2", "{text", "give `by` and `baseline`"),
        ("", CLAIM % "value_above: 1, value_below: 7", "7", "exactly one"),
        ("trials: 2\ntrials: 3", "", "trials: 3", "twice; the first is on line 11"),
        ("params:\n\tbs: 4k", "", "\t", "tab"),
        ("title: a: b", "", ": b", "quote text that has a colon"),
        ("title:\xa0a\ntrials: 2", "", "trials", "no-break space"),
        ("title: a\xa0b", "", "a", "U+00A0"),
        ("title: *nowhere", "", "*nowhere", "undefined alias"),
        ("title: !!python/object/apply:os.getcwd []", "", "!!", "no use for the tag"),
        ("trials: !!int many", "", "!!", "cannot be read as int"),
        ("title: a\x00", "", "\x00", "U+0000"),
        ("params: &a {bs: *a}", "", "&a", "refers to itself"),
        ("params: {[a]: 1}", "", "[a]", "must be a word"),
        (f"matrix: {{numjobs: {[*range(1, 60)]}, iodepth: {[*range(1, 60)]}}}", "", "matrix", "17,405 runs"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_told_once_with_its_place_and_cause(experiment, rest, at, cause):
    text = plan_text(experiment, rest)

    [problem] = problems(text)

    assert cause in problem.message
    assert text.split("\n")[problem.line - 1][problem.column - 1 :].startswith(at)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("12", "takes keys with values"),
        ("- a", "takes keys with values"),
        (HEAD + "---\n" + HEAD, "another document"),
        (HEAD.replace("title: Test\n", ""), "title is missing"),
        (HEAD + "#" * MAX_BYTES, "larger than"),
        ("[" * 600, "nested"),
        (BOMB, "aliases written out"),
        (MERGE_BOMB, "aliases written out"),
    ],
    ids=range(9),
)
def test_what_is_no_plan_is_refused(text, cause):
    assert [cause in problem.message for problem in problems(text)] == [True]


def test_all_mistakes_are_told_in_the_order_of_their_lines():
    found = problems(plan_text("params: {rw: sideways}\nclient: nobody"))

    assert [(one.line, one.path) for one in found] == [(11, "experiments.0.params.rw"), (12, "experiments.0.client")]


def test_a_plan_saved_on_windows_reads_the_same():
    text = plan_text(MATRIX, "description: |\n  one\n  two\n")

    assert read_plan("\ufeff" + text.replace("\n", "\r\n")) == read_plan(text)
    assert [(one.line, one.column) for one in problems("\ufeff" + plan_text("x: 1").replace("\n", "\r\n"))] == [(11, 5)]


def test_words_and_numbers_stay_as_they_were_written():
    labels = "labels: {a: no, b: off, build: 1.10, c: 007, day: 2020-08-10, d: true}"
    plan = read_plan(plan_text(labels, "figures: [{title: 2018, baseline: 1, where: {bs: [512, 4k], users: 70}}]"))

    assert list(plan.experiments[0].labels.values()) == ["no", "off", "1.10", "007", "2020-08-10", "true"]
    assert (plan.figures[0].baseline, plan.figures[0].where) == ("1", {"bs": ["512", "4k"], "users": "70"})


def test_an_admins_command_is_a_workload_where_it_is_defined():
    text = HEAD.replace("fio", "vmmark")

    assert read_plan(text, ["vmmark"]).experiments[0].workload == "vmmark"
    assert "no workload 'vmmark'" in problems(text)[0].message


def test_the_example_in_the_docs_is_a_plan():
    example = (DOCS / "plans.md").read_text(encoding="utf-8").split("```yaml\n")[1].split("```")[0]

    assert read_plan(example).title == "SSD against PMEM"


def test_the_schema_in_the_docs_is_current():
    path = DOCS / "plan.schema.json"

    assert json.loads(path.read_text()) == plan_schema(), "run: python -m pmemdash.planning.schema > " + str(path)
