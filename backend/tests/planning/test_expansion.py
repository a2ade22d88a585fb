from itertools import groupby

import pytest

from backend.tests.planning.bench import expanded
from pmemdash.core.errors import Invalid
from pmemdash.planning.knee import at_knee
from pmemdash.planning.ordering import order
from pmemdash.planning.supply import unsupplied

SWEEP = "matrix: {storage: [nvme, pmem], numjobs: [1, 2], iodepth: [1, 4]}"
AT_KNEE = "#\n  - {name: then, workload: fio, target: vm, knee: {of: first}, matrix: {storage: [nvme, pmem]}}"
RATIO = "figures: [{title: F, chart: ratio, metric: iops, by: storage, baseline: nvme}]"


def refusal(*texts, **bindings):
    with pytest.raises(Invalid) as raised:
        expanded(*texts, **bindings)
    return raised.value


def test_the_matrix_is_crossed_then_cut_then_overridden():
    _, found = expanded("""
        params: {iodepth: 2, runtime: 9}
        matrix: {storage: [nvme, vPMEM], bs: [4096, 64k]}
        exclude: [{storage: pmem, bs: 4k}]
        overrides:
          - {when: {storage: nvme}, params: {iodepth: 16}}
          - {when: {storage: nvme, bs: [64k]}, params: {iodepth: 8, runtime: null}}
    """)

    assert [(case.spec.volumes["data"], case.spec.params) for case in found.cases] == [
        ("ssd", {"iodepth": 16, "runtime": 9, "bs": 4096}),
        ("ssd", {"iodepth": 8, "bs": "64k"}),
        ("dimm", {"iodepth": 2, "runtime": 9, "bs": "64k"}),
    ]
    assert all(case.spec.labels == {"experiment": "first"} for case in found.cases)


def test_a_scale_changes_what_it_names_and_labels_its_runs():
    texts = (
        """
        params: {size: 5g, bs: 8k}
        matrix: {storage: all, rw: [read, write]}
        until: {metric: iops, within_percent: 1}
        trials: 2
        scales: {quick: {params: {size: 1m}, matrix: {rw: null}}}
        """,
        "scales: {quick: {trials: 1}}",
    )

    full, quick = (expanded(*texts, scale=scale)[1].cases for scale in ("full", "quick"))

    assert [(case.trials, bool(case.until)) for case in full] == [(5, True)] * 6
    assert [(case.labels["storage"], case.trials, case.until) for case in quick] == [
        (storage, 1, None) for storage in ("nvme", "pmem", "ram")
    ]
    assert (quick[0].spec.params, quick[0].case_keys) == ({"size": "1m", "bs": "8k"}, ["experiment", "scale"])
    assert "Did you mean quick?" in refusal(*texts, scale="quik").detail


def test_what_the_hosts_cannot_supply_is_left_out_with_the_reason():
    _, found = expanded("""
        matrix: {storage: [nvme, san, pmem-aware], target: [vm, other]}
        overrides: [{when: {storage: nvme}, params: {bs: 2g}}]
    """)

    assert found.cases == []
    reasons = [one.reason for one in found.left_out]
    assert "block" in reasons[0]
    assert reasons[2] == "a has no volume with the storage san. Add one, or bind vm.san=VOLUME."
    assert reasons[4] == "On a its storage would be pmem, not pmem-aware."
    assert set(reasons[1::2]) == {"The slot other is not bound."}


def test_a_picked_volume_keeps_its_true_storage_and_the_figure_is_said_to_be_lost():
    plan, found = expanded("matrix: {storage: [nvme, pmem]}", RATIO, **{"vm.nvme": "tmp"})

    assert [case.labels["storage"] for case in found.cases] == ["ram", "pmem"]
    assert [gap.reason for gap in unsupplied(plan, found)] == ["No case has its baseline, storage=nvme."]


@pytest.mark.parametrize(
    ("bindings", "cause"),
    [
        ({"vm": ""}, "The slot vm is not bound"),
        ({"othr": "b"}, "Did you mean other?"),
        ({"vm": "a,b"}, "takes one target, and got 2"),
        ({"vms": "a, a"}, "twice"),
        ({"vm.nvme": "sdd"}, "Did you mean ssd?"),
        ({"vm.nvm": "ssd"}, "Did you mean nvme?"),
        ({"other.nvme": "ssd"}, "no target is bound"),
    ],
)
def test_a_bad_binding_is_refused(bindings, cause):
    error = refusal("matrix: {storage: [nvme]}", **bindings)

    assert (error.code, list(error.fields)) == ("bad_binding", [f"bindings.{key}" for key in bindings])
    assert cause in error.detail


@pytest.mark.parametrize("matrix", ["runtime: [10, 20]", "target: [vm, other]", "numa_node: [0, 1]"])
def test_cases_that_would_be_averaged_are_refused(matrix):
    assert refusal(f"matrix: {{{matrix}}}", other="b").code == "same_case"


def test_a_key_of_ones_own_tells_such_cases_apart():
    _, found = expanded("matrix: {node: [near, far]}\noverrides: [{when: {node: far}, params: {numa_node: 1}}]")

    assert [(case.labels["node"], "node" in case.case_keys) for case in found.cases] == [("near", True), ("far", True)]


def test_vm_count_takes_the_first_targets_of_a_list():
    _, found = expanded("matrix: {target: [vms], vm_count: [1, 2, 4]}", vms="a,b,c")

    assert [(case.labels["vm_count"], case.targets) for case in found.cases] == [("1", ["a"]), ("2", ["a", "b"])]
    assert [one.reason for one in found.left_out] == ["It needs 4 targets in the slot vms, which has 3."]


def test_each_pair_is_a_case_beside_one_reference_with_the_other_vms_on():
    _, found = expanded("matrix: {target: [vms]}\npairs: [[1, 2], [3, 1]]", vms="a,b,c")

    assert [
        (case.labels["pair"], [one.target for one in (case.spec, *case.spec.together)], case.spec.powered_on)
        for case in found.cases
    ] == [("single", ["a"], ["b", "c"]), ("1", ["a", "b"], ["c"]), ("2", ["c", "a"], ["b"])]


def test_every_round_has_every_case_once_in_an_order_that_the_seed_fixes():
    plan, found = expanded(SWEEP)

    block, *runs = order(plan, found.cases, 7)

    rounds = [tuple(run.case for run in own) for _, own in groupby(runs, lambda run: run.trial)]
    assert [sorted(one) for one in rounds] == [list(range(8))] * 5
    assert len(set(rounds)) == 5
    assert (block.kind, block.steps, block.targets) == ("block", [], ["a"])
    assert order(plan, found.cases, 7)[1:] == runs != order(plan, found.cases, 8)[1:]


def test_boots_of_one_machine_and_manual_factors_run_in_blocks():
    plan, found = expanded(
        "matrix: {rw: [read, write], mitigations: [off, on], target: [vm, other]}",
        "blocks: [{by: mitigations, step: 'Turn them {value}.'}]",
        other="metal",
    )

    entries = order(plan, found.cases, 1)

    assert [(entry.targets, entry.steps) for entry in entries[::11]] == [
        (["a"], ["Turn them off."]),
        (["a"], ["Turn them on."]),
        (["metal"], ["Boot m1 into metal.", "Turn them off."]),
        (["metal"], ["Turn them on."]),
    ]
    for start in range(0, 44, 11):
        cases = [found.cases[entry.case] for entry in entries[start + 1 : start + 11]]
        assert len({(case.spec.target, case.labels["mitigations"]) for case in cases}) == 1


def test_each_storage_goes_on_at_its_own_knee():
    _, found = expanded(SWEEP, AT_KNEE)
    *sweep, on_nvme, on_pmem = found.cases
    iops = [10, 97, 20, 100, 10, 40, 20, 80]

    def knee(case):
        return at_knee(case, [(sweep[index], iops[index]) for index in case.knee_from])

    assert knee(on_nvme)[0].params == {"numjobs": 1, "iodepth": 4}
    assert knee(on_pmem)[0].params == {"numjobs": 2, "iodepth": 4}
    assert ("no knee" in knee(on_nvme)[1], "no knee" in knee(on_pmem)[1]) == (False, True)
    with pytest.raises(Invalid, match="measured no iops"):
        at_knee(on_nvme, [])


@pytest.mark.parametrize(
    ("experiment", "rest", "gaps"),
    [
        ("matrix: {storage: [nvme, pmem]}", RATIO, []),
        ("matrix: {storage: [nvme, pmem, san]}", RATIO, [("It lacks 1 case. a has no volume", True)]),
        ("matrix: {storage: [nvme, san]}", RATIO, [("Only its baseline", False)]),
        (
            "matrix: {storage: [nvme, pmem]}\noverrides: [{when: {storage: pmem}, params: {bs: 8k}}]",
            RATIO,
            [("they differ in bs", False)],
        ),
        ("", "figures: [{title: F, chart: timeline}]", [("None of its cases migrates", False)]),
        ("", "figures: [{title: F, chart: scaling, metric: iops, x: users}]", [("the label users", False)]),
        ("", "claims: [{text: C, metric: cpu_busy, value_below: 5}]", [("mpstat is not installed", False)]),
    ],
)
def test_a_figure_or_claim_that_cannot_be_had_says_why(experiment, rest, gaps):
    found = unsupplied(*expanded(experiment, rest))

    assert len(found) == len(gaps)
    assert all(reason in gap.reason and gap.partly == partly for gap, (reason, partly) in zip(found, gaps, strict=True))
